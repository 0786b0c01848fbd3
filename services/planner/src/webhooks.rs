//! Incoming webhooks: a forge's hint, and a tracker's ticket. Nothing is done before the signature is checked.

use std::sync::Arc;

use naqsha_db::{Db, Result};
use naqsha_forge::signatures;
use naqsha_protocol::{
    internal::outside::{Receiver, Webhook},
    problem::Code,
};

use crate::{
    catalog::{self, Outside},
    pull_requests, triggers,
};

/// Whoever lacks the secret gets one answer, whether or not there is such a receiver.
pub async fn receive(
    outside: Arc<Outside>,
    db: Db,
    Webhook { workspace_id, to, headers, body }: Webhook,
) -> Result<()> {
    let mut connection = db.read().await?;
    let name = match to {
        Receiver::Trigger(id) => triggers::secret_of(&mut connection, workspace_id, id).await?,
        Receiver::Forge(id) => {
            catalog::store::webhook_secret(&mut connection, workspace_id, id).await?
        }
    };
    let secret = catalog::secrets::value(
        &mut connection,
        &outside.keys,
        workspace_id,
        &name.unwrap_or_default(),
    )
    .await?;
    let now = chrono::Utc::now().timestamp();
    let Some(key) =
        secret.ok().and_then(|secret| signatures::verify(&secret.0, &headers, &body, now))
    else {
        let why = "the signature is wrong or too old, or nothing here has a secret for webhooks";
        return Err(Code::Unauthenticated.because(why).into());
    };
    match to {
        Receiver::Forge(repo) => {
            pull_requests::take_hint(&mut connection, repo, &body).await?;
            triggers::take_hint(&mut connection, repo, &body).await
        }
        Receiver::Trigger(id) => {
            drop(connection);
            triggers::receive(&db, workspace_id, id, key, &body).await
        }
    }
}
