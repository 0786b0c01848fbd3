//! The types that services and clients exchange. Nothing here does I/O.

pub mod access;
pub mod api;
pub mod event;
pub mod host;
pub mod id;
pub mod internal;
pub mod limit;
pub mod message;
pub mod mode;
pub mod page;
pub mod pool;
pub mod problem;
pub mod question;
pub mod repo_url;
pub mod text;
pub mod tool;
pub mod transcript;

/// Declares an enum that is one snake-case word in JSON, in Postgres and in print.
macro_rules! words {
    ($(#[$meta:meta])* pub enum $name:ident { $($body:tt)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        #[cfg_attr(feature = "postgres", derive(sqlx::Type))]
        #[cfg_attr(feature = "postgres", sqlx(type_name = "text", rename_all = "snake_case"))]
        pub enum $name { $($body)* }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    };
}
pub(crate) use words;
