//! Who holds a token or a session, and what they are in a workspace. It is worked out for every
//! request, so a change of role, a revocation or a lapse counts at once on every replica.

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
    provider::{Failure, Oidc, Provider},
    store::record_sign_in,
};
use crate::{
    membership,
    secret::{AdminToken, Hash},
};

const LAPSED: &str = "the last sign-in through the identity provider has lapsed; sign in again";

/// Who vouches for people, apart from the tokens that they make.
pub struct Authority {
    pub admin_token: Option<AdminToken>,
    pub provider: Option<Provider>,
}

impl Authority {
    /// A workspace that the caller may not enter looks like one that does not exist.
    pub(crate) async fn identify(
        &self,
        db: &mut PgConnection,
        credential: Credential,
        workspace: Option<WorkspaceId>,
    ) -> Result<Caller> {
        let is_operators = |hash| self.admin_token.as_ref().is_some_and(|it| it.has_hash(hash));
        let (user_id, server_admin) = match &credential {
            Credential::Token(hash) if is_operators(hash) => (UserId::OPERATOR, true),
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
            idempotency_key: None,
        })
    }
}

/// A stored token belongs to one workspace, so it never speaks for a server admin.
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
            idempotency_key: None,
        }),
    }
}
