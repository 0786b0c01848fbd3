//! What work costs, in US dollars. Null stands for unknown, which is never written as 0.

use super::runs::Usage;
use crate::{
    id::PlanId,
    macros::{replies, requests, words},
    text::Name,
};

requests! {
    /// A model's prices, in dollars for a million tokens.
    #[derive(Copy, PartialEq)]
    pub struct Price {
        pub input: f64,
        pub output: f64,
        /// If it is left out, these tokens cost the same as `input`.
        pub cache_read: Option<f64>,
        /// If it is left out, these tokens cost the same as `input`.
        pub cache_write: Option<f64>,
    }

    /// Estimates what a plan will cost, and how long it will take.
    pub struct EstimatePlan {
        pub plan_id: PlanId,
        /// The revision to estimate. It is the latest if it is left out.
        pub revision: Option<i32>,
    }

    /// Changes the cap on the cost of an approved plan. If the old cap had paused the plan, it
    /// resumes.
    pub struct SetPlanCap {
        pub plan_id: PlanId,
        /// The most that the plan may cost. Null removes the cap.
        #[serde(deserialize_with = "Option::deserialize")]
        #[schemars(schema_with = "Option::<f64>::json_schema")]
        pub max_cost_usd: Option<f64>,
    }

    /// Reads what the workspace has spent in one calendar month, in UTC.
    #[derive(Default)]
    pub struct GetSpending {
        /// A month such as `2027-01`. It is the present one if it is left out.
        pub month: Option<Name>,
        /// Has the total broken down in `lines`.
        pub by: Option<Breakdown>,
    }
}

words! {
    pub enum Basis {
        /// The estimate comes from this agent's past steps.
        History,
        Assumptions,
    }
}

words! {
    pub enum Breakdown {
        /// Who sent the message, approved the plan or started the pipeline.
        Person,
        Agent,
        Model,
    }
}

replies! {
    pub struct Estimate {
        pub revision: i32,
        pub basis: Basis,
        /// Explains in words what the estimate is based on, with the figures that were used.
        pub explanation: String,
        pub model: Option<String>,
        pub nodes: Vec<NodeEstimate>,
        /// The cost of the whole plan. It is null if the model has no price.
        pub cost_usd: Option<Range>,
        pub seconds: Range,
        /// The keys of the longest chain of steps, in the order in which they run.
        pub critical_path: Vec<String>,
    }

    pub struct NodeEstimate {
        pub key: String,
        pub cost_usd: Option<Range>,
        pub seconds: Range,
    }

    #[derive(Copy)]
    pub struct Range {
        pub low: f64,
        pub high: f64,
    }

    pub struct Spending {
        /// What was spent on models that had a price.
        pub cost_usd: f64,
        /// The part of `cost_usd` for calls whose usage never came, each at the most that it can have cost.
        pub assumed_usd: f64,
        /// The most that the model calls under way can cost. It is no part of `cost_usd`.
        pub reserved_usd: f64,
        /// How many calls went to models without a price. Their cost is unknown.
        pub unpriced_calls: i64,
        pub max_monthly_cost_usd: Option<f64>,
        /// With `by`: the thousand that have cost the most, in that order.
        pub lines: Vec<SpendingLine>,
    }

    pub struct SpendingLine {
        /// The id of a person or an agent, or a model's name. It is null for what 0.1.0 has counted.
        pub id: Option<String>,
        pub name: Option<String>,
        pub cost_usd: f64,
        pub assumed_usd: f64,
        pub calls: i64,
        pub unpriced_calls: i64,
    }
}

const MILLION: f64 = 1e6;
const MAX_DOLLARS: f64 = 1e9;

pub fn check_dollars(amount: f64) -> Result<(), String> {
    (0.0..=MAX_DOLLARS)
        .contains(&amount)
        .then_some(())
        .ok_or(format!("must be from 0 to {MAX_DOLLARS}"))
}

impl Price {
    /// Refuses what is no amount of dollars.
    pub fn check(self) -> Result<(), String> {
        let amounts = [Some(self.input), Some(self.output), self.cache_read, self.cache_write];
        amounts.into_iter().flatten().try_for_each(check_dollars)
    }

    pub fn of(self, usage: Usage) -> f64 {
        let cached = usage.cache_read_tokens.saturating_add(usage.cache_write_tokens);
        let parts = [
            (usage.input_tokens.saturating_sub(cached), self.input),
            (usage.output_tokens, self.output),
            (usage.cache_read_tokens, self.cache_read.unwrap_or(self.input)),
            (usage.cache_write_tokens, self.cache_write.unwrap_or(self.input)),
        ];
        parts.iter().map(|(tokens, price)| *tokens as f64 * price).sum::<f64>() / MILLION
    }

    /// Returns the most that a call of this size can cost, whichever of its input is read from or
    /// written to the cache.
    pub fn at_most(self, input_tokens: u64, output_tokens: u64) -> f64 {
        let input =
            [self.cache_read, self.cache_write].into_iter().flatten().fold(self.input, f64::max);
        (input_tokens as f64 * input + output_tokens as f64 * self.output) / MILLION
    }
}

impl Range {
    pub fn times(self, factor: usize) -> Self {
        Self { low: self.low * factor as f64, high: self.high * factor as f64 }
    }
}
