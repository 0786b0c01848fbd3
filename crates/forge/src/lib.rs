//! Pull requests on GitHub, GitLab and Gitea. It knows each forge's API, and nothing of plans.
//!
//! - [`address`]: where a repository's API is
//! - [`outbound`], [`http`]: which addresses may be reached, and requests within a forge's limits
//! - [`pulls`], [`checks`], [`templates`]: what is asked of a forge
//! - [`text`]: a model's words, in a form that a forge does not act on

mod address;
mod checks;
mod http;
mod outbound;
mod pulls;
mod templates;
pub mod text;

pub use self::{
    address::Address,
    checks::Ci,
    http::{Connections, Error, Session},
    pulls::{NewPull, Pull},
};
