-- Whatever changes a workspace's spaces, runs, requests, plans or settings replaces its `version` in
-- the same commit, and numbers its events on from `log_length`. A version is random, so that one
-- which a failover or a restore has undone never comes back. The settings that only Rust goes by need
-- no copies any more.
ALTER TABLE workspaces
    ADD COLUMN version uuid NOT NULL DEFAULT gen_random_uuid(),
    ADD COLUMN log_length bigint NOT NULL DEFAULT 0,
    ALTER COLUMN settings SET DEFAULT '{}',
    ALTER COLUMN is_paused SET DEFAULT false,
    DROP COLUMN max_steps,
    DROP COLUMN max_steps_per_plan,
    DROP COLUMN is_capped,
    DROP COLUMN strict_memory;
INSERT INTO workspaces (id) SELECT DISTINCT workspace_id FROM spaces ON CONFLICT DO NOTHING;

-- Each event now has a number in its workspace too. Old events get theirs by time, and keep their
-- order within each space even where the clock went back. A space's last number is that of its last
-- event, which retention never removes.
CREATE TABLE numbered_events (
    space_id uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamptz NOT NULL,
    body text NOT NULL,
    workspace_id uuid NOT NULL,
    workspace_seq bigint NOT NULL
);
INSERT INTO numbered_events (space_id, seq, at, body, workspace_id, workspace_seq)
SELECT space_id, seq, at, body, workspace_id,
    row_number() OVER (PARTITION BY workspace_id ORDER BY latest, space_id, seq)
FROM (
    SELECT space_id, seq, at, body, workspace_id, max(at) OVER (PARTITION BY space_id ORDER BY seq) AS latest
    FROM events JOIN spaces ON spaces.id = space_id
) old;
DROP TABLE events, logs;
ALTER TABLE numbered_events RENAME TO events;
ALTER TABLE events ADD PRIMARY KEY (space_id, seq);
CREATE UNIQUE INDEX events_of_workspace ON events (workspace_id, workspace_seq);
UPDATE workspaces
SET log_length = coalesce((SELECT max(workspace_seq) FROM events WHERE workspace_id = workspaces.id), 0);

-- `step` or `node`.
ALTER TABLE tickets ADD COLUMN kind text NOT NULL DEFAULT 'step';
UPDATE tickets SET kind = 'node'
WHERE orchestration_id IN (SELECT id FROM orchestrations WHERE pipeline_run_id IS NOT NULL);

-- One statement ends a turn and queues the next, in any order, so this is checked at its end.
DROP INDEX runs_one_turn;
ALTER TABLE runs ADD CONSTRAINT runs_one_turn EXCLUDE (space_id WITH =)
    WHERE (kind = 'turn' AND state IN ('queued', 'running', 'waiting')) DEFERRABLE;
