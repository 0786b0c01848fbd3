-- A row appears on first use. Every request of the workspace changes under its lock.
CREATE TABLE inboxes (
    workspace_id uuid PRIMARY KEY,
    seq bigint NOT NULL
);

CREATE TABLE requests (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    seq bigint NOT NULL,
    space_id uuid NOT NULL,
    run_id uuid,
    -- The tags of the JSON in `matter` and `state`.
    kind text NOT NULL,
    status text NOT NULL,
    matter text NOT NULL,
    state text NOT NULL,
    authors uuid[] NOT NULL,
    needs_second_person boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    settled_at timestamptz
);
CREATE INDEX requests_listed ON requests (workspace_id, id);
CREATE INDEX requests_pending ON requests (workspace_id, id) WHERE status = 'pending';
CREATE INDEX requests_of_space ON requests (space_id, id);
CREATE INDEX requests_changed ON requests (workspace_id, seq);
CREATE INDEX requests_due ON requests (expires_at) WHERE status = 'pending';
