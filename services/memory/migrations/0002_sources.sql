-- It rises with every change to the workspace's memory.
ALTER TABLE workspaces ADD COLUMN version bigint NOT NULL DEFAULT 0;

-- A key is a name with its letter case folded. Postgres can do that only for ASCII, so the service fills in
-- the other keys before it serves. `sources` is JSON, from which the two flags follow.
ALTER TABLE facts
    ADD COLUMN domain_key text,
    ADD COLUMN words_version integer NOT NULL DEFAULT 0,
    ADD COLUMN sources text NOT NULL DEFAULT '[]',
    ADD COLUMN is_stale boolean NOT NULL DEFAULT false,
    ADD COLUMN is_unmerged boolean NOT NULL DEFAULT false;
DROP INDEX facts_by_topic;
-- This writes the table anew in one pass, which is far quicker than an update of each row.
ALTER TABLE facts ALTER domain_key TYPE text USING CASE WHEN domain ~ '^[ -~]*$' THEN lower(domain COLLATE "C") END;
CREATE INDEX facts_by_topic ON facts (workspace_id, domain_key, topic) WHERE superseded_at IS NULL;
CREATE INDEX facts_without_key ON facts (key) WHERE domain_key IS NULL;
CREATE INDEX facts_by_words_version ON facts (workspace_id, words_version);
CREATE INDEX facts_with_sources ON facts (repo_id, is_unmerged) WHERE sources <> '[]' AND superseded_at IS NULL;

ALTER TABLE grants ADD COLUMN role_key text, ADD COLUMN domain_key text;
CREATE UNIQUE INDEX grants_once ON grants (workspace_id, role_key, domain_key);

ALTER TABLE policies
    ADD COLUMN domain_key text,
    ADD COLUMN retired_by text NOT NULL DEFAULT 'null',
    ADD COLUMN paths text[] NOT NULL DEFAULT '{}',
    ADD COLUMN repo_id uuid,
    ADD COLUMN command text,
    ADD COLUMN is_command_active boolean NOT NULL DEFAULT false,
    ADD COLUMN source_url text;

-- What waits for a person. The approvals service has a copy, and picks the decision that wins.
CREATE TABLE policy_requests (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    policy_id uuid NOT NULL,
    change text NOT NULL,
    successor_id uuid,
    -- Both are JSON.
    asked_by text NOT NULL,
    filing text NOT NULL,
    UNIQUE (workspace_id, policy_id, change)
);

-- The repositories that facts cite. The row is also the job of comparing them with the base branch.
CREATE TABLE watched_repos (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    -- The commit that all of its facts have been compared with. A new source clears it, and raises the version.
    tip text,
    version bigint NOT NULL DEFAULT 0,
    changed_at timestamptz NOT NULL DEFAULT now(),
    due_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX watched_repos_due ON watched_repos (due_at);

-- An export has the facts up to `last_key` as they were when it began, and a copy of all the rest.
CREATE TABLE exports (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    last_key bigint NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX exports_of_workspace ON exports (workspace_id);

CREATE TABLE exported_records (
    export_id uuid NOT NULL REFERENCES exports ON DELETE CASCADE,
    number bigint NOT NULL,
    record text NOT NULL,
    PRIMARY KEY (export_id, number)
);

-- Facts can be too many to copy within one request, so each is copied only just before it changes.
CREATE TABLE exported_facts (
    export_id uuid NOT NULL REFERENCES exports ON DELETE CASCADE,
    key bigint NOT NULL REFERENCES facts ON DELETE CASCADE,
    original jsonb NOT NULL,
    PRIMARY KEY (key, export_id)
);
CREATE INDEX exported_facts_of_export ON exported_facts (export_id);

CREATE FUNCTION keep_for_exports() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO exported_facts (export_id, key, original)
    SELECT id, OLD.key, to_jsonb(OLD) - 'lexemes' - 'folded' FROM exports
    WHERE workspace_id = OLD.workspace_id AND last_key >= OLD.key FOR KEY SHARE
    ON CONFLICT DO NOTHING;
    RETURN NEW;
END $$;
CREATE TRIGGER keep_for_exports BEFORE UPDATE ON facts FOR EACH ROW EXECUTE FUNCTION keep_for_exports();
