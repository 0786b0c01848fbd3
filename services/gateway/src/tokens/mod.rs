//! Creating, listing and revoking bearer tokens. A new token never has more scopes or a later
//! expiry than the token that created it.

mod store;

use std::{collections::BTreeSet, time::Duration};

use chrono::{DateTime, SubsecRound, Utc};
use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::{Caller, Scope},
    api::{
        ADMIN, Deleted,
        people::{CreateToken, ListTokens, NewToken, RevokeToken, Token},
    },
    id::{TokenId, UserId},
    message::access_subject,
    page::Page,
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;

pub use self::store::{revoke_all, revoke_made_by};
use crate::{
    membership,
    secret::{hash, new_secret},
};

pub async fn create(
    life: Duration,
    commit: &mut Commit,
    caller: &Caller,
    request: CreateToken,
) -> Result<NewToken> {
    let user_id = request.user_id.unwrap_or(caller.user_id);
    let agent_role = request.agent_role.map(|role| role.to_string()).or(caller.agent_role.clone());
    if user_id != caller.user_id || agent_role != caller.agent_role {
        caller.require(ADMIN)?;
    }
    let scopes = scopes(caller, request.scopes)?;
    let expires_at =
        expiry(caller.expires_at, request.expires_at, Utc::now().trunc_subsecs(0), life)?;
    match (
        membership::member(commit, caller.workspace_id, user_id).await?,
        user_id == caller.user_id,
    ) {
        (None, false) => return Err(Problem::not_found(user_id).into()),
        (None, true) => {
            let why =
                "a token is never a server admin's, and you have no other role in this workspace";
            return Err(Code::Forbidden.because(why).into());
        }
        // An admin who held such a token could act in its owner's name, and the audit log would
        // blame the owner.
        (Some(owner), false) if !owner.groups.is_empty() || user_id == UserId::OPERATOR => {
            let why = "the operator, and people who sign in through the identity provider, make their own tokens";
            return Err(Code::Forbidden.because(why).into());
        }
        (Some(_), _) => {}
    }
    let id = TokenId::generate();
    // Whoever has seen the calling token has seen this one too. The operator can never be shut out.
    let mut made_by = caller.made_by.clone();
    if ![user_id, UserId::OPERATOR].contains(&caller.user_id) && !made_by.contains(&caller.user_id)
    {
        made_by.push(caller.user_id);
    }
    let label = request.label.map(|label| label.to_string());
    let token =
        NewToken { id, user_id, scopes, agent_role, expires_at, label, token: new_secret() };
    store::insert(commit, caller.workspace_id, &token, &hash(&token.token), &made_by).await?;
    commit.reply_is_secret();
    commit.audit(json!({
        "token_id": id, "user_id": user_id, "scopes": token.scopes,
        "agent_role": token.agent_role, "expires_at": expires_at, "label": token.label,
    }));
    Ok(token)
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListTokens { limit, after }: ListTokens,
) -> Result<Page<Token, TokenId>> {
    let tokens = store::page(db, caller.workspace_id, restricted_to(caller), after, limit).await?;
    Ok(Page::of(tokens, limit, |token| token.id))
}

pub async fn revoke(commit: &mut Commit, caller: &Caller, request: RevokeToken) -> Result<Deleted> {
    let id = request.token_id;
    let revoked = store::revoke(commit, caller.workspace_id, restricted_to(caller), id).await?;
    let (user_id, label) = revoked.ok_or_else(|| Problem::not_found(id))?;
    commit.nudge(access_subject(caller.workspace_id));
    commit.audit(json!({"token_id": id, "user_id": user_id, "label": label}));
    Ok(Deleted {})
}

fn scopes(maker: &Caller, asked: Vec<Scope>) -> Result<Vec<Scope>, Problem> {
    if asked.is_empty() {
        return Err(Problem::invalid("scopes", "must hold at least one scope"));
    }
    if let Some(scope) = asked.iter().find(|scope| !maker.scopes.contains(scope)) {
        let why = format!("a token without the {scope} scope cannot make one that has it");
        return Err(Code::Forbidden.because(why));
    }
    Ok(Vec::from_iter(BTreeSet::from_iter(asked)))
}

fn expiry(
    makers_expiry: Option<DateTime<Utc>>,
    asked: Option<DateTime<Utc>>,
    now: DateTime<Utc>,
    life: Duration,
) -> Result<DateTime<Utc>, Problem> {
    let latest = makers_expiry.map_or(now + life, |expiry| expiry.min(now + life));
    match asked {
        None => Ok(latest),
        Some(time) if time <= now => Err(Problem::invalid("expires_at", "is in the past")),
        Some(time) if time > latest => {
            Err(Problem::invalid("expires_at", format_args!("must be {latest:?} or earlier")))
        }
        Some(time) => Ok(time),
    }
}

/// Returns the one user whose tokens the caller may manage, or None for an admin, who may manage
/// everyone's.
fn restricted_to(caller: &Caller) -> Option<UserId> {
    caller.require(ADMIN).is_err().then_some(caller.user_id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_outlives_neither_the_limit_nor_its_maker() {
        let now = DateTime::UNIX_EPOCH;
        let day = |days: u64| Some(now + Duration::from_secs(days * 86_400));
        let life = Duration::from_secs(30 * 86_400);
        for (makers, asked, given) in [
            (None, None, day(30)),
            (day(7), None, day(7)),
            (day(90), None, day(30)),
            (day(7), day(7), day(7)),
            (day(7), day(8), None),
            (None, day(31), None),
            (None, day(0), None),
        ] {
            assert_eq!(expiry(makers, asked, now, life).ok(), given, "{makers:?} {asked:?}");
        }
    }
}
