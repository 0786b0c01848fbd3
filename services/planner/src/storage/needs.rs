//! The SQL for each need. Any set of needs becomes a single statement, with one column for each list of rows.

use std::{collections::BTreeSet, fmt::Display, sync::Arc};

use naqsha_db::Result;
use naqsha_protocol::{
    api::{
        mcp_servers::{Mark, McpToolState},
        teams::Team,
    },
    host::Host,
    id::{AgentId, OrchestrationId, RepoId, RunId, TeamId, WorkspaceId},
    pool::Pool,
};
use sqlx::{
    Decode, Encode, Postgres, Row as _, Type,
    postgres::{PgHasArrayType, PgRow},
};
use uuid::Uuid;

use super::{compose::Statement, rows::*};
use crate::lifecycle::{
    BACKGROUND_RANK, Demand, DueRun, Facts, MarkedTool, Need, Queue, State,
    records::{OPEN, UNDER_WAY},
};

/// Finds the revision in effect of a row of `plans`.
const LATEST: &str =
    "FROM revisions WHERE plan_id = plans.id AND revisions.revision = plans.revision";

pub fn whole_statement() -> String {
    Load::compose(Statement::whole(), WorkspaceId::SERVER, &BTreeSet::new()).statement.into_sql()
}

/// Takes one column of the statement's row into the state.
pub type Reader = Box<dyn FnOnce(&PgRow, usize, &mut State) -> Result<()> + Send>;

/// The loader's statement while it is being put together. In all of its parts, `$1` is the workspace.
pub struct Load<'needs> {
    pub statement: Statement,
    /// One for each column after those of the workspace's own row, and the time.
    pub readers: Vec<Reader>,
    needs: &'needs BTreeSet<Need>,
}

/// Picks a value from each need that matches a pattern, and gives the placeholder of their array.
/// None if no need matches.
macro_rules! wanted {
    ($load:ident, $pattern:pat => $value:expr) => {
        $load.array(|need| if let $pattern = need { Some($value) } else { None })
    };
}

impl<'needs> Load<'needs> {
    pub fn compose(
        mut statement: Statement,
        workspace: WorkspaceId,
        needs: &'needs BTreeSet<Need>,
    ) -> Self {
        let workspace = statement.bind(workspace);
        statement.push(
            "SELECT version, log_length, settings, clock_timestamp(), has_listeners, policy_checks, has_mcp_servers",
        );
        let mut load = Self { statement, readers: Vec::new(), needs };
        load.catalog();
        load.spaces_and_plans();
        load.runs();
        load.orchestrations();
        load.totals();
        load.statement
            .push(format_args!("\nFROM (SELECT) one LEFT JOIN workspaces ON id = {workspace}"));
        load
    }

    fn catalog(&mut self) {
        if let Some(ids) = wanted!(self, Need::Agent(id) => *id) {
            self.rows::<AgentRow>(format_args!(
                "FROM agents WHERE id = ANY({ids}) AND {OWN_WORKSPACE}"
            ));
        }
        if let Some(ids) = wanted!(self, Need::Repo(id) => *id) {
            self.rows::<RepoRow>(format_args!(
                "FROM repos WHERE id = ANY({ids}) AND {OWN_WORKSPACE}"
            ));
        }
        if let Some(names) = wanted!(self, Need::OutsideTool(name) => name.clone()) {
            type Marked = (String, Mark, McpToolState, Option<Vec<AgentId>>);
            self.facts(
                format_args!(
                    "SELECT ROW(model_name, mark, state, (
                         SELECT agent_ids FROM mcp_servers WHERE workspace_id = $1 AND name = server
                     )) FROM mcp_tools WHERE workspace_id = $1 AND model_name = ANY({names}) AND mark IS NOT NULL"
                ),
                |facts, (name, mark, state, agent_ids): Marked| {
                    facts.outside_tools.insert(name, MarkedTool { mark, state, agent_ids });
                },
            );
        }
        if self.wants(&Need::Directory) {
            let agent = &AgentRow::COLUMNS[1..];
            let sql = format_args!(
                "SELECT ROW({agent}) FROM agents WHERE workspace_id = $1 AND NOT is_removed ORDER BY id"
            );
            self.facts(sql, |facts, agent: AgentRow| facts.directory.agents.push(agent.into()));
            self.facts(
                "SELECT ROW(id, name, leader_id, member_ids) FROM teams WHERE workspace_id = $1",
                |facts, (id, name, leader_id, member_ids): (TeamId, String, AgentId, Vec<AgentId>)| {
                    facts.directory.teams.push(Team { id, name, leader_id, member_ids })
                },
            );
            self.facts(
                "SELECT ROW(id, name) FROM repos WHERE workspace_id = $1 AND NOT is_removed",
                |facts, (id, name): (RepoId, String)| drop(facts.directory.repos.insert(id, name)),
            );
        }
    }

    fn spaces_and_plans(&mut self) {
        if let Some(ids) = wanted!(self, Need::Space(id) => *id) {
            self.rows::<SpaceRow>(format_args!(
                "FROM spaces WHERE id = ANY({ids}) AND {OWN_WORKSPACE}"
            ));
        }
        if let Some(ids) = wanted!(self, Need::Request(id) => *id) {
            self.rows::<RequestRow>(format_args!(
                "FROM requests WHERE id = ANY({ids}) AND {OWN_WORKSPACE}"
            ));
        }
        if let Some(ids) = wanted!(self, Need::Plan(id) => *id) {
            let plans = format!("FROM plans WHERE id = ANY({ids}) AND {OWN_WORKSPACE}");
            self.probes::<RevisionRow>(LATEST, &plans);
            self.rows::<SpaceRow>(format_args!(
                "FROM spaces WHERE id = ANY(ARRAY(SELECT space_id {plans}))"
            ));
            self.rows::<RequestRow>(format_args!(
                "FROM requests WHERE id = ANY(ARRAY(SELECT (SELECT request_id {LATEST}) {plans}))"
            ));
        }
        let plans = wanted!(self, Need::Revision(id, _) => *id);
        if let Some((plans, numbers)) =
            plans.zip(wanted!(self, Need::Revision(_, number) => *number))
        {
            self.probes::<RevisionRow>(
                "FROM revisions WHERE plan_id = plans.id AND revisions.revision = number",
                format_args!("FROM plans, unnest({numbers}) number WHERE id = ANY({plans}) AND {OWN_WORKSPACE}"),
            );
        }
        let open = wanted!(self, Need::OpenPlan(space) => *space).map(|spaces| (spaces, &OPEN[..]));
        let under_way = wanted!(self, Need::PlanUnderWay(space) => *space)
            .map(|spaces| (spaces, &UNDER_WAY[..]));
        for (spaces, statuses) in open.into_iter().chain(under_way) {
            let statuses = self.statement.bind(statuses);
            self.probes::<RevisionRow>(
                format_args!("{LATEST} AND status = ANY({statuses})"),
                format_args!("FROM plans WHERE space_id = ANY({spaces}) AND {OWN_WORKSPACE}"),
            );
        }
    }

    fn runs(&mut self) {
        let of = |ids: &str| format!("FROM runs WHERE id = ANY({ids}) AND {OWN_WORKSPACE}");
        if let Some(runs) = wanted!(self, Need::Run(id) => *id).map(|ids| of(&ids)) {
            self.rows::<RunRow>(&runs);
            self.rows::<SpaceRow>(format_args!(
                "FROM spaces WHERE id = ANY(ARRAY(SELECT space_id {runs}))"
            ));
            self.rows::<OrchestrationRow>(format_args!(
                "FROM orchestrations WHERE id = ANY(ARRAY(SELECT orchestration_id {runs}))"
            ));
        }
        if let Some(ids) = wanted!(self, Need::Task(id) => *id) {
            self.rows::<TaskRow>(of(&ids));
        }
        // Whoever asks for either of these is likely to make an assignment next.
        if let Some(runs) =
            wanted!(self, Need::Task(id) | Need::Successors(id) => *id).map(|ids| of(&ids))
        {
            self.rows::<AgentRow>(format_args!(
                "FROM agents WHERE id = ANY(ARRAY(SELECT agent_id {runs}))"
            ));
            self.rows::<RepoRow>(format_args!(
                "FROM repos WHERE id = ANY(ARRAY(
                     SELECT unnest((SELECT repo_ids FROM spaces WHERE spaces.id = space_id)) {runs}
                 ))"
            ));
        }
        if let Some(runs) = wanted!(self, Need::Successors(id) => *id).map(|ids| of(&ids)) {
            self.tickets(format_args!(
                "SELECT DISTINCT orchestration_id, unnest(position || (
                     SELECT dependents FROM tickets
                     WHERE orchestration_id = runs.orchestration_id AND position = runs.position
                 )) {runs}"
            ));
        }
        let ids = wanted!(self, Need::Waits(run, _) => *run);
        if let Some((ids, numbers)) = ids.zip(wanted!(self, Need::Waits(_, from) => *from)) {
            self.rows::<RequestRow>(format_args!(
                "FROM requests WHERE run_id = ANY({ids}) AND call >= ANY({numbers}) AND {OWN_WORKSPACE}"
            ));
        }
        if let Some(runs) = wanted!(self, Need::ApprovedHosts(run) => *run).map(|ids| of(&ids)) {
            self.facts(
                format_args!(
                    "SELECT ROW(work_id, host) FROM approved_hosts
                     WHERE work_id = ANY(ARRAY(SELECT unnest(ARRAY[orchestration_id, root_id, id]) {runs}))"
                ),
                |facts, approved: (Uuid, Host)| _ = facts.approved_hosts.insert(approved),
            );
        }
        let selections = [
            wanted!(self, Need::Delegates(run) => *run)
                .map(|ids| format!("parent_id = ANY({ids})")),
            wanted!(self, Need::ActiveTurns(space) => *space)
                .map(|ids| format!("space_id = ANY({ids}) AND kind = 'turn' AND state <> 'ended'")),
            wanted!(self, Need::ActiveRuns(plan) => *plan)
                .map(|ids| format!("orchestration_id = ANY({ids}) AND ended_at IS NULL")),
            wanted!(self, Need::Merges(plan) => *plan)
                .map(|ids| format!("orchestration_id = ANY({ids}) AND position IS NULL")),
            self.wants(&Need::PausedRuns)
                .then(|| "workspace_id = $1 AND paused_at IS NOT NULL".to_owned()),
        ];
        for selection in selections.into_iter().flatten() {
            self.rows::<RunRow>(format_args!("FROM runs WHERE {selection} AND {OWN_WORKSPACE}"));
        }
    }

    /// The id of an orchestration never comes from outside, so its tickets need no check of their workspace.
    fn orchestrations(&mut self) {
        let pipeline_runs = wanted!(self, Need::PipelineRun(id) => *id);
        let selections = [
            wanted!(self, Need::Orchestration(id) => *id).map(|ids| ("id", ids)),
            wanted!(self, Need::OrchestrationOfPlan(id) => *id).map(|ids| ("plan_id", ids)),
            pipeline_runs.clone().map(|ids| ("pipeline_run_id", ids)),
        ];
        for (column, ids) in selections.into_iter().flatten() {
            self.rows::<OrchestrationRow>(format_args!(
                "FROM orchestrations WHERE {column} = ANY({ids}) AND {OWN_WORKSPACE}"
            ));
        }
        if let Some(ids) = pipeline_runs {
            let runs = format!("FROM pipeline_runs WHERE id = ANY({ids}) AND {OWN_WORKSPACE}");
            self.rows::<PipelineRunRow>(&runs);
            self.rows::<TicketRow>(format_args!(
                "FROM tickets WHERE orchestration_id = ANY(ARRAY(
                     SELECT id FROM orchestrations WHERE pipeline_run_id = ANY(ARRAY(SELECT id {runs}))
                 ))"
            ));
            self.rows::<NodeRow>(format_args!(
                "FROM pipeline_nodes WHERE pipeline_run_id = ANY(ARRAY(SELECT id {runs}))"
            ));
        }
        if let Some(ids) = wanted!(self, Need::AllTickets(id) => *id) {
            self.rows::<TicketRow>(format_args!(
                "FROM tickets WHERE orchestration_id = ANY({ids})"
            ));
        }
        let ids = wanted!(self, Need::Ticket(key) => key.orchestration);
        if let Some((ids, positions)) = ids.zip(wanted!(self, Need::Ticket(key) => key.position)) {
            self.tickets(format_args!("SELECT unnest({ids}), unnest({positions})"));
        }
        let ids = wanted!(self, Need::ReadyTickets(id, _) => *id);
        if let Some((ids, counts)) = ids.zip(wanted!(self, Need::ReadyTickets(_, count) => *count))
        {
            self.tickets(format_args!(
                "SELECT id, unnest(ARRAY(
                     SELECT position FROM tickets WHERE orchestration_id = id AND state = 'ready'
                     ORDER BY position LIMIT count
                 )) FROM unnest({ids}, {counts}) asked (id, count)"
            ));
        }
    }

    fn totals(&mut self) {
        if self.wants(&Need::Demand) {
            self.facts(
                "SELECT ROW(id, ready, released) FROM orchestrations
                 WHERE workspace_id = $1 AND phase = 'stepping' AND ready + released > 0",
                |facts, (id, ready, released): (OrchestrationId, i32, i32)| {
                    facts.demand.insert(id, Demand { ready, released });
                },
            );
        }
        if let Some(pools) = wanted!(self, Need::Queue(pool) => pool.clone()) {
            type Due = (i64, RunId, WorkspaceId);
            self.facts(
                format_args!(
                    "SELECT ROW(name, (
                         SELECT max(rank) FROM runs WHERE state = 'queued' AND workspace_id = $1 AND pool = name
                             AND rank < {BACKGROUND_RANK}
                     ), (
                         SELECT rank FROM due_runs WHERE pool = name AND rank > 0 AND rank < {BACKGROUND_RANK}
                         ORDER BY rank LIMIT 1
                     ), ARRAY(
                         SELECT ROW(rank, id, workspace_id) FROM due_runs WHERE pool = name
                         ORDER BY rank, id LIMIT {}
                     )) FROM unnest({pools}) name",
                    Queue::HEAD
                ),
                |facts, (pool, last_rank, round, head): (Pool, Option<i64>, Option<i64>, Vec<Due>)| {
                    let due = |(rank, id, workspace_id)| DueRun { rank, id, workspace_id };
                    let head = head.into_iter().map(due).collect();
                    facts.queues.insert(pool, Queue::new(last_rank, round, head));
                },
            );
        }
        if self.wants(&Need::Spending) {
            self.facts(
                "SELECT coalesce(sum(cost), 0) FROM spending
                 WHERE workspace_id = $1 AND month = date_trunc('month', now(), 'UTC')",
                |facts, cost: f64| facts.spent_this_month = cost,
            );
            self.facts(
                "SELECT ROW(id, orchestration_id, reserved) FROM runs
                 WHERE state = 'running' AND workspace_id = $1 AND reserved > 0",
                |facts, (run, plan, reserved): (RunId, Option<OrchestrationId>, f64)| {
                    facts.reservations.insert(run, (plan, reserved));
                },
            );
        }
        if let Some(ids) = wanted!(self, Need::PlanSpending(id) => *id) {
            self.facts(
                format_args!(
                    "SELECT ROW(orchestration_id, sum(cost)) FROM runs
                     WHERE orchestration_id = ANY({ids}) GROUP BY orchestration_id"
                ),
                |facts, (plan, cost): (OrchestrationId, f64)| {
                    _ = facts.spent_by_plan.insert(plan, cost)
                },
            );
        }
    }

    fn wants(&self, need: &Need) -> bool {
        self.statement.wants(self.needs.contains(need))
    }

    fn array<Value>(&mut self, pick: impl Fn(&Need) -> Option<Value>) -> Option<String>
    where
        Value: for<'value> Encode<'value, Postgres> + Type<Postgres> + PgHasArrayType,
    {
        let values = Vec::from_iter(self.needs.iter().filter_map(pick));
        self.statement.wants(!values.is_empty()).then(|| self.statement.bind(values))
    }

    fn rows<Record: Loadable + 'static>(&mut self, from: impl Display) {
        let select = format_args!("SELECT ROW({}) {from}", &Record::COLUMNS[1..]);
        self.column(select, |state, row: Record| Ok(row.load(state)?));
    }

    /// Loads the tickets whose orchestrations and positions `keys` selects.
    fn tickets(&mut self, keys: impl Display) {
        self.probes::<TicketRow>(
            "FROM tickets WHERE orchestration_id = wanted.id AND position = wanted.at",
            format_args!("FROM ({keys}) wanted (id, at)"),
        );
    }

    /// Looks one row up for each row of `for_each`. Unlike a join, Postgres cannot turn this round.
    fn probes<Record: Loadable + 'static>(&mut self, from: impl Display, for_each: impl Display) {
        let select =
            format_args!("SELECT (SELECT ROW({}) {from}) {for_each}", &Record::COLUMNS[1..]);
        self.column(select, |state, row: Option<Record>| {
            Ok(row.map_or(Ok(()), |row| row.load(state))?)
        });
    }

    fn facts<Value: Element>(&mut self, select: impl Display, take: fn(&mut Facts, Value)) {
        self.column(select, move |state, value| {
            take(Arc::make_mut(&mut state.facts), value);
            Ok(())
        });
    }

    fn column<Value: Element>(
        &mut self,
        select: impl Display,
        take: impl Fn(&mut State, Value) -> Result<()> + Send + 'static,
    ) {
        self.statement.push(format_args!(",\nARRAY({select})"));
        self.readers.push(Box::new(move |row, column, state| {
            row.try_get::<Vec<Value>, _>(column)?
                .into_iter()
                .try_for_each(|value| take(state, value))
        }));
    }
}

/// Limits rows to the workspace, in a form that Postgres cannot mistake for the better way to find them.
const OWN_WORKSPACE: &str = "workspace_id IS NOT DISTINCT FROM $1";

/// What a column's array can hold.
trait Element:
    for<'value> Decode<'value, Postgres> + Type<Postgres> + PgHasArrayType + 'static
{
}

impl<T: for<'value> Decode<'value, Postgres> + Type<Postgres> + PgHasArrayType + 'static> Element
    for T
{
}
