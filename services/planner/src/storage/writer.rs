//! The one writer. It stores all that a decision has changed in a single statement, whose first part
//! gives the workspace a new version. If it no longer has the version that was loaded, nothing is stored.

use std::collections::BTreeMap;

use naqsha_db::{Json, Result};
use naqsha_protocol::{
    api::runs::Branch,
    id::{OrchestrationId, PlanId, RunId, SpaceId, WorkspaceId},
    internal::code::Commits,
};
use sqlx::{PgConnection, Row as _};
use uuid::Uuid;

use super::{
    compose::{Statement, Table},
    effects::{NumberedEvent, number_events},
    rows::{StateWord, TicketWord},
};
use crate::lifecycle::{Charge, State, records::*};

/// The write of one decision. It holds all that it needs, so the state is free while it runs.
pub struct Write {
    /// None if the decision has changed nothing.
    statement: Option<Statement>,
    version: Uuid,
}

impl Write {
    /// `version` is the one that the decision was made at.
    pub fn of(state: &State, version: Uuid) -> Self {
        let statement = state.has_changed().then(|| compose(Statement::default(), state, version));
        Self { statement, version }
    }

    /// Gives the workspace's version after the decision, or None if it has lost to another commit.
    pub async fn run(self, db: &mut PgConnection) -> Result<Option<Uuid>> {
        let Some(statement) = self.statement else { return Ok(Some(self.version)) };
        Ok(statement.fetch(db).await?.map(|row| row.try_get(0)).transpose()?)
    }
}

pub fn whole_statement() -> String {
    compose(Statement::whole(), &State::new(WorkspaceId::SERVER), Uuid::nil()).into_sql()
}

fn compose(mut sql: Statement, state: &State, version: Uuid) -> Statement {
    let events = number_events(state);
    let (workspace, version) = (sql.bind(state.workspace_id), sql.bind(version));
    let new_events = sql.bind(events.len() as i64);
    // It does not wait for another commit's lock, since the decision's times would be stale by then.
    sql.push(format_args!(
        "WITH guard AS (
             UPDATE workspaces SET version = gen_random_uuid(), log_length = log_length + {new_events}
             WHERE id = (
                 SELECT id FROM workspaces WHERE id = {workspace} AND version = {version}
                 FOR NO KEY UPDATE SKIP LOCKED
             ) RETURNING id, version
         )"
    ));
    spaces(&mut sql, state);
    runs(&mut sql, state);
    requests(&mut sql, state);
    plans(&mut sql, state);
    orchestrations(&mut sql, state);
    tickets(&mut sql, state);
    appended_rows(&mut sql, state, &events);
    sql.push("\nSELECT version FROM guard");
    sql
}

fn spaces(sql: &mut Statement, state: &State) {
    fn changing<'a>(table: Table<'a, (SpaceId, &'a Space)>) -> Table<'a, (SpaceId, &'a Space)> {
        table
            .column("id", |(id, _)| *id)
            .column("mode", |(_, space)| space.mode)
            .column("exit_id", |(_, space)| space.exit_id)
            .list("authors", |(_, space)| uuids(&space.authors))
            .column("goal_plan_id", |(_, space)| space.goal.as_ref().map(|(plan, _)| *plan))
            .column("goal", |(_, space)| space.goal.as_ref().map(|(_, goal)| &**goal))
            .column("heads", |(_, space)| Json(&space.heads))
            .column("has_attachments", |(_, space)| space.has_attachments)
    }
    if let Some(table) = sql.table("spaces", &state.spaces.added()) {
        changing(table)
            .column("workspace_id", |_| state.workspace_id)
            .column("agent_id", |(_, space)| space.agent_id)
            .column("title", |(_, space)| &*space.title)
            .list("repo_ids", |(_, space)| uuids(&space.repo_ids))
            .column("pool", |(_, space)| &space.pool)
            .column("git_author", |(_, space)| Json(&space.git_author))
            .column("created_by", |(_, space)| space.created_by)
            .column("unattended", |(_, space)| space.unattended)
            .insert();
    }
    if let Some(table) = sql.table("spaces", &state.spaces.edited()) {
        changing(table).update(1, &[]);
    }
}

/// The id of a run, and the columns that can change.
fn changing_run_columns<'a>(table: Table<'a, (RunId, &'a Run)>) -> Table<'a, (RunId, &'a Run)> {
    static NO_COMMITS: Commits = Commits::new();
    const NO_BRANCHES: &[Branch] = &[];
    table
        .wide()
        .column("id", |(id, _)| *id)
        .column("state", |(_, run)| state_word(run.state()))
        .column("claim_id", |(_, run)| {
            holder(run).map(|holder| holder.claim_id).or(run.end().and_then(|end| end.reported_by))
        })
        .column("lease_until", |(_, run)| holder(run).map(|holder| holder.lease_until))
        .column("stop_requested", |(_, run)| holder(run).is_some_and(|holder| holder.is_stopping))
        .column("paused_at", |(_, run)| run.paused_at())
        .column("retry_at", |(_, run)| run.retry_at())
        .column("delay", |(_, run)| Json(&run.data.delay))
        .column("ended_at", |(_, run)| run.end().map(|end| end.at))
        .column("outcome", |(_, run)| run.end().map(|end| end.outcome))
        .column("summary", |(_, run)| run.end().and_then(|end| end.summary.as_deref()))
        .column("error", |(_, run)| run.end().and_then(|end| end.error.as_deref()))
        .column("result", |(_, run)| Json(run.end().map_or(&NO_COMMITS, |end| &end.result)))
        .column("branches", |(_, run)| Json(run.end().map_or(NO_BRANCHES, |end| &end.branches)))
        .column("rank", |(_, run)| run.data.rank)
        .column("queued_at", |(_, run)| run.data.queued_at)
        .column("claimed_at", |(_, run)| run.data.claimed_at)
        .column("attempt", |(_, run)| run.data.attempt)
        .column("losses", |(_, run)| run.data.losses)
        .column("model", |(_, run)| run.data.model.as_deref())
        .column("usage", |(_, run)| Json(run.data.usage))
        .column("cost", |(_, run)| run.data.cost)
        .column("is_unpriced", |(_, run)| run.data.is_unpriced)
        .column("assumed", |(_, run)| run.data.assumed)
        .column("reserved", |(_, run)| run.data.reserved)
        .column("checkpoint", |(_, run)| Json(&run.data.checkpoint))
        .column("todos", |(_, run)| Json(&run.data.todos))
        .column("proposal", |(_, run)| Json(&run.data.proposal))
        .column("last_answer", |(_, run)| Json(&run.data.last_answer))
        .column("steering", |(_, run)| Json(&run.data.steering))
        .column("is_checking", |(_, run)| run.data.is_checking)
        .column("fact_ids", |(_, run)| Json(&run.data.fact_ids))
        .column("runner", |(_, run)| run.data.runner.as_deref())
}

fn runs(sql: &mut Statement, state: &State) {
    let (added, tasks) = (state.runs.added(), BTreeMap::from_iter(state.tasks.added()));
    let ticket = |run: &Run| match run.kind.purpose() {
        Purpose::Step(ticket) => Some(ticket.position),
        Purpose::Conversation | Purpose::Node(_) | Purpose::Merge(_) => None,
    };
    let node = |run: &Run| match run.kind.purpose() {
        Purpose::Node(node) => Some(node.position),
        Purpose::Conversation | Purpose::Step(_) | Purpose::Merge(_) => None,
    };
    if let Some(table) = sql.table("runs", &added) {
        changing_run_columns(table)
            .column("workspace_id", |_| state.workspace_id)
            .column("space_id", |(_, run)| run.space_id)
            .column("agent_id", |(_, run)| run.agent_id)
            .column("pool", |(_, run)| &run.pool)
            .column("person_id", |(_, run)| run.data.person_id)
            .column("kind", |(_, run)| run.kind.shown())
            .column("is_round", |(_, run)| run.kind.is_round())
            .column("orchestration_id", |(_, run)| run.kind.orchestration())
            .column("position", |(_, run)| ticket(run))
            .column("pipeline_run_id", |(_, run)| run.kind.pipeline_run())
            .column("node", |(_, run)| node(run))
            .column("parent_id", |(_, run)| run.kind.delegation().map(|chain| chain.parent_id))
            .column("call", |(_, run)| run.kind.delegation().map(|chain| chain.call))
            .column("root_id", |(_, run)| run.kind.delegation().map(|chain| chain.root_id))
            .list("delegated_by", |(_, run)| uuids(run.kind.waiting_agents()))
            .column("title", |(id, _)| &*tasks[id].title)
            .column("prompt", |(id, _)| &*tasks[id].prompt)
            .column("work", |(id, _)| Json(&tasks[id].work))
            .column("trace", |(id, _)| tasks[id].trace.as_deref())
            .insert();
    }
    if let Some(table) = sql.table("runs", &state.runs.edited()) {
        // A heartbeat may have extended a lease since it was loaded.
        changing_run_columns(table).update(1, &["lease_until"]);
    }
}

fn requests(sql: &mut Statement, state: &State) {
    if let Some(table) = sql.table("requests", &state.requests.added()) {
        table
            .column("id", |(id, _)| *id)
            .column("workspace_id", |_| state.workspace_id)
            .column("space_id", |(_, request)| request.space_id)
            .column("run_id", |(_, request)| request.asker.run_id())
            .column("call", |(_, request)| request.asker.call())
            .column("matter", |(_, request)| Json(&request.matter))
            .column("state", |(_, request)| Json(&request.state))
            .list("authors", |(_, request)| uuids(&request.authors))
            .insert();
    }
    if let Some(table) = sql.table("requests", &state.requests.edited()) {
        table
            .column("id", |(id, _)| *id)
            .column("state", |(_, request)| Json(&request.state))
            .update(1, &[]);
    }
}

fn plans(sql: &mut Statement, state: &State) {
    type Row<'a> = ((PlanId, i32), &'a Revision);
    fn changing<'a>(table: Table<'a, Row<'a>>, state: &State) -> Table<'a, Row<'a>> {
        table
            .column("plan_id", |(_, plan)| plan.plan_id)
            .column("revision", |(_, plan)| plan.revision)
            .column("status", |(_, plan)| plan.status)
            .column("reason", |(_, plan)| plan.reason.as_deref())
            .column("branches", |(_, plan)| Json(&plan.branches))
            .column("is_unapplied", |(_, plan)| plan.is_unapplied)
            .column("amendment", |(_, plan)| plan.amendment)
            .list("authors", |(_, plan)| uuids(&plan.authors))
            .column("changed_at", |_| state.now())
    }
    let (added, edited) = (state.revisions.added(), state.revisions.edited());
    let applied = edited.iter().filter(|((id, _), _)| state.changes.amended_plans.contains(id));
    let in_effect = applied.chain(&added).filter(|(_, plan)| !plan.is_unapplied);
    let latest = BTreeMap::from_iter(in_effect.map(|(_, plan)| (plan.plan_id, *plan)));
    if let Some(table) = sql.table("plans", &Vec::from_iter(latest.into_values())) {
        table
            .column("id", |plan| plan.plan_id)
            .column("workspace_id", |_| state.workspace_id)
            .column("space_id", |plan| plan.space_id)
            .column("revision", |plan| plan.revision)
            .insert_or("ON CONFLICT (id) DO UPDATE SET revision = excluded.revision");
    }
    if let Some(table) = sql.table("revisions", &added) {
        changing(table, state)
            .column("goal", |(_, plan)| &*plan.goal)
            .column("nodes", |(_, plan)| Json(&*plan.nodes))
            .column("violations", |(_, plan)| Json(&plan.violations))
            .column("warnings", |(_, plan)| Json(&plan.warnings))
            .column("pins", |(_, plan)| Json(&plan.pins))
            .column("agent_id", |(_, plan)| plan.agent_id)
            .column("created_by", |(_, plan)| plan.created_by)
            .column("revised_by", |(_, plan)| plan.revised_by)
            .column("request_id", |(_, plan)| plan.request_id)
            .column("revised_at", |(_, plan)| plan.revised_at)
            .insert();
    }
    if let Some(table) = sql.table("revisions", &edited) {
        changing(table, state).update(2, &[]);
    }
}

fn orchestrations(sql: &mut Statement, state: &State) {
    type Row<'a> = (OrchestrationId, &'a Orchestration);
    fn terms<'a>((_, orchestration): &Row<'a>) -> Option<&'a Terms> {
        match &orchestration.owner {
            Owner::Plan(terms) => Some(terms),
            Owner::Pipeline(_) => None,
        }
    }
    fn changing<'a>(table: Table<'a, Row<'a>>) -> Table<'a, Row<'a>> {
        table
            .column("id", |(id, _)| *id)
            .column("phase", |(_, graph)| graph.phase)
            .column("ended_at", |(_, graph)| graph.ended_at)
            .column("total", |(_, graph)| graph.tally.total)
            .column("removed", |(_, graph)| graph.tally.removed)
            .column("named_ci", |row| Json(terms(row).map_or(&[][..], |terms| &terms.named_ci)))
            .column("ready", |(_, graph)| graph.tally.ready)
            .column("settled", |(_, graph)| graph.tally.settled)
            .column("failed", |(_, graph)| graph.tally.failed)
            .column("released", |(_, graph)| graph.tally.released)
            .column("pins", |row| terms(row).map(|terms| Json(&terms.pins)))
            .column("approved_by", |row| terms(row).and_then(|terms| terms.approved_by))
            .column("max_cost", |row| terms(row).and_then(|terms| terms.max_cost))
    }
    if let Some(table) = sql.table("orchestrations", &state.orchestrations.added()) {
        changing(table)
            .column("workspace_id", |_| state.workspace_id)
            .column("trace", |(_, graph)| graph.trace.as_deref())
            .column("pipeline_run_id", |(_, graph)| match graph.owner {
                Owner::Pipeline(run) => Some(run),
                Owner::Plan(_) => None,
            })
            .column("plan_id", |row| terms(row).map(|terms| terms.plan_id))
            .column("space_id", |row| terms(row).map(|terms| terms.space_id))
            .column("agent_id", |row| terms(row).map(|terms| terms.agent_id))
            .column("goal", |row| terms(row).map(|terms| &*terms.goal))
            .column("needs_merge", |row| terms(row).map(|terms| terms.needs_merge))
            .insert();
    }
    if let Some(table) = sql.table("orchestrations", &state.orchestrations.edited()) {
        changing(table).update(1, &[]);
    }
}

fn tickets(sql: &mut Statement, state: &State) {
    type Row<'a> = (TicketKey, &'a Ticket);
    fn step<'a>((_, ticket): &Row<'a>) -> Option<&'a Step> {
        match &ticket.kind {
            TicketKind::Step(step) => Some(step),
            TicketKind::Node => None,
        }
    }
    fn changing<'a>(table: Table<'a, Row<'a>>) -> Table<'a, Row<'a>> {
        static NO_OUTPUTS: Inputs = Inputs::new();
        table
            .column("orchestration_id", |(key, _)| key.orchestration)
            .column("position", |(key, _)| key.position)
            .column("state", |(_, ticket)| ticket.state)
            .column("unmet", |(_, ticket)| ticket.unmet)
            .column("blockers", |(_, ticket)| ticket.blockers)
            .column("run_id", |row| step(row).and_then(|step| step.run_id))
            .column("summary", |row| step(row).and_then(|step| step.summary.as_deref()))
            .column("outputs", |row| Json(step(row).map_or(&NO_OUTPUTS, |step| &step.outputs)))
            .column("review_id", |row| step(row).and_then(|step| step.review_id))
            .column("evidence", |row| Json(step(row).and_then(|step| step.evidence.as_ref())))
            .column("next_try", |row| {
                Json(step(row).map(|step| step.next_try.clone()).unwrap_or_default())
            })
    }
    /// The columns that only an amendment changes.
    fn defining<'a>(table: Table<'a, Row<'a>>) -> Table<'a, Row<'a>> {
        table
            .list("dependencies", |(_, ticket)| ticket.dependencies.iter().copied())
            .list("dependents", |(_, ticket)| ticket.dependents.iter().copied())
            .column("title", |row| step(row).map_or("", |step| &step.spec.title))
            .column("brief", |row| step(row).map_or("", |step| &step.spec.brief))
            .column("checks", |row| Json(step(row).map_or(&[][..], |step| &step.spec.checks)))
            .column("scope", |row| {
                Json(step(row).map(|step| step.spec.scope.clone()).unwrap_or_default())
            })
            .column("needs_review", |row| step(row).is_some_and(|step| step.spec.needs_review))
    }
    if let Some(table) = sql.table("tickets", &state.tickets.added()) {
        defining(changing(table))
            .column("key", |(_, ticket)| &*ticket.key)
            .column("kind", |row| step(row).map_or(TicketWord::Node, |_| TicketWord::Step))
            .insert();
    }
    let is_amended = sql.wants(!state.changes.amended_plans.is_empty());
    if let Some(table) = sql.table("tickets", &state.tickets.edited()) {
        let table = changing(table);
        if is_amended { defining(table) } else { table }.update(2, &[]);
    }
    if let Some(table) = sql.table("pipeline_nodes", &state.nodes.edited()) {
        table
            .column("pipeline_run_id", |(key, _)| key.pipeline_run)
            .column("position", |(key, _)| key.position)
            .column("tries", |(_, node)| node.tries)
            .list("run_ids", |(_, node)| uuids(&node.run_ids))
            .column("output", |(_, node)| Json(&node.output))
            .column("error", |(_, node)| node.error.as_deref())
            .update(2, &[]);
    }
}

fn appended_rows(sql: &mut Statement, state: &State, events: &[NumberedEvent]) {
    let changes = &state.changes;
    if let Some(table) = sql.table("events", events) {
        table
            .column("space_id", |event| event.space_id)
            .column("seq", |event| event.seq)
            .column("workspace_id", |_| state.workspace_id)
            .column("workspace_seq", |event| event.workspace_seq)
            .column("at", |_| state.now())
            .column("activity_of", |event| event.activity_of)
            .column("body", |event| Json(event.event))
            .insert();
    }
    if let Some(table) = sql.table("transcript_entries", &Vec::from_iter(&changes.entries)) {
        table
            .column("transcript_id", |((id, _), _)| *id)
            .column("position", |((_, position), _)| *position)
            .column("body", |(_, body)| body.as_str())
            .insert();
    }
    if let Some(table) = sql.table("approved_hosts", &Vec::from_iter(&changes.approved_hosts)) {
        table
            .column("work_id", |((work, _), _)| *work)
            .column("host", |((_, host), _)| host)
            .column("space_id", |(_, space)| **space)
            .insert();
    }
    if let Some(table) = sql.table("diffs", &Vec::from_iter(&changes.diffs)) {
        table
            .column("run_id", |((run, _), _)| *run)
            .column("repo_id", |((_, repo), _)| *repo)
            .column("body", |(_, diff)| Json(*diff))
            .insert_or("ON CONFLICT (run_id, repo_id) DO UPDATE SET body = excluded.body");
    }
    if let Some(table) = sql.table("pull_requests", &Vec::from_iter(&changes.pushes)) {
        table
            .column("id", |(_, push)| push.id)
            .column("workspace_id", |_| state.workspace_id)
            .column("repo_id", |((repo, _, _), _)| *repo)
            .column("space_id", |((_, space, _), _)| *space)
            .column("branch", |((_, _, branch), _)| branch.as_str())
            .column("run_id", |(_, push)| push.run_id)
            .column("plan_id", |(_, push)| push.plan_id)
            .insert_or(
                "ON CONFLICT (repo_id, space_id, branch) WHERE NOT has_ended
                 DO UPDATE SET due_at = now(), changed_at = now(),
                     is_described = pull_requests.is_described AND excluded.plan_id IS NULL,
                     plan_id = coalesce(excluded.plan_id, pull_requests.plan_id)",
            );
    }
    if sql.wants(!changes.charges.is_empty()) {
        let charges = || changes.charges.iter();
        let person = |charge: &Charge| charge.person.map_or_else(String::new, |id| id.to_string());
        let columns = [
            sql.bind(Vec::from_iter(charges().map(person))),
            sql.bind(Vec::from_iter(charges().map(|charge| charge.agent.to_string()))),
            sql.bind(Vec::from_iter(charges().map(|charge| charge.model.clone()))),
            sql.bind(Vec::from_iter(charges().map(|charge| charge.cost))),
            sql.bind(Vec::from_iter(charges().map(|charge| charge.is_assumed))),
        ]
        .join(", ");
        sql.push(format_args!(
            ",\ncharge AS (
                 INSERT INTO spending AS old
                     (workspace_id, month, person, agent, model, cost, assumed, calls, unpriced)
                 SELECT id, date_trunc('month', now(), 'UTC'), person, agent, model, coalesce(sum(cost), 0),
                     coalesce(sum(cost) FILTER (WHERE is_assumed), 0), count(*), count(*) - count(cost)
                 FROM guard, unnest({columns}) charges (person, agent, model, cost, is_assumed)
                 GROUP BY id, person, agent, model
                 ON CONFLICT (workspace_id, month, person, agent, model) DO UPDATE
                 SET cost = old.cost + excluded.cost, assumed = old.assumed + excluded.assumed,
                     calls = old.calls + excluded.calls, unpriced = old.unpriced + excluded.unpriced
             )"
        ));
    }
}

fn holder(run: &Run) -> Option<&Holder> {
    match run.state() {
        RunState::Running(holder) => Some(holder),
        _ => None,
    }
}

fn state_word(state: &RunState) -> StateWord {
    match state {
        RunState::Held => StateWord::Held,
        RunState::Queued => StateWord::Queued,
        RunState::Running(_) => StateWord::Running,
        RunState::Waiting { .. } => StateWord::Waiting,
        RunState::Ended(_) => StateWord::Ended,
    }
}

fn uuids<Id: Copy + Into<Uuid>>(ids: &[Id]) -> impl Iterator<Item = Uuid> {
    ids.iter().map(|id| (*id).into())
}
