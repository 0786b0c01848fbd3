//! Reaching a repository's forge with its credentials, which only the planner can read.

use std::sync::Arc;

use naqsha_db::{Db, Result};
use naqsha_forge::{Address, App, Connections, Error, Purpose, Session};
use naqsha_protocol::{
    api::{
        forges::{Forge, ForgeKind},
        repos::Repo,
        secrets::SecretValue,
    },
    id::{RepoId, WorkspaceId},
    internal::probe::Probed,
    problem::Problem,
};
use sqlx::PgConnection;
use url::Url;

use super::{keys::SecretKeys, secrets, store};

/// All that the planner needs in order to speak to the outside.
pub struct Outside {
    pub keys: Arc<SecretKeys>,
    pub connections: Connections,
    /// Where people reach the web app.
    pub public_url: Option<Url>,
}

/// What a forge is reached with. Reading it needs Postgres, and using it needs the forge.
pub struct Login {
    address: Address,
    app_id: Option<String>,
    /// The token, or the app's key.
    secret: SecretValue,
}

impl Outside {
    /// A page of a workspace in the web app. `path` starts with a slash.
    pub fn link(&self, workspace: WorkspaceId, path: &str) -> Option<String> {
        Some(format!(
            "{}/workspaces/{workspace}{path}",
            self.public_url.as_ref()?.as_str().trim_end_matches('/')
        ))
    }

    pub async fn login(
        &self,
        db: &mut PgConnection,
        workspace: WorkspaceId,
        repo: &Repo,
    ) -> Result<Result<Login, Error>> {
        let refused = |why: String| Error::Refused(None, why);
        let Some(forge) = &repo.delivery.forge else {
            return Ok(Err(refused("the repository has no forge".to_owned())));
        };
        let Some(name) =
            forge.app.as_ref().map(|app| &app.key_secret).or(forge.token_secret.as_ref())
        else {
            return Ok(Err(refused("the repository's forge has no `token_secret`".to_owned())));
        };
        let (secret, app_id) = (
            secrets::value(db, &self.keys, workspace, name).await?,
            forge.app.as_ref().map(|app| app.id.to_string()),
        );
        let address = Address::of(&repo.url, forge).map_err(|why| format!("the forge {why}"));
        Ok(address
            .and_then(|address| Ok(Login { address, app_id, secret: secret? }))
            .map_err(refused))
    }

    async fn open(
        &self,
        login: Result<Login, Error>,
        purpose: Purpose,
    ) -> Result<Session<'_>, Error> {
        let Login { address, app_id, secret: SecretValue(secret) } = login?;
        match app_id {
            Some(id) => {
                self.connections.app_session(address, &App { id: &id, key: &secret }, purpose).await
            }
            None => Ok(self.connections.session(address, &secret)),
        }
    }

    pub async fn session(
        &self,
        db: &Db,
        workspace: WorkspaceId,
        repo: RepoId,
    ) -> Result<(Repo, Result<Session<'_>, Error>)> {
        let mut connection = db.read().await?;
        let repo = store::repos_by_id(&mut connection, workspace, &[repo]).await?.remove(0);
        let login = self.login(&mut connection, workspace, &repo).await?;
        drop(connection);
        Ok((repo, self.open(login, Purpose::Api).await))
    }

    /// A token of an app, for git. A forge's own token never goes to a runner.
    pub async fn git_token(
        &self,
        login: Result<Login, Error>,
        purpose: Purpose,
    ) -> Result<SecretValue, Error> {
        let refused = |why: &str| Error::Refused(None, why.to_owned());
        let login = login.and_then(|login| {
            if login.app_id.is_some() {
                Ok(login)
            } else {
                Err(refused("the repository has no app"))
            }
        });
        let token = self.open(login, purpose).await?.into_token();
        token.parse().map(SecretValue).map_err(|_| refused("the app's token is not usable"))
    }

    /// A repository, for a question to any runner. Without its token, the runner says what git says.
    pub async fn probed(&self, db: &Db, workspace_id: WorkspaceId, repo: Repo) -> Result<Probed> {
        let mut git_token = None;
        if repo.uses_app_for_git() {
            let login = self.login(&mut *db.read().await?, workspace_id, &repo).await?;
            git_token = self.git_token(login, Purpose::Fetch).await.ok();
        }
        Ok(Probed { workspace_id, repo, git_token })
    }

    /// Refuses settings that could not work. The workspace must be locked.
    pub async fn check(
        &self,
        db: &mut PgConnection,
        workspace: WorkspaceId,
        url: &str,
        forge: &Forge,
    ) -> Result<()> {
        Address::of(url, forge).map_err(|why| Problem::invalid("forge", why))?;
        for (field, name) in forge.secrets() {
            secrets::require_one(db, workspace, field, name).await?;
        }
        let Some(app) = &forge.app else { return Ok(()) };
        if forge.kind != ForgeKind::Github || forge.token_secret.is_some() {
            return Err(Problem::invalid(
                "forge.app",
                "is only for GitHub, and in place of `token_secret`",
            )
            .into());
        }
        if let Ok(SecretValue(key)) =
            secrets::value(db, &self.keys, workspace, &app.key_secret).await?
        {
            App { id: &app.id, key: &key }
                .key_pair()
                .map_err(|why| Problem::invalid("forge.app.key_secret", why))?;
        }
        Ok(())
    }
}
