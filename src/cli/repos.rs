//! The flags of `naqsha repo` and `naqsha secret`.

use clap::{Args, Subcommand};
use naqsha_protocol::{
    api::{
        forges::{ForgeKind, OnConflict},
        secrets::SecretName,
    },
    host::Host,
    text::{Name, Note, Text},
};

use super::shared::{InWorkspace, forge_kind, variable, word};

#[derive(Args)]
pub struct Repo {
    #[command(subcommand)]
    pub command: RepoCommand,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Subcommand)]
pub enum RepoCommand {
    /// Print the workspace's repositories, with their settings
    List,
    /// Change a repository's settings. One that is given by its path or URL is added if it is new
    Set(Box<SetRepo>),
    /// Remove a repository that nothing uses, with the facts and policies about it. Its remote is not touched
    Remove { repo: Name },
}

#[derive(Args)]
pub struct SetRepo {
    #[arg(value_name = "NAME|PATH|URL")]
    pub repo: String,
    /// Another name for it
    #[arg(long, value_name = "NAME")]
    pub rename: Option<Text<100>>,
    /// Where it is now
    #[arg(long, value_name = "PATH|URL")]
    pub remote: Option<String>,
    /// The branch that work starts from. '' goes back to the repository's HEAD
    #[arg(long, value_name = "BRANCH")]
    pub base_branch: Option<String>,
    /// A command that prepares its checkouts, such as `npm ci`
    #[arg(long, value_name = "COMMAND")]
    pub setup: Option<Note>,
    /// Remove its setup
    #[arg(long, conflicts_with = "setup")]
    pub no_setup: bool,
    /// A variable for its setup, commands and checks (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    pub env: Vec<(String, String)>,
    /// A secret that only its setup on the base branch gets (repeatable)
    #[arg(long, value_name = "NAME")]
    pub secret: Vec<String>,
    /// A secret that every command gets, an agent's too (repeatable)
    #[arg(long, value_name = "NAME")]
    pub command_secret: Vec<String>,
    /// A host that its commands and checks may reach, such as `*.example.com` (repeatable)
    #[arg(long, value_name = "HOST")]
    pub allow_host: Vec<Host>,
    /// A glob of files on which its setup depends, in place of the usual ones (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub setup_input: Vec<String>,
    /// Take away a variable, a secret, a host or an input (repeatable)
    #[arg(long, value_name = "NAME")]
    pub remove: Vec<String>,
    /// Whether its submodules are fetched
    #[arg(long, value_name = "true|false")]
    pub fetch_submodules: Option<bool>,
    /// Whether its Git LFS files are fetched
    #[arg(long, value_name = "true|false")]
    pub fetch_lfs: Option<bool>,
    /// The name on its delivered commits. For this and the five below, '' goes back to the server's setting
    #[arg(long, value_name = "NAME")]
    pub git_name: Option<String>,
    /// The email address on its delivered commits
    #[arg(long, value_name = "ADDRESS")]
    pub git_email: Option<String>,
    /// A secret that holds the private SSH or OpenPGP key which signs its commits
    #[arg(long, value_name = "NAME")]
    pub signing_secret: Option<String>,
    /// The name of a new branch, from {id}, {short_id} and {slug}
    #[arg(long, value_name = "TEMPLATE")]
    pub branch_template: Option<String>,
    /// A commit's message, from {title}, {summary} and {key}
    #[arg(long, value_name = "TEMPLATE")]
    pub message_template: Option<String>,
    /// The size past which a file is delivered only if a person lets it pass
    #[arg(long, value_name = "N")]
    pub max_file_mb: Option<String>,
    #[command(flatten)]
    pub forge: SetForge,
    /// Open no more pull requests
    #[arg(long, conflicts_with = "SetForge")]
    pub no_forge: bool,
}

#[derive(Args, Default, PartialEq)]
pub struct SetForge {
    /// Open a pull request for each branch that is delivered: `github`, `gitlab` or `gitea`
    #[arg(long, value_name = "KIND", value_parser = forge_kind)]
    pub forge: Option<ForgeKind>,
    /// The secret that holds the forge's token
    #[arg(long, value_name = "NAME", conflicts_with = "forge_app_id")]
    pub forge_token_secret: Option<Name>,
    /// The id of a GitHub App, in place of a token
    #[arg(long, value_name = "ID", requires = "forge_app_key_secret")]
    pub forge_app_id: Option<Name>,
    /// The secret that holds the app's private key
    #[arg(long, value_name = "NAME", requires = "forge_app_id")]
    pub forge_app_key_secret: Option<Name>,
    /// The root of the forge's API, if it does not follow from the repository's URL. '' removes it
    #[arg(long, value_name = "URL")]
    pub forge_api_url: Option<String>,
    /// The secret with which the forge signs its webhooks. '' removes it
    #[arg(long, value_name = "NAME")]
    pub forge_webhook_secret: Option<String>,
    /// Whether comments on its pull requests start work
    #[arg(long, value_name = "true|false")]
    pub answer_reviews: Option<bool>,
    /// Whether failed CI starts work
    #[arg(long, value_name = "true|false")]
    pub mend_ci: Option<bool>,
    /// What is done when the base branch moves into conflict with a pull request
    #[arg(long, value_name = "WHAT", value_parser = word::<OnConflict>(&["merge", "rebase", "leave"]))]
    pub on_conflict: Option<OnConflict>,
}

#[derive(Args)]
pub struct Secret {
    #[command(subcommand)]
    pub command: SecretCommand,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Subcommand)]
pub enum SecretCommand {
    /// Store a secret, whose value is read from standard input, or asked for at a terminal
    Set { name: SecretName },
    /// Print the names of the workspace's secrets
    List,
    /// Delete a secret that nothing uses
    Delete { name: SecretName },
}
