-- A round of work on a pull request is a turn.
ALTER TABLE runs ADD COLUMN is_round boolean NOT NULL DEFAULT false;

-- It has had a trigger or a channel, so its decisions send news.
ALTER TABLE workspaces ADD COLUMN has_listeners boolean NOT NULL DEFAULT false;

-- Who has set off the trigger that started it, as JSON.
ALTER TABLE pipeline_runs ADD COLUMN triggered_by text NOT NULL DEFAULT 'null';

-- In each table of jobs, a replica that claims a row sets `claimed_until` and `due_at` to the same time.
-- Anything may make the row due again meanwhile, and the next claim then follows as soon as this one ends.
ALTER TABLE pull_requests
    ADD COLUMN claimed_until timestamptz NOT NULL DEFAULT now(),
    -- JSON: the comments that have been dealt with, the tries at mending CI, and the round under way.
    ADD COLUMN progress text NOT NULL DEFAULT '{}',
    -- The run of that round, until it has been seen to end.
    ADD COLUMN round_id uuid,
    ADD COLUMN needs_person text,
    -- Its commit, the tip of the base branch that git has last merged that with, and whether they conflict.
    ADD COLUMN commit text,
    ADD COLUMN compared_with text,
    ADD COLUMN compared_at timestamptz,
    ADD COLUMN has_conflict boolean NOT NULL DEFAULT false;
CREATE INDEX pull_requests_in_round ON pull_requests (round_id) WHERE round_id IS NOT NULL;
ALTER TABLE forge_polls ADD COLUMN claimed_until timestamptz NOT NULL DEFAULT now();

CREATE TABLE triggers (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    -- JSON, as the API has them.
    occasion text NOT NULL,
    launch text NOT NULL,
    enabled boolean NOT NULL,
    saved_by uuid NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT now(),
    -- The repository whose issues it watches, and as JSON how far those have been read.
    repo_id uuid,
    reading text NOT NULL DEFAULT 'null',
    -- When they are next read, or when its schedule is next due.
    due_at timestamptz,
    claimed_until timestamptz NOT NULL DEFAULT now(),
    failures integer NOT NULL DEFAULT 0,
    problem text,
    UNIQUE (workspace_id, name)
);
CREATE INDEX triggers_due ON triggers (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE firings (
    id uuid PRIMARY KEY,
    trigger_id uuid NOT NULL REFERENCES triggers ON DELETE CASCADE,
    -- What has set it off, so that nothing does twice.
    key text NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    principal text NOT NULL,
    title text NOT NULL,
    url text,
    issue_id uuid,
    space_id uuid,
    pipeline_run_id uuid,
    refusal text,
    UNIQUE (trigger_id, key)
);
CREATE INDEX firings_in_order ON firings (trigger_id, id);
CREATE INDEX firings_of_space ON firings (space_id) WHERE space_id IS NOT NULL;
CREATE INDEX firings_of_pipeline_run ON firings (pipeline_run_id) WHERE pipeline_run_id IS NOT NULL;

-- A forge's issue that has set a trigger off. The row is also the job of writing its progress comment.
CREATE TABLE issues (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    repo_id uuid NOT NULL,
    number bigint NOT NULL,
    -- What was last started for it.
    space_id uuid,
    pipeline_run_id uuid,
    comment_id text,
    said text NOT NULL DEFAULT '',
    due_at timestamptz DEFAULT now(),
    claimed_until timestamptz NOT NULL DEFAULT now(),
    failures integer NOT NULL DEFAULT 0,
    problem text,
    UNIQUE (repo_id, number)
);
CREATE INDEX issues_due ON issues (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX issues_of_space ON issues (space_id) WHERE space_id IS NOT NULL;
CREATE INDEX issues_of_pipeline_run ON issues (pipeline_run_id) WHERE pipeline_run_id IS NOT NULL;

CREATE TABLE channels (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    -- JSON, as the API has it.
    destination text NOT NULL,
    topics text[] NOT NULL,
    enabled boolean NOT NULL,
    -- Its last try has failed.
    is_failing boolean NOT NULL DEFAULT false,
    UNIQUE (workspace_id, name)
);

CREATE TABLE notifications (
    channel_id uuid NOT NULL REFERENCES channels ON DELETE CASCADE,
    id uuid PRIMARY KEY,
    news_id uuid NOT NULL,
    kind text NOT NULL,
    at timestamptz NOT NULL,
    data text NOT NULL,
    status text NOT NULL DEFAULT 'pending',
    tries integer NOT NULL DEFAULT 0,
    -- Null unless it is pending. Whoever claims it moves this on.
    due_at timestamptz DEFAULT now(),
    error text,
    UNIQUE (channel_id, news_id)
);
CREATE INDEX notifications_due ON notifications (channel_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX notifications_unsent ON notifications (channel_id, status) WHERE status <> 'sent';
CREATE INDEX notifications_in_order ON notifications (channel_id, id);
