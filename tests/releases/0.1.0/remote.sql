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
1		2027-01-02 13:17:05.774551+00	t	\\xd2dd353a5a4b640af2d02e334d1189b7df74afdf8d2730f30841b20eb0f9900e40b67bf23dcb3ab18ca27a8efd367686	3680309
1001		2027-01-02 13:17:05.778654+00	t	\\x39c0c4dfe906426bd9dc4a1c5a89b546a52b0f6428c52c041e87e1a6066cbeff33441ea809efb0d9954ff3dec96fbfbf	4315957
\.
COPY approvals.idempotency (workspace_id, user_id, key, fingerprint, reply, created_at) FROM stdin;
\.
COPY approvals.inboxes (workspace_id, seq) FROM stdin;
01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	11
\.
COPY approvals.outbox (id, subject, body, trace, due_at) FROM stdin;
\.
COPY approvals.requests (id, workspace_id, seq, space_id, run_id, kind, status, matter, state, authors, needs_second_person, created_at, expires_at, settled_at) FROM stdin;
01a2d68b-f51f-7632-bb00-826155a66a68	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	2	01a2d68b-f506-7176-a368-e935b0409ec8	\N	plan	approved	{"kind":"plan","plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","revision":1,"goal":"The goal","steps":2}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}	f	2027-01-02 13:17:06.214003+00	\N	2027-01-02 13:17:06.234785+00
01a2d68b-f53f-7280-8c65-b96885660a80	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	4	01a2d68b-f50b-7747-b3c9-507c21d73037	\N	plan	approved	{"kind":"plan","plan_id":"plan_01a2d68bf53f72808c65b967e0355b13","revision":1,"goal":"The goal","steps":1}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}	f	2027-01-02 13:17:06.244783+00	\N	2027-01-02 13:17:06.259587+00
01a2d68b-f68a-725c-8960-c1e7a8aee6e6	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	6	01a2d68b-f681-7357-b939-f19add2d4c2e	\N	plan	approved	{"kind":"plan","plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","revision":1,"goal":"The goal","steps":4}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}	f	2027-01-02 13:17:06.574944+00	\N	2027-01-02 13:17:06.583673+00
01a2d68b-f76b-75d5-86f3-bc92f030897e	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	8	01a2d68b-f765-708b-89da-4bf26c24ecff	\N	plan	approved	{"kind":"plan","plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","revision":1,"goal":"The goal","steps":2}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}	f	2027-01-02 13:17:06.799614+00	\N	2027-01-02 13:17:06.810209+00
01a2d68b-f89a-74ff-840a-26cf833d3b97	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	9	01a2d68b-f511-7231-b73b-3212f6361e11	01a2d68b-f83f-72f6-943e-4c79b24b118c	question	pending	{"kind":"question","questions":[{"question":"Which?"}]}	{"status":"pending"}	{00000000-0000-0000-0000-000000000001}	f	2027-01-02 13:17:07.103284+00	2153-10-04 20:23:47.103284+00	\N
01a2d68b-f906-7258-bf3e-ca33a6ef8f54	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	11	01a2d68b-f516-7597-8921-56f3f7e148c2	01a2d68b-f8ad-75b6-a894-c3fcb2f45002	question	withdrawn	{"kind":"question","questions":[{"question":"Which?"}]}	{"status":"withdrawn"}	{00000000-0000-0000-0000-000000000001}	f	2027-01-02 13:17:07.211291+00	2153-10-04 20:23:47.211291+00	2027-01-02 13:17:07.228688+00
\.
COPY gateway._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2027-01-02 13:17:05.732159+00	t	\\xd2dd353a5a4b640af2d02e334d1189b7df74afdf8d2730f30841b20eb0f9900e40b67bf23dcb3ab18ca27a8efd367686	3866767
1001		2027-01-02 13:17:05.736468+00	t	\\xbc39e6241d3ad2083073eb0aad3fd8098a942676ecda67330800744dc1311e804e66081d88f403bcdc3c97ef3ef41c0a	13746673
\.
COPY gateway.audit (id, workspace_id, user_id, user_name, operation, details, trace_id, at) FROM stdin;
01a2d68b-f4cf-72ac-8e58-45db719ddcb9	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	workspace.create	{}	f0e1341235ec94c85261053a37b4bb01	2027-01-02 13:17:06.127383+00
01a2d68b-f4ec-77af-8599-fd50cf731ae8	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	agent.create	{"agent_id":"agt_01a2d68bf4ea7581b9401c9e6a8a1731","model":null}	d543cd1b51b288531bad16da52186b7b	2027-01-02 13:17:06.156799+00
01a2d68b-f4ff-7145-939d-4b041e2ad64d	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	repo.add	{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","url":"https://dummy-url-token@git.example/shop.git","pool":null}	e6f18a8ad4a1680e05fd76c660f94c54	2027-01-02 13:17:06.17543+00
01a2d68b-f507-7751-8578-ef221026b790	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	space.create	{"space_id":"spc_01a2d68bf5067176a368e935b0409ec8","mode":"agent"}	7370c0304e42b78090f8fce41d068dbe	2027-01-02 13:17:06.183032+00
01a2d68b-f50d-7198-887e-8ad19179ae18	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	space.create	{"space_id":"spc_01a2d68bf50b7747b3c9507c21d73037","mode":"agent"}	843c3dd6d4a394c855940a0964c25d45	2027-01-02 13:17:06.18965+00
01a2d68b-f511-7231-b73b-3213f3872d01	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	space.create	{"space_id":"spc_01a2d68bf5117231b73b3212f6361e11","mode":"agent"}	e1302aed83c8e68a902fe69e2d21517c	2027-01-02 13:17:06.193657+00
01a2d68b-f518-7006-afc0-994f97869bc0	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	space.create	{"space_id":"spc_01a2d68bf5167597892156f3f7e148c2","mode":"agent"}	b49b9ba276449a0ec05ee22f4c84a0d7	2027-01-02 13:17:06.200103+00
01a2d68b-f520-745f-86ab-7d5717d149fe	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	plan.submit	{"plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","revision":1}	44c477b2cb5120464797e2ef463b8876	2027-01-02 13:17:06.208784+00
01a2d68b-f536-7181-ac09-f8eda30d2579	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	plan.approve	{"plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","revision":1,"max_cost_usd":null}	a4f69c2434749a4d944202266d237a6a	2027-01-02 13:17:06.230137+00
01a2d68b-f53f-7280-8c65-b96a29b5dfc9	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	plan.submit	{"plan_id":"plan_01a2d68bf53f72808c65b967e0355b13","revision":1}	3acf231f7d34110bdc07af0063b699ab	2027-01-02 13:17:06.239738+00
01a2d68b-f54f-7203-88dd-a22ea3a3f3cf	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	plan.approve	{"plan_id":"plan_01a2d68bf53f72808c65b967e0355b13","revision":1,"max_cost_usd":null}	cb570440d3034fec220bf1aa686c52dc	2027-01-02 13:17:06.255438+00
01a2d68b-f682-71a5-bcae-6ac7880d087d	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	space.create	{"space_id":"spc_01a2d68bf6817357b939f19add2d4c2e","mode":"agent"}	e46597d2ae99b972df16386dabbff99b	2027-01-02 13:17:06.562487+00
01a2d68b-f68b-7509-ac1c-3c1c06a40201	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	plan.submit	{"plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","revision":1}	6aca0fab61a8828e38416672215bcc3c	2027-01-02 13:17:06.571529+00
01a2d68b-f695-75bf-acef-9beb56514844	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	plan.approve	{"plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","revision":1,"max_cost_usd":null}	8c0c1f27059eb1a31fed00f522fa2547	2027-01-02 13:17:06.581194+00
01a2d68b-f765-708b-89da-4bf30d137ced	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	space.create	{"space_id":"spc_01a2d68bf765708b89da4bf26c24ecff","mode":"agent"}	ebe1d6691789c274eb9d19ed888496ea	2027-01-02 13:17:06.789402+00
01a2d68b-f76c-71a6-9617-2fe0be1d4a21	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	plan.submit	{"plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","revision":1}	c8f9e708b6a6c8de4208b4da44850948	2027-01-02 13:17:06.796731+00
01a2d68b-f777-77c9-8eb8-27a0dd0f79b3	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	plan.approve	{"plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","revision":1,"max_cost_usd":null}	c7a9d77256ea8d328fef7e16d08cce62	2027-01-02 13:17:06.807414+00
01a2d68b-f840-736c-8b77-bf6fc052981b	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	space.send	{"space_id":"spc_01a2d68bf5117231b73b3212f6361e11","mode":"agent","run_id":"run_01a2d68bf83f72f6943e4c79b24b118c"}	502b255e9a3b38d0675beb2c2a3a5f35	2027-01-02 13:17:07.008983+00
01a2d68b-f8ae-725b-ad1d-44e9d160f8c6	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	space.send	{"space_id":"spc_01a2d68bf5167597892156f3f7e148c2","mode":"agent","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002"}	8b087ceaf2766c981d6b62cb55414c14	2027-01-02 13:17:07.11866+00
01a2d68b-f919-70e8-8ef4-efaa5aebcdd2	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	operator	run.stop	{"run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002"}	d1f862517ce818c3bfa0ce21191cabc8	2027-01-02 13:17:07.225559+00
\.
COPY gateway.group_roles (workspace_id, name, role) FROM stdin;
\.
COPY gateway.idempotency (workspace_id, user_id, key, fingerprint, reply, created_at) FROM stdin;
\.
COPY gateway.members (workspace_id, user_id, role) FROM stdin;
01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00000000-0000-0000-0000-000000000001	admin
\.
COPY gateway.outbox (id, subject, body, trace, due_at) FROM stdin;
\.
COPY gateway.passes (hash, kind, token, user_id, expires_at) FROM stdin;
\.
COPY gateway.removals (user_id, workspace_id) FROM stdin;
\.
COPY gateway.tokens (id, hash, workspace_id, user_id, scopes, agent_role, created_at, expires_at, revoked_at) FROM stdin;
\.
COPY gateway.users (id, name, issuer, subject, groups, lapses_at) FROM stdin;
00000000-0000-0000-0000-000000000001	operator	\N	\N	{}	\N
\.
COPY gateway.workspaces (id, name) FROM stdin;
01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	Test
\.
COPY memory._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2027-01-02 13:17:05.806929+00	t	\\xd2dd353a5a4b640af2d02e334d1189b7df74afdf8d2730f30841b20eb0f9900e40b67bf23dcb3ab18ca27a8efd367686	3656934
1001		2027-01-02 13:17:05.810994+00	t	\\x0870f6b676cdbcd21e178e16df2f20f915b12cb8c3af698d60ac5ac7c43e16add9315dd1e14033c69d669406f23e83bc	18790196
\.
COPY memory.backlog (key, workspace_id, version, tries, due_at) FROM stdin;
\.
COPY memory.decisions (workspace_id, meeting_id, digest, fact_id) FROM stdin;
\.
COPY memory.facts (key, workspace_id, id, repo_id, observed_at, created_at, superseded_at, superseded_by, confidence, version, reinforcements, writer, sitting, place, length, domain, topic, lexemes, content, author, digest, folded) FROM stdin;
\.
COPY memory.grants (workspace_id, role, domain, permission) FROM stdin;
\.
COPY memory.hot_items (space_id, agent_id, digest, domain, topic, content, importance, times, expires_at, workspace_id) FROM stdin;
\.
COPY memory.idempotency (workspace_id, user_id, key, fingerprint, reply, created_at) FROM stdin;
\.
COPY memory.models (id, name, probe, retired) FROM stdin;
\.
COPY memory.notes (workspace_id, agent_id, content, version) FROM stdin;
\.
COPY memory.outbox (id, subject, body, trace, due_at) FROM stdin;
\.
COPY memory.policies (workspace_id, id, domain, rule, active, author, created_at, version, superseded_at, superseded_by) FROM stdin;
\.
COPY memory.sittings (id, cohesion) FROM stdin;
\.
COPY memory.staged_lines (workspace_id, import_id, number, record, staged_at) FROM stdin;
\.
COPY memory.terms (lexeme, facts) FROM stdin;
\.
COPY memory.vectors (key, model_id, text_digest, vector) FROM stdin;
\.
COPY memory.workspaces (id, tag, facts, length) FROM stdin;
\.
COPY planner._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1		2027-01-02 13:17:05.85413+00	t	\\xd2dd353a5a4b640af2d02e334d1189b7df74afdf8d2730f30841b20eb0f9900e40b67bf23dcb3ab18ca27a8efd367686	4637888
1001		2027-01-02 13:17:05.859355+00	t	\\x49e8749a14a61a2b2ad06d194cf5fd5d8fb9408a7511f133766eee78033603da59f3fe69e10ab831e8b207328baf4b6c	33027219
\.
COPY planner.agents (id, workspace_id, name, role, adapter, model) FROM stdin;
01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	Builder	\N	harness	\N
\.
COPY planner.diffs (run_id, repo_id, body) FROM stdin;
01a2d68b-f531-77ec-9aec-d28f80bea91a	01a2d68b-f4fe-73d3-9308-d6286b52f583	{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","base":"54008a7995c55430317860df28932119f37a476c","commit":"50445ccc49b5967152180f99f8df55d09c0af371","files":[{"path":"b","added":1,"removed":0}],"patch":"diff --git a/b b/b\\nnew file mode 100644\\nindex 0000000..63d8dbd\\n--- /dev/null\\n+++ b/b\\n@@ -0,0 +1 @@\\n+b\\n\\\\ No newline at end of file\\n","is_cut":false}
01a2d68b-f531-77ec-9aec-d28ee0527199	01a2d68b-f4fe-73d3-9308-d6286b52f583	{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","base":"54008a7995c55430317860df28932119f37a476c","commit":"1d8a7caffe231acd2ae3f396164cd739522eaba9","files":[{"path":"a","added":1,"removed":0}],"patch":"diff --git a/a b/a\\nnew file mode 100644\\nindex 0000000..2e65efe\\n--- /dev/null\\n+++ b/a\\n@@ -0,0 +1 @@\\n+a\\n\\\\ No newline at end of file\\n","is_cut":false}
01a2d68b-f54c-76ae-add5-a20cb9911c8f	01a2d68b-f4fe-73d3-9308-d6286b52f583	{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","base":"54008a7995c55430317860df28932119f37a476c","commit":"1d8a7caffe231acd2ae3f396164cd739522eaba9","files":[{"path":"a","added":1,"removed":0}],"patch":"diff --git a/a b/a\\nnew file mode 100644\\nindex 0000000..2e65efe\\n--- /dev/null\\n+++ b/a\\n@@ -0,0 +1 @@\\n+a\\n\\\\ No newline at end of file\\n","is_cut":false}
01a2d68b-f614-72ee-8474-03d89a4b36ec	01a2d68b-f4fe-73d3-9308-d6286b52f583	{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","base":"54008a7995c55430317860df28932119f37a476c","commit":"1d8a7caffe231acd2ae3f396164cd739522eaba9","files":[{"path":"a","added":1,"removed":0}],"patch":"diff --git a/a b/a\\nnew file mode 100644\\nindex 0000000..2e65efe\\n--- /dev/null\\n+++ b/a\\n@@ -0,0 +1 @@\\n+a\\n\\\\ No newline at end of file\\n","is_cut":false}
01a2d68b-f612-7788-b41e-26d6c88ccbcc	01a2d68b-f4fe-73d3-9308-d6286b52f583	{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","base":"54008a7995c55430317860df28932119f37a476c","commit":"5631fa1dd996b31c53c699bf8d1b472d7fbf50d0","files":[{"path":"a","added":1,"removed":0},{"path":"b","added":1,"removed":0}],"patch":"diff --git a/a b/a\\nnew file mode 100644\\nindex 0000000..2e65efe\\n--- /dev/null\\n+++ b/a\\n@@ -0,0 +1 @@\\n+a\\n\\\\ No newline at end of file\\ndiff --git a/b b/b\\nnew file mode 100644\\nindex 0000000..63d8dbd\\n--- /dev/null\\n+++ b/b\\n@@ -0,0 +1 @@\\n+b\\n\\\\ No newline at end of file\\n","is_cut":false}
01a2d68b-f693-73b0-8b84-b3a207f5d8aa	01a2d68b-f4fe-73d3-9308-d6286b52f583	{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","base":"54008a7995c55430317860df28932119f37a476c","commit":"2a06b13502d3e5a9c3659d6d9a1d46f5585c4ee6","files":[{"path":"right","added":1,"removed":0}],"patch":"diff --git a/right b/right\\nnew file mode 100644\\nindex 0000000..19981f7\\n--- /dev/null\\n+++ b/right\\n@@ -0,0 +1 @@\\n+right\\n\\\\ No newline at end of file\\n","is_cut":false}
01a2d68b-f693-73b0-8b84-b3a14cf6c434	01a2d68b-f4fe-73d3-9308-d6286b52f583	{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","base":"54008a7995c55430317860df28932119f37a476c","commit":"07a0ea3a8702b2d943f27f271c7d4a2d2eca6a93","files":[{"path":"left","added":1,"removed":0}],"patch":"diff --git a/left b/left\\nnew file mode 100644\\nindex 0000000..d75e9e5\\n--- /dev/null\\n+++ b/left\\n@@ -0,0 +1 @@\\n+left\\n\\\\ No newline at end of file\\n","is_cut":false}
01a2d68b-f775-713e-af64-e0f361657754	01a2d68b-f4fe-73d3-9308-d6286b52f583	{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","base":"54008a7995c55430317860df28932119f37a476c","commit":"462992e7d4e511c5097ecf00f9cbd544fce99f47","files":[{"path":"first","added":1,"removed":0}],"patch":"diff --git a/first b/first\\nnew file mode 100644\\nindex 0000000..fe4f02a\\n--- /dev/null\\n+++ b/first\\n@@ -0,0 +1 @@\\n+first\\n\\\\ No newline at end of file\\n","is_cut":false}
01a2d68b-f7e4-778d-8b3e-1192bdc88949	01a2d68b-f4fe-73d3-9308-d6286b52f583	{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","base":"462992e7d4e511c5097ecf00f9cbd544fce99f47","commit":"3d4c8da24145af02721944c704dec87f5055116f","files":[{"path":"failed","added":1,"removed":0}],"patch":"diff --git a/failed b/failed\\nnew file mode 100644\\nindex 0000000..26a7241\\n--- /dev/null\\n+++ b/failed\\n@@ -0,0 +1 @@\\n+failed\\n\\\\ No newline at end of file\\n","is_cut":false}
\.
COPY planner.events (space_id, seq, at, body) FROM stdin;
01a2d68b-f506-7176-a368-e935b0409ec8	1	2027-01-02 13:17:06.209627+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","revision":1,"status":"proposed","goal":"The goal","progress":{"settled":0,"total":2},"branches":[],"reason":null}
01a2d68b-f506-7176-a368-e935b0409ec8	2	2027-01-02 13:17:06.23064+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","revision":1,"status":"running","goal":"The goal","progress":{"settled":0,"total":2},"branches":[],"reason":null}
01a2d68b-f506-7176-a368-e935b0409ec8	3	2027-01-02 13:17:06.23064+00	{"type":"step_asked","plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","key":"a","run_id":"run_01a2d68bf53177ec9aecd28ee0527199","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (a): Title of a\\n\\nDescription of a."}
01a2d68b-f506-7176-a368-e935b0409ec8	4	2027-01-02 13:17:06.23064+00	{"type":"step_asked","plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","key":"b","run_id":"run_01a2d68bf53177ec9aecd28f80bea91a","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (b): Title of b\\n\\nDescription of b."}
01a2d68b-f50b-7747-b3c9-507c21d73037	1	2027-01-02 13:17:06.239995+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf53f72808c65b967e0355b13","revision":1,"status":"proposed","goal":"The goal","progress":{"settled":0,"total":1},"branches":[],"reason":null}
01a2d68b-f506-7176-a368-e935b0409ec8	5	2027-01-02 13:17:06.242724+00	{"type":"run_started","run_id":"run_01a2d68bf53177ec9aecd28ee0527199","kind":"step","attempt":1}
01a2d68b-f50b-7747-b3c9-507c21d73037	2	2027-01-02 13:17:06.255684+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf53f72808c65b967e0355b13","revision":1,"status":"running","goal":"The goal","progress":{"settled":0,"total":1},"branches":[],"reason":null}
01a2d68b-f50b-7747-b3c9-507c21d73037	3	2027-01-02 13:17:06.255684+00	{"type":"step_asked","plan_id":"plan_01a2d68bf53f72808c65b967e0355b13","key":"a","run_id":"run_01a2d68bf54c76aeadd5a20cb9911c8f","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (a): Title of a\\n\\nDescription of a."}
01a2d68b-f506-7176-a368-e935b0409ec8	6	2027-01-02 13:17:06.257915+00	{"type":"run_started","run_id":"run_01a2d68bf53177ec9aecd28f80bea91a","kind":"step","attempt":1}
01a2d68b-f50b-7747-b3c9-507c21d73037	4	2027-01-02 13:17:06.2684+00	{"type":"run_started","run_id":"run_01a2d68bf54c76aeadd5a20cb9911c8f","kind":"step","attempt":1}
01a2d68b-f506-7176-a368-e935b0409ec8	7	2027-01-02 13:17:06.33862+00	{"type":"tool_call","run_id":"run_01a2d68bf53177ec9aecd28f80bea91a","call_id":"call_1_0","tool":"write_file","arguments":"{\\"path\\":\\"b\\",\\"content\\":\\"b\\"}"}
01a2d68b-f50b-7747-b3c9-507c21d73037	5	2027-01-02 13:17:06.339439+00	{"type":"tool_call","run_id":"run_01a2d68bf54c76aeadd5a20cb9911c8f","call_id":"call_1_0","tool":"write_file","arguments":"{\\"path\\":\\"a\\",\\"content\\":\\"a\\"}"}
01a2d68b-f506-7176-a368-e935b0409ec8	8	2027-01-02 13:17:06.34215+00	{"type":"tool_call","run_id":"run_01a2d68bf53177ec9aecd28ee0527199","call_id":"call_1_0","tool":"write_file","arguments":"{\\"path\\":\\"a\\",\\"content\\":\\"a\\"}"}
01a2d68b-f506-7176-a368-e935b0409ec8	9	2027-01-02 13:17:06.383572+00	{"type":"tool_result","run_id":"run_01a2d68bf53177ec9aecd28f80bea91a","call_id":"call_1_0","output":"Wrote 1 bytes to b.","is_error":false}
01a2d68b-f506-7176-a368-e935b0409ec8	10	2027-01-02 13:17:06.392272+00	{"type":"tool_result","run_id":"run_01a2d68bf53177ec9aecd28ee0527199","call_id":"call_1_0","output":"Wrote 1 bytes to a.","is_error":false}
01a2d68b-f50b-7747-b3c9-507c21d73037	6	2027-01-02 13:17:06.393123+00	{"type":"tool_result","run_id":"run_01a2d68bf54c76aeadd5a20cb9911c8f","call_id":"call_1_0","output":"Wrote 1 bytes to a.","is_error":false}
01a2d68b-f506-7176-a368-e935b0409ec8	11	2027-01-02 13:17:06.44383+00	{"type":"agent_message","run_id":"run_01a2d68bf53177ec9aecd28ee0527199","text":"Done.","stopped":false}
01a2d68b-f506-7176-a368-e935b0409ec8	12	2027-01-02 13:17:06.44383+00	{"type":"run_finished","run_id":"run_01a2d68bf53177ec9aecd28ee0527199","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0},"cost_usd":null,"branches":[]}
01a2d68b-f506-7176-a368-e935b0409ec8	13	2027-01-02 13:17:06.44383+00	{"type":"step_changed","plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","key":"a","state":"done","progress":{"settled":1,"total":2}}
01a2d68b-f506-7176-a368-e935b0409ec8	14	2027-01-02 13:17:06.456328+00	{"type":"agent_message","run_id":"run_01a2d68bf53177ec9aecd28f80bea91a","text":"Done.","stopped":false}
01a2d68b-f506-7176-a368-e935b0409ec8	15	2027-01-02 13:17:06.456328+00	{"type":"run_finished","run_id":"run_01a2d68bf53177ec9aecd28f80bea91a","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0},"cost_usd":null,"branches":[]}
01a2d68b-f506-7176-a368-e935b0409ec8	16	2027-01-02 13:17:06.456328+00	{"type":"step_changed","plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","key":"b","state":"done","progress":{"settled":2,"total":2}}
01a2d68b-f506-7176-a368-e935b0409ec8	17	2027-01-02 13:17:06.456328+00	{"type":"run_started","run_id":"run_01a2d68bf6127788b41e26d6c88ccbcc","kind":"merge","attempt":1}
01a2d68b-f50b-7747-b3c9-507c21d73037	7	2027-01-02 13:17:06.456328+00	{"type":"agent_message","run_id":"run_01a2d68bf54c76aeadd5a20cb9911c8f","text":"Done.","stopped":false}
01a2d68b-f50b-7747-b3c9-507c21d73037	8	2027-01-02 13:17:06.456328+00	{"type":"run_finished","run_id":"run_01a2d68bf54c76aeadd5a20cb9911c8f","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0},"cost_usd":null,"branches":[]}
01a2d68b-f50b-7747-b3c9-507c21d73037	9	2027-01-02 13:17:06.456328+00	{"type":"step_changed","plan_id":"plan_01a2d68bf53f72808c65b967e0355b13","key":"a","state":"done","progress":{"settled":1,"total":1}}
01a2d68b-f50b-7747-b3c9-507c21d73037	10	2027-01-02 13:17:06.456328+00	{"type":"run_started","run_id":"run_01a2d68bf61472ee847403d89a4b36ec","kind":"merge","attempt":1}
01a2d68b-f50b-7747-b3c9-507c21d73037	11	2027-01-02 13:17:06.506933+00	{"type":"run_finished","run_id":"run_01a2d68bf61472ee847403d89a4b36ec","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":0,"output_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0},"cost_usd":0.0,"branches":[{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","branch":"naqsha/plan_01a2d68bf53f72808c65b967e0355b13","commit":"1d8a7caffe231acd2ae3f396164cd739522eaba9"}]}
01a2d68b-f50b-7747-b3c9-507c21d73037	12	2027-01-02 13:17:06.506933+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf53f72808c65b967e0355b13","revision":1,"status":"completed","goal":"The goal","progress":{"settled":1,"total":1},"branches":[{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","branch":"naqsha/plan_01a2d68bf53f72808c65b967e0355b13","commit":"1d8a7caffe231acd2ae3f396164cd739522eaba9"}],"reason":null}
01a2d68b-f681-7357-b939-f19add2d4c2e	1	2027-01-02 13:17:06.571922+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","revision":1,"status":"proposed","goal":"The goal","progress":{"settled":0,"total":4},"branches":[],"reason":null}
01a2d68b-f681-7357-b939-f19add2d4c2e	5	2027-01-02 13:17:06.587113+00	{"type":"run_started","run_id":"run_01a2d68bf69373b08b84b3a14cf6c434","kind":"step","attempt":1}
01a2d68b-f506-7176-a368-e935b0409ec8	18	2027-01-02 13:17:06.51455+00	{"type":"run_finished","run_id":"run_01a2d68bf6127788b41e26d6c88ccbcc","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":0,"output_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0},"cost_usd":0.0,"branches":[{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","branch":"naqsha/plan_01a2d68bf51f7632bb00826056b0172d","commit":"5631fa1dd996b31c53c699bf8d1b472d7fbf50d0"}]}
01a2d68b-f506-7176-a368-e935b0409ec8	19	2027-01-02 13:17:06.51455+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","revision":1,"status":"completed","goal":"The goal","progress":{"settled":2,"total":2},"branches":[{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","branch":"naqsha/plan_01a2d68bf51f7632bb00826056b0172d","commit":"5631fa1dd996b31c53c699bf8d1b472d7fbf50d0"}],"reason":null}
01a2d68b-f681-7357-b939-f19add2d4c2e	10	2027-01-02 13:17:06.680253+00	{"type":"tool_result","run_id":"run_01a2d68bf69373b08b84b3a207f5d8aa","call_id":"call_1_0","output":"Wrote 5 bytes to right.","is_error":false}
01a2d68b-f681-7357-b939-f19add2d4c2e	14	2027-01-02 13:17:06.724045+00	{"type":"agent_message","run_id":"run_01a2d68bf69373b08b84b3a14cf6c434","text":"Done.","stopped":false}
01a2d68b-f681-7357-b939-f19add2d4c2e	15	2027-01-02 13:17:06.724045+00	{"type":"run_finished","run_id":"run_01a2d68bf69373b08b84b3a14cf6c434","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0},"cost_usd":null,"branches":[]}
01a2d68b-f681-7357-b939-f19add2d4c2e	16	2027-01-02 13:17:06.724045+00	{"type":"step_changed","plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","key":"left","state":"done","progress":{"settled":2,"total":4}}
01a2d68b-f681-7357-b939-f19add2d4c2e	17	2027-01-02 13:17:06.724045+00	{"type":"step_changed","plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","key":"held","state":"queued","progress":{"settled":2,"total":4}}
01a2d68b-f681-7357-b939-f19add2d4c2e	18	2027-01-02 13:17:06.724045+00	{"type":"step_asked","plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","key":"held","run_id":"run_01a2d68bf7217308b80877fa9fb8c40f","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (held): Title of held\\n\\nDescription of held.\\n\\n# What the steps before yours reported\\n\\n## left\\n\\nDone.\\n\\n## right\\n\\nDone."}
01a2d68b-f681-7357-b939-f19add2d4c2e	19	2027-01-02 13:17:06.724045+00	{"type":"run_started","run_id":"run_01a2d68bf7217308b80877fa9fb8c40f","kind":"step","attempt":1}
01a2d68b-f765-708b-89da-4bf26c24ecff	2	2027-01-02 13:17:06.807722+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","revision":1,"status":"running","goal":"The goal","progress":{"settled":0,"total":2},"branches":[],"reason":null}
01a2d68b-f765-708b-89da-4bf26c24ecff	3	2027-01-02 13:17:06.807722+00	{"type":"step_asked","plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","key":"first","run_id":"run_01a2d68bf775713eaf64e0f361657754","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (first): Title of first\\n\\nDescription of first."}
01a2d68b-f765-708b-89da-4bf26c24ecff	6	2027-01-02 13:17:06.88197+00	{"type":"tool_result","run_id":"run_01a2d68bf775713eaf64e0f361657754","call_id":"call_1_0","output":"Wrote 5 bytes to first.","is_error":false}
01a2d68b-f765-708b-89da-4bf26c24ecff	13	2027-01-02 13:17:06.942131+00	{"type":"tool_call","run_id":"run_01a2d68bf7e4778d8b3e1192bdc88949","call_id":"call_1_0","tool":"write_file","arguments":"{\\"path\\":\\"failed\\",\\"content\\":\\"failed\\"}"}
01a2d68b-f511-7231-b73b-3212f6361e11	1	2027-01-02 13:17:07.009319+00	{"type":"user_message","run_id":"run_01a2d68bf83f72f6943e4c79b24b118c","user_id":"usr_00000000000000000000000000000001","text":"asking"}
01a2d68b-f511-7231-b73b-3212f6361e11	4	2027-01-02 13:17:07.082008+00	{"type":"tool_result","run_id":"run_01a2d68bf83f72f6943e4c79b24b118c","call_id":"call_1_0","output":"Wrote 6 bytes to asking.","is_error":false}
01a2d68b-f516-7597-8921-56f3f7e148c2	2	2027-01-02 13:17:07.128083+00	{"type":"run_started","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002","kind":"turn","attempt":1}
01a2d68b-f516-7597-8921-56f3f7e148c2	6	2027-01-02 13:17:07.208306+00	{"type":"approval_opened","approval_id":"apr_01a2d68bf9067258bf3eca33a6ef8f54","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002","kind":"question","questions":[{"question":"Which?"}]}
01a2d68b-f516-7597-8921-56f3f7e148c2	7	2027-01-02 13:17:07.208306+00	{"type":"run_waiting","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002"}
01a2d68b-f681-7357-b939-f19add2d4c2e	2	2027-01-02 13:17:06.581597+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","revision":1,"status":"running","goal":"The goal","progress":{"settled":0,"total":4},"branches":[],"reason":null}
01a2d68b-f681-7357-b939-f19add2d4c2e	3	2027-01-02 13:17:06.581597+00	{"type":"step_asked","plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","key":"left","run_id":"run_01a2d68bf69373b08b84b3a14cf6c434","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (left): Title of left\\n\\nDescription of left."}
01a2d68b-f681-7357-b939-f19add2d4c2e	4	2027-01-02 13:17:06.581597+00	{"type":"step_asked","plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","key":"right","run_id":"run_01a2d68bf69373b08b84b3a207f5d8aa","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (right): Title of right\\n\\nDescription of right."}
01a2d68b-f681-7357-b939-f19add2d4c2e	6	2027-01-02 13:17:06.59121+00	{"type":"run_started","run_id":"run_01a2d68bf69373b08b84b3a207f5d8aa","kind":"step","attempt":1}
01a2d68b-f681-7357-b939-f19add2d4c2e	8	2027-01-02 13:17:06.639452+00	{"type":"tool_call","run_id":"run_01a2d68bf69373b08b84b3a207f5d8aa","call_id":"call_1_0","tool":"write_file","arguments":"{\\"path\\":\\"right\\",\\"content\\":\\"right\\"}"}
01a2d68b-f681-7357-b939-f19add2d4c2e	9	2027-01-02 13:17:06.674417+00	{"type":"tool_result","run_id":"run_01a2d68bf69373b08b84b3a14cf6c434","call_id":"call_1_0","output":"Wrote 4 bytes to left.","is_error":false}
01a2d68b-f681-7357-b939-f19add2d4c2e	11	2027-01-02 13:17:06.716715+00	{"type":"agent_message","run_id":"run_01a2d68bf69373b08b84b3a207f5d8aa","text":"Done.","stopped":false}
01a2d68b-f681-7357-b939-f19add2d4c2e	12	2027-01-02 13:17:06.716715+00	{"type":"run_finished","run_id":"run_01a2d68bf69373b08b84b3a207f5d8aa","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0},"cost_usd":null,"branches":[]}
01a2d68b-f681-7357-b939-f19add2d4c2e	13	2027-01-02 13:17:06.716715+00	{"type":"step_changed","plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","key":"right","state":"done","progress":{"settled":1,"total":4}}
01a2d68b-f681-7357-b939-f19add2d4c2e	21	2027-01-02 13:17:06.78096+00	{"type":"tool_result","run_id":"run_01a2d68bf7217308b80877fa9fb8c40f","call_id":"call_1_0","output":"Wrote 4 bytes to held.","is_error":false}
01a2d68b-f765-708b-89da-4bf26c24ecff	5	2027-01-02 13:17:06.849283+00	{"type":"tool_call","run_id":"run_01a2d68bf775713eaf64e0f361657754","call_id":"call_1_0","tool":"write_file","arguments":"{\\"path\\":\\"first\\",\\"content\\":\\"first\\"}"}
01a2d68b-f765-708b-89da-4bf26c24ecff	7	2027-01-02 13:17:06.918234+00	{"type":"agent_message","run_id":"run_01a2d68bf775713eaf64e0f361657754","text":"Done.","stopped":false}
01a2d68b-f765-708b-89da-4bf26c24ecff	8	2027-01-02 13:17:06.918234+00	{"type":"run_finished","run_id":"run_01a2d68bf775713eaf64e0f361657754","status":"completed","outcome":"done","error":null,"usage":{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0},"cost_usd":null,"branches":[]}
01a2d68b-f765-708b-89da-4bf26c24ecff	9	2027-01-02 13:17:06.918234+00	{"type":"step_changed","plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","key":"first","state":"done","progress":{"settled":1,"total":2}}
01a2d68b-f765-708b-89da-4bf26c24ecff	10	2027-01-02 13:17:06.918234+00	{"type":"step_changed","plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","key":"failed","state":"queued","progress":{"settled":1,"total":2}}
01a2d68b-f765-708b-89da-4bf26c24ecff	11	2027-01-02 13:17:06.918234+00	{"type":"step_asked","plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","key":"failed","run_id":"run_01a2d68bf7e4778d8b3e1192bdc88949","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (failed): Title of failed\\n\\nDescription of failed.\\n\\n# What the steps before yours reported\\n\\n## first\\n\\nDone."}
01a2d68b-f765-708b-89da-4bf26c24ecff	12	2027-01-02 13:17:06.918234+00	{"type":"run_started","run_id":"run_01a2d68bf7e4778d8b3e1192bdc88949","kind":"step","attempt":1}
01a2d68b-f765-708b-89da-4bf26c24ecff	14	2027-01-02 13:17:06.975197+00	{"type":"tool_result","run_id":"run_01a2d68bf7e4778d8b3e1192bdc88949","call_id":"call_1_0","output":"Wrote 6 bytes to failed.","is_error":false}
01a2d68b-f765-708b-89da-4bf26c24ecff	16	2027-01-02 13:17:06.997673+00	{"type":"tool_result","run_id":"run_01a2d68bf7e4778d8b3e1192bdc88949","call_id":"call_3_0","output":"That is noted, and your run ends here.","is_error":false}
01a2d68b-f765-708b-89da-4bf26c24ecff	17	2027-01-02 13:17:06.997673+00	{"type":"run_finished","run_id":"run_01a2d68bf7e4778d8b3e1192bdc88949","status":"failed","outcome":"blocked","error":"the agent is blocked: It is late","usage":{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0},"cost_usd":null,"branches":[]}
01a2d68b-f765-708b-89da-4bf26c24ecff	18	2027-01-02 13:17:06.997673+00	{"type":"step_changed","plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","key":"failed","state":"failed","progress":{"settled":2,"total":2}}
01a2d68b-f765-708b-89da-4bf26c24ecff	19	2027-01-02 13:17:06.997673+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","revision":1,"status":"failed","goal":"The goal","progress":{"settled":2,"total":2},"branches":[],"reason":"these steps failed, and can be retried or skipped: failed"}
01a2d68b-f511-7231-b73b-3212f6361e11	5	2027-01-02 13:17:07.089854+00	{"type":"tool_call","run_id":"run_01a2d68bf83f72f6943e4c79b24b118c","call_id":"call_3_0","tool":"ask_user","arguments":"{\\"questions\\":[{\\"question\\":\\"Which?\\"}]}"}
01a2d68b-f516-7597-8921-56f3f7e148c2	1	2027-01-02 13:17:07.118979+00	{"type":"user_message","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002","user_id":"usr_00000000000000000000000000000001","text":"stopped"}
01a2d68b-f681-7357-b939-f19add2d4c2e	7	2027-01-02 13:17:06.635966+00	{"type":"tool_call","run_id":"run_01a2d68bf69373b08b84b3a14cf6c434","call_id":"call_1_0","tool":"write_file","arguments":"{\\"path\\":\\"left\\",\\"content\\":\\"left\\"}"}
01a2d68b-f681-7357-b939-f19add2d4c2e	20	2027-01-02 13:17:06.74783+00	{"type":"tool_call","run_id":"run_01a2d68bf7217308b80877fa9fb8c40f","call_id":"call_1_0","tool":"write_file","arguments":"{\\"path\\":\\"held\\",\\"content\\":\\"held\\"}"}
01a2d68b-f765-708b-89da-4bf26c24ecff	15	2027-01-02 13:17:06.983397+00	{"type":"tool_call","run_id":"run_01a2d68bf7e4778d8b3e1192bdc88949","call_id":"call_3_0","tool":"report_blocked","arguments":"{\\"reason\\":\\"It is late\\"}"}
01a2d68b-f511-7231-b73b-3212f6361e11	3	2027-01-02 13:17:07.046437+00	{"type":"tool_call","run_id":"run_01a2d68bf83f72f6943e4c79b24b118c","call_id":"call_1_0","tool":"write_file","arguments":"{\\"path\\":\\"asking\\",\\"content\\":\\"asking\\"}"}
01a2d68b-f516-7597-8921-56f3f7e148c2	4	2027-01-02 13:17:07.191927+00	{"type":"tool_result","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002","call_id":"call_1_0","output":"Wrote 7 bytes to stopped.","is_error":false}
01a2d68b-f516-7597-8921-56f3f7e148c2	8	2027-01-02 13:17:07.226037+00	{"type":"approval_settled","approval_id":"apr_01a2d68bf9067258bf3eca33a6ef8f54","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002","kind":"question","status":"withdrawn"}
01a2d68b-f516-7597-8921-56f3f7e148c2	9	2027-01-02 13:17:07.226037+00	{"type":"run_finished","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002","status":"stopped","outcome":"stopped","error":null,"usage":{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0},"cost_usd":null,"branches":[]}
01a2d68b-f765-708b-89da-4bf26c24ecff	1	2027-01-02 13:17:06.797116+00	{"type":"plan_changed","plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","revision":1,"status":"proposed","goal":"The goal","progress":{"settled":0,"total":2},"branches":[],"reason":null}
01a2d68b-f765-708b-89da-4bf26c24ecff	4	2027-01-02 13:17:06.814343+00	{"type":"run_started","run_id":"run_01a2d68bf775713eaf64e0f361657754","kind":"step","attempt":1}
01a2d68b-f511-7231-b73b-3212f6361e11	2	2027-01-02 13:17:07.016173+00	{"type":"run_started","run_id":"run_01a2d68bf83f72f6943e4c79b24b118c","kind":"turn","attempt":1}
01a2d68b-f511-7231-b73b-3212f6361e11	6	2027-01-02 13:17:07.09929+00	{"type":"approval_opened","approval_id":"apr_01a2d68bf89a74ff840a26cf833d3b97","run_id":"run_01a2d68bf83f72f6943e4c79b24b118c","kind":"question","questions":[{"question":"Which?"}]}
01a2d68b-f511-7231-b73b-3212f6361e11	7	2027-01-02 13:17:07.09929+00	{"type":"run_waiting","run_id":"run_01a2d68bf83f72f6943e4c79b24b118c"}
01a2d68b-f516-7597-8921-56f3f7e148c2	3	2027-01-02 13:17:07.157547+00	{"type":"tool_call","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002","call_id":"call_1_0","tool":"write_file","arguments":"{\\"path\\":\\"stopped\\",\\"content\\":\\"stopped\\"}"}
01a2d68b-f516-7597-8921-56f3f7e148c2	5	2027-01-02 13:17:07.199381+00	{"type":"tool_call","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002","call_id":"call_3_0","tool":"ask_user","arguments":"{\\"questions\\":[{\\"question\\":\\"Which?\\"}]}"}
\.
COPY planner.idempotency (workspace_id, user_id, key, fingerprint, reply, created_at) FROM stdin;
\.
COPY planner.logs (space_id, length) FROM stdin;
01a2d68b-f50b-7747-b3c9-507c21d73037	12
01a2d68b-f506-7176-a368-e935b0409ec8	19
01a2d68b-f681-7357-b939-f19add2d4c2e	21
01a2d68b-f765-708b-89da-4bf26c24ecff	19
01a2d68b-f511-7231-b73b-3212f6361e11	7
01a2d68b-f516-7597-8921-56f3f7e148c2	9
\.
COPY planner.orchestrations (id, workspace_id, trace, ended_at, pipeline_run_id, plan_id, space_id, agent_id, goal, pins, needs_merge, max_cost, phase, total, ready, settled, failed, released) FROM stdin;
01a2d68b-f774-7405-be1b-e10e07e9c046	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00-c7a9d77256ea8d328fef7e16d08cce62-821788990b5d3b79-01	2027-01-02 13:17:06.994192+00	\N	01a2d68b-f76b-75d5-86f3-bc91ef62b896	01a2d68b-f765-708b-89da-4bf26c24ecff	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	The goal	{"repo_01a2d68bf4fe73d39308d6286b52f583":"54008a7995c55430317860df28932119f37a476c"}	t	\N	failed	2	0	2	1	0
01a2d68b-f54b-718e-a3a1-83309cf4df69	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00-cb570440d3034fec220bf1aa686c52dc-f4f6ec7685b7dedb-01	2027-01-02 13:17:06.498983+00	\N	01a2d68b-f53f-7280-8c65-b967e0355b13	01a2d68b-f50b-7747-b3c9-507c21d73037	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	The goal	{"repo_01a2d68bf4fe73d39308d6286b52f583":"54008a7995c55430317860df28932119f37a476c"}	t	\N	completed	1	0	1	0	0
01a2d68b-f52e-76a5-ba2d-ef00bebc93bc	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00-a4f69c2434749a4d944202266d237a6a-16df01779c110f56-01	2027-01-02 13:17:06.504575+00	\N	01a2d68b-f51f-7632-bb00-826056b0172d	01a2d68b-f506-7176-a368-e935b0409ec8	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	The goal	{"repo_01a2d68bf4fe73d39308d6286b52f583":"54008a7995c55430317860df28932119f37a476c"}	t	\N	completed	2	0	2	0	0
01a2d68b-f693-73b0-8b84-b3a0725eda10	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	00-8c0c1f27059eb1a31fed00f522fa2547-315523a91e6f6cf7-01	\N	\N	01a2d68b-f68a-725c-8960-c1e62a2ad7f9	01a2d68b-f681-7357-b939-f19add2d4c2e	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	The goal	{"repo_01a2d68bf4fe73d39308d6286b52f583":"54008a7995c55430317860df28932119f37a476c"}	t	\N	stepping	4	0	2	0	1
\.
COPY planner.outbox (id, subject, body, trace, due_at) FROM stdin;
\.
COPY planner.pipeline_nodes (pipeline_run_id, "position", key, template, tries, run_ids, output, error) FROM stdin;
\.
COPY planner.pipeline_runs (id, workspace_id, pipeline_id, name, version, input, authors, started_by, started_at, is_expired) FROM stdin;
\.
COPY planner.pipeline_versions (pipeline_id, version, nodes, inputs, warnings, authors, saved_at) FROM stdin;
\.
COPY planner.pipelines (id, workspace_id, name, version) FROM stdin;
\.
COPY planner.plans (id, workspace_id, space_id, revision) FROM stdin;
01a2d68b-f51f-7632-bb00-826056b0172d	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f506-7176-a368-e935b0409ec8	1
01a2d68b-f53f-7280-8c65-b967e0355b13	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f50b-7747-b3c9-507c21d73037	1
01a2d68b-f68a-725c-8960-c1e62a2ad7f9	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f681-7357-b939-f19add2d4c2e	1
01a2d68b-f76b-75d5-86f3-bc91ef62b896	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f765-708b-89da-4bf26c24ecff	1
\.
COPY planner.repos (id, workspace_id, name, url, base_branch, setup, pool) FROM stdin;
01a2d68b-f4fe-73d3-9308-d6286b52f583	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	shop	https://dummy-url-token@git.example/shop.git	\N	\N	\N
\.
COPY planner.requests (id, workspace_id, space_id, run_id, call, matter, state, authors) FROM stdin;
01a2d68b-f51f-7632-bb00-826155a66a68	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f506-7176-a368-e935b0409ec8	\N	\N	{"kind":"plan","plan_id":"plan_01a2d68bf51f7632bb00826056b0172d","revision":1,"goal":"The goal","steps":2}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}
01a2d68b-f53f-7280-8c65-b96885660a80	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f50b-7747-b3c9-507c21d73037	\N	\N	{"kind":"plan","plan_id":"plan_01a2d68bf53f72808c65b967e0355b13","revision":1,"goal":"The goal","steps":1}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}
01a2d68b-f68a-725c-8960-c1e7a8aee6e6	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f681-7357-b939-f19add2d4c2e	\N	\N	{"kind":"plan","plan_id":"plan_01a2d68bf68a725c8960c1e62a2ad7f9","revision":1,"goal":"The goal","steps":4}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}
01a2d68b-f76b-75d5-86f3-bc92f030897e	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f765-708b-89da-4bf26c24ecff	\N	\N	{"kind":"plan","plan_id":"plan_01a2d68bf76b75d586f3bc91ef62b896","revision":1,"goal":"The goal","steps":2}	{"status":"approved","decided_by":"usr_00000000000000000000000000000001"}	{00000000-0000-0000-0000-000000000001}
01a2d68b-f89a-74ff-840a-26cf833d3b97	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f511-7231-b73b-3212f6361e11	01a2d68b-f83f-72f6-943e-4c79b24b118c	1	{"kind":"question","questions":[{"question":"Which?"}]}	{"status":"pending"}	{00000000-0000-0000-0000-000000000001}
01a2d68b-f906-7258-bf3e-ca33a6ef8f54	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f516-7597-8921-56f3f7e148c2	01a2d68b-f8ad-75b6-a894-c3fcb2f45002	1	{"kind":"question","questions":[{"question":"Which?"}]}	{"status":"withdrawn"}	{00000000-0000-0000-0000-000000000001}
\.
COPY planner.revisions (plan_id, revision, goal, nodes, violations, warnings, pins, agent_id, authors, request_id, revised_at, status, reason, branches, changed_at) FROM stdin;
01a2d68b-f53f-7280-8c65-b967e0355b13	1	The goal	[{"key":"a","title":"Title of a","description":"Description of a.","dependsOn":[]}]	[]	[]	{}	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	{00000000-0000-0000-0000-000000000001}	01a2d68b-f53f-7280-8c65-b96885660a80	2027-01-02 13:17:06.23913+00	completed	\N	[{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","branch":"naqsha/plan_01a2d68bf53f72808c65b967e0355b13","commit":"1d8a7caffe231acd2ae3f396164cd739522eaba9"}]	2027-01-02 13:17:06.498983+00
01a2d68b-f51f-7632-bb00-826056b0172d	1	The goal	[{"key":"a","title":"Title of a","description":"Description of a.","dependsOn":[]},{"key":"b","title":"Title of b","description":"Description of b.","dependsOn":[]}]	[]	[]	{}	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	{00000000-0000-0000-0000-000000000001}	01a2d68b-f51f-7632-bb00-826155a66a68	2027-01-02 13:17:06.207049+00	completed	\N	[{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","branch":"naqsha/plan_01a2d68bf51f7632bb00826056b0172d","commit":"5631fa1dd996b31c53c699bf8d1b472d7fbf50d0"}]	2027-01-02 13:17:06.504575+00
01a2d68b-f68a-725c-8960-c1e62a2ad7f9	1	The goal	[{"key":"left","title":"Title of left","description":"Description of left.","dependsOn":[]},{"key":"held","title":"Title of held","description":"Description of held.","dependsOn":["left","right"]},{"key":"last","title":"Title of last","description":"Description of last.","dependsOn":["held"]},{"key":"right","title":"Title of right","description":"Description of right.","dependsOn":[]}]	[]	[]	{}	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	{00000000-0000-0000-0000-000000000001}	01a2d68b-f68a-725c-8960-c1e7a8aee6e6	2027-01-02 13:17:06.570552+00	running	\N	[]	2027-01-02 13:17:06.576091+00
01a2d68b-f76b-75d5-86f3-bc91ef62b896	1	The goal	[{"key":"first","title":"Title of first","description":"Description of first.","dependsOn":[]},{"key":"failed","title":"Title of failed","description":"Description of failed.","dependsOn":["first"]}]	[]	[]	{}	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	{00000000-0000-0000-0000-000000000001}	01a2d68b-f76b-75d5-86f3-bc92f030897e	2027-01-02 13:17:06.795096+00	failed	these steps failed, and can be retried or skipped: failed	[]	2027-01-02 13:17:06.994192+00
\.
COPY planner.runs (id, workspace_id, space_id, kind, agent_id, orchestration_id, "position", pipeline_run_id, node, pool, rank, title, prompt, work, trace, parent_id, call, root_id, delegated_by, state, queued_at, attempt, losses, claim_id, lease_until, stop_requested, claimed_at, ended_at, model, cost, is_unpriced, reserved, paused_at, checkpoint, todos, usage, proposal, last_answer, outcome, summary, error, result, branches) FROM stdin;
01a2d68b-f693-73b0-8b84-b3a207f5d8aa	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f681-7357-b939-f19add2d4c2e	step	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f693-73b0-8b84-b3a0725eda10	3	\N	\N	default	0	Title of right	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (right): Title of right\n\nDescription of right.	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-8c0c1f27059eb1a31fed00f522fa2547-315523a91e6f6cf7-01	\N	\N	\N	{}	ended	2027-01-02 13:17:06.580379+00	1	0	01a2d68b-f698-7285-91e3-234423ede39b	2027-01-02 13:17:08.58927+00	f	2027-01-02 13:17:06.58927+00	2027-01-02 13:17:06.714477+00	scripted	0	t	0	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":{"base":"54008a7995c55430317860df28932119f37a476c","tip":"a1c024f143b95ae1f481045301bfee2757c4420d","start":null}}	[]	{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0}	null	null	done	Done.	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":"2a06b13502d3e5a9c3659d6d9a1d46f5585c4ee6"}	[]
01a2d68b-f693-73b0-8b84-b3a14cf6c434	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f681-7357-b939-f19add2d4c2e	step	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f693-73b0-8b84-b3a0725eda10	0	\N	\N	default	0	Title of left	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (left): Title of left\n\nDescription of left.	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-8c0c1f27059eb1a31fed00f522fa2547-315523a91e6f6cf7-01	\N	\N	\N	{}	ended	2027-01-02 13:17:06.580332+00	1	0	01a2d68b-f698-7285-91e3-23458dd75227	2027-01-02 13:17:08.585593+00	f	2027-01-02 13:17:06.585593+00	2027-01-02 13:17:06.717556+00	scripted	0	t	0	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":{"base":"54008a7995c55430317860df28932119f37a476c","tip":"ddeb5fa44c826534881a8bc221924b929ee3770d","start":null}}	[]	{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0}	null	null	done	Done.	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":"07a0ea3a8702b2d943f27f271c7d4a2d2eca6a93"}	[]
01a2d68b-f531-77ec-9aec-d28ee0527199	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f506-7176-a368-e935b0409ec8	step	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f52e-76a5-ba2d-ef00bebc93bc	0	\N	\N	default	0	Title of a	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (a): Title of a\n\nDescription of a.	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-a4f69c2434749a4d944202266d237a6a-16df01779c110f56-01	\N	\N	\N	{}	ended	2027-01-02 13:17:06.228055+00	1	0	01a2d68b-f539-77fe-b615-84ac60b6b5db	2027-01-02 13:17:08.233899+00	f	2027-01-02 13:17:06.233899+00	2027-01-02 13:17:06.43825+00	scripted	0	t	0	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":{"base":"54008a7995c55430317860df28932119f37a476c","tip":"d8fd01600c830b109295de28d5b0c05ae4ffdb9c","start":null}}	[]	{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0}	null	null	done	Done.	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":"1d8a7caffe231acd2ae3f396164cd739522eaba9"}	[]
01a2d68b-f531-77ec-9aec-d28f80bea91a	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f506-7176-a368-e935b0409ec8	step	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f52e-76a5-ba2d-ef00bebc93bc	1	\N	\N	default	0	Title of b	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (b): Title of b\n\nDescription of b.	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-a4f69c2434749a4d944202266d237a6a-16df01779c110f56-01	\N	\N	\N	{}	ended	2027-01-02 13:17:06.228306+00	1	0	01a2d68b-f538-7582-ba60-577d5bbdc78b	2027-01-02 13:17:08.250232+00	f	2027-01-02 13:17:06.250232+00	2027-01-02 13:17:06.444763+00	scripted	0	t	0	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":{"base":"54008a7995c55430317860df28932119f37a476c","tip":"56498118b6f864ceb064b5dfd874a199d167efdf","start":null}}	[]	{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0}	null	null	done	Done.	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":"50445ccc49b5967152180f99f8df55d09c0af371"}	[]
01a2d68b-f8ad-75b6-a894-c3fcb2f45002	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f516-7597-8921-56f3f7e148c2	turn	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	\N	\N	\N	\N	default	-1	stopped	stopped	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-8b087ceaf2766c981d6b62cb55414c14-065cbf2b03a3405c-01	\N	\N	\N	{}	ended	2027-01-02 13:17:07.116171+00	1	0	\N	2027-01-02 13:17:09.123592+00	f	2027-01-02 13:17:07.123592+00	2027-01-02 13:17:07.222058+00	scripted	0	t	0	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":{"base":"54008a7995c55430317860df28932119f37a476c","tip":"3faa5fa0929d957317411949df483a74e63113be","start":null}}	[]	{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0}	null	null	stopped	\N	\N	{}	[]
01a2d68b-f721-7308-b808-77fa9fb8c40f	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f681-7357-b939-f19add2d4c2e	step	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f693-73b0-8b84-b3a0725eda10	1	\N	\N	default	0	Title of held	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (held): Title of held\n\nDescription of held.\n\n# What the steps before yours reported\n\n## left\n\nDone.\n\n## right\n\nDone.	{"starts":{},"inputs":{"repo_01a2d68bf4fe73d39308d6286b52f583":["07a0ea3a8702b2d943f27f271c7d4a2d2eca6a93","2a06b13502d3e5a9c3659d6d9a1d46f5585c4ee6"]},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-8c0c1f27059eb1a31fed00f522fa2547-315523a91e6f6cf7-01	\N	\N	\N	{}	running	2027-01-02 13:17:06.721515+00	1	0	01a2d68b-f71a-7157-bfe0-1b3c2a04591b	2027-01-02 13:17:09.232638+00	f	2027-01-02 13:17:06.717556+00	\N	scripted	0	t	0	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":{"base":"971436acd0564c5cdd06954ecc8c0a2b3f5d7240","tip":"81a96c74edad09e6546accacffa5f05aed2df189","start":"54008a7995c55430317860df28932119f37a476c"}}	[]	{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}	null	null	\N	\N	\N	{}	[]
01a2d68b-f54c-76ae-add5-a20cb9911c8f	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f50b-7747-b3c9-507c21d73037	step	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f54b-718e-a3a1-83309cf4df69	0	\N	\N	default	0	Title of a	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (a): Title of a\n\nDescription of a.	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-cb570440d3034fec220bf1aa686c52dc-f4f6ec7685b7dedb-01	\N	\N	\N	{}	ended	2027-01-02 13:17:06.253327+00	1	0	01a2d68b-f554-77da-842c-134791ab6158	2027-01-02 13:17:08.264226+00	f	2027-01-02 13:17:06.264226+00	2027-01-02 13:17:06.444763+00	scripted	0	t	0	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":{"base":"54008a7995c55430317860df28932119f37a476c","tip":"d8fd01600c830b109295de28d5b0c05ae4ffdb9c","start":null}}	[]	{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0}	null	null	done	Done.	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":"1d8a7caffe231acd2ae3f396164cd739522eaba9"}	[]
01a2d68b-f614-72ee-8474-03d89a4b36ec	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f50b-7747-b3c9-507c21d73037	merge	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f54b-718e-a3a1-83309cf4df69	\N	\N	\N	default	0	The goal		{"starts":{},"inputs":{"repo_01a2d68bf4fe73d39308d6286b52f583":["1d8a7caffe231acd2ae3f396164cd739522eaba9"]},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-cb570440d3034fec220bf1aa686c52dc-f4f6ec7685b7dedb-01	\N	\N	\N	{}	ended	2027-01-02 13:17:06.453101+00	1	0	01a2d68b-f60a-76c8-96f5-7ffd8614b49a	2027-01-02 13:17:08.471589+00	f	2027-01-02 13:17:06.444763+00	2027-01-02 13:17:06.498983+00	scripted	0	f	0	\N	{}	[]	{"input_tokens":0,"output_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0}	null	null	done	\N	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":"1d8a7caffe231acd2ae3f396164cd739522eaba9"}	[{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","branch":"naqsha/plan_01a2d68bf53f72808c65b967e0355b13","commit":"1d8a7caffe231acd2ae3f396164cd739522eaba9"}]
01a2d68b-f612-7788-b41e-26d6c88ccbcc	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f506-7176-a368-e935b0409ec8	merge	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f52e-76a5-ba2d-ef00bebc93bc	\N	\N	\N	default	0	The goal		{"starts":{},"inputs":{"repo_01a2d68bf4fe73d39308d6286b52f583":["1d8a7caffe231acd2ae3f396164cd739522eaba9","50445ccc49b5967152180f99f8df55d09c0af371"]},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-a4f69c2434749a4d944202266d237a6a-16df01779c110f56-01	\N	\N	\N	{}	ended	2027-01-02 13:17:06.452134+00	1	0	01a2d68b-f605-753a-9761-b0870e77b210	2027-01-02 13:17:08.474037+00	f	2027-01-02 13:17:06.444763+00	2027-01-02 13:17:06.504575+00	scripted	0	f	0	\N	{}	[]	{"input_tokens":0,"output_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0}	null	null	done	\N	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":"5631fa1dd996b31c53c699bf8d1b472d7fbf50d0"}	[{"repo_id":"repo_01a2d68bf4fe73d39308d6286b52f583","branch":"naqsha/plan_01a2d68bf51f7632bb00826056b0172d","commit":"5631fa1dd996b31c53c699bf8d1b472d7fbf50d0"}]
01a2d68b-f775-713e-af64-e0f361657754	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f765-708b-89da-4bf26c24ecff	step	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f774-7405-be1b-e10e07e9c046	0	\N	\N	default	0	Title of first	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (first): Title of first\n\nDescription of first.	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-c7a9d77256ea8d328fef7e16d08cce62-821788990b5d3b79-01	\N	\N	\N	{}	ended	2027-01-02 13:17:06.806025+00	1	0	01a2d68b-f77a-7437-9261-9f2b9e269beb	2027-01-02 13:17:08.812057+00	f	2027-01-02 13:17:06.812057+00	2027-01-02 13:17:06.913892+00	scripted	0	t	0	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":{"base":"54008a7995c55430317860df28932119f37a476c","tip":"8b5ba06bb5801d87f53baf411551063075beab4c","start":null}}	[]	{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0}	null	null	done	Done.	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":"462992e7d4e511c5097ecf00f9cbd544fce99f47"}	[]
01a2d68b-f7e4-778d-8b3e-1192bdc88949	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f765-708b-89da-4bf26c24ecff	step	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	01a2d68b-f774-7405-be1b-e10e07e9c046	1	\N	\N	default	0	Title of failed	You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\n\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\n\n# The plan's goal\n\nThe goal\n\n# Your step (failed): Title of failed\n\nDescription of failed.\n\n# What the steps before yours reported\n\n## first\n\nDone.	{"starts":{},"inputs":{"repo_01a2d68bf4fe73d39308d6286b52f583":["462992e7d4e511c5097ecf00f9cbd544fce99f47"]},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-c7a9d77256ea8d328fef7e16d08cce62-821788990b5d3b79-01	\N	\N	\N	{}	ended	2027-01-02 13:17:06.916899+00	1	0	01a2d68b-f7e0-7768-b882-a57899912ab9	2027-01-02 13:17:08.913892+00	f	2027-01-02 13:17:06.913892+00	2027-01-02 13:17:06.994192+00	scripted	0	t	0	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":{"base":"462992e7d4e511c5097ecf00f9cbd544fce99f47","tip":"3d4c8da24145af02721944c704dec87f5055116f","start":"54008a7995c55430317860df28932119f37a476c"}}	[]	{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0}	null	null	blocked	\N	the agent is blocked: It is late	{}	[]
01a2d68b-f83f-72f6-943e-4c79b24b118c	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f511-7231-b73b-3212f6361e11	turn	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	\N	\N	\N	\N	default	-1	asking	asking	{"starts":{},"inputs":{},"checks":[],"repairs":null,"is_repaired":false,"team":null}	00-502b255e9a3b38d0675beb2c2a3a5f35-db0dd86448a470e3-01	\N	\N	\N	{}	waiting	2027-01-02 13:17:07.006203+00	1	0	\N	2027-01-02 13:17:09.012662+00	f	2027-01-02 13:17:07.012662+00	\N	scripted	0	t	0	\N	{"repo_01a2d68bf4fe73d39308d6286b52f583":{"base":"54008a7995c55430317860df28932119f37a476c","tip":"4f4d90a89ead3d5a667499887d637e1b656992be","start":null}}	[]	{"input_tokens":200,"output_tokens":20,"cache_read_tokens":60,"cache_write_tokens":0}	null	null	\N	\N	\N	{}	[]
\.
COPY planner.spaces (id, workspace_id, agent_id, title, mode, exit_id, authors, goal, goal_plan_id, repo_ids, pool, heads, unattended, created_at) FROM stdin;
01a2d68b-f50b-7747-b3c9-507c21d73037	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	Builder	agent	\N	{}	The goal	01a2d68b-f53f-7280-8c65-b967e0355b13	{01a2d68b-f4fe-73d3-9308-d6286b52f583}	default	{"epoch":1,"commits":{"repo_01a2d68bf4fe73d39308d6286b52f583":"1d8a7caffe231acd2ae3f396164cd739522eaba9"}}	f	2027-01-02 13:17:06.186007+00
01a2d68b-f506-7176-a368-e935b0409ec8	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	Builder	agent	\N	{}	The goal	01a2d68b-f51f-7632-bb00-826056b0172d	{01a2d68b-f4fe-73d3-9308-d6286b52f583}	default	{"epoch":1,"commits":{"repo_01a2d68bf4fe73d39308d6286b52f583":"5631fa1dd996b31c53c699bf8d1b472d7fbf50d0"}}	f	2027-01-02 13:17:06.180441+00
01a2d68b-f681-7357-b939-f19add2d4c2e	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	Builder	agent	\N	{}	The goal	01a2d68b-f68a-725c-8960-c1e62a2ad7f9	{01a2d68b-f4fe-73d3-9308-d6286b52f583}	default	{"epoch":0,"commits":{}}	f	2027-01-02 13:17:06.560502+00
01a2d68b-f765-708b-89da-4bf26c24ecff	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	Builder	agent	\N	{}	The goal	01a2d68b-f76b-75d5-86f3-bc91ef62b896	{01a2d68b-f4fe-73d3-9308-d6286b52f583}	default	{"epoch":0,"commits":{}}	f	2027-01-02 13:17:06.788344+00
01a2d68b-f511-7231-b73b-3212f6361e11	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	Builder	agent	\N	{00000000-0000-0000-0000-000000000001}	\N	\N	{01a2d68b-f4fe-73d3-9308-d6286b52f583}	default	{"epoch":0,"commits":{}}	f	2027-01-02 13:17:06.192909+00
01a2d68b-f516-7597-8921-56f3f7e148c2	01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	01a2d68b-f4ea-7581-b940-1c9e6a8a1731	Builder	agent	\N	{00000000-0000-0000-0000-000000000001}	\N	\N	{01a2d68b-f4fe-73d3-9308-d6286b52f583}	default	{"epoch":1,"commits":{"repo_01a2d68bf4fe73d39308d6286b52f583":"3faa5fa0929d957317411949df483a74e63113be"}}	f	2027-01-02 13:17:06.197245+00
\.
COPY planner.spending (workspace_id, month, cost, unpriced) FROM stdin;
01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	2027-01-01 00:00:00+00	0	19
\.
COPY planner.teams (id, workspace_id, name, leader_id, member_ids) FROM stdin;
\.
COPY planner.tickets (orchestration_id, "position", key, title, brief, checks, dependencies, dependents, state, unmet, blockers, run_id, summary, outputs) FROM stdin;
01a2d68b-f52e-76a5-ba2d-ef00bebc93bc	0	a	Title of a	Description of a.	[]	{}	{}	done	0	0	01a2d68b-f531-77ec-9aec-d28ee0527199	Done.	{"repo_01a2d68bf4fe73d39308d6286b52f583":["1d8a7caffe231acd2ae3f396164cd739522eaba9"]}
01a2d68b-f52e-76a5-ba2d-ef00bebc93bc	1	b	Title of b	Description of b.	[]	{}	{}	done	0	0	01a2d68b-f531-77ec-9aec-d28f80bea91a	Done.	{"repo_01a2d68bf4fe73d39308d6286b52f583":["50445ccc49b5967152180f99f8df55d09c0af371"]}
01a2d68b-f54b-718e-a3a1-83309cf4df69	0	a	Title of a	Description of a.	[]	{}	{}	done	0	0	01a2d68b-f54c-76ae-add5-a20cb9911c8f	Done.	{"repo_01a2d68bf4fe73d39308d6286b52f583":["1d8a7caffe231acd2ae3f396164cd739522eaba9"]}
01a2d68b-f693-73b0-8b84-b3a0725eda10	2	last	Title of last	Description of last.	[]	{1}	{}	pending	1	0	\N	\N	{}
01a2d68b-f693-73b0-8b84-b3a0725eda10	3	right	Title of right	Description of right.	[]	{}	{1}	done	0	0	01a2d68b-f693-73b0-8b84-b3a207f5d8aa	Done.	{"repo_01a2d68bf4fe73d39308d6286b52f583":["2a06b13502d3e5a9c3659d6d9a1d46f5585c4ee6"]}
01a2d68b-f693-73b0-8b84-b3a0725eda10	0	left	Title of left	Description of left.	[]	{}	{1}	done	0	0	01a2d68b-f693-73b0-8b84-b3a14cf6c434	Done.	{"repo_01a2d68bf4fe73d39308d6286b52f583":["07a0ea3a8702b2d943f27f271c7d4a2d2eca6a93"]}
01a2d68b-f693-73b0-8b84-b3a0725eda10	1	held	Title of held	Description of held.	[]	{0,3}	{2}	released	0	0	01a2d68b-f721-7308-b808-77fa9fb8c40f	\N	{}
01a2d68b-f774-7405-be1b-e10e07e9c046	0	first	Title of first	Description of first.	[]	{}	{1}	done	0	0	01a2d68b-f775-713e-af64-e0f361657754	Done.	{"repo_01a2d68bf4fe73d39308d6286b52f583":["462992e7d4e511c5097ecf00f9cbd544fce99f47"]}
01a2d68b-f774-7405-be1b-e10e07e9c046	1	failed	Title of failed	Description of failed.	[]	{0}	{}	failed	0	0	01a2d68b-f7e4-778d-8b3e-1192bdc88949	\N	{}
\.
COPY planner.transcript_entries (transcript_id, "position", body) FROM stdin;
01a2d68b-f54c-76ae-add5-a20cb9911c8f	0	{"type":"prompt","run_id":"run_01a2d68bf54c76aeadd5a20cb9911c8f","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (a): Title of a\\n\\nDescription of a."}
01a2d68b-f54c-76ae-add5-a20cb9911c8f	1	{"type":"context","digest":"de937d89009db45aa9d59621f91c280d"}
01a2d68b-f54c-76ae-add5-a20cb9911c8f	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"write_file","arguments":"{\\"path\\":\\"a\\",\\"content\\":\\"a\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f531-77ec-9aec-d28ee0527199	3	{"type":"call_started","call_id":"call_1_0"}
01a2d68b-f693-73b0-8b84-b3a207f5d8aa	3	{"type":"call_started","call_id":"call_1_0"}
01a2d68b-f721-7308-b808-77fa9fb8c40f	3	{"type":"call_started","call_id":"call_1_0"}
01a2d68b-f7e4-778d-8b3e-1192bdc88949	3	{"type":"call_started","call_id":"call_1_0"}
01a2d68b-f511-7231-b73b-3212f6361e11	3	{"type":"call_started","call_id":"call_1_0"}
01a2d68b-f516-7597-8921-56f3f7e148c2	0	{"type":"prompt","run_id":"run_01a2d68bf8ad75b6a894c3fcb2f45002","text":"stopped"}
01a2d68b-f516-7597-8921-56f3f7e148c2	1	{"type":"context","digest":"de937d89009db45aa9d59621f91c280d"}
01a2d68b-f516-7597-8921-56f3f7e148c2	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"write_file","arguments":"{\\"path\\":\\"stopped\\",\\"content\\":\\"stopped\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f516-7597-8921-56f3f7e148c2	5	{"type":"reply","blocks":[{"type":"call","id":"call_3_0","name":"ask_user","arguments":"{\\"questions\\":[{\\"question\\":\\"Which?\\"}]}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f531-77ec-9aec-d28f80bea91a	0	{"type":"prompt","run_id":"run_01a2d68bf53177ec9aecd28f80bea91a","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (b): Title of b\\n\\nDescription of b."}
01a2d68b-f531-77ec-9aec-d28f80bea91a	1	{"type":"context","digest":"de937d89009db45aa9d59621f91c280d"}
01a2d68b-f531-77ec-9aec-d28f80bea91a	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"write_file","arguments":"{\\"path\\":\\"b\\",\\"content\\":\\"b\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f54c-76ae-add5-a20cb9911c8f	3	{"type":"call_started","call_id":"call_1_0"}
01a2d68b-f54c-76ae-add5-a20cb9911c8f	4	{"type":"call_result","call_id":"call_1_0","output":"Wrote 1 bytes to a.","is_error":false}
01a2d68b-f531-77ec-9aec-d28ee0527199	5	{"type":"reply","blocks":[{"type":"text","text":"Done."}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f693-73b0-8b84-b3a207f5d8aa	0	{"type":"prompt","run_id":"run_01a2d68bf69373b08b84b3a207f5d8aa","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (right): Title of right\\n\\nDescription of right."}
01a2d68b-f693-73b0-8b84-b3a207f5d8aa	1	{"type":"context","digest":"de937d89009db45aa9d59621f91c280d"}
01a2d68b-f693-73b0-8b84-b3a207f5d8aa	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"write_file","arguments":"{\\"path\\":\\"right\\",\\"content\\":\\"right\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f693-73b0-8b84-b3a14cf6c434	4	{"type":"call_result","call_id":"call_1_0","output":"Wrote 4 bytes to left.","is_error":false}
01a2d68b-f693-73b0-8b84-b3a207f5d8aa	5	{"type":"reply","blocks":[{"type":"text","text":"Done."}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f721-7308-b808-77fa9fb8c40f	4	{"type":"call_result","call_id":"call_1_0","output":"Wrote 4 bytes to held.","is_error":false}
01a2d68b-f775-713e-af64-e0f361657754	0	{"type":"prompt","run_id":"run_01a2d68bf775713eaf64e0f361657754","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (first): Title of first\\n\\nDescription of first."}
01a2d68b-f775-713e-af64-e0f361657754	1	{"type":"context","digest":"de937d89009db45aa9d59621f91c280d"}
01a2d68b-f775-713e-af64-e0f361657754	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"write_file","arguments":"{\\"path\\":\\"first\\",\\"content\\":\\"first\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f775-713e-af64-e0f361657754	5	{"type":"reply","blocks":[{"type":"text","text":"Done."}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f7e4-778d-8b3e-1192bdc88949	4	{"type":"call_result","call_id":"call_1_0","output":"Wrote 6 bytes to failed.","is_error":false}
01a2d68b-f7e4-778d-8b3e-1192bdc88949	6	{"type":"call_result","call_id":"call_3_0","output":"That is noted, and your run ends here.","is_error":false}
01a2d68b-f511-7231-b73b-3212f6361e11	5	{"type":"reply","blocks":[{"type":"call","id":"call_3_0","name":"ask_user","arguments":"{\\"questions\\":[{\\"question\\":\\"Which?\\"}]}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f516-7597-8921-56f3f7e148c2	3	{"type":"call_started","call_id":"call_1_0"}
01a2d68b-f531-77ec-9aec-d28f80bea91a	3	{"type":"call_started","call_id":"call_1_0"}
01a2d68b-f531-77ec-9aec-d28ee0527199	4	{"type":"call_result","call_id":"call_1_0","output":"Wrote 1 bytes to a.","is_error":false}
01a2d68b-f693-73b0-8b84-b3a14cf6c434	0	{"type":"prompt","run_id":"run_01a2d68bf69373b08b84b3a14cf6c434","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (left): Title of left\\n\\nDescription of left."}
01a2d68b-f693-73b0-8b84-b3a14cf6c434	1	{"type":"context","digest":"de937d89009db45aa9d59621f91c280d"}
01a2d68b-f693-73b0-8b84-b3a14cf6c434	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"write_file","arguments":"{\\"path\\":\\"left\\",\\"content\\":\\"left\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f721-7308-b808-77fa9fb8c40f	0	{"type":"prompt","run_id":"run_01a2d68bf7217308b80877fa9fb8c40f","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (held): Title of held\\n\\nDescription of held.\\n\\n# What the steps before yours reported\\n\\n## left\\n\\nDone.\\n\\n## right\\n\\nDone."}
01a2d68b-f721-7308-b808-77fa9fb8c40f	1	{"type":"context","digest":"de937d89009db45aa9d59621f91c280d"}
01a2d68b-f721-7308-b808-77fa9fb8c40f	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"write_file","arguments":"{\\"path\\":\\"held\\",\\"content\\":\\"held\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f775-713e-af64-e0f361657754	3	{"type":"call_started","call_id":"call_1_0"}
01a2d68b-f7e4-778d-8b3e-1192bdc88949	5	{"type":"reply","blocks":[{"type":"call","id":"call_3_0","name":"report_blocked","arguments":"{\\"reason\\":\\"It is late\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f511-7231-b73b-3212f6361e11	0	{"type":"prompt","run_id":"run_01a2d68bf83f72f6943e4c79b24b118c","text":"asking"}
01a2d68b-f511-7231-b73b-3212f6361e11	1	{"type":"context","digest":"de937d89009db45aa9d59621f91c280d"}
01a2d68b-f511-7231-b73b-3212f6361e11	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"write_file","arguments":"{\\"path\\":\\"asking\\",\\"content\\":\\"asking\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f516-7597-8921-56f3f7e148c2	4	{"type":"call_result","call_id":"call_1_0","output":"Wrote 7 bytes to stopped.","is_error":false}
01a2d68b-f531-77ec-9aec-d28ee0527199	0	{"type":"prompt","run_id":"run_01a2d68bf53177ec9aecd28ee0527199","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (a): Title of a\\n\\nDescription of a."}
01a2d68b-f531-77ec-9aec-d28ee0527199	1	{"type":"context","digest":"de937d89009db45aa9d59621f91c280d"}
01a2d68b-f531-77ec-9aec-d28ee0527199	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"write_file","arguments":"{\\"path\\":\\"a\\",\\"content\\":\\"a\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f531-77ec-9aec-d28f80bea91a	4	{"type":"call_result","call_id":"call_1_0","output":"Wrote 1 bytes to b.","is_error":false}
01a2d68b-f531-77ec-9aec-d28f80bea91a	5	{"type":"reply","blocks":[{"type":"text","text":"Done."}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f54c-76ae-add5-a20cb9911c8f	5	{"type":"reply","blocks":[{"type":"text","text":"Done."}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f693-73b0-8b84-b3a14cf6c434	3	{"type":"call_started","call_id":"call_1_0"}
01a2d68b-f693-73b0-8b84-b3a207f5d8aa	4	{"type":"call_result","call_id":"call_1_0","output":"Wrote 5 bytes to right.","is_error":false}
01a2d68b-f693-73b0-8b84-b3a14cf6c434	5	{"type":"reply","blocks":[{"type":"text","text":"Done."}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f775-713e-af64-e0f361657754	4	{"type":"call_result","call_id":"call_1_0","output":"Wrote 5 bytes to first.","is_error":false}
01a2d68b-f7e4-778d-8b3e-1192bdc88949	0	{"type":"prompt","run_id":"run_01a2d68bf7e4778d8b3e1192bdc88949","text":"You are carrying out one step of a plan that a person has approved. Other steps run beside this one, each in its own checkout, so do this step and no other.\\n\\nEnd with a short summary of what you changed and what you checked. It is all that later steps will hear from you.\\n\\n# The plan's goal\\n\\nThe goal\\n\\n# Your step (failed): Title of failed\\n\\nDescription of failed.\\n\\n# What the steps before yours reported\\n\\n## first\\n\\nDone."}
01a2d68b-f7e4-778d-8b3e-1192bdc88949	1	{"type":"context","digest":"de937d89009db45aa9d59621f91c280d"}
01a2d68b-f7e4-778d-8b3e-1192bdc88949	2	{"type":"reply","blocks":[{"type":"call","id":"call_1_0","name":"write_file","arguments":"{\\"path\\":\\"failed\\",\\"content\\":\\"failed\\"}"}],"end":"complete","usage":{"input_tokens":100,"output_tokens":10,"cache_read_tokens":30,"cache_write_tokens":0}}
01a2d68b-f511-7231-b73b-3212f6361e11	4	{"type":"call_result","call_id":"call_1_0","output":"Wrote 6 bytes to asking.","is_error":false}
\.
COPY planner.workspaces (id, settings, max_steps, max_steps_per_plan, is_paused, is_capped, strict_memory, retention_days) FROM stdin;
01a2d68b-f4ca-773f-bfbb-af4ba77dc43f	{"max_parallel_steps":64,"max_parallel_steps_per_plan":16,"max_delegation_depth":3,"max_monthly_cost_usd":null,"prices":{},"strict_memory":false,"require_second_person":false,"guardrails":[],"unlisted_commands":"allow","paused":false,"retention_days":null}	64	16	f	f	f	\N
\.
SELECT pg_catalog.setval('memory.facts_key_seq', 1, false);
SELECT pg_catalog.setval('memory.workspaces_tag_seq', 1, false);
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
