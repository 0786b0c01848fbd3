-- A delivered branch of a repository that has a forge. The row is also the job of opening and following it.
CREATE TABLE pull_requests (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    space_id uuid NOT NULL,
    repo_id uuid NOT NULL,
    branch text NOT NULL,
    -- The run that first delivered the branch, and its plan.
    run_id uuid NOT NULL,
    plan_id uuid,
    -- JSON, which is null until the forge has it.
    shown text NOT NULL DEFAULT 'null',
    has_ended boolean NOT NULL DEFAULT false,
    -- It has been taken out of draft once. After that, whether it is a draft is for people to say.
    was_ready boolean NOT NULL DEFAULT false,
    -- Its description has all that there is to say. Until then, it is rewritten as evidence comes in.
    is_described boolean NOT NULL DEFAULT false,
    -- How the forge's copy stood when it was last read, and when that last differed.
    version text NOT NULL DEFAULT '',
    changed_at timestamptz NOT NULL DEFAULT now(),
    -- When it is next looked at. Whoever claims it moves this on. Null once it has ended or been given up.
    due_at timestamptz DEFAULT now(),
    -- The tries that have failed in a row, and what people have been told of that.
    failures integer NOT NULL DEFAULT 0,
    problem text
);
CREATE UNIQUE INDEX pull_requests_open ON pull_requests (repo_id, space_id, branch) WHERE NOT has_ended;
CREATE INDEX pull_requests_of_space ON pull_requests (space_id, id);
CREATE INDEX pull_requests_due ON pull_requests (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX pull_requests_failing ON pull_requests (workspace_id) WHERE failures > 0;

-- When the forge is next asked which of a repository's pull requests have changed.
CREATE TABLE forge_polls (
    repo_id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    due_at timestamptz NOT NULL
);
CREATE INDEX forge_polls_due ON forge_polls (due_at);
