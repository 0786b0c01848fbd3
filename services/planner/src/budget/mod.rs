//! Money: what runs have cost, and whether another model call fits under the caps.

pub mod store;

use naqsha_db::Result;
use naqsha_protocol::{
    access::Caller,
    api::{
        catalog::Settings,
        cost::{GetSpending, Spending},
    },
    id::WorkspaceId,
    problem::Problem,
};
use sqlx::PgConnection;

use crate::catalog::{self, Models};

const MAX_DOLLARS: f64 = 1e9;
const MAX_PRICES: usize = 200;

/// The state of one cap.
#[derive(Debug, Clone, Copy)]
pub struct Account {
    pub cap: f64,
    pub spent: f64,
    /// For the calls that other runs are making now.
    pub reserved: f64,
}

/// From the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Now,
    Later,
    Never,
}

impl Account {
    pub fn fit(self, cost: f64) -> Fit {
        if self.spent + cost > self.cap {
            Fit::Never
        } else if self.spent + self.reserved + cost > self.cap {
            Fit::Later
        } else {
            Fit::Now
        }
    }
}

pub async fn spending(db: &mut PgConnection, caller: &Caller, _: GetSpending) -> Result<Spending> {
    let settings = catalog::store::settings(db, caller.workspace_id).await?;
    let (cost_usd, unpriced_calls) = store::this_month(db, caller.workspace_id).await?;
    Ok(Spending { cost_usd, unpriced_calls, max_monthly_cost_usd: settings.max_monthly_cost_usd })
}

/// Refuses prices that are no amounts, and a monthly cap that some agent's calls would escape.
pub async fn check(
    db: &mut PgConnection,
    within: WorkspaceId,
    new: &Settings,
    models: &Models,
) -> Result<()> {
    if new.prices.len() > MAX_PRICES {
        return Err(
            Problem::invalid("prices", format_args!("may hold at most {MAX_PRICES}")).into()
        );
    }
    for (model, price) in &new.prices {
        model
            .parse::<naqsha_protocol::text::Name>()
            .map_err(|why| Problem::invalid("prices", format_args!("a model's name {why}")))?;
        let amounts = [Some(price.input), Some(price.output), price.cache_read, price.cache_write];
        if !amounts.into_iter().flatten().all(|amount| (0.0..=MAX_DOLLARS).contains(&amount)) {
            return Err(Problem::invalid(
                &format!("prices.{model}"),
                format_args!("must be from 0 to {MAX_DOLLARS}"),
            )
            .into());
        }
    }
    if let Some(cap) = new.max_monthly_cost_usd {
        let mut used = catalog::store::models_of_agents(db, within).await?;
        used.extend(used.is_empty().then_some(None));
        for model in &used {
            check_cap("max_monthly_cost_usd", cap, new, models.or_default(model))?;
        }
    }
    Ok(())
}

/// A cap on a model that has no price could never be reached, so it would only seem to protect.
pub fn check_cap(
    field: &str,
    cap: f64,
    settings: &Settings,
    model: Option<&str>,
) -> Result<(), Problem> {
    if !(0.0..=MAX_DOLLARS).contains(&cap) {
        Err(Problem::invalid(field, format_args!("must be from 0 to {MAX_DOLLARS}")))
    } else if model.is_none_or(|model| !settings.prices.contains_key(model)) {
        Err(Problem::invalid(field, unpriced(model)))
    } else {
        Ok(())
    }
}

pub fn unpriced(model: Option<&str>) -> String {
    let model = model.map_or("the default model".to_owned(), |name| format!("the model `{name}`"));
    format!(
        "a cap cannot be kept, because {model} has no price; add one to `prices` with workspace.configure"
    )
}
