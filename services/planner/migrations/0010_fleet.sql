-- Each runner, as it last described itself.
CREATE TABLE runners (
    name text PRIMARY KEY,
    pool text NOT NULL,
    version text NOT NULL,
    sandbox text NOT NULL,
    slots integer NOT NULL,
    state text NOT NULL DEFAULT 'active',
    problem text,
    can_work boolean NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    seen_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX runners_of_pool ON runners (pool);

-- The name of the runner that holds a run, or held it last.
ALTER TABLE runs ADD COLUMN runner text;

-- It has its one row while the whole server is paused. The key lets a lookup follow an index.
CREATE TABLE server_pause (
    id integer PRIMARY KEY CHECK (id = 1),
    since timestamptz NOT NULL DEFAULT now()
);
CREATE OR REPLACE VIEW due_runs AS SELECT id, workspace_id, pool, rank, queued_at FROM runs
    WHERE state = 'queued' AND workspace_id NOT IN (SELECT id FROM workspaces WHERE is_paused)
        AND NOT EXISTS (SELECT FROM server_pause WHERE id = 1);

-- What has been removed keeps a row with its name, for the conversations that had it.
ALTER TABLE agents ADD COLUMN instructions text, ADD COLUMN is_removed boolean NOT NULL DEFAULT false;
ALTER TABLE repos
    ADD COLUMN is_removed boolean NOT NULL DEFAULT false,
    DROP CONSTRAINT repos_workspace_id_name_key;
CREATE UNIQUE INDEX repos_named ON repos (workspace_id, name) WHERE NOT is_removed;
CREATE INDEX repos_of_workspace ON repos (workspace_id, id);

ALTER TABLE spaces ADD COLUMN is_archived boolean NOT NULL DEFAULT false;

-- No index covers these two, so deleting a space would read both tables whole.
ALTER TABLE runs DROP CONSTRAINT runs_space_id_fkey;
ALTER TABLE orchestrations DROP CONSTRAINT orchestrations_space_id_fkey;
