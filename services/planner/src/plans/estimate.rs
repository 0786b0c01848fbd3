//! What a plan may cost, and how long it may take. Nothing tells us which step is the hard one, so
//! each gets the same range.

use std::sync::Arc;

use naqsha_db::Result;
use naqsha_protocol::{
    access::Caller,
    api::{
        cost::{Basis, Estimate, EstimatePlan, NodeEstimate, Range},
        runs::Usage,
    },
    problem::Problem,
};
use sqlx::PgConnection;

use super::store;
use crate::{catalog::Models, graphs::plan::PlanGraph, storage};

const PAST_STEPS: i64 = 200;
/// Fewer past steps than this say little about the next.
const FEW: usize = 10;
/// A small step and a large one, each with its seconds.
const ASSUMED: [(Usage, f64); 2] =
    [(assumed(60_000, 2_000), 60.0), (assumed(1_500_000, 20_000), 600.0)];
const ASSUMPTIONS: &str = "This agent has finished no step yet. A step is assumed to read 60,000 to \
    1,500,000 tokens, four fifths of them from the cache, to write 2,000 to 20,000, and to take 1 to 10 minutes.";

pub async fn estimate(
    models: Arc<Models>,
    db: &mut PgConnection,
    caller: &Caller,
    request: EstimatePlan,
) -> Result<Estimate> {
    let (plan, repos, agent, settings) = storage::read(db, caller.workspace_id, |state| {
        let plan = state.revision(request.plan_id, request.revision)?;
        let (repos, agent) = (state.repo_names(plan.space_id)?, state.agent(plan.agent_id)?);
        Ok((plan, repos, agent.clone(), state.settings().clone()))
    })
    .await?;
    let draft = plan.draft();
    let graph = PlanGraph::new(&draft, &repos).map_err(Problem::invalid_plan)?;
    // An approved plan keeps the estimate that it was approved with, and its own steps do not move it.
    let until = (!plan.is_open()).then_some(plan.revised_at);
    let past = store::past_steps(db, agent.id, until, PAST_STEPS).await?;

    let (basis, samples, explanation) = match past.len() {
        0 => (Basis::Assumptions, &ASSUMED[..], ASSUMPTIONS.to_owned()),
        count @ 1..FEW => {
            let words = format!(
                "From half the least to twice the most of this agent's finished steps, which are only {count} so far."
            );
            (Basis::History, &past[..], words)
        }
        count => {
            let words = format!(
                "From the 10th to the 90th percentile of this agent's last {count} finished steps."
            );
            (Basis::History, &past[..], words)
        }
    };
    let doubt = if (1..FEW).contains(&past.len()) { 2.0 } else { 1.0 };
    let model = models.or_default(&agent.model);
    let price = models.price_of(model, &settings);
    let cost_usd =
        price.map(|price| spread(samples.iter().map(|(usage, _)| price.of(*usage)), doubt));
    let seconds = spread(samples.iter().map(|(_, seconds)| *seconds), doubt);

    let (steps, critical_path) = (draft.nodes.len(), graph.longest_chain());
    let places = settings.max_parallel_steps.min(settings.max_parallel_steps_per_plan);
    let rounds = critical_path.len().max(steps.div_ceil(places.unsigned_abs() as usize));
    Ok(Estimate {
        revision: plan.revision,
        basis,
        explanation,
        model: model.map(str::to_owned),
        nodes: draft
            .nodes
            .iter()
            .map(|node| NodeEstimate { key: node.key.clone(), cost_usd, seconds })
            .collect(),
        cost_usd: cost_usd.map(|range| range.times(steps)),
        seconds: seconds.times(rounds),
        critical_path,
    })
}

/// From the 10th to the 90th percentile of at least one value, widened by a factor.
fn spread(values: impl Iterator<Item = f64>, doubt: f64) -> Range {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let tenth = values.len() / 10;
    Range { low: values[tenth] / doubt, high: values[values.len() - 1 - tenth] * doubt }
}

const fn assumed(input_tokens: u64, output_tokens: u64) -> Usage {
    Usage {
        input_tokens,
        output_tokens,
        cache_read_tokens: input_tokens / 5 * 4,
        cache_write_tokens: 0,
    }
}
