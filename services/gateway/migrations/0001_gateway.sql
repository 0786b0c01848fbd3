CREATE TABLE workspaces (
    id uuid PRIMARY KEY,
    name text NOT NULL
);

CREATE TABLE users (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    -- The rest is for a person who signs in through the identity provider.
    issuer text,
    subject text,
    groups text[] NOT NULL DEFAULT '{}',
    -- When their last sign-in stops counting.
    lapses_at timestamptz,
    UNIQUE (issuer, subject)
);
CREATE INDEX users_by_group ON users USING gin (groups);
-- Whoever holds NAQSHA_ADMIN_TOKEN.
INSERT INTO users (id, name) VALUES ('00000000-0000-0000-0000-000000000001', 'operator');

-- People who were added by name.
CREATE TABLE members (
    workspace_id uuid NOT NULL REFERENCES workspaces,
    user_id uuid NOT NULL REFERENCES users,
    role text NOT NULL,
    PRIMARY KEY (workspace_id, user_id)
);

CREATE TABLE group_roles (
    workspace_id uuid NOT NULL REFERENCES workspaces,
    name text NOT NULL,
    role text NOT NULL,
    PRIMARY KEY (workspace_id, name)
);
CREATE INDEX group_roles_by_name ON group_roles (name);

-- People whose groups give them no role in a workspace until they sign in again.
CREATE TABLE removals (
    user_id uuid NOT NULL REFERENCES users,
    workspace_id uuid NOT NULL REFERENCES workspaces,
    PRIMARY KEY (user_id, workspace_id)
);

-- Who has which role now. Nobody is in both halves.
CREATE VIEW memberships AS
    SELECT workspace_id, user_id, role, '{}'::text[] AS groups FROM members
    UNION ALL
    SELECT workspace_id, users.id,
        (array_agg(role ORDER BY array_position(ARRAY['admin', 'member', 'viewer'], role)))[1],
        array_agg(group_roles.name ORDER BY group_roles.name)
    FROM users JOIN group_roles ON users.groups @> ARRAY[group_roles.name]
    WHERE lapses_at > now() AND NOT EXISTS (
        SELECT FROM removals WHERE user_id = users.id AND workspace_id = group_roles.workspace_id
    )
    GROUP BY workspace_id, users.id;

CREATE TABLE tokens (
    id uuid PRIMARY KEY,
    -- SHA-256 of the secret, which is 256 random bits and so needs no slow hash.
    hash bytea NOT NULL UNIQUE,
    workspace_id uuid NOT NULL REFERENCES workspaces,
    user_id uuid NOT NULL REFERENCES users,
    scopes text[] NOT NULL,
    agent_role text,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    revoked_at timestamptz
);
CREATE INDEX tokens_by_workspace ON tokens (workspace_id, id);

-- Browser sessions and sign-in codes. Each stands in for a token, by its hash, or for a person.
CREATE TABLE passes (
    hash bytea PRIMARY KEY,
    kind text NOT NULL,
    token bytea,
    user_id uuid REFERENCES users,
    expires_at timestamptz NOT NULL,
    CHECK (num_nonnulls(token, user_id) = 1)
);
CREATE INDEX passes_by_age ON passes (expires_at);

CREATE TABLE audit (
    id uuid PRIMARY KEY,
    workspace_id uuid,
    user_id uuid NOT NULL,
    user_name text,
    operation text NOT NULL,
    details json NOT NULL,
    trace_id text,
    at timestamptz NOT NULL
);
CREATE INDEX audit_by_workspace ON audit (workspace_id, id);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE 'the audit log is append-only'; END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
