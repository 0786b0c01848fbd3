-- What the commit helper needs. Every service has these tables in its own schema.

-- Requests to other services. A row goes only when the receiver has answered.
CREATE TABLE outbox (
    id uuid PRIMARY KEY,
    subject text NOT NULL,
    body text NOT NULL,
    trace text,
    -- When a sweep may take over from the process that committed it.
    due_at timestamptz NOT NULL
);
CREATE INDEX outbox_due ON outbox (due_at);

CREATE TABLE idempotency (
    workspace_id uuid NOT NULL,
    user_id uuid NOT NULL,
    key text NOT NULL,
    -- A hash of the operation and its request.
    fingerprint text NOT NULL,
    -- Null when the reply held a secret, or text that has been deleted.
    reply text,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, user_id, key)
);
CREATE INDEX idempotency_age ON idempotency (created_at);
