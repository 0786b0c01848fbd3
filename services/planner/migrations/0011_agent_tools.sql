-- A copy of whether it has any, which saves most runs a request.
ALTER TABLE workspaces ADD COLUMN has_mcp_servers boolean NOT NULL DEFAULT false;

CREATE TABLE mcp_servers (
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name text NOT NULL,
    url text NOT NULL,
    secret text,
    secret_header text,
    -- Null for all agents.
    agent_ids uuid[],
    timeout_seconds integer NOT NULL,
    problem text,
    checked_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, name)
);

CREATE TABLE mcp_tools (
    workspace_id uuid NOT NULL,
    server text NOT NULL,
    name text NOT NULL,
    model_name text NOT NULL,
    mark text,
    state text NOT NULL,
    -- Its definition as the server last gave it, and as an admin approved it.
    current text NOT NULL,
    approved text NOT NULL,
    PRIMARY KEY (workspace_id, server, name),
    UNIQUE (workspace_id, model_name),
    FOREIGN KEY (workspace_id, server) REFERENCES mcp_servers ON DELETE CASCADE
);

ALTER TABLE spaces ADD COLUMN has_attachments boolean NOT NULL DEFAULT false;

CREATE TABLE attachments (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    -- Both are null until it is sent.
    space_id uuid,
    run_id uuid,
    name text NOT NULL,
    kind text NOT NULL,
    media_type text NOT NULL,
    size bigint NOT NULL,
    -- False until its last piece has come.
    is_whole boolean NOT NULL,
    created_by uuid NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX attachments_of_workspace ON attachments (workspace_id) INCLUDE (size);
CREATE INDEX attachments_of_space ON attachments (space_id, id) WHERE space_id IS NOT NULL;
CREATE INDEX attachments_unsent ON attachments (created_at) WHERE space_id IS NULL;

CREATE TABLE attachment_pieces (
    attachment_id uuid NOT NULL REFERENCES attachments ON DELETE CASCADE,
    position integer NOT NULL,
    bytes bytea NOT NULL,
    PRIMARY KEY (attachment_id, position)
);
-- Compressing a piece would take several times as long as storing it.
ALTER TABLE attachment_pieces ALTER COLUMN bytes SET STORAGE EXTERNAL;
