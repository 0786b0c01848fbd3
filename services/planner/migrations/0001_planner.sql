-- Columns that hold JSON are `text`, so that it comes back byte for byte.

-- A row appears on first use. Its lock is the workspace's scheduler lock.
CREATE TABLE workspaces (
    id uuid PRIMARY KEY,
    settings text NOT NULL,
    -- Copies of the settings that queries go by.
    max_steps integer NOT NULL,
    max_steps_per_plan integer NOT NULL,
    is_paused boolean NOT NULL,
    is_capped boolean NOT NULL,
    strict_memory boolean NOT NULL,
    retention_days integer
);
CREATE INDEX workspaces_paused ON workspaces (id) WHERE is_paused;

CREATE TABLE spending (
    workspace_id uuid NOT NULL,
    month timestamptz NOT NULL,
    cost double precision NOT NULL,
    -- Calls of a model that had no price.
    unpriced bigint NOT NULL,
    PRIMARY KEY (workspace_id, month)
);

CREATE TABLE agents (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    role text,
    adapter text NOT NULL,
    model text
);
CREATE INDEX agents_by_workspace ON agents (workspace_id, id);

CREATE TABLE teams (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    leader_id uuid NOT NULL REFERENCES agents,
    member_ids uuid[] NOT NULL,
    UNIQUE (workspace_id, name)
);

CREATE TABLE repos (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    url text NOT NULL,
    base_branch text,
    setup text,
    pool text,
    UNIQUE (workspace_id, name)
);

CREATE TABLE spaces (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    agent_id uuid NOT NULL REFERENCES agents,
    title text NOT NULL,
    mode text NOT NULL,
    exit_id uuid,
    authors uuid[] NOT NULL DEFAULT '{}',
    goal text,
    goal_plan_id uuid,
    repo_ids uuid[] NOT NULL,
    -- That of the first of its repositories to name one.
    pool text NOT NULL,
    heads text NOT NULL,
    unattended boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX spaces_listed ON spaces (workspace_id, id) WHERE NOT unattended;

-- Apart from `spaces`, so that appending an event does not lock the space.
CREATE TABLE logs (
    space_id uuid PRIMARY KEY,
    length bigint NOT NULL
);

CREATE TABLE events (
    space_id uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamptz NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (space_id, seq)
);

CREATE TABLE runs (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    space_id uuid NOT NULL REFERENCES spaces,
    kind text NOT NULL,
    agent_id uuid NOT NULL,
    -- The orchestration and the ticket that it works for. A delegate has those of its parent.
    orchestration_id uuid,
    position integer,
    -- For a turn that a pipeline has asked for, and for its delegates.
    pipeline_run_id uuid,
    node integer,
    pool text NOT NULL,
    -- Its place in the pool's queue: -1 for a person's turn, 0 for work that is under way, and above
    -- that the round in which a new step has its workspace's turn.
    rank bigint NOT NULL,
    title text NOT NULL,
    prompt text NOT NULL,
    work text NOT NULL,
    trace text,
    -- For a delegate: the call that started it, the first run of its chain, and that chain's agents.
    parent_id uuid,
    call integer,
    root_id uuid,
    delegated_by uuid[] NOT NULL DEFAULT '{}',

    state text NOT NULL,
    queued_at timestamptz NOT NULL DEFAULT now(),
    attempt integer NOT NULL DEFAULT 0,
    losses integer NOT NULL DEFAULT 0,
    -- The claim that holds the lease, or that ended the run. Null once a lease is taken away.
    claim_id uuid,
    lease_until timestamptz,
    stop_requested boolean NOT NULL DEFAULT false,
    claimed_at timestamptz,
    ended_at timestamptz,

    model text,
    -- In dollars. It is only a part of the whole once a call's cost was unknown.
    cost double precision NOT NULL DEFAULT 0,
    is_unpriced boolean NOT NULL DEFAULT false,
    reserved double precision NOT NULL DEFAULT 0,
    -- Set while it waits for a cap to be raised.
    paused_at timestamptz,

    checkpoint text NOT NULL,
    todos text NOT NULL DEFAULT '[]',
    usage text NOT NULL,
    -- What came of the run's last `submit_plan` call.
    proposal text NOT NULL DEFAULT 'null',
    -- The last call that the planner carried out, in case it is brought again.
    last_answer text NOT NULL DEFAULT 'null',
    outcome text,
    summary text,
    error text,
    result text NOT NULL DEFAULT '{}',
    branches text NOT NULL DEFAULT '[]'
-- The queue's indexes fill with dead entries long before a fifth of a large table has changed.
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 5000);
CREATE INDEX runs_due ON runs (pool, rank, id) WHERE state = 'queued';
CREATE INDEX runs_due_of_workspace ON runs (workspace_id, pool, rank) WHERE state = 'queued';
CREATE INDEX runs_live ON runs (claim_id) WHERE state = 'running';
CREATE INDEX runs_active ON runs (space_id, id) WHERE state <> 'ended';
CREATE INDEX runs_ended ON runs (space_id) WHERE state = 'ended';
CREATE INDEX runs_of_plan ON runs (orchestration_id, position) WHERE orchestration_id IS NOT NULL;
CREATE INDEX runs_delegated ON runs (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX runs_paused ON runs (workspace_id) WHERE paused_at IS NOT NULL;
CREATE INDEX runs_past_steps ON runs (agent_id, id) WHERE kind = 'step' AND outcome = 'done';
CREATE UNIQUE INDEX runs_one_turn ON runs (space_id)
    WHERE kind = 'turn' AND state IN ('queued', 'running', 'waiting');

-- The runs that a runner may take.
CREATE VIEW due_runs AS SELECT id, workspace_id, pool, rank, queued_at FROM runs
    WHERE state = 'queued' AND workspace_id NOT IN (SELECT id FROM workspaces WHERE is_paused);

CREATE TABLE diffs (
    run_id uuid NOT NULL REFERENCES runs,
    repo_id uuid NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (run_id, repo_id)
);

CREATE TABLE requests (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    space_id uuid NOT NULL REFERENCES spaces,
    run_id uuid,
    call integer,
    matter text NOT NULL,
    state text NOT NULL,
    authors uuid[] NOT NULL,
    UNIQUE (run_id, call)
);
CREATE INDEX requests_of_space ON requests (space_id);

-- A transcript's id is its space's for turns, and its run's for any other.
CREATE TABLE transcript_entries (
    transcript_id uuid NOT NULL,
    position integer NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (transcript_id, position)
);
CREATE INDEX transcript_compactions ON transcript_entries (transcript_id, position)
    WHERE starts_with(body, '{"type":"compaction"');

CREATE TABLE orchestrations (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    -- The trace of the request that started it, which its runs continue.
    trace text,
    ended_at timestamptz,
    -- It is a pipeline's, or else a plan's and has the columns from `plan_id` to `needs_merge`.
    pipeline_run_id uuid UNIQUE,
    plan_id uuid UNIQUE,
    space_id uuid REFERENCES spaces,
    agent_id uuid,
    goal text,
    pins text,
    needs_merge boolean,
    max_cost double precision,
    phase text NOT NULL,
    -- Counts of its tickets.
    total integer NOT NULL,
    ready integer NOT NULL,
    settled integer NOT NULL DEFAULT 0,
    failed integer NOT NULL DEFAULT 0,
    released integer NOT NULL DEFAULT 0
);
CREATE INDEX orchestrations_stepping ON orchestrations (workspace_id) WHERE phase = 'stepping';

CREATE TABLE tickets (
    orchestration_id uuid NOT NULL REFERENCES orchestrations,
    position integer NOT NULL,
    key text NOT NULL,
    title text NOT NULL,
    brief text NOT NULL,
    checks text NOT NULL,
    dependencies integer[] NOT NULL,
    dependents integer[] NOT NULL,
    state text NOT NULL,
    -- Dependencies that are not done or skipped, and those that are failed or blocked.
    unmet integer NOT NULL,
    blockers integer NOT NULL DEFAULT 0,
    run_id uuid,
    -- What its dependents are told, and the commits that they start from.
    summary text,
    outputs text NOT NULL DEFAULT '{}',
    PRIMARY KEY (orchestration_id, position)
);
CREATE INDEX tickets_ready ON tickets (orchestration_id, position) WHERE state = 'ready';

CREATE TABLE plans (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    space_id uuid NOT NULL REFERENCES spaces,
    revision integer NOT NULL
);
CREATE INDEX plans_by_workspace ON plans (workspace_id, id);
CREATE INDEX plans_by_space ON plans (space_id, id);

-- A revision's content never changes. Its status does, until the next revision replaces it.
CREATE TABLE revisions (
    plan_id uuid NOT NULL REFERENCES plans,
    revision integer NOT NULL,
    goal text NOT NULL,
    -- As they were sent, so that a draft keeps even what is wrong with it.
    nodes text NOT NULL,
    violations text NOT NULL,
    warnings text NOT NULL,
    pins text NOT NULL,
    -- The agent that wrote it, and that its steps run as.
    agent_id uuid NOT NULL,
    -- Who prompted, submitted or edited this revision or an earlier one.
    authors uuid[] NOT NULL,
    request_id uuid,
    revised_at timestamptz NOT NULL DEFAULT now(),

    status text NOT NULL,
    reason text,
    branches text NOT NULL DEFAULT '[]',
    changed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (plan_id, revision)
);
CREATE INDEX revisions_cancelled ON revisions (changed_at) WHERE status = 'cancelled';

CREATE TABLE pipelines (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    UNIQUE (workspace_id, name)
);

CREATE TABLE pipeline_versions (
    pipeline_id uuid NOT NULL REFERENCES pipelines ON DELETE CASCADE,
    version integer NOT NULL,
    nodes text NOT NULL,
    inputs text[] NOT NULL,
    warnings text NOT NULL,
    -- Who saved this version or an earlier one.
    authors uuid[] NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (pipeline_id, version)
);

-- A run has its own copy of all that it needs of its template.
CREATE TABLE pipeline_runs (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    pipeline_id uuid NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    input text NOT NULL,
    authors uuid[] NOT NULL,
    started_by uuid NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    -- Retention has removed its input and its outputs.
    is_expired boolean NOT NULL DEFAULT false
);
CREATE INDEX pipeline_runs_by_workspace ON pipeline_runs (workspace_id, id);
CREATE INDEX pipeline_runs_by_pipeline ON pipeline_runs (pipeline_id, id);

-- A node's state is that of the ticket at its position.
CREATE TABLE pipeline_nodes (
    pipeline_run_id uuid NOT NULL REFERENCES pipeline_runs,
    position integer NOT NULL,
    key text NOT NULL,
    template text NOT NULL,
    tries integer NOT NULL DEFAULT 0,
    run_ids uuid[] NOT NULL DEFAULT '{}',
    output text NOT NULL DEFAULT 'null',
    error text,
    PRIMARY KEY (pipeline_run_id, position)
);
