//! GitHub, GitLab and Gitea, and webhooks in both directions. It knows their protocols, and nothing of plans.
//!
//! - [`address`]: where a repository's API is
//! - [`outbound`], [`http`], [`app`]: which addresses may be reached, and requests within a forge's limits
//! - [`fields`], [`error`]: reading a reply, and a refusal
//! - [`pulls`], [`checks`], [`logs`], [`comments`], [`reviews`], [`issues`], [`templates`]: what is asked of a forge
//! - [`text`]: a model's words, in a form that a forge does not act on
//! - [`signatures`], [`notify`]: checking a webhook that has come, and sending one

mod address;
mod app;
mod checks;
mod comments;
mod error;
mod fields;
mod http;
mod issues;
mod logs;
pub mod notify;
pub mod outbound;
mod pulls;
mod reviews;
pub mod signatures;
mod templates;
pub mod text;

pub use self::{
    address::Address,
    app::{App, Purpose},
    checks::{Check, Ci},
    comments::{Author, Comment},
    error::Error,
    http::{Connections, Session},
    issues::{Issue, Labelling},
    pulls::{NewPull, Pull},
    reviews::{Feedback, Place, Thread},
};
