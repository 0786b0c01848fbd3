//! What work costs, in US dollars. Null stands for unknown, which is never written as 0.

use super::runs::Usage;
use crate::{
    id::PlanId,
    macros::{replies, requests, words},
};

requests! {
    /// Dollars for a million tokens.
    #[derive(Copy, PartialEq)]
    pub struct Price {
        pub input: f64,
        pub output: f64,
        /// The price of input if it is left out.
        pub cache_read: Option<f64>,
        /// The price of input if it is left out.
        pub cache_write: Option<f64>,
    }

    /// Estimates what a plan will cost, and how long it will take.
    pub struct EstimatePlan {
        pub plan_id: PlanId,
        /// The latest if it is left out.
        pub revision: Option<i32>,
    }

    /// Changes the cap of a plan that has been approved. A plan that it had paused goes on.
    pub struct SetPlanCap {
        pub plan_id: PlanId,
        /// Null lifts the cap.
        #[serde(deserialize_with = "Option::deserialize")]
        #[schemars(schema_with = "Option::<f64>::json_schema")]
        pub max_cost_usd: Option<f64>,
    }

    /// Reads what the workspace has spent in this calendar month, in UTC.
    pub struct GetSpending {}
}

words! {
    pub enum Basis {
        /// The agent's own past steps.
        History,
        Assumptions,
    }
}

replies! {
    pub struct Estimate {
        pub revision: i32,
        pub basis: Basis,
        /// The basis in words, with its figures.
        pub explanation: String,
        pub model: Option<String>,
        pub nodes: Vec<NodeEstimate>,
        /// Null if the model has no price.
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
        /// Calls of models that had none, whose cost is unknown.
        pub unpriced_calls: i64,
        pub max_monthly_cost_usd: Option<f64>,
    }
}

const MILLION: f64 = 1e6;

impl Price {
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

    /// The most that a call of this size can cost, however the cache fares.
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
