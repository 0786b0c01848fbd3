//! Opening a pull request for each delivered branch, and following it to its end. A delivery adds its row,
//! in the same commit.
//!
//! - [`store`]: the rows, and their claims
//! - [`polls`]: finding out which of a repository's pull requests need a look
//! - [`visit`]: one such look
//! - [`rules`]: what CI and a conflict lead to, and when to look again
//! - [`reviews`], [`prompts`]: what a round is asked, and how its answer gets back
//! - [`description`]: what a pull request says

mod description;
mod polls;
mod prompts;
mod reviews;
mod rules;
mod store;
mod visit;

use naqsha_db::Db;

pub use self::polls::take_hint;
use crate::{catalog::Outside, jobs};

const MAX_AT_ONCE: usize = 16;

pub async fn follow(db: &Db, outside: &Outside) {
    let attend_to = |job: store::Job| async move {
        let seen = jobs::in_time(visit::visit(db, outside, &job)).await?;
        store::record(db, &job, seen).await
    };
    tokio::join!(
        jobs::work_off("pull requests", MAX_AT_ONCE, |most| store::claim(db, most), attend_to),
        jobs::work_off(
            "forges",
            MAX_AT_ONCE,
            |most| polls::claim(db, most),
            |poll| polls::poll(db, outside, poll)
        ),
    );
}
