//! A workspace's secrets. A value leaves the planner only for a runner that holds a lease, or for the forge,
//! the MCP server or the channel that it belongs to.

use std::sync::Arc;

use naqsha_db::{Commit, Db, Result, With};
use naqsha_protocol::{
    access::Caller,
    api::{
        Deleted,
        repos::{Environment, Repo},
        secrets::{DeleteSecret, ListSecrets, SHORTEST_SECRET, Secret, SecretValue, SetSecret},
    },
    id::WorkspaceId,
    internal::attempt::Secrets,
    page::Page,
    problem::{Code, Problem},
    text::json_len,
};
use serde_json::json;
use sqlx::PgConnection;

use super::{keys::SecretKeys, store};

/// The values of one repository's secrets, as JSON. Those of a whole space then fit in one message.
const MAX_REPO_SECRETS: usize = 96 * 1024;
const NO_KEY: &str = "secrets cannot be stored until the operator gives the planner a \
    NAQSHA_SECRET_KEY of at least 32 characters";

/// Setting a value twice does no harm, and an idempotency key would store a hash of it.
pub async fn set(
    keys: Arc<SecretKeys>,
    db: Db,
    caller: Caller,
    request: SetSecret,
) -> Result<Secret> {
    let caller = Caller { idempotency_key: None, ..caller };
    db.command(&caller, request, With(keys, save)).await
}

async fn save(
    keys: Arc<SecretKeys>,
    commit: &mut Commit,
    caller: &Caller,
    SetSecret { name, value: SecretValue(value) }: SetSecret,
) -> Result<Secret> {
    if !name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)) {
        let why = "may hold only letters, digits, `.`, `_` and `-`";
        return Err(Problem::invalid("name", why).into());
    } else if value.trim().len() < SHORTEST_SECRET {
        let least = SHORTEST_SECRET;
        let why = format!("must have at least {least} bytes, or it could not be masked in output");
        return Err(Problem::invalid("value", why).into());
    }
    let sealed = keys.seal(&label(caller.workspace_id, &name), &value);
    let sealed = sealed.ok_or_else(|| Code::WrongState.because(NO_KEY))?;
    let query = sqlx::query_as(
        "INSERT INTO secrets (workspace_id, name, sealed, updated_by) VALUES ($1, $2, $3, $4)
         ON CONFLICT (workspace_id, name) DO UPDATE SET sealed = $3, updated_by = $4, updated_at = now()
         RETURNING name, updated_at, updated_by",
    );
    let query = query.bind(caller.workspace_id).bind(&*name).bind(sealed).bind(caller.user_id);
    let secret = query.fetch_one(&mut **commit).await?;
    store::retry_forges(commit, caller.workspace_id).await?;
    commit.audit(json!({"name": name}));
    Ok(secret)
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListSecrets { limit, after }: ListSecrets,
) -> Result<Page<Secret, String>> {
    let query = sqlx::query_as(
        "SELECT name, updated_at, updated_by FROM secrets
         WHERE workspace_id = $1 AND name > $2 ORDER BY name LIMIT $3",
    );
    let after = after.unwrap_or_default().replace('\0', "");
    let secrets: Vec<Secret> =
        query.bind(caller.workspace_id).bind(after).bind(limit.rows()).fetch_all(db).await?;
    Ok(Page::of(secrets, limit, |secret| secret.name.clone()))
}

pub async fn delete(
    commit: &mut Commit,
    caller: &Caller,
    request: DeleteSecret,
) -> Result<Deleted> {
    let (workspace, name) = (caller.workspace_id, &*request.name);
    store::lock_workspace(commit, workspace).await?;
    let query = sqlx::query_scalar(
        "SELECT 'the repository ' || name FROM repos, CAST(environment AS jsonb) lists, CAST(delivery AS jsonb) how
         WHERE workspace_id = $1 AND (lists -> 'secrets' ? $2 OR lists -> 'command_secrets' ? $2 OR $2 IN (
             how ->> 'signing_secret', how #>> '{forge,token_secret}', how #>> '{forge,app,key_secret}',
             how #>> '{forge,webhook_secret}'
         ))
         UNION ALL SELECT 'the MCP server ' || name FROM mcp_servers WHERE workspace_id = $1 AND secret = $2
         UNION ALL SELECT 'the trigger ' || name FROM triggers
         WHERE workspace_id = $1 AND occasion::jsonb ->> 'secret' = $2
         UNION ALL SELECT 'the channel ' || name FROM channels
         WHERE workspace_id = $1 AND destination::jsonb ->> 'secret' = $2
         ORDER BY 1",
    );
    let users: Vec<String> = query.bind(workspace).bind(name).fetch_all(&mut **commit).await?;
    if !users.is_empty() {
        let users = users.join(", ");
        let why = format!("the secret {name} is used by {users}; take it out there first");
        return Err(Code::WrongState.because(why).into());
    }
    let query = sqlx::query("DELETE FROM secrets WHERE workspace_id = $1 AND name = $2");
    if query.bind(workspace).bind(name).execute(&mut **commit).await?.rows_affected() == 0 {
        return Err(Problem::not_found(format_args!("the secret {name}")).into());
    }
    commit.audit(json!({"name": name}));
    Ok(Deleted {})
}

/// Refuses settings that name a secret which the locked workspace does not have.
pub async fn require_known(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    repo: &Repo,
) -> Result<()> {
    let Environment { secrets, command_secrets, .. } = &repo.environment;
    let signing = repo.delivery.signing_secret.as_slice();
    for (field, names) in [
        ("secrets", &secrets[..]),
        ("command_secrets", command_secrets),
        ("signing_secret", signing),
    ] {
        let known =
            sealed_values(db, workspace, Vec::from_iter(names.iter().map(String::as_str))).await?;
        if let Some(name) = names.iter().find(|name| known.iter().all(|(known, _)| known != *name))
        {
            return Err(unknown(field, name).into());
        }
    }
    Ok(())
}

pub async fn require_one(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    field: &str,
    name: &str,
) -> Result<()> {
    let is_known = !sealed_values(db, workspace, vec![name]).await?.is_empty();
    is_known.then_some(()).ok_or_else(|| unknown(field, name).into())
}

fn unknown(field: &str, name: &str) -> Problem {
    let why =
        format!("this workspace has no secret named {name}; store it first, with `secret.set`");
    Problem::invalid(field, why)
}

/// The value of one secret, or why it cannot be had.
pub async fn value(
    db: &mut PgConnection,
    keys: &SecretKeys,
    workspace: WorkspaceId,
    name: &str,
) -> Result<Result<SecretValue, String>> {
    let sealed = sealed_values(db, workspace, vec![name]).await?.pop().unwrap_or_default().1;
    Ok(opened(keys, workspace, name, &sealed))
}

fn opened(
    keys: &SecretKeys,
    workspace: WorkspaceId,
    name: &str,
    sealed: &[u8],
) -> Result<SecretValue, String> {
    let value = keys.open(&label(workspace, name), sealed).and_then(|text| text.parse().ok());
    value.map(SecretValue).ok_or_else(|| {
        format!(
            "the secret {name} was stored under a key that is not in the planner's \
             NAQSHA_SECRET_KEY; restore that key, or set the secret again"
        )
    })
}

/// The values of a repository's secrets, or why a runner cannot be given them.
pub async fn values(
    db: &mut PgConnection,
    keys: &SecretKeys,
    workspace: WorkspaceId,
    repo: &Repo,
) -> Result<Result<Secrets, String>> {
    let mut secrets = Secrets::new();
    let names = Vec::from_iter(repo.all_secrets().map(String::as_str));
    for (name, sealed) in sealed_values(db, workspace, names).await? {
        match opened(keys, workspace, &name, &sealed) {
            Ok(value) => secrets.insert(name, value),
            Err(why) => return Ok(Err(why)),
        };
    }
    if json_len(&secrets) > MAX_REPO_SECRETS {
        let (name, most) = (&repo.name, MAX_REPO_SECRETS);
        return Ok(Err(format!("the secrets of {name} hold more than {most} bytes together")));
    }
    Ok(Ok(secrets))
}

async fn sealed_values(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    names: Vec<&str>,
) -> Result<Vec<(String, Vec<u8>)>> {
    let sql = "SELECT name, sealed FROM secrets WHERE workspace_id = $1 AND name = ANY($2)";
    Ok(sqlx::query_as(sql).bind(workspace).bind(names).fetch_all(db).await?)
}

/// Binds a sealed value to its row, so that one copied into another row does not open.
fn label(workspace: WorkspaceId, name: &str) -> String {
    format!("{workspace} {name}")
}
