//! Money: what runs have cost, and whether another model call fits under the caps.

mod report;
pub mod store;

use naqsha_db::Result;
use naqsha_protocol::{
    api::{
        catalog::Settings,
        cost::{Price, check_dollars},
    },
    id::WorkspaceId,
    problem::Problem,
};
use sqlx::PgConnection;

pub use self::report::spending;
use crate::catalog::{self, Models};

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
        price.check().map_err(|why| Problem::invalid(&format!("prices.{model}"), why))?;
    }
    if let Some(cap) = new.max_monthly_cost_usd {
        let mut used = catalog::store::models_of_agents(db, within).await?;
        used.extend(used.is_empty().then_some(None));
        for model in &used {
            let model = models.or_default(model);
            check_cap("max_monthly_cost_usd", cap, models.price_of(model, new), model)?;
        }
    }
    Ok(())
}

/// A cap on a model that has no price could never be reached, so it would only seem to protect.
pub fn check_cap(
    field: &str,
    cap: f64,
    price: Option<Price>,
    model: Option<&str>,
) -> Result<(), Problem> {
    check_dollars(cap).map_err(|why| Problem::invalid(field, why))?;
    price.map(drop).ok_or_else(|| Problem::invalid(field, unpriced(model)))
}

pub fn unpriced(model: Option<&str>) -> String {
    let model = model.map_or("the default model".to_owned(), |name| format!("the model `{name}`"));
    format!(
        "a cap cannot be kept, because {model} has no price; add one to `prices` with workspace.configure"
    )
}

/// An amount in whole cents, with up to two more digits where it has them, since one call may cost less.
pub fn dollars(amount: f64) -> String {
    let text = format!("${amount:.4}");
    let (cents, fraction) = text.split_at(text.len() - 2);
    cents.to_owned() + fraction.trim_end_matches('0')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_has_its_cents_and_no_needless_zeros() {
        let shown = [2.0, 2.5, 100.0, 0.012, 0.012_34].map(dollars);
        assert_eq!(shown, ["$2.00", "$2.50", "$100.00", "$0.012", "$0.0123"]);
    }
}
