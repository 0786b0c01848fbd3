-- JSON, in which a missing field is left to the runner.
ALTER TABLE repos ADD COLUMN delivery text NOT NULL DEFAULT '{}';
ALTER TABLE spaces ADD COLUMN git_author text NOT NULL DEFAULT 'null';

-- Why something outside holds a run up, and when a waiting one tries again.
ALTER TABLE runs ADD COLUMN delay text NOT NULL DEFAULT 'null', ADD COLUMN retry_at timestamptz;
CREATE INDEX runs_delayed ON runs (retry_at) WHERE retry_at IS NOT NULL;

-- The commits that no git host has, in chunks. A bundle is whole once its last chunk is here.
CREATE TABLE bundle_chunks (
    bundle_id uuid NOT NULL,
    position integer NOT NULL,
    count integer NOT NULL,
    workspace_id uuid NOT NULL,
    space_id uuid NOT NULL,
    repo_id uuid NOT NULL,
    -- The run that stored it, or for a delegate the first run of its chain.
    run_id uuid NOT NULL,
    commit text NOT NULL,
    prerequisites text[] NOT NULL,
    is_checkpoint boolean NOT NULL,
    size integer NOT NULL,
    bytes bytea NOT NULL,
    PRIMARY KEY (bundle_id, position)
);
-- Git has compressed them already.
ALTER TABLE bundle_chunks ALTER COLUMN bytes SET STORAGE EXTERNAL;
CREATE INDEX bundles_by_commit ON bundle_chunks (space_id, commit) WHERE position = count - 1;
CREATE INDEX bundles_of_run ON bundle_chunks (run_id);
CREATE INDEX bundles_of_workspace ON bundle_chunks (workspace_id) INCLUDE (size);

-- A space's head was one commit, which could also hold a turn's undelivered edits. It now names its
-- last delivery, and those edits are kept beside it.
WITH deliveries AS (
    SELECT DISTINCT ON (space_id, branch ->> 'repo_id') space_id, branch ->> 'repo_id' AS repo, branch
    FROM runs, jsonb_array_elements(branches::jsonb) branch
    WHERE branches <> '[]' ORDER BY space_id, branch ->> 'repo_id', ended_at DESC
), merges AS (
    SELECT DISTINCT ON (runs.space_id) runs.space_id, jsonb_build_array(
        'plan_' || replace(plan_id::text, '-', ''), 'run_' || replace(runs.id::text, '-', '')
    ) AS plan
    FROM runs JOIN orchestrations ON orchestrations.id = orchestration_id
    WHERE kind = 'merge' AND outcome = 'done' ORDER BY runs.space_id, runs.ended_at DESC
), converted AS (
    SELECT id, jsonb_build_object(
        'delivered', coalesce(jsonb_object_agg(head.repo, branch - 'repo_id') FILTER (WHERE branch IS NOT NULL), '{}'),
        'kept', coalesce(
            jsonb_object_agg(head.repo, jsonb_build_array(jsonb_build_object('base', tip, 'tip', tip)))
                FILTER (WHERE tip IS DISTINCT FROM branch ->> 'commit'),
            '{}'
        )
    ) AS parts
    FROM spaces CROSS JOIN jsonb_each_text(heads::jsonb -> 'commits') head (repo, tip)
    LEFT JOIN deliveries ON space_id = id AND deliveries.repo = head.repo
    GROUP BY id
)
UPDATE spaces SET heads = (parts || jsonb_build_object('epoch', heads::jsonb -> 'epoch', 'plan', plan))::text
FROM converted LEFT JOIN merges ON space_id = converted.id WHERE converted.id = spaces.id;

-- Git's errors could show a token from a URL.
CREATE FUNCTION without_tokens(text) RETURNS text RETURN regexp_replace(
    regexp_replace($1, '(https?://)[^\s/"''\\]+@', '\1***@', 'gi'),
    '([?&][a-z_]*(token|secret|password|key|auth)=)[^\s&"''\\]+', '\1***', 'gi'
);
UPDATE runs SET error = without_tokens(error) WHERE error LIKE '%://%';
UPDATE revisions SET reason = without_tokens(reason) WHERE reason LIKE '%://%' AND status = 'failed';
UPDATE pipeline_nodes SET error = without_tokens(error) WHERE error LIKE '%://%';
UPDATE events SET body = without_tokens(body)
WHERE body LIKE '%://%' AND body ~ '^\{"type":"(run_finished|plan_changed|step_asked|notice)"';
DROP FUNCTION without_tokens;
