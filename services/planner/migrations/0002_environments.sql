-- `environment` is JSON, in which a missing field has its default.
ALTER TABLE repos
    ADD COLUMN environment text NOT NULL DEFAULT '{}',
    ADD COLUMN setup_hosts text[] NOT NULL DEFAULT '{}';

CREATE TABLE secrets (
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    -- A nonce, and then the value under AES-256-GCM, bound to this workspace and this name.
    sealed bytea NOT NULL,
    updated_at timestamptz NOT NULL DEFAULT now(),
    updated_by uuid NOT NULL,
    PRIMARY KEY (workspace_id, name)
);

-- Hosts that a person has approved for the rest of a plan, or of a turn and its delegates.
CREATE TABLE approved_hosts (
    -- The plan's orchestration, or the turn.
    work_id uuid NOT NULL,
    host text NOT NULL,
    space_id uuid NOT NULL REFERENCES spaces,
    PRIMARY KEY (work_id, host)
);
CREATE INDEX approved_hosts_of_space ON approved_hosts (space_id);

-- A result now has a field that says that its edits were not saved. Unfinished runs said so in words.
UPDATE transcript_entries SET body = left(body, -1) || ',"is_unsaved":true}'
WHERE transcript_id IN (
        SELECT CASE kind WHEN 'turn' THEN space_id ELSE id END FROM runs WHERE state <> 'ended'
    )
    AND body LIKE '{"type":"call_result"%Your edits cannot be saved until you fix this: %"is_error":true}';
