//! A workspace's repositories, and what their commands are given.

use std::collections::BTreeMap;

use super::{delivery::Delivery, forges::Forge, nullable};
use crate::{
    credentials,
    host::Host,
    id::RepoId,
    macros::{replies, requests},
    page::Limit,
    pool::Pool,
    text::{Name, Note, Text},
};

/// Declares requests that can also replace each field of a repository's [`Environment`] and
/// [`Delivery`]. Flattening a struct into them would do, but an error would then no longer name the field at fault.
macro_rules! requests_with_environment {
    ($($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* })*) => {$(
        requests! {
            $(#[$meta])*
            pub struct $name {
                $($fields)*
                /// Variables for the setup, commands and checks. Everyone in the workspace can read them.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub env: Option<BTreeMap<String, String>>,
                /// The names of secrets that only a setup on the base branch gets, as variables.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub secrets: Option<Vec<String>>,
                /// The names of secrets that every command gets, an agent's too.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub command_secrets: Option<Vec<String>>,
                /// The hosts that commands and checks may connect to.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub allowed_hosts: Option<Vec<Host>>,
                /// Globs of the files on which the setup depends. If it is empty, those are the manifests, the
                /// lock files and the files that the setup names, and before a check also the sources that it has read.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub setup_inputs: Option<Vec<String>>,
                /// With false, submodules are left empty. It is true for a new repository.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub fetch_submodules: Option<bool>,
                /// With false, Git LFS files are left as pointers. It is true for a new repository.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub fetch_lfs: Option<bool>,
                /// The name on delivered commits. For this and the five below, null means the runner's setting.
                #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
                pub git_name: Option<Option<Name>>,
                /// The email address on delivered commits.
                #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
                pub git_email: Option<Option<Name>>,
                /// The name of a secret that holds the private SSH or OpenPGP key with which commits are signed.
                #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
                pub signing_secret: Option<Option<Name>>,
                /// The name of a new branch, with `{id}`, `{short_id}` or `{slug}` in it.
                #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
                pub branch_template: Option<Option<Name>>,
                /// A commit's message, from `{title}`, `{summary}` and `{key}`. Trailers follow it.
                #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
                pub message_template: Option<Option<Note>>,
                /// The size past which a file is delivered only if a person lets it pass.
                #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
                pub max_file_mb: Option<Option<u32>>,
                /// Where each delivered branch gets a pull request. With null, none does.
                #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
                pub forge: Option<Option<Forge>>,
            }
        }

        impl $name {
            /// Returns `old`, with each field that this request gives replaced.
            pub fn environment_over(&self, old: Environment) -> Environment {
                Environment {
                    env: self.env.clone().unwrap_or(old.env),
                    secrets: self.secrets.clone().unwrap_or(old.secrets),
                    command_secrets: self.command_secrets.clone().unwrap_or(old.command_secrets),
                    allowed_hosts: self.allowed_hosts.clone().unwrap_or(old.allowed_hosts),
                    setup_inputs: self.setup_inputs.clone().unwrap_or(old.setup_inputs),
                    fetch_submodules: self.fetch_submodules.unwrap_or(old.fetch_submodules),
                    fetch_lfs: self.fetch_lfs.unwrap_or(old.fetch_lfs),
                }
            }

            /// Returns `old`, with each field that this request gives replaced.
            pub fn delivery_over(&self, old: Delivery) -> Delivery {
                Delivery {
                    git_name: text_over(&self.git_name, old.git_name),
                    git_email: text_over(&self.git_email, old.git_email),
                    signing_secret: text_over(&self.signing_secret, old.signing_secret),
                    branch_template: text_over(&self.branch_template, old.branch_template),
                    message_template: text_over(&self.message_template, old.message_template),
                    max_file_mb: self.max_file_mb.unwrap_or(old.max_file_mb),
                    forge: self.forge.clone().unwrap_or(old.forge),
                }
            }
        }
    )*};
}

/// A text after a request that may leave it out, replace it or remove it.
pub fn text_over(new: &Option<Option<impl ToString>>, old: Option<String>) -> Option<String> {
    new.as_ref().map_or(old, |new| new.as_ref().map(ToString::to_string))
}

requests_with_environment! {
    /// Adds a git repository from a place that the operator allows. A runner tries it first, and it is
    /// refused if its host says that it or its base branch does not exist.
    pub struct AddRepo {
        /// What tools and plans call it: letters, digits, `.`, `_` and `-`.
        pub name: Text<100>,
        pub url: Text<2048>,
        /// Where work starts from. The repository's `HEAD` if it is left out. It is never written.
        pub base_branch: Option<Name>,
        /// A shell command that prepares a checkout, such as `npm ci`. It may use the network.
        pub setup: Option<Note>,
        /// The runners that work on it: one of the pools that the operator has configured.
        pub pool: Option<Pool>,
    }

    /// Changes the settings of a repository that are given, for the runs that start from now on. Its
    /// name, URL and base branch cannot change while it has work under way.
    pub struct UpdateRepo {
        pub repo_id: RepoId,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub name: Option<Text<100>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub url: Option<Text<2048>>,
        /// With null, work starts from the repository's `HEAD`.
        #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub base_branch: Option<Option<Name>>,
        /// The shell command that prepares a checkout. Null removes it.
        #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub setup: Option<Option<Note>>,
        /// The pool of runners. With null, a run uses the pool of its space's other repositories,
        /// or else `default`.
        #[serde(default, deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
        pub pool: Option<Option<Pool>>,
    }
}

requests! {
    /// Removes a repository that nothing uses, and deletes the facts and policies that are about it
    /// alone. Its conversations can still be read, and its remote is not touched.
    pub struct RemoveRepo {
        pub repo_id: RepoId,
    }

    /// Lists the workspace's repositories, oldest first.
    pub struct ListRepos {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<RepoId>,
    }
}

replies! {
    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Repo {
        pub id: RepoId,
        pub name: String,
        pub url: String,
        pub base_branch: Option<String>,
        pub setup: Option<String>,
        pub pool: Option<Pool>,
        #[serde(flatten)]
        #[cfg_attr(feature = "postgres", sqlx(json))]
        pub environment: Environment,
        #[serde(flatten)]
        #[cfg_attr(feature = "postgres", sqlx(json))]
        pub delivery: Delivery,
        /// The hosts that its setup has reached on the base branch. It is a suggestion for
        /// `allowed_hosts`, and allows nothing.
        #[serde(default)]
        pub setup_hosts: Vec<Host>,
        /// Only in the reply to `repo.add` or `repo.update`: why a runner could not make sure that it works.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "postgres", sqlx(skip))]
        pub warning: Option<String>,
    }

    /// What a repository's checkouts hold, and what the commands in them are given.
    #[serde(default)]
    #[schemars(!default)]
    pub struct Environment {
        pub env: BTreeMap<String, String>,
        pub secrets: Vec<String>,
        pub command_secrets: Vec<String>,
        pub allowed_hosts: Vec<Host>,
        pub setup_inputs: Vec<String>,
        pub fetch_submodules: bool,
        pub fetch_lfs: bool,
    }
}

impl Repo {
    /// The names of all the secrets that it uses.
    pub fn all_secrets(&self) -> impl Iterator<Item = &String> {
        self.environment.all_secrets().chain(&self.delivery.signing_secret)
    }

    /// An app's token is of no use over SSH, or for a local path.
    pub fn uses_app_for_git(&self) -> bool {
        self.url.starts_with("http")
            && self.delivery.forge.as_ref().is_some_and(|forge| forge.app.is_some())
    }

    /// The repository as the API shows it. Only an admin, who can edit the setup, sees all of that.
    pub fn shown(self, to_admin: bool) -> Self {
        let hidden = |setup: String| if to_admin { setup } else { credentials::hidden_in(&setup) };
        Self { url: credentials::hidden_in(&self.url), setup: self.setup.map(hidden), ..self }
    }
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            env: BTreeMap::new(),
            secrets: Vec::new(),
            command_secrets: Vec::new(),
            allowed_hosts: Vec::new(),
            setup_inputs: Vec::new(),
            fetch_submodules: true,
            fetch_lfs: true,
        }
    }
}

impl Environment {
    /// Lists the names of both the setup's secrets and the commands' secrets.
    pub fn all_secrets(&self) -> impl Iterator<Item = &String> {
        self.secrets.iter().chain(&self.command_secrets)
    }
}

impl AddRepo {
    /// Creates a request that leaves every setting at its default.
    pub fn new(name: Text<100>, url: Text<2048>) -> Self {
        let (base_branch, setup, pool, env, secrets, command_secrets) = Default::default();
        let (allowed_hosts, setup_inputs, fetch_submodules, fetch_lfs) = Default::default();
        let (git_name, git_email, signing_secret) = Default::default();
        let (branch_template, message_template, max_file_mb, forge) = Default::default();
        Self {
            name,
            url,
            base_branch,
            setup,
            pool,
            env,
            secrets,
            command_secrets,
            allowed_hosts,
            setup_inputs,
            fetch_submodules,
            fetch_lfs,
            git_name,
            git_email,
            signing_secret,
            branch_template,
            message_template,
            max_file_mb,
            forge,
        }
    }
}

impl UpdateRepo {
    /// Creates a request that changes nothing until its fields are set.
    pub fn new(repo_id: RepoId) -> Self {
        let (setup, pool, env, secrets, command_secrets) = Default::default();
        let (allowed_hosts, setup_inputs, fetch_submodules, fetch_lfs) = Default::default();
        let (git_name, git_email, signing_secret) = Default::default();
        let (branch_template, message_template, max_file_mb, forge) = Default::default();
        Self {
            repo_id,
            name: None,
            url: None,
            base_branch: None,
            setup,
            pool,
            env,
            secrets,
            command_secrets,
            allowed_hosts,
            setup_inputs,
            fetch_submodules,
            fetch_lfs,
            git_name,
            git_email,
            signing_secret,
            branch_template,
            message_template,
            max_file_mb,
            forge,
        }
    }
}
