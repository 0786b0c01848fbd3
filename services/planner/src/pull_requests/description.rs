//! What a pull request says. No model is asked, and all of a model's words in it are made inert.

use naqsha_db::{Db, Result};
use naqsha_forge::text::{code, inline, plain};
use naqsha_protocol::{
    api::{
        evidence::{Evidence, Proof},
        plans::{NodeState, Plan, PlanNode},
    },
    internal::code::ReadNames,
    text::clip,
};
use sqlx::PgConnection;

use super::store::Job;
use crate::{
    catalog::Outside,
    graphs::shape::Graph,
    lifecycle::{State, records::title_of},
    plans, storage,
};

/// With a goal and a template, this stays within GitHub's 65,536 characters.
const STEPS_BYTES: usize = 28 * 1024;
const LONGEST_CHECK: usize = 300;

pub struct Description {
    pub title: String,
    pub body: String,
    /// No step's evidence is still to come.
    pub is_final: bool,
}

pub async fn of(db: &Db, outside: &Outside, job: &Job) -> Result<Description> {
    let mut connection = db.snapshot().await?;
    let read = |state: &State| {
        let (run, task) = (state.run(job.run_id)?, state.task(job.run_id)?);
        let request =
            job.plan_id.map(|id| state.plan(id)).transpose()?.and_then(|plan| plan.request_id);
        let approver = request
            .map(|id| state.request(id))
            .transpose()?
            .and_then(|request| request.state.decided_by());
        Ok((task.title.clone(), approver.or(task.work.requested_by), run.cost_usd()))
    };
    let (title, person, turns_cost) =
        storage::read(&mut connection, job.workspace_id, read).await?;
    let plan = match job.plan_id {
        Some(id) => Some(plans::store::view(&mut connection, job.workspace_id, id, None).await?),
        None => None,
    };
    let ticket = ticket_of(&mut connection, job).await?;
    drop(connection);
    let name =
        db.bus().call(&ReadNames { users: Vec::from_iter(person) }).await?.into_values().next();

    let (verb, page, place, cost) = match &plan {
        Some(plan) => ("Approved", "plan", format!("/plans/{}", plan.id), plan.cost_usd),
        None => ("Requested", "conversation", String::new(), turns_cost),
    };
    let link = match outside.link(job.workspace_id, &format!("/spaces/{}{place}", job.space_id)) {
        Some(link) => format!("[Open the {page} in Naqsha]({link})"),
        None => format!(
            "The {page} in Naqsha is `{}`.",
            job.plan_id.map_or(job.space_id.to_string(), |id| id.to_string())
        ),
    };
    let who = name.map(|name| format!("{verb} by {}. ", inline(&name))).unwrap_or_default();
    let cost = cost.map(|cost| format!("It cost ${cost:.2}. ")).unwrap_or_default();
    let work = plan.as_ref().map_or_else(|| inline(&title), work_of);
    let mut evidence = plan.iter().flat_map(|plan| &plan.nodes).flat_map(|node| &node.evidence);
    let is_final = evidence.all(|evidence| evidence.proof.is_some() || evidence.problem.is_some());
    let title = plain(&plan.map_or(title, |plan| title_of(&plan.goal)));
    Ok(Description { title, body: format!("{work}\n\n{ticket}{who}{cost}{link}"), is_final })
}

/// The ticket that has led to the work. An issue of the same repository closes when that is merged.
async fn ticket_of(db: &mut PgConnection, job: &Job) -> Result<String> {
    let query = sqlx::query_as(
        "SELECT url, (SELECT number FROM issues WHERE id = issue_id AND repo_id = $2) FROM firings
         WHERE space_id = $1 ORDER BY id LIMIT 1",
    );
    let found: Option<(Option<String>, Option<i64>)> =
        query.bind(job.space_id).bind(job.repo_id).fetch_optional(db).await?;
    Ok(match found.unwrap_or_default() {
        (_, Some(number)) => format!("Closes #{number}.\n\n"),
        (Some(url), None) => format!("Its ticket is <{url}>.\n\n"),
        (None, None) => String::new(),
    })
}

fn work_of(plan: &Plan) -> String {
    let (mut steps, order) = (String::new(), reading_order(&plan.nodes));
    for (number, shown) in (1..).zip(&order) {
        let text = step(number, shown);
        if steps.len() + text.len() > STEPS_BYTES {
            steps += &format!("\n\nThe plan has the other {} steps.", order.len() + 1 - number);
            break;
        }
        steps += &text;
    }
    let checks = match &plan.reason {
        Some(remark) => format!("\n\n**Note that {remark}.**"),
        None if order
            .iter()
            .any(|step| step.state == NodeState::Done && step.node.check.is_some()) =>
        {
            "\n\nEvery check passed after its step, and again on the merged work of all steps."
                .to_owned()
        }
        None => String::new(),
    };
    format!("{}\n\n**Steps, in reading order**\n{steps}{checks}", inline(&plan.goal))
}

/// The plan's own order, except that each step comes after those that it builds on.
fn reading_order(nodes: &[PlanNode]) -> Vec<&PlanNode> {
    let graph = Graph::new(nodes.iter().map(|shown| (&*shown.node.key, &*shown.node.depends_on)));
    let ancestors = graph.map(|graph| graph.ancestors()).unwrap_or_default();
    let mut order = Vec::from_iter(nodes.iter().zip(ancestors));
    // A step has all the ancestors of those before it, and itself too.
    order.sort_by_cached_key(|(_, ancestors)| (ancestors.maximum(), ancestors.count_ones(..)));
    order.into_iter().map(|(shown, _)| shown).collect()
}

fn step(number: usize, shown: &PlanNode) -> String {
    let title = format!("\n{number}. {}", inline(&shown.node.title));
    if shown.state != NodeState::Done {
        return format!("{title} (**{}**)", shown.state);
    }
    let check = shown
        .node
        .check
        .as_ref()
        .map(|check| format!("Check: {}", code(&clip(check, LONGEST_CHECK))));
    let lines = check.into_iter().chain(shown.evidence.iter().flat_map(evidence));
    let indent = " ".repeat(number.to_string().len() + 2);
    lines.fold(title, |text, line| format!("{text}\n{indent}- {line}"))
}

fn evidence(evidence: &Evidence) -> Vec<String> {
    let proof = match evidence.proof {
        Some(Proof::FailsWithoutChange) => "Its tests fail without its change.",
        Some(Proof::PassesWithoutChange) => "Its tests also pass without its change.",
        Some(Proof::NoNewTests) => "It has no new tests.",
        Some(Proof::NoCheck) => "It has no check of its own.",
        None if evidence.problem.is_some() => "Its tests could not be run without its change.",
        None => "Its tests have yet to be run without its change.",
    };
    let lists = [
        ("Existing tests changed", &evidence.changed_tests),
        ("Tests deleted", &evidence.deleted_tests),
        ("Outside its approved paths", &evidence.outside_paths),
    ];
    let lists = lists.into_iter().filter(|(_, paths)| !paths.is_empty()).map(|(what, paths)| {
        format!("**{what}:** {}", Vec::from_iter(paths.iter().map(|path| code(path))).join(", "))
    });
    let cut = evidence.is_cut.then(|| "These lists end early.".to_owned());
    [proof.to_owned()].into_iter().chain(lists).chain(cut).collect()
}
