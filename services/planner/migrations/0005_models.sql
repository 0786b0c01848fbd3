-- Whose spending a run counts as, and the part of its cost for calls whose usage never came.
ALTER TABLE runs ADD COLUMN person_id uuid, ADD COLUMN assumed double precision NOT NULL DEFAULT 0;
ALTER TABLE orchestrations ADD COLUMN approved_by uuid;
UPDATE runs SET delay = (delay::jsonb || '{"cause": "git_host"}')::text WHERE delay <> 'null';

-- A month has a row for each person, agent and model. An empty text stands for one that is not known.
ALTER TABLE spending
    ADD COLUMN person text NOT NULL DEFAULT '',
    ADD COLUMN agent text NOT NULL DEFAULT '',
    ADD COLUMN model text NOT NULL DEFAULT '',
    ADD COLUMN assumed double precision NOT NULL DEFAULT 0,
    ADD COLUMN calls bigint NOT NULL DEFAULT 0,
    DROP CONSTRAINT spending_pkey,
    ADD PRIMARY KEY (workspace_id, month, person, agent, model);

-- Only a run that has a runner holds a reservation.
UPDATE runs SET reserved = 0 WHERE reserved > 0 AND state <> 'running';
