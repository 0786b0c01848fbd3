//! Trying a notification until it is sent, or becomes a dead letter.

use std::time::Duration;

use naqsha_db::{Db, Json, Result};
use naqsha_forge::notify::{Endpoint, Unsent};
use naqsha_protocol::api::notifications::Notification;

use super::store::{self, Claimed, TEST, Tried};
use crate::{
    catalog::{self, Outside},
    jobs,
};

const MAX_AT_ONCE: usize = 256;
/// The seconds after each try that fails, about three days in all.
const PAUSES: [u64; 12] = [2, 5, 15, 60, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400];

pub async fn send_all(db: &Db, outside: &Outside) {
    jobs::work_off(
        "notifications",
        MAX_AT_ONCE,
        |most| store::claim(db, most),
        |claimed| send(db, outside, claimed),
    )
    .await
}

async fn send(db: &Db, outside: &Outside, claimed: Claimed) -> Result<()> {
    let Claimed { row, workspace_id, destination: Json(to), enabled } = claimed;
    let notification = Notification::from(row);
    let secret =
        catalog::secrets::value(&mut *db.read().await?, &outside.keys, workspace_id, to.secret())
            .await?;
    let endpoint = secret.and_then(|secret| {
        Endpoint::new(&to, &secret.0).map_err(|(field, why)| format!("`{field}` {why}"))
    });
    let result = match endpoint {
        _ if !enabled && notification.kind != TEST => {
            Err(Unsent::ForGood("its channel is disabled".to_owned()))
        }
        Ok(endpoint) => outside.connections.notify(&endpoint, &notification).await,
        Err(why) => Err(Unsent::ForGood(why)),
    };
    let tries_before =
        if notification.kind == TEST { PAUSES.len() } else { notification.tries as usize };
    store::record(
        &mut *db.read().await?,
        &notification,
        tried(result, tries_before, rand::random()),
    )
    .await
}

/// `jitter` is from 0 to 1.
fn tried(result: Result<(), Unsent>, tries_before: usize, jitter: f64) -> Tried {
    let disables_channel = matches!(result, Err(Unsent::Gone(_)));
    let (error, pause) = match result {
        Ok(()) => (None, None),
        Err(Unsent::ForGood(why) | Unsent::Gone(why)) => (Some(why), None),
        Err(Unsent::ForNow(wait, why)) => {
            let spread = |seconds: &u64| {
                Duration::from_secs(seconds + (*seconds as f64 * jitter / 5.0) as u64)
            };
            (
                Some(why),
                PAUSES
                    .get(tries_before)
                    .map(spread)
                    .map(|pause| pause.max(wait.min(jobs::LONGEST_PAUSE))),
            )
        }
    };
    Tried { error, pause, disables_channel }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tries_back_off_for_three_days_and_obey_the_endpoint() {
        let pause = |wait, tries| {
            tried(Err(Unsent::ForNow(Duration::from_secs(wait), String::new())), tries, 0.0).pause
        };
        let all: Duration = (0..).map_while(|tries| pause(0, tries)).sum();
        assert_eq!(all.as_secs() / 86_400, 3);
        assert_eq!(
            [pause(90, 0), pause(u64::MAX, 0)],
            [90, 3600].map(|seconds| Some(Duration::from_secs(seconds)))
        );
    }
}
