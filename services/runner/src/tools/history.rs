//! `git_log` and `git_show`.

use naqsha_protocol::{
    text::clip,
    tool::{GitLog, GitShow, Output},
};

use super::folder::relative;
use crate::checkouts::Checkout;

const DEFAULT_LOG_LENGTH: u16 = 20;
const MAX_LINE: usize = 2000;

pub async fn log(checkout: &Checkout, call: &GitLog) -> Output {
    let path = relative(call.path.as_deref().unwrap_or_default())?;
    let length = call.limit.unwrap_or(DEFAULT_LOG_LENGTH);
    let log = checkout
        .mirror()
        .log(&checkout.edits.base, &path, length)
        .await
        .map_err(|error| error.to_string())?;
    Ok(if log.is_empty() { "No commits.".to_owned() } else { log })
}

pub async fn show(checkout: &Checkout, call: &GitShow, room: usize) -> Output {
    let path = relative(call.path.as_deref().unwrap_or_default())?;
    let text = checkout.mirror().show(&checkout.edits.base, call.commit.trim(), &path).await;
    let (text, mut shown) = (text.map_err(|error| error.to_string())?, String::new());
    for (number, line) in (1..).zip(text.lines()).skip(call.offset.unwrap_or(1).saturating_sub(1)) {
        if !shown.is_empty() && shown.len() + 2 * MAX_LINE > room {
            return Ok(
                shown + &format!("[… truncated: go on with offset {number}, or name a `path` …]")
            );
        }
        shown += &(clip(line, MAX_LINE) + "\n");
    }
    Ok(if shown.is_empty() {
        "That commit has nothing more to show there.".to_owned()
    } else {
        shown
    })
}
