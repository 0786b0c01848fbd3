//! Works out who holds a token or a session, and which role they have in a workspace. This is done
//! for every request, so a change of role, a revocation or an expired sign-in takes effect at once
//! on every replica.

mod passes;
mod provider;
mod store;

use naqsha_db::Result;
use naqsha_protocol::{
    access::{Caller, Role, Scope},
    id::{UserId, WorkspaceId},
    problem::{Code, Problem},
};
use sqlx::PgConnection;

pub use self::{
    passes::{Credential, Pass},
    provider::{Oidc, Provider, SignInError},
    store::record_sign_in,
};
use crate::{
    membership,
    secret::{AdminToken, Hash},
};

const LAPSED: &str = "the last sign-in through the identity provider has lapsed; sign in again";

/// Identifies callers. Beside the tokens in the database, it accepts the operator's token and
/// people who have signed in through the identity provider.
pub struct Authenticator {
    pub admin_token: Option<AdminToken>,
    pub provider: Option<Provider>,
}

impl Authenticator {
    /// Turns a credential into a caller. A workspace that the caller may not enter is reported as
    /// not found.
    pub(crate) async fn identify(
        &self,
        db: &mut PgConnection,
        credential: Credential,
        workspace: Option<WorkspaceId>,
    ) -> Result<Caller> {
        let is_operator_token =
            |hash| self.admin_token.as_ref().is_some_and(|token| token.has_hash(hash));
        let (user_id, server_admin) = match &credential {
            Credential::Token(hash) if is_operator_token(hash) => (UserId::OPERATOR, true),
            Credential::Token(hash) => return token_holder(db, hash, workspace).await,
            Credential::Person(id) => {
                let groups = store::current_groups(db, *id).await?;
                let (provider, groups) = (self.provider.as_ref().zip(groups))
                    .ok_or_else(|| Code::Unauthenticated.because(LAPSED))?;
                (*id, groups.iter().any(|group| provider.oidc.admin_groups.contains(group)))
            }
        };
        let role = match workspace {
            None => Some(if server_admin { Role::Admin } else { Role::Viewer }),
            Some(id) if server_admin => {
                store::workspace_exists(db, id).await?.then_some(Role::Admin)
            }
            Some(id) => membership::member(db, id, user_id).await?.map(|member| member.role),
        };
        let workspace_id = workspace.unwrap_or(WorkspaceId::SERVER);
        Ok(Caller {
            user_id,
            workspace_id,
            role: role.ok_or_else(|| Problem::not_found(workspace_id))?,
            scopes: vec![Scope::Read, Scope::Write, Scope::Approve, Scope::Admin],
            server_admin,
            agent_role: None,
            expires_at: None,
            made_by: Vec::new(),
            idempotency_key: None,
        })
    }
}

/// Identifies the owner of a stored token. Such a token belongs to one workspace, so it never has
/// the rights of a server admin.
async fn token_holder(
    db: &mut PgConnection,
    hash: &Hash,
    workspace: Option<WorkspaceId>,
) -> Result<Caller> {
    let refusal = |why| Err(Code::Unauthenticated.because(why).into());
    let Some(token) = store::token(db, hash).await? else {
        return refusal("this token is unknown or revoked");
    };
    match (token.role, workspace) {
        _ if token.has_expired => refusal("this token has expired"),
        _ if token.has_lapsed => refusal(LAPSED),
        (None, _) => refusal("this token's owner is no longer a member of its workspace"),
        (_, Some(id)) if id != token.workspace_id => Err(Problem::not_found(id).into()),
        (Some(role), _) => Ok(Caller {
            user_id: token.user_id,
            workspace_id: token.workspace_id,
            role,
            scopes: token.scopes,
            server_admin: false,
            agent_role: token.agent_role,
            expires_at: Some(token.expires_at),
            made_by: token.made_by,
            idempotency_key: None,
        }),
    }
}
