-- The messages that people have sent a run, and how many of them its model has got.
ALTER TABLE runs ADD COLUMN steering text NOT NULL DEFAULT '{}';
ALTER TABLE runs ADD COLUMN is_checking boolean NOT NULL DEFAULT false;

-- An amendment is a revision that `plans.revision` does not name until it has been approved.
-- `amendment` is the number of the latest one that was made to this revision.
ALTER TABLE revisions
    ADD COLUMN is_unapplied boolean NOT NULL DEFAULT false,
    ADD COLUMN amendment integer,
    ADD COLUMN revised_by uuid;

-- A ticket that an amendment has removed keeps its row, since runs name it by its position.
ALTER TABLE orchestrations
    ADD COLUMN removed integer NOT NULL DEFAULT 0,
    ADD COLUMN named_ci text NOT NULL DEFAULT '[]';
ALTER TABLE tickets
    ADD COLUMN scope text NOT NULL DEFAULT '{}',
    ADD COLUMN needs_review boolean NOT NULL DEFAULT false,
    ADD COLUMN review_id uuid,
    ADD COLUMN evidence text NOT NULL DEFAULT 'null',
    ADD COLUMN next_try text NOT NULL DEFAULT '{}';

-- Plans that can still run get the paths that they were approved with.
WITH approved AS (
    SELECT o.id, node ->> 'key' AS key, nullif(node ->> 'repo', '') AS repo, node -> 'paths' AS paths
    FROM orchestrations o
    JOIN plans ON plans.id = o.plan_id
    JOIN revisions r ON r.plan_id = plans.id AND r.revision = plans.revision
    CROSS JOIN jsonb_array_elements(r.nodes::jsonb) node
    WHERE phase NOT IN ('completed', 'cancelled')
), scopes AS (
    UPDATE tickets SET scope = jsonb_build_object('repo', repo, 'paths', paths)::text
    FROM approved
    WHERE orchestration_id = approved.id AND tickets.key = approved.key AND jsonb_typeof(paths) = 'array'
)
UPDATE orchestrations SET named_ci = named.paths::text
FROM (
    SELECT id, jsonb_agg(DISTINCT jsonb_build_object('repo', repo, 'path', path)) AS paths
    FROM approved, jsonb_array_elements_text(CASE jsonb_typeof(paths) WHEN 'array' THEN paths END) path
    WHERE path ~ '^(\./)?(\.[a-z]|[a-z-]+\.ya?ml$)|Jenkinsfile' GROUP BY id
) named WHERE orchestrations.id = named.id;
