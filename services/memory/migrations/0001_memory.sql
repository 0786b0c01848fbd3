-- A row appears on the first write. Its lock puts a workspace's writes in order.
CREATE TABLE workspaces (
    id uuid PRIMARY KEY,
    -- Every lexeme starts with this, so that the text index keeps workspaces apart.
    tag integer GENERATED ALWAYS AS IDENTITY,
    -- Of the facts that are not superseded, for BM25.
    facts bigint NOT NULL DEFAULT 0,
    length bigint NOT NULL DEFAULT 0
);

CREATE TABLE facts (
    -- The order of writing, and the id of the fact's point in Qdrant.
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    repo_id uuid,
    observed_at timestamptz NOT NULL,
    created_at timestamptz NOT NULL,
    superseded_at timestamptz,
    superseded_by uuid,
    confidence double precision NOT NULL,
    version integer NOT NULL DEFAULT 1,
    reinforcements integer NOT NULL,
    -- A sitting is a run of facts from one writer, close in time.
    writer uuid NOT NULL,
    sitting uuid NOT NULL,
    place integer NOT NULL,
    length integer NOT NULL,
    domain text NOT NULL,
    topic text NOT NULL,
    lexemes tsvector NOT NULL,
    content text NOT NULL,
    author text NOT NULL,
    -- A hash of the domain, the scope and the content.
    digest text NOT NULL,
    -- The domain, topic and content in lower case, which Postgres cannot work out in every locale.
    folded text NOT NULL,
    UNIQUE (workspace_id, id)
);
ALTER TABLE facts ALTER lexemes SET STORAGE MAIN;
CREATE UNIQUE INDEX facts_once ON facts (workspace_id, digest) WHERE superseded_at IS NULL;
CREATE INDEX facts_by_lexeme ON facts USING gin (lexemes) WITH (fastupdate = off)
    WHERE superseded_at IS NULL;
CREATE INDEX facts_in_order ON facts (workspace_id, key);
CREATE INDEX facts_by_time ON facts (workspace_id, observed_at, key);
CREATE INDEX facts_by_topic ON facts (workspace_id, domain, topic) WHERE superseded_at IS NULL;
CREATE INDEX facts_by_writer ON facts (workspace_id, writer, key);
CREATE INDEX facts_by_sitting ON facts (sitting, place);
CREATE INDEX facts_by_successor ON facts (superseded_by) WHERE superseded_by IS NOT NULL;

-- How many facts that are not superseded hold each lexeme.
CREATE TABLE terms (
    lexeme text PRIMARY KEY,
    facts integer NOT NULL
);
CREATE INDEX terms_unused ON terms (lexeme) WHERE facts = 0;

CREATE TABLE decisions (
    workspace_id uuid NOT NULL,
    meeting_id text NOT NULL,
    -- Of the decision as it was recorded, which a person may since have edited.
    digest text NOT NULL,
    fact_id uuid NOT NULL,
    PRIMARY KEY (workspace_id, meeting_id, digest),
    FOREIGN KEY (workspace_id, fact_id) REFERENCES facts (workspace_id, id) ON DELETE CASCADE
);
CREATE INDEX decisions_by_fact ON decisions (workspace_id, fact_id);

CREATE TABLE policies (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    domain text NOT NULL,
    rule text NOT NULL,
    active boolean NOT NULL,
    author text NOT NULL,
    created_at timestamptz NOT NULL,
    version integer NOT NULL,
    superseded_at timestamptz,
    superseded_by uuid,
    PRIMARY KEY (workspace_id, id),
    CHECK (NOT active OR superseded_at IS NULL)
);

CREATE TABLE grants (
    workspace_id uuid NOT NULL,
    role text NOT NULL,
    domain text NOT NULL,
    permission text NOT NULL,
    PRIMARY KEY (workspace_id, role, domain)
);

CREATE TABLE notes (
    workspace_id uuid NOT NULL,
    agent_id uuid NOT NULL,
    content text NOT NULL,
    version integer NOT NULL,
    PRIMARY KEY (workspace_id, agent_id)
);

CREATE TABLE hot_items (
    space_id uuid NOT NULL,
    agent_id uuid NOT NULL,
    digest text NOT NULL,
    domain text NOT NULL,
    topic text NOT NULL,
    content text NOT NULL,
    importance double precision NOT NULL,
    times integer NOT NULL,
    expires_at timestamptz NOT NULL,
    workspace_id uuid NOT NULL,
    PRIMARY KEY (space_id, agent_id, digest)
);
CREATE INDEX hot_items_by_workspace ON hot_items (workspace_id);
CREATE INDEX hot_items_by_age ON hot_items (expires_at);

CREATE TABLE staged_lines (
    workspace_id uuid NOT NULL,
    import_id uuid NOT NULL,
    number bigint NOT NULL,
    record text NOT NULL,
    staged_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, import_id, number)
);

-- Each has a collection of its own in Qdrant. A retired one stays until that has been dropped.
CREATE TABLE models (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    -- Its vector for a fixed sentence, which tells it from another model of the same name.
    probe real[] NOT NULL,
    retired boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX models_one_in_use ON models (retired) WHERE NOT retired;

-- Qdrant can be rebuilt from these without embedding anything again.
CREATE TABLE vectors (
    key bigint PRIMARY KEY REFERENCES facts ON DELETE CASCADE,
    model_id uuid NOT NULL REFERENCES models,
    -- A hash of the text that it was made from.
    text_digest bytea NOT NULL,
    -- Little-endian 32-bit floats.
    vector bytea NOT NULL
);

CREATE TABLE sittings (
    id uuid PRIMARY KEY,
    -- How much its consecutive facts have to do with each other.
    cohesion real NOT NULL
);

-- The facts, deleted ones included, for which Qdrant may be out of date.
CREATE TABLE backlog (
    key bigint PRIMARY KEY,
    workspace_id uuid NOT NULL,
    -- Rises if the fact changes while a worker has it.
    version integer NOT NULL DEFAULT 0,
    tries integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX backlog_by_workspace ON backlog (workspace_id);
CREATE INDEX backlog_in_turn ON backlog (tries, key DESC);
