SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA approvals;
CREATE SCHEMA gateway;
CREATE SCHEMA memory;
CREATE SCHEMA planner;
CREATE FUNCTION gateway.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE 'the audit log is append-only'; END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE approvals._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE approvals.idempotency (
    workspace_id uuid NOT NULL,
    user_id uuid NOT NULL,
    key text NOT NULL,
    fingerprint text NOT NULL,
    reply text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE approvals.inboxes (
    workspace_id uuid NOT NULL,
    seq bigint NOT NULL
);
CREATE TABLE approvals.outbox (
    id uuid NOT NULL,
    subject text NOT NULL,
    body text NOT NULL,
    trace text,
    due_at timestamp with time zone NOT NULL
);
CREATE TABLE approvals.requests (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    seq bigint NOT NULL,
    space_id uuid NOT NULL,
    run_id uuid,
    kind text NOT NULL,
    status text NOT NULL,
    matter text NOT NULL,
    state text NOT NULL,
    authors uuid[] NOT NULL,
    needs_second_person boolean NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    settled_at timestamp with time zone
);
CREATE TABLE gateway._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE gateway.audit (
    id uuid NOT NULL,
    workspace_id uuid,
    user_id uuid NOT NULL,
    user_name text,
    operation text NOT NULL,
    details json NOT NULL,
    trace_id text,
    at timestamp with time zone NOT NULL
);
CREATE TABLE gateway.group_roles (
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    role text NOT NULL
);
CREATE TABLE gateway.idempotency (
    workspace_id uuid NOT NULL,
    user_id uuid NOT NULL,
    key text NOT NULL,
    fingerprint text NOT NULL,
    reply text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE gateway.members (
    workspace_id uuid NOT NULL,
    user_id uuid NOT NULL,
    role text NOT NULL
);
CREATE TABLE gateway.removals (
    user_id uuid NOT NULL,
    workspace_id uuid NOT NULL
);
CREATE TABLE gateway.users (
    id uuid NOT NULL,
    name text NOT NULL,
    issuer text,
    subject text,
    groups text[] DEFAULT '{}'::text[] NOT NULL,
    lapses_at timestamp with time zone
);
CREATE VIEW gateway.memberships AS
 SELECT members.workspace_id,
    members.user_id,
    members.role,
    '{}'::text[] AS groups
   FROM gateway.members
UNION ALL
 SELECT group_roles.workspace_id,
    users.id AS user_id,
    (array_agg(group_roles.role ORDER BY (array_position(ARRAY['admin'::text, 'member'::text, 'viewer'::text], group_roles.role))))[1] AS role,
    array_agg(group_roles.name ORDER BY group_roles.name) AS groups
   FROM (gateway.users
     JOIN gateway.group_roles ON ((users.groups @> ARRAY[group_roles.name])))
  WHERE ((users.lapses_at > now()) AND (NOT (EXISTS ( SELECT
           FROM gateway.removals
          WHERE ((removals.user_id = users.id) AND (removals.workspace_id = group_roles.workspace_id))))))
  GROUP BY group_roles.workspace_id, users.id;
CREATE TABLE gateway.outbox (
    id uuid NOT NULL,
    subject text NOT NULL,
    body text NOT NULL,
    trace text,
    due_at timestamp with time zone NOT NULL
);
CREATE TABLE gateway.passes (
    hash bytea NOT NULL,
    kind text NOT NULL,
    token bytea,
    user_id uuid,
    expires_at timestamp with time zone NOT NULL,
    CONSTRAINT passes_check CHECK ((num_nonnulls(token, user_id) = 1))
);
CREATE TABLE gateway.tokens (
    id uuid NOT NULL,
    hash bytea NOT NULL,
    workspace_id uuid NOT NULL,
    user_id uuid NOT NULL,
    scopes text[] NOT NULL,
    agent_role text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone
);
CREATE TABLE gateway.workspaces (
    id uuid NOT NULL,
    name text NOT NULL
);
CREATE TABLE memory._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE memory.backlog (
    key bigint NOT NULL,
    workspace_id uuid NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE memory.decisions (
    workspace_id uuid NOT NULL,
    meeting_id text NOT NULL,
    digest text NOT NULL,
    fact_id uuid NOT NULL
);
CREATE TABLE memory.facts (
    key bigint NOT NULL,
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    repo_id uuid,
    observed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone,
    superseded_by uuid,
    confidence double precision NOT NULL,
    version integer DEFAULT 1 NOT NULL,
    reinforcements integer NOT NULL,
    writer uuid NOT NULL,
    sitting uuid NOT NULL,
    place integer NOT NULL,
    length integer NOT NULL,
    domain text NOT NULL,
    topic text NOT NULL,
    lexemes tsvector NOT NULL,
    content text NOT NULL,
    author text NOT NULL,
    digest text NOT NULL,
    folded text NOT NULL
);
ALTER TABLE ONLY memory.facts ALTER COLUMN lexemes SET STORAGE MAIN;
ALTER TABLE memory.facts ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME memory.facts_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE memory.grants (
    workspace_id uuid NOT NULL,
    role text NOT NULL,
    domain text NOT NULL,
    permission text NOT NULL
);
CREATE TABLE memory.hot_items (
    space_id uuid NOT NULL,
    agent_id uuid NOT NULL,
    digest text NOT NULL,
    domain text NOT NULL,
    topic text NOT NULL,
    content text NOT NULL,
    importance double precision NOT NULL,
    times integer NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    workspace_id uuid NOT NULL
);
CREATE TABLE memory.idempotency (
    workspace_id uuid NOT NULL,
    user_id uuid NOT NULL,
    key text NOT NULL,
    fingerprint text NOT NULL,
    reply text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE memory.models (
    id uuid NOT NULL,
    name text NOT NULL,
    probe real[] NOT NULL,
    retired boolean DEFAULT false NOT NULL
);
CREATE TABLE memory.notes (
    workspace_id uuid NOT NULL,
    agent_id uuid NOT NULL,
    content text NOT NULL,
    version integer NOT NULL
);
CREATE TABLE memory.outbox (
    id uuid NOT NULL,
    subject text NOT NULL,
    body text NOT NULL,
    trace text,
    due_at timestamp with time zone NOT NULL
);
CREATE TABLE memory.policies (
    workspace_id uuid NOT NULL,
    id uuid NOT NULL,
    domain text NOT NULL,
    rule text NOT NULL,
    active boolean NOT NULL,
    author text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    version integer NOT NULL,
    superseded_at timestamp with time zone,
    superseded_by uuid,
    CONSTRAINT policies_check CHECK (((NOT active) OR (superseded_at IS NULL)))
);
CREATE TABLE memory.sittings (
    id uuid NOT NULL,
    cohesion real NOT NULL
);
CREATE TABLE memory.staged_lines (
    workspace_id uuid NOT NULL,
    import_id uuid NOT NULL,
    number bigint NOT NULL,
    record text NOT NULL,
    staged_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE memory.terms (
    lexeme text NOT NULL,
    facts integer NOT NULL
);
CREATE TABLE memory.vectors (
    key bigint NOT NULL,
    model_id uuid NOT NULL,
    text_digest bytea NOT NULL,
    vector bytea NOT NULL
);
CREATE TABLE memory.workspaces (
    id uuid NOT NULL,
    tag integer NOT NULL,
    facts bigint DEFAULT 0 NOT NULL,
    length bigint DEFAULT 0 NOT NULL
);
ALTER TABLE memory.workspaces ALTER COLUMN tag ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME memory.workspaces_tag_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE planner._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE planner.agents (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    role text,
    adapter text NOT NULL,
    model text
);
CREATE TABLE planner.diffs (
    run_id uuid NOT NULL,
    repo_id uuid NOT NULL,
    body text NOT NULL
);
CREATE TABLE planner.runs (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    space_id uuid NOT NULL,
    kind text NOT NULL,
    agent_id uuid NOT NULL,
    orchestration_id uuid,
    "position" integer,
    pipeline_run_id uuid,
    node integer,
    pool text NOT NULL,
    rank bigint NOT NULL,
    title text NOT NULL,
    prompt text NOT NULL,
    work text NOT NULL,
    trace text,
    parent_id uuid,
    call integer,
    root_id uuid,
    delegated_by uuid[] DEFAULT '{}'::uuid[] NOT NULL,
    state text NOT NULL,
    queued_at timestamp with time zone DEFAULT now() NOT NULL,
    attempt integer DEFAULT 0 NOT NULL,
    losses integer DEFAULT 0 NOT NULL,
    claim_id uuid,
    lease_until timestamp with time zone,
    stop_requested boolean DEFAULT false NOT NULL,
    claimed_at timestamp with time zone,
    ended_at timestamp with time zone,
    model text,
    cost double precision DEFAULT 0 NOT NULL,
    is_unpriced boolean DEFAULT false NOT NULL,
    reserved double precision DEFAULT 0 NOT NULL,
    paused_at timestamp with time zone,
    checkpoint text NOT NULL,
    todos text DEFAULT '[]'::text NOT NULL,
    usage text NOT NULL,
    proposal text DEFAULT 'null'::text NOT NULL,
    last_answer text DEFAULT 'null'::text NOT NULL,
    outcome text,
    summary text,
    error text,
    result text DEFAULT '{}'::text NOT NULL,
    branches text DEFAULT '[]'::text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='5000');
CREATE TABLE planner.workspaces (
    id uuid NOT NULL,
    settings text NOT NULL,
    max_steps integer NOT NULL,
    max_steps_per_plan integer NOT NULL,
    is_paused boolean NOT NULL,
    is_capped boolean NOT NULL,
    strict_memory boolean NOT NULL,
    retention_days integer
);
CREATE VIEW planner.due_runs AS
 SELECT runs.id,
    runs.workspace_id,
    runs.pool,
    runs.rank,
    runs.queued_at
   FROM planner.runs
  WHERE ((runs.state = 'queued'::text) AND (NOT (runs.workspace_id IN ( SELECT workspaces.id
           FROM planner.workspaces
          WHERE workspaces.is_paused))));
CREATE TABLE planner.events (
    space_id uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    body text NOT NULL
);
CREATE TABLE planner.idempotency (
    workspace_id uuid NOT NULL,
    user_id uuid NOT NULL,
    key text NOT NULL,
    fingerprint text NOT NULL,
    reply text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE planner.logs (
    space_id uuid NOT NULL,
    length bigint NOT NULL
);
CREATE TABLE planner.orchestrations (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    trace text,
    ended_at timestamp with time zone,
    pipeline_run_id uuid,
    plan_id uuid,
    space_id uuid,
    agent_id uuid,
    goal text,
    pins text,
    needs_merge boolean,
    max_cost double precision,
    phase text NOT NULL,
    total integer NOT NULL,
    ready integer NOT NULL,
    settled integer DEFAULT 0 NOT NULL,
    failed integer DEFAULT 0 NOT NULL,
    released integer DEFAULT 0 NOT NULL
);
CREATE TABLE planner.outbox (
    id uuid NOT NULL,
    subject text NOT NULL,
    body text NOT NULL,
    trace text,
    due_at timestamp with time zone NOT NULL
);
CREATE TABLE planner.pipeline_nodes (
    pipeline_run_id uuid NOT NULL,
    "position" integer NOT NULL,
    key text NOT NULL,
    template text NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    run_ids uuid[] DEFAULT '{}'::uuid[] NOT NULL,
    output text DEFAULT 'null'::text NOT NULL,
    error text
);
CREATE TABLE planner.pipeline_runs (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    pipeline_id uuid NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    input text NOT NULL,
    authors uuid[] NOT NULL,
    started_by uuid NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    is_expired boolean DEFAULT false NOT NULL
);
CREATE TABLE planner.pipeline_versions (
    pipeline_id uuid NOT NULL,
    version integer NOT NULL,
    nodes text NOT NULL,
    inputs text[] NOT NULL,
    warnings text NOT NULL,
    authors uuid[] NOT NULL,
    saved_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE planner.pipelines (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    version integer NOT NULL
);
CREATE TABLE planner.plans (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    space_id uuid NOT NULL,
    revision integer NOT NULL
);
CREATE TABLE planner.repos (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    url text NOT NULL,
    base_branch text,
    setup text,
    pool text
);
CREATE TABLE planner.requests (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    space_id uuid NOT NULL,
    run_id uuid,
    call integer,
    matter text NOT NULL,
    state text NOT NULL,
    authors uuid[] NOT NULL
);
CREATE TABLE planner.revisions (
    plan_id uuid NOT NULL,
    revision integer NOT NULL,
    goal text NOT NULL,
    nodes text NOT NULL,
    violations text NOT NULL,
    warnings text NOT NULL,
    pins text NOT NULL,
    agent_id uuid NOT NULL,
    authors uuid[] NOT NULL,
    request_id uuid,
    revised_at timestamp with time zone DEFAULT now() NOT NULL,
    status text NOT NULL,
    reason text,
    branches text DEFAULT '[]'::text NOT NULL,
    changed_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE planner.spaces (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    agent_id uuid NOT NULL,
    title text NOT NULL,
    mode text NOT NULL,
    exit_id uuid,
    authors uuid[] DEFAULT '{}'::uuid[] NOT NULL,
    goal text,
    goal_plan_id uuid,
    repo_ids uuid[] NOT NULL,
    pool text NOT NULL,
    heads text NOT NULL,
    unattended boolean NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE planner.spending (
    workspace_id uuid NOT NULL,
    month timestamp with time zone NOT NULL,
    cost double precision NOT NULL,
    unpriced bigint NOT NULL
);
CREATE TABLE planner.teams (
    id uuid NOT NULL,
    workspace_id uuid NOT NULL,
    name text NOT NULL,
    leader_id uuid NOT NULL,
    member_ids uuid[] NOT NULL
);
CREATE TABLE planner.tickets (
    orchestration_id uuid NOT NULL,
    "position" integer NOT NULL,
    key text NOT NULL,
    title text NOT NULL,
    brief text NOT NULL,
    checks text NOT NULL,
    dependencies integer[] NOT NULL,
    dependents integer[] NOT NULL,
    state text NOT NULL,
    unmet integer NOT NULL,
    blockers integer DEFAULT 0 NOT NULL,
    run_id uuid,
    summary text,
    outputs text DEFAULT '{}'::text NOT NULL
);
CREATE TABLE planner.transcript_entries (
    transcript_id uuid NOT NULL,
    "position" integer NOT NULL,
    body text NOT NULL
);
COPY approvals._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2026-12-29 11:30:22.225538+00	t	\\xd2dd353a5a4b640af2d02e334d1189b7df74afdf8d2730f30841b20eb0f9900e40b67bf23dcb3ab18ca27a8efd367686	8238053
1001		2026-12-29 11:30:22.234257+00	t	\\x39c0c4dfe906426bd9dc4a1c5a89b546a52b0f6428c52c041e87e1a6066cbeff33441ea809efb0d9954ff3dec96fbfbf	7700094
\.
COPY approvals.idempotency (workspace_id, user_id, key, fingerprint, reply, created_at) FROM stdin;
\.
COPY approvals.inboxes (workspace_id, seq) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	7
\.
COPY approvals.outbox (id, subject, body, trace, due_at) FROM stdin;
\.
COPY approvals.requests (id, workspace_id, seq, space_id, run_id, kind, status, matter, state, authors, needs_second_person, created_at, expires_at, settled_at) FROM stdin;
01a2c190-d275-726f-a828-63a4801c2824	01a2c190-d0f2-70c4-8451-e48a8110cefb	1	01a2c190-d193-70a5-b8d0-2944d6c1971f	01a2c190-d1c4-71df-896f-04f3d1b1bc48	question	pending	{"kind":"question","questions":[{"question":"Which day?"}]}	{"status":"pending"}	{00000000-0000-0000-0000-000000000001}	f	2026-12-29 11:30:23.482606+00	2153-09-30 18:37:03.482606+00	\N
01a2c190-d29a-7481-900a-a500106be03e	01a2c190-d0f2-70c4-8451-e48a8110cefb	4	01a2c190-d1a6-71cd-a8fd-2de210f937d3	\N	plan	approved	{"kind":"plan","plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","revision":1,"goal":"The goal","steps":2}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}	f	2026-12-29 11:30:23.523513+00	\N	2026-12-29 11:30:23.551202+00
01a2c190-d373-7570-87d9-da5a08764f68	01a2c190-d0f2-70c4-8451-e48a8110cefb	6	01a2c190-d1a6-71cd-a8fd-2de210f937d3	\N	plan	approved	{"kind":"plan","plan_id":"plan_01a2c190d373757087d9da5986752e81","revision":1,"goal":"The goal","steps":3}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}	f	2026-12-29 11:30:23.736719+00	\N	2026-12-29 11:30:23.762433+00
01a2c190-d399-76a6-9f3d-bc341fcfdc94	01a2c190-d0f2-70c4-8451-e48a8110cefb	7	01a2c190-d1ae-70a4-aeb1-ba65cad7d5a4	\N	plan	pending	{"kind":"plan","plan_id":"plan_01a2c190d39976a69f3dbc33567fc2cc","revision":1,"goal":"The goal","steps":2}	{"status":"pending"}	{00000000-0000-0000-0000-000000000001}	f	2026-12-29 11:30:23.782502+00	\N	\N
\.
COPY gateway._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2026-12-29 11:30:22.15333+00	t	\\xd2dd353a5a4b640af2d02e334d1189b7df74afdf8d2730f30841b20eb0f9900e40b67bf23dcb3ab18ca27a8efd367686	6178300
1001		2026-12-29 11:30:22.159992+00	t	\\xbc39e6241d3ad2083073eb0aad3fd8098a942676ecda67330800744dc1311e804e66081d88f403bcdc3c97ef3ef41c0a	29266379
\.
COPY gateway.audit (id, workspace_id, user_id, user_name, operation, details, trace_id, at) FROM stdin;
01a2c190-d0f7-7021-8d69-4d0fbc4a76a6	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	workspace.create	{}	61238f9cf742ee81e8f21a9d4eb28ad6	2026-12-29 11:30:23.096013+00
01a2c190-d104-72fc-b543-3908b0d66679	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	agent.create	{"agent_id":"agt_01a2c190d10071acb523d6153f65127d","model":null}	2ffba4e059d80577012572d38115c5f2	2026-12-29 11:30:23.108805+00
01a2c190-d111-7369-af63-8d9f680f4a6c	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	workspace.configure	{"max_parallel_steps":7,"max_parallel_steps_per_plan":16,"max_delegation_depth":3,"max_monthly_cost_usd":null,"prices":{"scripted":{"input":1.0,"output":2.0,"cache_read":null,"cache_write":null}},"strict_memory":false,"require_second_person":false,"guardrails":[],"unlisted_commands":"allow","paused":false,"retention_days":null}	cea486dc100d0b222832da6f234825e8	2026-12-29 11:30:23.121074+00
01a2c190-d11a-748b-ab75-03ae15f8104b	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	repo.add	{"repo_id":"repo_01a2c190d11875d29988662e0b433446","url":"https://git.example/shop.git","pool":null}	214177f0e868671985c75422900a2dd6	2026-12-29 11:30:23.130849+00
01a2c190-d122-74a5-ab6a-0be812aecc56	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	group.set	{"group":"sre","role":"admin"}	f830804dbe905185a4084ac6f6e84dd5	2026-12-29 11:30:23.138546+00
01a2c190-d12d-75ea-a57a-4b4855fdb6e5	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	team.save	{"team_id":"team_01a2c190d12b72efa36b553b0398d8d1","leader_id":"agt_01a2c190d10071acb523d6153f65127d","member_ids":["agt_01a2c190d10071acb523d6153f65127d"]}	4de6f8e2f96e67809dfb06ccceb069e7	2026-12-29 11:30:23.149215+00
01a2c190-d13d-7646-afa8-93236829fa33	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	memory_access_grant.upsert	{"role":"general","domain":"ops","permission":"write"}	1ddd6f507f5458a6b0f0c03f2afb0150	2026-12-29 11:30:23.165978+00
01a2c190-d174-7280-98e6-eae9adf20a4c	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	member.add	{"user_id":"usr_01a2c190d16f70ba91f0169d6e3db730","role":"member"}	b06f7a25fa7cbdea52b9371dcb9a148c	2026-12-29 11:30:23.220703+00
01a2c190-d188-7469-98c2-1f3189a4e7f3	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	token.create	{"token_id":"tok_01a2c190d184769b91bf3aeb1e8d0a9f","user_id":"usr_01a2c190d16f70ba91f0169d6e3db730","scopes":["read","write","approve","admin"],"agent_role":null,"expires_at":"2036-12-26T11:30:23Z"}	ab9e063d4f370821315c0a8a9625faab	2026-12-29 11:30:23.240054+00
01a2c190-d19b-758b-9f88-476333bada96	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	space.create	{"space_id":"spc_01a2c190d19370a5b8d02944d6c1971f","mode":"agent"}	be1ed44511f7eda1218b9b66deeb0dd1	2026-12-29 11:30:23.259632+00
01a2c190-d1a8-77c9-9448-c5528d8ab5aa	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	space.create	{"space_id":"spc_01a2c190d1a671cda8fd2de210f937d3","mode":"plan"}	19a26292557eae6ddbe21b9612d69ba1	2026-12-29 11:30:23.272346+00
01a2c190-d1af-7174-8a7d-a2bdc4a26e37	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	space.create	{"space_id":"spc_01a2c190d1ae70a4aeb1ba65cad7d5a4","mode":"plan"}	32b75c397a68f8a91695df2c5ef5a2e8	2026-12-29 11:30:23.279148+00
01a2c190-d1ca-74fa-8e49-614403c5c87e	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	space.send	{"space_id":"spc_01a2c190d19370a5b8d02944d6c1971f","mode":"agent","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48"}	78ec77231859e5b4e5ac4597fcf5b046	2026-12-29 11:30:23.306239+00
01a2c190-d29c-73a8-bc2f-46665e773a58	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	plan.submit	{"plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","revision":1}	0eae2c565a607fe22c5803cdc884fcfd	2026-12-29 11:30:23.516804+00
01a2c190-d2b9-7376-819f-c0c7650908b0	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	plan.approve	{"plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","revision":1,"max_cost_usd":null}	fea85bd1b5957a4a349222ec8df056d5	2026-12-29 11:30:23.54565+00
01a2c190-d374-71a1-837b-d45dccdb11b0	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	plan.submit	{"plan_id":"plan_01a2c190d373757087d9da5986752e81","revision":1}	d28ba541e198216c96ae58f2e7b6f588	2026-12-29 11:30:23.732503+00
01a2c190-d38d-72ee-aeea-72c98f5a53d0	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	plan.approve	{"plan_id":"plan_01a2c190d373757087d9da5986752e81","revision":1,"max_cost_usd":null}	63f88ae57c3b56eeabf2079c0b5d1533	2026-12-29 11:30:23.757219+00
01a2c190-d3a0-77f9-a07f-c5e6ec48fc1c	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	plan.submit	{"plan_id":"plan_01a2c190d39976a69f3dbc33567fc2cc","revision":1}	8247065dd7da98e65937e8410158543d	2026-12-29 11:30:23.776854+00
01a2c190-d3c0-73f6-b917-91cc5e110a66	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	pipeline.save	{"pipeline_id":"pipe_01a2c190d3bf76fcb3f6e855960de364","version":1}	651a1030c2c6653be55b6aa55b2fdadf	2026-12-29 11:30:23.808801+00
01a2c190-d3d7-72e5-8531-1a719a800f6f	01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	operator	pipeline.start	{"pipeline_id":"pipe_01a2c190d3bf76fcb3f6e855960de364","version":1,"pipeline_run_id":"prun_01a2c190d3c772399bada917fa9ff4fb"}	02042a9bc26df3b0a2be5d0215503077	2026-12-29 11:30:23.831164+00
\.
COPY gateway.group_roles (workspace_id, name, role) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	sre	admin
\.
COPY gateway.idempotency (workspace_id, user_id, key, fingerprint, reply, created_at) FROM stdin;
\.
COPY gateway.members (workspace_id, user_id, role) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	00000000-0000-0000-0000-000000000001	admin
01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d16f-70ba-91f0-169d6e3db730	member
\.
COPY gateway.outbox (id, subject, body, trace, due_at) FROM stdin;
\.
COPY gateway.passes (hash, kind, token, user_id, expires_at) FROM stdin;
\.
COPY gateway.removals (user_id, workspace_id) FROM stdin;
\.
COPY gateway.tokens (id, hash, workspace_id, user_id, scopes, agent_role, created_at, expires_at, revoked_at) FROM stdin;
01a2c190-d184-769b-91bf-3aeb1e8d0a9f	\\xb2d34bbc1a687cd40fbe0412f584567e7fedc995891f72c53362e556888fd2cd	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d16f-70ba-91f0-169d6e3db730	{read,write,approve,admin}	\N	2026-12-29 11:30:23.23172+00	2036-12-26 11:30:23+00	\N
\.
COPY gateway.users (id, name, issuer, subject, groups, lapses_at) FROM stdin;
00000000-0000-0000-0000-000000000001	operator	\N	\N	{}	\N
01a2c190-d16f-70ba-91f0-169d6e3db730	member	\N	\N	{}	\N
\.
COPY gateway.workspaces (id, name) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	Test
\.
COPY memory._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2026-12-29 11:30:22.269342+00	t	\\xd2dd353a5a4b640af2d02e334d1189b7df74afdf8d2730f30841b20eb0f9900e40b67bf23dcb3ab18ca27a8efd367686	7893206
1001		2026-12-29 11:30:22.277737+00	t	\\x0870f6b676cdbcd21e178e16df2f20f915b12cb8c3af698d60ac5ac7c43e16add9315dd1e14033c69d669406f23e83bc	51843351
\.
COPY memory.backlog (key, workspace_id, version, tries, due_at) FROM stdin;
1	01a2c190-d0f2-70c4-8451-e48a8110cefb	0	0	2026-12-29 11:30:23.380185+00
\.
COPY memory.decisions (workspace_id, meeting_id, digest, fact_id) FROM stdin;
\.
COPY memory.facts (key, workspace_id, id, repo_id, observed_at, created_at, superseded_at, superseded_by, confidence, version, reinforcements, writer, sitting, place, length, domain, topic, lexemes, content, author, digest, folded) FROM stdin;
1	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d216-7239-9c57-c8bc80354668	\N	2026-12-29 11:30:23.382798+00	2026-12-29 11:30:23.382798+00	\N	\N	0.8	1	0	01a2c190-d1c4-71df-896f-04f3d1b1bc48	01a2c190-d219-7488-8ed7-5eb8199ecbc8	1	8	ops	backups	'1 backup':1 '1 op':1 '1 اپ':1 '1 بیک':1 '1 جمعہ':1 '1 کو':1 '1 ہوتا':1 '1 ہے':1	بیک اپ جمعہ کو ہوتا ہے	{"user_id":null,"agent_id":"agt_01a2c190d10071acb523d6153f65127d","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48"}	6d8bc33162df97183b33bb95b63ee9a9	ops\nbackups\nبیک اپ جمعہ کو ہوتا ہے
\.
COPY memory.grants (workspace_id, role, domain, permission) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	general	ops	write
\.
COPY memory.hot_items (space_id, agent_id, digest, domain, topic, content, importance, times, expires_at, workspace_id) FROM stdin;
\.
COPY memory.idempotency (workspace_id, user_id, key, fingerprint, reply, created_at) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1c4-71df-896f-04f3d1b1bc48	0	195edec763347bfe4be8129b9fcfcae69e2e8766a77b4468a2cb3394d5ab189a	{"text":"Stored as fact_01a2c190d21672399c57c8bc80354668.","written":"fact_01a2c190d21672399c57c8bc80354668"}	2026-12-29 11:30:23.380185+00
01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1c4-71df-896f-04f3d1b1bc48	1	9496ccbd38c60fdf4259697a15f65c42d117bc8675f1fc7cfb68c7bc0ec97cd1	{"text":"Stored as pol_01a2c190d245779abe8e3adcd670401e. It is active.","written":null}	2026-12-29 11:30:23.42874+00
01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1c4-71df-896f-04f3d1b1bc48	2	ffb70f7732ecf0cc67ceb59090687faa96fac46695fae1cafb1603e899346baa	{"text":"Your notes are replaced.","written":null}	2026-12-29 11:30:23.459236+00
\.
COPY memory.models (id, name, probe, retired) FROM stdin;
\.
COPY memory.notes (workspace_id, agent_id, content, version) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d100-71ac-b523-d6153f65127d	Prefers small steps	1
\.
COPY memory.outbox (id, subject, body, trace, due_at) FROM stdin;
\.
COPY memory.policies (workspace_id, id, domain, rule, active, author, created_at, version, superseded_at, superseded_by) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d245-779a-be8e-3adcd670401e	ops	Never deploy on a Friday	t	{"user_id":null,"agent_id":"agt_01a2c190d10071acb523d6153f65127d","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48"}	2026-12-29 11:30:23.429549+00	1	\N	\N
\.
COPY memory.sittings (id, cohesion) FROM stdin;
\.
COPY memory.staged_lines (workspace_id, import_id, number, record, staged_at) FROM stdin;
\.
COPY memory.terms (lexeme, facts) FROM stdin;
1 op	1
1 اپ	1
1 جمعہ	1
1 ہے	1
1 ہوتا	1
1 کو	1
1 backup	1
1 بیک	1
\.
COPY memory.vectors (key, model_id, text_digest, vector) FROM stdin;
\.
COPY memory.workspaces (id, tag, facts, length) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	1	1	8
\.
COPY planner._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2026-12-29 11:30:22.356676+00	t	\\xd2dd353a5a4b640af2d02e334d1189b7df74afdf8d2730f30841b20eb0f9900e40b67bf23dcb3ab18ca27a8efd367686	10527308
1001		2026-12-29 11:30:22.367732+00	t	\\x49e8749a14a61a2b2ad06d194cf5fd5d8fb9408a7511f133766eee78033603da59f3fe69e10ab831e8b207328baf4b6c	69104590
\.
COPY planner.agents (id, workspace_id, name, role, adapter, model) FROM stdin;
01a2c190-d100-71ac-b523-d6153f65127d	01a2c190-d0f2-70c4-8451-e48a8110cefb	Builder	\N	harness	\N
\.
COPY planner.diffs (run_id, repo_id, body) FROM stdin;
\.
COPY planner.events (space_id, seq, at, body) FROM stdin;
01a2c190-d193-70a5-b8d0-2944d6c1971f	1	2026-12-29 11:30:23.307514+00	{"type":"user_message","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","user_id":"usr_00000000000000000000000000000001","text":"[[\\"propose_fact\\",{\\"domain\\":\\"ops\\",\\"topic\\":\\"backups\\",\\"content\\":\\"بیک اپ جمعہ کو ہوتا ہے\\"}],[\\"propose_policy\\",{\\"domain\\":\\"ops\\",\\"rule\\":\\"Never deploy on a Friday\\"}],[\\"update_my_notes\\",{\\"content\\":\\"Prefers small steps\\"}],[\\"ask_user\\",{\\"questions\\":[{\\"question\\":\\"Which day?\\"}]}]]"}
01a2c190-d193-70a5-b8d0-2944d6c1971f	2	2026-12-29 11:30:23.32385+00	{"type":"run_started","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","kind":"turn","attempt":1}
01a2c190-d193-70a5-b8d0-2944d6c1971f	3	2026-12-29 11:30:23.356252+00	{"type":"tool_call","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","call_id":"call_1_0","tool":"propose_fact","arguments":"{\\"domain\\":\\"ops\\",\\"topic\\":\\"backups\\",\\"content\\":\\"بیک اپ جمعہ کو ہوتا ہے\\"}"}
01a2c190-d193-70a5-b8d0-2944d6c1971f	4	2026-12-29 11:30:23.356252+00	{"type":"tool_call","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","call_id":"call_1_1","tool":"propose_policy","arguments":"{\\"domain\\":\\"ops\\",\\"rule\\":\\"Never deploy on a Friday\\"}"}
01a2c190-d193-70a5-b8d0-2944d6c1971f	5	2026-12-29 11:30:23.356252+00	{"type":"tool_call","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","call_id":"call_1_2","tool":"update_my_notes","arguments":"{\\"content\\":\\"Prefers small steps\\"}"}
01a2c190-d193-70a5-b8d0-2944d6c1971f	6	2026-12-29 11:30:23.356252+00	{"type":"tool_call","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","call_id":"call_1_3","tool":"ask_user","arguments":"{\\"questions\\":[{\\"question\\":\\"Which day?\\"}]}"}
01a2c190-d193-70a5-b8d0-2944d6c1971f	7	2026-12-29 11:30:23.412311+00	{"type":"tool_result","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","call_id":"call_1_0","output":"Stored as fact_01a2c190d21672399c57c8bc80354668.","is_error":false}
01a2c190-d193-70a5-b8d0-2944d6c1971f	8	2026-12-29 11:30:23.444768+00	{"type":"tool_result","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","call_id":"call_1_1","output":"Stored as pol_01a2c190d245779abe8e3adcd670401e. It is active.","is_error":false}
01a2c190-d193-70a5-b8d0-2944d6c1971f	9	2026-12-29 11:30:23.467723+00	{"type":"tool_result","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","call_id":"call_1_2","output":"Your notes are replaced.","is_error":false}
01a2c190-d193-70a5-b8d0-2944d6c1971f	10	2026-12-29 11:30:23.479831+00	{"type":"approval_opened","approval_id":"apr_01a2c190d275726fa82863a4801c2824","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","kind":"question","questions":[{"question":"Which day?"}]}
01a2c190-d193-70a5-b8d0-2944d6c1971f	11	2026-12-29 11:30:23.479831+00	{"type":"run_waiting","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48"}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	1	2026-12-29 11:30:23.518502+00	{"type":"plan_changed","plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","revision":1,"status":"proposed","goal":"The goal","progress":{"settled":0,"total":2},"branches":[],"reason":null}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	2	2026-12-29 11:30:23.54609+00	{"type":"mode_changed","mode":"agent","user_id":"usr_00000000000000000000000000000001"}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	3	2026-12-29 11:30:23.54609+00	{"type":"plan_changed","plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","revision":1,"status":"running","goal":"The goal","progress":{"settled":0,"total":2},"branches":[],"reason":null}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	4	2026-12-29 11:30:23.54609+00	{"type":"step_asked","plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","key":"a","run_id":"run_01a2c190d2b4776cb8dd50e415eaea43","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (a): Title of a\\n\\nDescription of a."}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	5	2026-12-29 11:30:23.561982+00	{"type":"run_started","run_id":"run_01a2c190d2b4776cb8dd50e415eaea43","kind":"step","attempt":1}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	6	2026-12-29 11:30:23.696214+00	{"type":"agent_message","run_id":"run_01a2c190d2b4776cb8dd50e415eaea43","text":"Done.","stopped":false}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	7	2026-12-29 11:30:23.696214+00	{"type":"run_finished","run_id":"run_01a2c190d2b4776cb8dd50e415eaea43","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0},"cost_usd":0.00012,"branches":[]}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	8	2026-12-29 11:30:23.696214+00	{"type":"step_changed","plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","key":"a","state":"done","progress":{"settled":1,"total":2}}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	9	2026-12-29 11:30:23.696214+00	{"type":"step_changed","plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","key":"b","state":"queued","progress":{"settled":1,"total":2}}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	10	2026-12-29 11:30:23.696214+00	{"type":"step_asked","plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","key":"b","run_id":"run_01a2c190d3437394860b0fb4000cc6fa","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (b): Title of b\\n\\nDescription of b.\\n\\n# What the steps before yours reported\\n\\n## a\\n\\nDone."}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	11	2026-12-29 11:30:23.696214+00	{"type":"run_started","run_id":"run_01a2c190d3437394860b0fb4000cc6fa","kind":"step","attempt":1}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	12	2026-12-29 11:30:23.716063+00	{"type":"agent_message","run_id":"run_01a2c190d3437394860b0fb4000cc6fa","text":"Done.","stopped":false}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	13	2026-12-29 11:30:23.716063+00	{"type":"run_finished","run_id":"run_01a2c190d3437394860b0fb4000cc6fa","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0},"cost_usd":0.00012,"branches":[]}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	14	2026-12-29 11:30:23.716063+00	{"type":"step_changed","plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","key":"b","state":"done","progress":{"settled":2,"total":2}}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	15	2026-12-29 11:30:23.716063+00	{"type":"plan_changed","plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","revision":1,"status":"completed","goal":"The goal","progress":{"settled":2,"total":2},"branches":[],"reason":null}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	16	2026-12-29 11:30:23.732904+00	{"type":"plan_changed","plan_id":"plan_01a2c190d373757087d9da5986752e81","revision":1,"status":"proposed","goal":"The goal","progress":{"settled":0,"total":3},"branches":[],"reason":null}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	17	2026-12-29 11:30:23.757756+00	{"type":"plan_changed","plan_id":"plan_01a2c190d373757087d9da5986752e81","revision":1,"status":"running","goal":"The goal","progress":{"settled":0,"total":3},"branches":[],"reason":null}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	18	2026-12-29 11:30:23.757756+00	{"type":"step_asked","plan_id":"plan_01a2c190d373757087d9da5986752e81","key":"first","run_id":"run_01a2c190d386714fbd4a4eb8ead20ac0","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (first): Title of first\\n\\nDescription of first."}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	19	2026-12-29 11:30:23.763196+00	{"type":"run_started","run_id":"run_01a2c190d386714fbd4a4eb8ead20ac0","kind":"step","attempt":1}
01a2c190-d1ae-70a4-aeb1-ba65cad7d5a4	1	2026-12-29 11:30:23.777536+00	{"type":"plan_changed","plan_id":"plan_01a2c190d39976a69f3dbc33567fc2cc","revision":1,"status":"proposed","goal":"The goal","progress":{"settled":0,"total":2},"branches":[],"reason":null}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	20	2026-12-29 11:30:23.795989+00	{"type":"agent_message","run_id":"run_01a2c190d386714fbd4a4eb8ead20ac0","text":"Done.","stopped":false}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	21	2026-12-29 11:30:23.795989+00	{"type":"run_finished","run_id":"run_01a2c190d386714fbd4a4eb8ead20ac0","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0},"cost_usd":0.00012,"branches":[]}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	22	2026-12-29 11:30:23.795989+00	{"type":"step_changed","plan_id":"plan_01a2c190d373757087d9da5986752e81","key":"first","state":"done","progress":{"settled":1,"total":3}}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	23	2026-12-29 11:30:23.795989+00	{"type":"step_changed","plan_id":"plan_01a2c190d373757087d9da5986752e81","key":"held","state":"queued","progress":{"settled":1,"total":3}}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	24	2026-12-29 11:30:23.795989+00	{"type":"step_asked","plan_id":"plan_01a2c190d373757087d9da5986752e81","key":"held","run_id":"run_01a2c190d3a875f2acac4c622174ff2d","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (held): Title of held\\n\\nDescription of held.\\n\\n# What the steps before yours reported\\n\\n## first\\n\\nDone."}
01a2c190-d1a6-71cd-a8fd-2de210f937d3	25	2026-12-29 11:30:23.795989+00	{"type":"run_started","run_id":"run_01a2c190d3a875f2acac4c622174ff2d","kind":"step","attempt":1}
01a2c190-d3d1-73fa-a388-09869f1b1e85	2	2026-12-29 11:30:23.835661+00	{"type":"run_started","run_id":"run_01a2c190d3d173faa38809872c1f165c","kind":"turn","attempt":1}
01a2c190-d3d1-73fa-a388-09869f1b1e85	1	2026-12-29 11:30:23.831601+00	{"type":"user_message","run_id":"run_01a2c190d3d173faa38809872c1f165c","user_id":"usr_00000000000000000000000000000001","text":"Held","pipeline_run_id":"prun_01a2c190d3c772399bada917fa9ff4fb"}
\.
COPY planner.idempotency (workspace_id, user_id, key, fingerprint, reply, created_at) FROM stdin;
\.
COPY planner.logs (space_id, length) FROM stdin;
01a2c190-d193-70a5-b8d0-2944d6c1971f	11
01a2c190-d1ae-70a4-aeb1-ba65cad7d5a4	1
01a2c190-d1a6-71cd-a8fd-2de210f937d3	25
01a2c190-d3d1-73fa-a388-09869f1b1e85	2
\.
COPY planner.orchestrations (id, workspace_id, trace, ended_at, pipeline_run_id, plan_id, space_id, agent_id, goal, pins, needs_merge, max_cost, phase, total, ready, settled, failed, released) FROM stdin;
01a2c190-d2b1-721e-b62d-41c922e880ff	01a2c190-d0f2-70c4-8451-e48a8110cefb	00-fea85bd1b5957a4a349222ec8df056d5-3027a3f144439bcb-01	2026-12-29 11:30:23.706081+00	\N	01a2c190-d29a-7481-900a-a4ff592fcd48	01a2c190-d1a6-71cd-a8fd-2de210f937d3	01a2c190-d100-71ac-b523-d6153f65127d	The goal	{}	f	\N	completed	2	0	2	0	0
01a2c190-d382-7464-894c-cd7607047dcf	01a2c190-d0f2-70c4-8451-e48a8110cefb	00-63f88ae57c3b56eeabf2079c0b5d1533-40a5739a8848ee34-01	\N	\N	01a2c190-d373-7570-87d9-da5986752e81	01a2c190-d1a6-71cd-a8fd-2de210f937d3	01a2c190-d100-71ac-b523-d6153f65127d	The goal	{}	f	\N	stepping	3	0	1	0	1
01a2c190-d3c9-7517-ad37-d3d92f1915e5	01a2c190-d0f2-70c4-8451-e48a8110cefb	00-02042a9bc26df3b0a2be5d0215503077-2b09479035223855-01	\N	01a2c190-d3c7-7239-9bad-a917fa9ff4fb	\N	\N	\N	\N	\N	\N	\N	stepping	2	0	1	0	1
\.
COPY planner.outbox (id, subject, body, trace, due_at) FROM stdin;
\.
COPY planner.pipeline_nodes (pipeline_run_id, "position", key, template, tries, run_ids, output, error) FROM stdin;
01a2c190-d3c7-7239-9bad-a917fa9ff4fb	0	space	{"key":"space","dependsOn":[],"type":"messaging.createSpace","config":{"agentId":"Builder"}}	1	{}	{"space_id":"spc_01a2c190d3cc749cb0b7ce0d661c80b3"}	\N
01a2c190-d3c7-7239-9bad-a917fa9ff4fb	1	ask	{"key":"ask","dependsOn":["space"],"type":"promptAgent","config":{"agentId":"Builder","prompt":"{{input.text}}"}}	1	{01a2c190-d3d1-73fa-a388-09872c1f165c}	null	\N
\.
COPY planner.pipeline_runs (id, workspace_id, pipeline_id, name, version, input, authors, started_by, started_at, is_expired) FROM stdin;
01a2c190-d3c7-7239-9bad-a917fa9ff4fb	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d3bf-76fc-b3f6-e855960de364	Intake	1	{"text":"Held"}	{00000000-0000-0000-0000-000000000001,00000000-0000-0000-0000-000000000001}	00000000-0000-0000-0000-000000000001	2026-12-29 11:30:23.813988+00	f
\.
COPY planner.pipeline_versions (pipeline_id, version, nodes, inputs, warnings, authors, saved_at) FROM stdin;
01a2c190-d3bf-76fc-b3f6-e855960de364	1	[{"key":"space","dependsOn":[],"type":"messaging.createSpace","config":{"agentId":"Builder"}},{"key":"ask","dependsOn":["space"],"type":"promptAgent","config":{"agentId":"Builder","prompt":"{{input.text}}"}}]	{text}	[]	{00000000-0000-0000-0000-000000000001}	2026-12-29 11:30:23.789955+00
\.
COPY planner.pipelines (id, workspace_id, name, version) FROM stdin;
01a2c190-d3bf-76fc-b3f6-e855960de364	01a2c190-d0f2-70c4-8451-e48a8110cefb	Intake	1
\.
COPY planner.plans (id, workspace_id, space_id, revision) FROM stdin;
01a2c190-d29a-7481-900a-a4ff592fcd48	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1a6-71cd-a8fd-2de210f937d3	1
01a2c190-d373-7570-87d9-da5986752e81	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1a6-71cd-a8fd-2de210f937d3	1
01a2c190-d399-76a6-9f3d-bc33567fc2cc	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1ae-70a4-aeb1-ba65cad7d5a4	1
\.
COPY planner.repos (id, workspace_id, name, url, base_branch, setup, pool) FROM stdin;
01a2c190-d118-75d2-9988-662e0b433446	01a2c190-d0f2-70c4-8451-e48a8110cefb	shop	https://git.example/shop.git	\N	make deps	\N
\.
COPY planner.requests (id, workspace_id, space_id, run_id, call, matter, state, authors) FROM stdin;
01a2c190-d275-726f-a828-63a4801c2824	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d193-70a5-b8d0-2944d6c1971f	01a2c190-d1c4-71df-896f-04f3d1b1bc48	3	{"kind":"question","questions":[{"question":"Which day?"}]}	{"status":"pending"}	{00000000-0000-0000-0000-000000000001}
01a2c190-d29a-7481-900a-a500106be03e	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1a6-71cd-a8fd-2de210f937d3	\N	\N	{"kind":"plan","plan_id":"plan_01a2c190d29a7481900aa4ff592fcd48","revision":1,"goal":"The goal","steps":2}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}
01a2c190-d373-7570-87d9-da5a08764f68	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1a6-71cd-a8fd-2de210f937d3	\N	\N	{"kind":"plan","plan_id":"plan_01a2c190d373757087d9da5986752e81","revision":1,"goal":"The goal","steps":3}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}
01a2c190-d399-76a6-9f3d-bc341fcfdc94	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1ae-70a4-aeb1-ba65cad7d5a4	\N	\N	{"kind":"plan","plan_id":"plan_01a2c190d39976a69f3dbc33567fc2cc","revision":1,"goal":"The goal","steps":2}	{"status":"pending"}	{00000000-0000-0000-0000-000000000001}
\.
COPY planner.revisions (plan_id, revision, goal, nodes, violations, warnings, pins, agent_id, authors, request_id, revised_at, status, reason, branches, changed_at) FROM stdin;
01a2c190-d29a-7481-900a-a4ff592fcd48	1	The goal	[{"key":"a","title":"Title of a","description":"Description of a.","dependsOn":[]},{"key":"b","title":"Title of b","description":"Description of b.","dependsOn":["a"]}]	[]	[]	{}	01a2c190-d100-71ac-b523-d6153f65127d	{00000000-0000-0000-0000-000000000001}	01a2c190-d29a-7481-900a-a500106be03e	2026-12-29 11:30:23.514789+00	completed	\N	[]	2026-12-29 11:30:23.706081+00
01a2c190-d373-7570-87d9-da5986752e81	1	The goal	[{"key":"first","title":"Title of first","description":"Description of first.","dependsOn":[]},{"key":"held","title":"Title of held","description":"Description of held.","dependsOn":["first"]},{"key":"last","title":"Title of last","description":"Description of last.","dependsOn":["held"]}]	[]	[]	{}	01a2c190-d100-71ac-b523-d6153f65127d	{00000000-0000-0000-0000-000000000001}	01a2c190-d373-7570-87d9-da5a08764f68	2026-12-29 11:30:23.731403+00	running	\N	[]	2026-12-29 11:30:23.742072+00
01a2c190-d399-76a6-9f3d-bc33567fc2cc	1	The goal	[{"key":"x","title":"Title of x","description":"Description of x.","dependsOn":[]},{"key":"y","title":"Title of y","description":"Description of y.","dependsOn":[]}]	[]	[]	{}	01a2c190-d100-71ac-b523-d6153f65127d	{00000000-0000-0000-0000-000000000001}	01a2c190-d399-76a6-9f3d-bc341fcfdc94	2026-12-29 11:30:23.769326+00	proposed	\N	[]	2026-12-29 11:30:23.766378+00
\.
COPY planner.runs (id, workspace_id, space_id, kind, agent_id, orchestration_id, "position", pipeline_run_id, node, pool, rank, title, prompt, work, trace, parent_id, call, root_id, delegated_by, state, queued_at, attempt, losses, claim_id, lease_until, stop_requested, claimed_at, ended_at, model, cost, is_unpriced, reserved, paused_at, checkpoint, todos, usage, proposal, last_answer, outcome, summary, error, result, branches) FROM stdin;
01a2c190-d2b4-776c-b8dd-50e415eaea43	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1a6-71cd-a8fd-2de210f937d3	step	01a2c190-d100-71ac-b523-d6153f65127d	01a2c190-d2b1-721e-b62d-41c922e880ff	0	\N	\N	default	0	Title of a	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (a): Title of a\n\nDescription of a.	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-fea85bd1b5957a4a349222ec8df056d5-3027a3f144439bcb-01	\N	\N	\N	{}	ended	2026-12-29 11:30:23.541943+00	1	0	01a2c190-d2bd-72db-acce-c28f9969ee31	2026-12-29 11:30:25.550042+00	f	2026-12-29 11:30:23.550042+00	2026-12-29 11:30:23.664662+00	scripted	0.00012	f	0	\N	{}	[]	{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}	null	null	done	Done.	\N	{}	[]
01a2c190-d1c4-71df-896f-04f3d1b1bc48	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d193-70a5-b8d0-2944d6c1971f	turn	01a2c190-d100-71ac-b523-d6153f65127d	\N	\N	\N	\N	default	-1	[["propose_fact",{"domain":"ops","topic":"backups","content":"بیک اپ جمع	[["propose_fact",{"domain":"ops","topic":"backups","content":"بیک اپ جمعہ کو ہوتا ہے"}],["propose_policy",{"domain":"ops","rule":"Never deploy on a Friday"}],["update_my_notes",{"content":"Prefers small steps"}],["ask_user",{"questions":[{"question":"Which day?"}]}]]	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-78ec77231859e5b4e5ac4597fcf5b046-d87991bbf82b2cb0-01	\N	\N	\N	{}	waiting	2026-12-29 11:30:23.290019+00	1	0	\N	2026-12-29 11:30:25.312104+00	f	2026-12-29 11:30:23.312104+00	\N	scripted	0.00012	f	0	\N	{}	[]	{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}	null	null	\N	\N	\N	{}	[]
01a2c190-d343-7394-860b-0fb4000cc6fa	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1a6-71cd-a8fd-2de210f937d3	step	01a2c190-d100-71ac-b523-d6153f65127d	01a2c190-d2b1-721e-b62d-41c922e880ff	1	\N	\N	default	0	Title of b	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (b): Title of b\n\nDescription of b.\n\n# What the steps before yours reported\n\n## a\n\nDone.	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-fea85bd1b5957a4a349222ec8df056d5-3027a3f144439bcb-01	\N	\N	\N	{}	ended	2026-12-29 11:30:23.687111+00	1	0	01a2c190-d32f-7386-bd44-ce43e9724365	2026-12-29 11:30:25.664662+00	f	2026-12-29 11:30:23.664662+00	2026-12-29 11:30:23.706081+00	scripted	0.00012	f	0	\N	{}	[]	{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}	null	null	done	Done.	\N	{}	[]
01a2c190-d386-714f-bd4a-4eb8ead20ac0	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1a6-71cd-a8fd-2de210f937d3	step	01a2c190-d100-71ac-b523-d6153f65127d	01a2c190-d382-7464-894c-cd7607047dcf	0	\N	\N	default	0	Title of first	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (first): Title of first\n\nDescription of first.	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-63f88ae57c3b56eeabf2079c0b5d1533-40a5739a8848ee34-01	\N	\N	\N	{}	ended	2026-12-29 11:30:23.754642+00	1	0	01a2c190-d38f-72cb-bba4-407dfda60ae6	2026-12-29 11:30:25.761173+00	f	2026-12-29 11:30:23.761173+00	2026-12-29 11:30:23.776477+00	scripted	0.00012	f	0	\N	{}	[]	{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}	null	null	done	Done.	\N	{}	[]
01a2c190-d3a8-75f2-acac-4c622174ff2d	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d1a6-71cd-a8fd-2de210f937d3	step	01a2c190-d100-71ac-b523-d6153f65127d	01a2c190-d382-7464-894c-cd7607047dcf	1	\N	\N	default	0	Title of held	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (held): Title of held\n\nDescription of held.\n\n# What the steps before yours reported\n\n## first\n\nDone.	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-63f88ae57c3b56eeabf2079c0b5d1533-40a5739a8848ee34-01	\N	\N	\N	{}	running	2026-12-29 11:30:23.786452+00	1	0	01a2c190-d39e-71a6-84be-a1b6379b79d0	2026-12-29 11:30:25.776477+00	f	2026-12-29 11:30:23.776477+00	\N	scripted	0	f	0	\N	{}	[]	{"input_tokens":0,"output_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0}	null	null	\N	\N	\N	{}	[]
01a2c190-d3d1-73fa-a388-09872c1f165c	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d3d1-73fa-a388-09869f1b1e85	turn	01a2c190-d100-71ac-b523-d6153f65127d	\N	\N	01a2c190-d3c7-7239-9bad-a917fa9ff4fb	1	default	0	Held	Held	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-02042a9bc26df3b0a2be5d0215503077-2b09479035223855-01	\N	\N	\N	{}	running	2026-12-29 11:30:23.813988+00	1	0	01a2c190-d3d9-70b1-9bd5-ef526e3d8ea3	2026-12-29 11:30:25.834358+00	f	2026-12-29 11:30:23.834358+00	\N	scripted	0	f	0	\N	{}	[]	{"input_tokens":0,"output_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0}	null	null	\N	\N	\N	{}	[]
\.
COPY planner.spaces (id, workspace_id, agent_id, title, mode, exit_id, authors, goal, goal_plan_id, repo_ids, pool, heads, unattended, created_at) FROM stdin;
01a2c190-d1ae-70a4-aeb1-ba65cad7d5a4	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d100-71ac-b523-d6153f65127d	Builder	plan	\N	{}	\N	\N	{}	default	{"epoch":0,"commits":{}}	f	2026-12-29 11:30:23.278282+00
01a2c190-d193-70a5-b8d0-2944d6c1971f	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d100-71ac-b523-d6153f65127d	Builder	agent	\N	{00000000-0000-0000-0000-000000000001}	\N	\N	{}	default	{"epoch":0,"commits":{}}	f	2026-12-29 11:30:23.249122+00
01a2c190-d1a6-71cd-a8fd-2de210f937d3	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d100-71ac-b523-d6153f65127d	Builder	agent	\N	{}	The goal	01a2c190-d373-7570-87d9-da5986752e81	{}	default	{"epoch":0,"commits":{}}	f	2026-12-29 11:30:23.267767+00
01a2c190-d3cc-749c-b0b7-ce0d661c80b3	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d100-71ac-b523-d6153f65127d	Builder	review	\N	{}	\N	\N	{}	default	{"epoch":0,"commits":{}}	f	2026-12-29 11:30:23.813988+00
01a2c190-d3d1-73fa-a388-09869f1b1e85	01a2c190-d0f2-70c4-8451-e48a8110cefb	01a2c190-d100-71ac-b523-d6153f65127d	Builder	review	\N	{00000000-0000-0000-0000-000000000001}	\N	\N	{}	default	{"epoch":0,"commits":{}}	t	2026-12-29 11:30:23.813988+00
\.
COPY planner.spending (workspace_id, month, cost, unpriced) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	2026-12-01 00:00:00+00	0.00048	0
\.
COPY planner.teams (id, workspace_id, name, leader_id, member_ids) FROM stdin;
01a2c190-d12b-72ef-a36b-553b0398d8d1	01a2c190-d0f2-70c4-8451-e48a8110cefb	Crew	01a2c190-d100-71ac-b523-d6153f65127d	{01a2c190-d100-71ac-b523-d6153f65127d}
\.
COPY planner.tickets (orchestration_id, "position", key, title, brief, checks, dependencies, dependents, state, unmet, blockers, run_id, summary, outputs) FROM stdin;
01a2c190-d2b1-721e-b62d-41c922e880ff	0	a	Title of a	Description of a.	[]	{}	{1}	done	0	0	01a2c190-d2b4-776c-b8dd-50e415eaea43	Done.	{}
01a2c190-d2b1-721e-b62d-41c922e880ff	1	b	Title of b	Description of b.	[]	{0}	{}	done	0	0	01a2c190-d343-7394-860b-0fb4000cc6fa	Done.	{}
01a2c190-d382-7464-894c-cd7607047dcf	2	last	Title of last	Description of last.	[]	{1}	{}	pending	1	0	\N	\N	{}
01a2c190-d382-7464-894c-cd7607047dcf	0	first	Title of first	Description of first.	[]	{}	{1}	done	0	0	01a2c190-d386-714f-bd4a-4eb8ead20ac0	Done.	{}
01a2c190-d382-7464-894c-cd7607047dcf	1	held	Title of held	Description of held.	[]	{0}	{2}	released	0	0	01a2c190-d3a8-75f2-acac-4c622174ff2d	\N	{}
01a2c190-d3c9-7517-ad37-d3d92f1915e5	0	space			[]	{}	{1}	done	0	0	\N	\N	{}
01a2c190-d3c9-7517-ad37-d3d92f1915e5	1	ask			[]	{0}	{}	released	0	0	\N	\N	{}
\.
COPY planner.transcript_entries (transcript_id, "position", body) FROM stdin;
01a2c190-d193-70a5-b8d0-2944d6c1971f	0	{"type":"prompt","run_id":"run_01a2c190d1c471df896f04f3d1b1bc48","text":"[[\\"propose_fact\\",{\\"domain\\":\\"ops\\",\\"topic\\":\\"backups\\",\\"content\\":\\"بیک اپ جمعہ کو ہوتا ہے\\"}],[\\"propose_policy\\",{\\"domain\\":\\"ops\\",\\"rule\\":\\"Never deploy on a Friday\\"}],[\\"update_my_notes\\",{\\"content\\":\\"Prefers small steps\\"}],[\\"ask_user\\",{\\"questions\\":[{\\"question\\":\\"Which day?\\"}]}]]"}
01a2c190-d193-70a5-b8d0-2944d6c1971f	1	{"type":"context","digest":"ccafdf4b86700719fabb8ccece4fb635"}
01a2c190-d193-70a5-b8d0-2944d6c1971f	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"propose_fact","arguments":"{\\"domain\\":\\"ops\\",\\"topic\\":\\"backups\\",\\"content\\":\\"بیک اپ جمعہ کو ہوتا ہے\\"}"},{"type":"call","id":"call_1_1","name":"propose_policy","arguments":"{\\"domain\\":\\"ops\\",\\"rule\\":\\"Never deploy on a Friday\\"}"},{"type":"call","id":"call_1_2","name":"update_my_notes","arguments":"{\\"content\\":\\"Prefers small steps\\"}"},{"type":"call","id":"call_1_3","name":"ask_user","arguments":"{\\"questions\\":[{\\"question\\":\\"Which day?\\"}]}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2c190-d193-70a5-b8d0-2944d6c1971f	3	{"type":"call_result","call_id":"call_1_0","output":"Stored as fact_01a2c190d21672399c57c8bc80354668.","is_error":false}
01a2c190-d193-70a5-b8d0-2944d6c1971f	4	{"type":"call_result","call_id":"call_1_1","output":"Stored as pol_01a2c190d245779abe8e3adcd670401e. It is active.","is_error":false}
01a2c190-d193-70a5-b8d0-2944d6c1971f	5	{"type":"call_result","call_id":"call_1_2","output":"Your notes are replaced.","is_error":false}
01a2c190-d2b4-776c-b8dd-50e415eaea43	0	{"type":"prompt","run_id":"run_01a2c190d2b4776cb8dd50e415eaea43","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (a): Title of a\\n\\nDescription of a."}
01a2c190-d2b4-776c-b8dd-50e415eaea43	1	{"type":"context","digest":"1506f79f6b67f33efee39d424e41c5f4"}
01a2c190-d2b4-776c-b8dd-50e415eaea43	2	{"type":"reply","blocks":[{"type":"text","text":"Done."}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2c190-d343-7394-860b-0fb4000cc6fa	0	{"type":"prompt","run_id":"run_01a2c190d3437394860b0fb4000cc6fa","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (b): Title of b\\n\\nDescription of b.\\n\\n# What the steps before yours reported\\n\\n## a\\n\\nDone."}
01a2c190-d343-7394-860b-0fb4000cc6fa	1	{"type":"context","digest":"1506f79f6b67f33efee39d424e41c5f4"}
01a2c190-d343-7394-860b-0fb4000cc6fa	2	{"type":"reply","blocks":[{"type":"text","text":"Done."}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2c190-d386-714f-bd4a-4eb8ead20ac0	0	{"type":"prompt","run_id":"run_01a2c190d386714fbd4a4eb8ead20ac0","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (first): Title of first\\n\\nDescription of first."}
01a2c190-d386-714f-bd4a-4eb8ead20ac0	1	{"type":"context","digest":"1506f79f6b67f33efee39d424e41c5f4"}
01a2c190-d386-714f-bd4a-4eb8ead20ac0	2	{"type":"reply","blocks":[{"type":"text","text":"Done."}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
\.
COPY planner.workspaces (id, settings, max_steps, max_steps_per_plan, is_paused, is_capped, strict_memory, retention_days) FROM stdin;
01a2c190-d0f2-70c4-8451-e48a8110cefb	{"max_parallel_steps":7,"max_parallel_steps_per_plan":16,"max_delegation_depth":3,"max_monthly_cost_usd":null,"prices":{"scripted":{"input":1.0,"output":2.0,"cache_read":null,"cache_write":null}},"strict_memory":false,"require_second_person":false,"guardrails":[],"unlisted_commands":"allow","paused":false,"retention_days":null}	7	16	f	f	f	\N
\.
SELECT pg_catalog.setval('memory.facts_key_seq', 1, true);
SELECT pg_catalog.setval('memory.workspaces_tag_seq', 1, true);
ALTER TABLE ONLY approvals._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY approvals.idempotency
    ADD CONSTRAINT idempotency_pkey PRIMARY KEY (workspace_id, user_id, key);
ALTER TABLE ONLY approvals.inboxes
    ADD CONSTRAINT inboxes_pkey PRIMARY KEY (workspace_id);
ALTER TABLE ONLY approvals.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY approvals.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY gateway._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY gateway.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY gateway.group_roles
    ADD CONSTRAINT group_roles_pkey PRIMARY KEY (workspace_id, name);
ALTER TABLE ONLY gateway.idempotency
    ADD CONSTRAINT idempotency_pkey PRIMARY KEY (workspace_id, user_id, key);
ALTER TABLE ONLY gateway.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (workspace_id, user_id);
ALTER TABLE ONLY gateway.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY gateway.passes
    ADD CONSTRAINT passes_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY gateway.removals
    ADD CONSTRAINT removals_pkey PRIMARY KEY (user_id, workspace_id);
ALTER TABLE ONLY gateway.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);
ALTER TABLE ONLY gateway.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY gateway.users
    ADD CONSTRAINT users_issuer_subject_key UNIQUE (issuer, subject);
ALTER TABLE ONLY gateway.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY gateway.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY memory._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY memory.backlog
    ADD CONSTRAINT backlog_pkey PRIMARY KEY (key);
ALTER TABLE ONLY memory.decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (workspace_id, meeting_id, digest);
ALTER TABLE ONLY memory.facts
    ADD CONSTRAINT facts_pkey PRIMARY KEY (key);
ALTER TABLE ONLY memory.facts
    ADD CONSTRAINT facts_workspace_id_id_key UNIQUE (workspace_id, id);
ALTER TABLE ONLY memory.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (workspace_id, role, domain);
ALTER TABLE ONLY memory.hot_items
    ADD CONSTRAINT hot_items_pkey PRIMARY KEY (space_id, agent_id, digest);
ALTER TABLE ONLY memory.idempotency
    ADD CONSTRAINT idempotency_pkey PRIMARY KEY (workspace_id, user_id, key);
ALTER TABLE ONLY memory.models
    ADD CONSTRAINT models_pkey PRIMARY KEY (id);
ALTER TABLE ONLY memory.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (workspace_id, agent_id);
ALTER TABLE ONLY memory.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY memory.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (workspace_id, id);
ALTER TABLE ONLY memory.sittings
    ADD CONSTRAINT sittings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY memory.staged_lines
    ADD CONSTRAINT staged_lines_pkey PRIMARY KEY (workspace_id, import_id, number);
ALTER TABLE ONLY memory.terms
    ADD CONSTRAINT terms_pkey PRIMARY KEY (lexeme);
ALTER TABLE ONLY memory.vectors
    ADD CONSTRAINT vectors_pkey PRIMARY KEY (key);
ALTER TABLE ONLY memory.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY planner.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.diffs
    ADD CONSTRAINT diffs_pkey PRIMARY KEY (run_id, repo_id);
ALTER TABLE ONLY planner.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (space_id, seq);
ALTER TABLE ONLY planner.idempotency
    ADD CONSTRAINT idempotency_pkey PRIMARY KEY (workspace_id, user_id, key);
ALTER TABLE ONLY planner.logs
    ADD CONSTRAINT logs_pkey PRIMARY KEY (space_id);
ALTER TABLE ONLY planner.orchestrations
    ADD CONSTRAINT orchestrations_pipeline_run_id_key UNIQUE (pipeline_run_id);
ALTER TABLE ONLY planner.orchestrations
    ADD CONSTRAINT orchestrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.orchestrations
    ADD CONSTRAINT orchestrations_plan_id_key UNIQUE (plan_id);
ALTER TABLE ONLY planner.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.pipeline_nodes
    ADD CONSTRAINT pipeline_nodes_pkey PRIMARY KEY (pipeline_run_id, "position");
ALTER TABLE ONLY planner.pipeline_runs
    ADD CONSTRAINT pipeline_runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.pipeline_versions
    ADD CONSTRAINT pipeline_versions_pkey PRIMARY KEY (pipeline_id, version);
ALTER TABLE ONLY planner.pipelines
    ADD CONSTRAINT pipelines_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.pipelines
    ADD CONSTRAINT pipelines_workspace_id_name_key UNIQUE (workspace_id, name);
ALTER TABLE ONLY planner.plans
    ADD CONSTRAINT plans_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.repos
    ADD CONSTRAINT repos_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.repos
    ADD CONSTRAINT repos_workspace_id_name_key UNIQUE (workspace_id, name);
ALTER TABLE ONLY planner.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.requests
    ADD CONSTRAINT requests_run_id_call_key UNIQUE (run_id, call);
ALTER TABLE ONLY planner.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (plan_id, revision);
ALTER TABLE ONLY planner.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.spaces
    ADD CONSTRAINT spaces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (workspace_id, month);
ALTER TABLE ONLY planner.teams
    ADD CONSTRAINT teams_pkey PRIMARY KEY (id);
ALTER TABLE ONLY planner.teams
    ADD CONSTRAINT teams_workspace_id_name_key UNIQUE (workspace_id, name);
ALTER TABLE ONLY planner.tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (orchestration_id, "position");
ALTER TABLE ONLY planner.transcript_entries
    ADD CONSTRAINT transcript_entries_pkey PRIMARY KEY (transcript_id, "position");
ALTER TABLE ONLY planner.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (id);
CREATE INDEX idempotency_age ON approvals.idempotency USING btree (created_at);
CREATE INDEX outbox_due ON approvals.outbox USING btree (due_at);
CREATE INDEX requests_changed ON approvals.requests USING btree (workspace_id, seq);
CREATE INDEX requests_due ON approvals.requests USING btree (expires_at) WHERE (status = 'pending'::text);
CREATE INDEX requests_listed ON approvals.requests USING btree (workspace_id, id);
CREATE INDEX requests_of_space ON approvals.requests USING btree (space_id, id);
CREATE INDEX requests_pending ON approvals.requests USING btree (workspace_id, id) WHERE (status = 'pending'::text);
CREATE INDEX audit_by_workspace ON gateway.audit USING btree (workspace_id, id);
CREATE INDEX group_roles_by_name ON gateway.group_roles USING btree (name);
CREATE INDEX idempotency_age ON gateway.idempotency USING btree (created_at);
CREATE INDEX outbox_due ON gateway.outbox USING btree (due_at);
CREATE INDEX passes_by_age ON gateway.passes USING btree (expires_at);
CREATE INDEX tokens_by_workspace ON gateway.tokens USING btree (workspace_id, id);
CREATE INDEX users_by_group ON gateway.users USING gin (groups);
CREATE INDEX backlog_by_workspace ON memory.backlog USING btree (workspace_id);
CREATE INDEX backlog_in_turn ON memory.backlog USING btree (tries, key DESC);
CREATE INDEX decisions_by_fact ON memory.decisions USING btree (workspace_id, fact_id);
CREATE INDEX facts_by_lexeme ON memory.facts USING gin (lexemes) WITH (fastupdate=off) WHERE (superseded_at IS NULL);
CREATE INDEX facts_by_sitting ON memory.facts USING btree (sitting, place);
CREATE INDEX facts_by_successor ON memory.facts USING btree (superseded_by) WHERE (superseded_by IS NOT NULL);
CREATE INDEX facts_by_time ON memory.facts USING btree (workspace_id, observed_at, key);
CREATE INDEX facts_by_topic ON memory.facts USING btree (workspace_id, domain, topic) WHERE (superseded_at IS NULL);
CREATE INDEX facts_by_writer ON memory.facts USING btree (workspace_id, writer, key);
CREATE INDEX facts_in_order ON memory.facts USING btree (workspace_id, key);
CREATE UNIQUE INDEX facts_once ON memory.facts USING btree (workspace_id, digest) WHERE (superseded_at IS NULL);
CREATE INDEX hot_items_by_age ON memory.hot_items USING btree (expires_at);
CREATE INDEX hot_items_by_workspace ON memory.hot_items USING btree (workspace_id);
CREATE INDEX idempotency_age ON memory.idempotency USING btree (created_at);
CREATE UNIQUE INDEX models_one_in_use ON memory.models USING btree (retired) WHERE (NOT retired);
CREATE INDEX outbox_due ON memory.outbox USING btree (due_at);
CREATE INDEX terms_unused ON memory.terms USING btree (lexeme) WHERE (facts = 0);
CREATE INDEX agents_by_workspace ON planner.agents USING btree (workspace_id, id);
CREATE INDEX idempotency_age ON planner.idempotency USING btree (created_at);
CREATE INDEX orchestrations_stepping ON planner.orchestrations USING btree (workspace_id) WHERE (phase = 'stepping'::text);
CREATE INDEX outbox_due ON planner.outbox USING btree (due_at);
CREATE INDEX pipeline_runs_by_pipeline ON planner.pipeline_runs USING btree (pipeline_id, id);
CREATE INDEX pipeline_runs_by_workspace ON planner.pipeline_runs USING btree (workspace_id, id);
CREATE INDEX plans_by_space ON planner.plans USING btree (space_id, id);
CREATE INDEX plans_by_workspace ON planner.plans USING btree (workspace_id, id);
CREATE INDEX requests_of_space ON planner.requests USING btree (space_id);
CREATE INDEX revisions_cancelled ON planner.revisions USING btree (changed_at) WHERE (status = 'cancelled'::text);
CREATE INDEX runs_active ON planner.runs USING btree (space_id, id) WHERE (state <> 'ended'::text);
CREATE INDEX runs_delegated ON planner.runs USING btree (parent_id) WHERE (parent_id IS NOT NULL);
CREATE INDEX runs_due ON planner.runs USING btree (pool, rank, id) WHERE (state = 'queued'::text);
CREATE INDEX runs_due_of_workspace ON planner.runs USING btree (workspace_id, pool, rank) WHERE (state = 'queued'::text);
CREATE INDEX runs_ended ON planner.runs USING btree (space_id) WHERE (state = 'ended'::text);
CREATE INDEX runs_live ON planner.runs USING btree (claim_id) WHERE (state = 'running'::text);
CREATE INDEX runs_of_plan ON planner.runs USING btree (orchestration_id, "position") WHERE (orchestration_id IS NOT NULL);
CREATE UNIQUE INDEX runs_one_turn ON planner.runs USING btree (space_id) WHERE ((kind = 'turn'::text) AND (state = ANY (ARRAY['queued'::text, 'running'::text, 'waiting'::text])));
CREATE INDEX runs_past_steps ON planner.runs USING btree (agent_id, id) WHERE ((kind = 'step'::text) AND (outcome = 'done'::text));
CREATE INDEX runs_paused ON planner.runs USING btree (workspace_id) WHERE (paused_at IS NOT NULL);
CREATE INDEX spaces_listed ON planner.spaces USING btree (workspace_id, id) WHERE (NOT unattended);
CREATE INDEX tickets_ready ON planner.tickets USING btree (orchestration_id, "position") WHERE (state = 'ready'::text);
CREATE INDEX transcript_compactions ON planner.transcript_entries USING btree (transcript_id, "position") WHERE starts_with(body, '{"type":"compaction"'::text);
CREATE INDEX workspaces_paused ON planner.workspaces USING btree (id) WHERE is_paused;
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON gateway.audit FOR EACH STATEMENT EXECUTE FUNCTION gateway.refuse_change();
ALTER TABLE ONLY gateway.group_roles
    ADD CONSTRAINT group_roles_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES gateway.workspaces(id);
ALTER TABLE ONLY gateway.members
    ADD CONSTRAINT members_user_id_fkey FOREIGN KEY (user_id) REFERENCES gateway.users(id);
ALTER TABLE ONLY gateway.members
    ADD CONSTRAINT members_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES gateway.workspaces(id);
ALTER TABLE ONLY gateway.passes
    ADD CONSTRAINT passes_user_id_fkey FOREIGN KEY (user_id) REFERENCES gateway.users(id);
ALTER TABLE ONLY gateway.removals
    ADD CONSTRAINT removals_user_id_fkey FOREIGN KEY (user_id) REFERENCES gateway.users(id);
ALTER TABLE ONLY gateway.removals
    ADD CONSTRAINT removals_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES gateway.workspaces(id);
ALTER TABLE ONLY gateway.tokens
    ADD CONSTRAINT tokens_user_id_fkey FOREIGN KEY (user_id) REFERENCES gateway.users(id);
ALTER TABLE ONLY gateway.tokens
    ADD CONSTRAINT tokens_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES gateway.workspaces(id);
ALTER TABLE ONLY memory.decisions
    ADD CONSTRAINT decisions_workspace_id_fact_id_fkey FOREIGN KEY (workspace_id, fact_id) REFERENCES memory.facts(workspace_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY memory.vectors
    ADD CONSTRAINT vectors_key_fkey FOREIGN KEY (key) REFERENCES memory.facts(key) ON DELETE CASCADE;
ALTER TABLE ONLY memory.vectors
    ADD CONSTRAINT vectors_model_id_fkey FOREIGN KEY (model_id) REFERENCES memory.models(id);
ALTER TABLE ONLY planner.diffs
    ADD CONSTRAINT diffs_run_id_fkey FOREIGN KEY (run_id) REFERENCES planner.runs(id);
ALTER TABLE ONLY planner.orchestrations
    ADD CONSTRAINT orchestrations_space_id_fkey FOREIGN KEY (space_id) REFERENCES planner.spaces(id);
ALTER TABLE ONLY planner.pipeline_nodes
    ADD CONSTRAINT pipeline_nodes_pipeline_run_id_fkey FOREIGN KEY (pipeline_run_id) REFERENCES planner.pipeline_runs(id);
ALTER TABLE ONLY planner.pipeline_versions
    ADD CONSTRAINT pipeline_versions_pipeline_id_fkey FOREIGN KEY (pipeline_id) REFERENCES planner.pipelines(id) ON DELETE CASCADE;
ALTER TABLE ONLY planner.plans
    ADD CONSTRAINT plans_space_id_fkey FOREIGN KEY (space_id) REFERENCES planner.spaces(id);
ALTER TABLE ONLY planner.requests
    ADD CONSTRAINT requests_space_id_fkey FOREIGN KEY (space_id) REFERENCES planner.spaces(id);
ALTER TABLE ONLY planner.revisions
    ADD CONSTRAINT revisions_plan_id_fkey FOREIGN KEY (plan_id) REFERENCES planner.plans(id);
ALTER TABLE ONLY planner.runs
    ADD CONSTRAINT runs_space_id_fkey FOREIGN KEY (space_id) REFERENCES planner.spaces(id);
ALTER TABLE ONLY planner.spaces
    ADD CONSTRAINT spaces_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES planner.agents(id);
ALTER TABLE ONLY planner.teams
    ADD CONSTRAINT teams_leader_id_fkey FOREIGN KEY (leader_id) REFERENCES planner.agents(id);
ALTER TABLE ONLY planner.tickets
    ADD CONSTRAINT tickets_orchestration_id_fkey FOREIGN KEY (orchestration_id) REFERENCES planner.orchestrations(id);
