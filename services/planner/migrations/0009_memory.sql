-- A copy of the policies' checks that run, as JSON, and its version in the memory service.
ALTER TABLE workspaces
    ADD COLUMN policy_checks text NOT NULL DEFAULT '[]',
    ADD COLUMN policy_version bigint NOT NULL DEFAULT 0;

-- The facts that a run was given unasked, as JSON.
ALTER TABLE runs ADD COLUMN fact_ids text NOT NULL DEFAULT '[]';
CREATE INDEX runs_with_facts ON runs (space_id, id) WHERE fact_ids <> '[]';
CREATE INDEX runs_delivering ON runs (space_id, ended_at) WHERE branches <> '[]';

-- How often a deleted fact has been taken out of its transcripts.
ALTER TABLE spaces ADD COLUMN rewrites integer NOT NULL DEFAULT 0;
CREATE INDEX spaces_of_workspace ON spaces (workspace_id);

-- A deleted fact's text stays here until it has been taken out of every space.
CREATE TABLE deleted_facts (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    content text NOT NULL,
    -- The runs with a lower id may have read it.
    before_run uuid NOT NULL,
    deleted_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE scrubs (
    fact_id uuid NOT NULL,
    space_id uuid NOT NULL,
    due_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (fact_id, space_id)
);
CREATE INDEX scrubs_due ON scrubs (due_at DESC, space_id DESC);
