CREATE TABLE workspaces (
    id uuid PRIMARY KEY,
    name text NOT NULL
);

CREATE TABLE users (
    id uuid PRIMARY KEY,
    name text NOT NULL
);
-- Whoever holds NAQSHA_ADMIN_TOKEN.
INSERT INTO users VALUES ('00000000-0000-0000-0000-000000000001', 'operator');

CREATE TABLE members (
    workspace_id uuid NOT NULL REFERENCES workspaces,
    user_id uuid NOT NULL REFERENCES users,
    role text NOT NULL,
    PRIMARY KEY (workspace_id, user_id)
);

CREATE TABLE tokens (
    id uuid PRIMARY KEY,
    -- SHA-256 of the secret, which is 256 random bits and so needs no slow hash.
    hash bytea NOT NULL UNIQUE,
    workspace_id uuid NOT NULL REFERENCES workspaces,
    user_id uuid NOT NULL REFERENCES users,
    scopes text[] NOT NULL,
    agent_role text,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);
CREATE INDEX tokens_by_workspace ON tokens (workspace_id, id);

-- Browser sessions and sign-in codes. `token` is the hash of the token that one stands in for.
CREATE TABLE passes (
    hash bytea PRIMARY KEY,
    kind text NOT NULL,
    token bytea NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX passes_by_age ON passes (expires_at);

CREATE TABLE audit (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    user_id uuid NOT NULL,
    operation text NOT NULL,
    details json NOT NULL,
    trace_id text,
    at timestamptz NOT NULL
);
CREATE INDEX audit_by_workspace ON audit (workspace_id, id);
