ALTER TABLE spaces ADD COLUMN created_by uuid;
UPDATE spaces SET created_by = authors[1] WHERE authors <> '{}';
-- Every revision of a plan has the same.
ALTER TABLE revisions ADD COLUMN created_by uuid;
UPDATE revisions SET created_by = coalesce(first.revised_by, first.authors[1])
FROM revisions first WHERE first.plan_id = revisions.plan_id AND first.revision = 1;

-- Set on an event that counts as activity: to its plan if that has changed, or else to its space.
ALTER TABLE events ADD COLUMN activity_of uuid;

-- What the lists of spaces and of plans filter and sort by, with one row for each. Triggers keep it, because
-- only they see all that the writer's single statement has changed.
CREATE TABLE listings (
    id uuid PRIMARY KEY,
    workspace_id uuid NOT NULL,
    -- The list that it is in: `spaces`, `archived`, `hidden` or `plans`.
    list text NOT NULL,
    space_id uuid NOT NULL REFERENCES spaces ON DELETE CASCADE,
    created_by uuid,
    status text NOT NULL,
    repo_ids uuid[] NOT NULL,
    -- Its repository if it has one, and the greatest id if it has several.
    repo_key uuid GENERATED ALWAYS AS (
        CASE WHEN cardinality(repo_ids) > 1 THEN 'ffffffff-ffff-ffff-ffff-ffffffffffff' ELSE repo_ids[1] END
    ) STORED,
    -- For a space: the words of its title and goals, each after a blank.
    words text NOT NULL,
    updated_at timestamptz NOT NULL,
    -- These three are positions in the workspace's log, which follow the order of commits. `earlier` has
    -- the last hundred values of `activity`, so that a list can keep the order that its first page had.
    first_activity bigint NOT NULL,
    activity bigint NOT NULL,
    earlier bigint[] NOT NULL DEFAULT '{}'
);
CREATE INDEX listings_of_space ON listings (space_id);
CREATE INDEX listings_created ON listings (workspace_id, list, id);
CREATE INDEX listings_updated ON listings (workspace_id, list, activity, id);
CREATE INDEX listings_created_by_person ON listings (workspace_id, list, created_by, id);
CREATE INDEX listings_updated_by_person ON listings (workspace_id, list, created_by, activity, id);
CREATE INDEX listings_created_by_status ON listings (workspace_id, list, status, id);
CREATE INDEX listings_updated_by_status ON listings (workspace_id, list, status, activity, id);
CREATE INDEX listings_created_by_repo ON listings (workspace_id, list, repo_key, id) WHERE repo_key IS NOT NULL;
CREATE INDEX listings_updated_by_repo ON listings (workspace_id, list, repo_key, activity, id) WHERE repo_key IS NOT NULL;

CREATE TABLE listing_words (
    space_id uuid NOT NULL REFERENCES spaces ON DELETE CASCADE,
    workspace_id uuid NOT NULL,
    word text COLLATE "C" NOT NULL,
    PRIMARY KEY (space_id, word)
);
CREATE INDEX listing_words_sorted ON listing_words (workspace_id, word, space_id);

CREATE INDEX requests_pending ON requests (space_id) WHERE starts_with(state, '{"status":"pending"');
CREATE INDEX pull_requests_listed ON pull_requests (workspace_id, id) WHERE NOT has_ended;

-- In the locale C, only ASCII has letter case, so ICU's rules are used where Postgres has them.
DO $$ BEGIN
    CREATE COLLATION unicode_case (provider = icu, locale = 'und');
EXCEPTION WHEN feature_not_supported OR invalid_parameter_value THEN
    CREATE COLLATION unicode_case (locale = 'C');
END $$;

-- The distinct words of a text, in lower case. Blanks and punctuation part them.
CREATE FUNCTION words_of(text) RETURNS text[] LANGUAGE sql IMMUTABLE RETURN ARRAY(
    SELECT DISTINCT left(word, 50) COLLATE "C" FROM regexp_split_to_table(
        -- Arabic and Urdu keyboards have different characters for the same letters.
        translate(lower(normalize($1, NFKC) COLLATE unicode_case), 'يىكهةۃھ', 'ییکہہہہ') COLLATE "C",
        '[\u0001-/:-@[-`{-\u00bf\u060c\u061b\u061f\u06d4\u2000-\u200b\u200e-\u206f\u3000-\u303f]+'
    ) word WHERE word <> '' ORDER BY 1
);

-- Brings the listing of a space, and of one of its plans, up to an event. `plan` may be null.
CREATE FUNCTION update_listings(space uuid, plan uuid, seq bigint, happened timestamptz) RETURNS void
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    s spaces;
    latest_goal text;
    old_words text;
    new_words text;
BEGIN
    SELECT * INTO s FROM spaces WHERE id = space;
    IF plan IS NOT NULL THEN
        INSERT INTO listings AS old
            (id, workspace_id, list, space_id, created_by, status, repo_ids, words, updated_at, first_activity, activity)
        SELECT plan, s.workspace_id, 'plans', space, created_by, status, s.repo_ids, '', happened, seq, seq
        FROM revisions WHERE plan_id = plan AND revision = (SELECT revision FROM plans WHERE id = plan)
        ON CONFLICT (id) DO UPDATE SET status = excluded.status, updated_at = happened, activity = seq,
            earlier = old.activity || old.earlier[:99];
    END IF;
    IF s.unattended THEN
        new_words := '';
    ELSE
        SELECT (SELECT goal FROM revisions WHERE plan_id = plans.id AND revision = plans.revision) INTO latest_goal
        FROM plans WHERE space_id = space ORDER BY id DESC LIMIT 1;
        new_words := ' ' || array_to_string(
            words_of(concat_ws(' ', s.title, left(s.goal, 1000), left(nullif(latest_goal, s.goal), 1000))), ' '
        );
        SELECT words INTO old_words FROM listings WHERE id = space;
        IF new_words IS DISTINCT FROM old_words THEN
            DELETE FROM listing_words WHERE space_id = space;
            INSERT INTO listing_words (space_id, workspace_id, word)
            SELECT space, s.workspace_id, word FROM unnest(string_to_array(new_words, ' ')) word WHERE word <> '';
        END IF;
    END IF;
    INSERT INTO listings AS old
        (id, workspace_id, list, space_id, created_by, status, repo_ids, words, updated_at, first_activity, activity)
    VALUES (
        space, s.workspace_id,
        CASE WHEN s.unattended THEN 'hidden' WHEN s.is_archived THEN 'archived' ELSE 'spaces' END,
        space, s.created_by,
        CASE
            WHEN EXISTS (SELECT FROM requests WHERE space_id = space AND starts_with(state, '{"status":"pending"'))
                THEN 'waiting'
            WHEN EXISTS (SELECT FROM runs WHERE space_id = space AND kind = 'turn' AND state IN ('queued', 'running', 'waiting'))
                OR (SELECT status FROM listings WHERE id = s.goal_plan_id) = 'running'
                THEN 'running'
            ELSE 'idle'
        END,
        s.repo_ids, new_words, happened, seq, seq
    )
    ON CONFLICT (id) DO UPDATE SET list = excluded.list, status = excluded.status, words = new_words,
        updated_at = greatest(old.updated_at, happened), activity = greatest(old.activity, seq),
        earlier = old.activity || old.earlier[:99];
END $$;

-- What was stored before has its place by its last event. A plan's is that of its space when it last changed.
SELECT update_listings(space_id, id, coalesce((
    SELECT workspace_seq FROM events WHERE space_id = plans.space_id AND at <= changed_at + interval '1 second'
    ORDER BY seq DESC LIMIT 1
), 0), changed_at)
FROM plans, LATERAL (SELECT changed_at FROM revisions WHERE plan_id = id AND revision = plans.revision) latest
ORDER BY id;
SELECT update_listings(id, NULL, coalesce(workspace_seq, 0), coalesce(at, created_at))
FROM spaces LEFT JOIN LATERAL (
    SELECT workspace_seq, at FROM events WHERE space_id = id ORDER BY seq DESC LIMIT 1
) last ON true;

CREATE FUNCTION list_new_space() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$ BEGIN
    PERFORM update_listings(NEW.id, NULL, (SELECT log_length FROM workspaces WHERE id = NEW.workspace_id), NEW.created_at);
    RETURN NULL;
END $$;
CREATE TRIGGER listed AFTER INSERT ON spaces FOR EACH ROW EXECUTE FUNCTION list_new_space();

CREATE FUNCTION list_activity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$ BEGIN
    PERFORM update_listings(NEW.space_id, nullif(NEW.activity_of, NEW.space_id), NEW.workspace_seq, NEW.at);
    RETURN NULL;
END $$;
CREATE TRIGGER listed AFTER INSERT ON events FOR EACH ROW WHEN (NEW.activity_of IS NOT NULL)
    EXECUTE FUNCTION list_activity();
