//! System tests. Each one drives real service processes through the gateway, over a real Postgres,
//! NATS and git. Only the model is scripted.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

/// Makes two tests of each function, one for each of the two model protocols that differ the most.
macro_rules! in_both_protocols {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[tokio::test]
            async fn anthropic() {
                super::$name(super::Protocol::Anthropic).await;
            }

            #[tokio::test]
            async fn openai() {
                super::$name(super::Protocol::OpenAi).await;
            }
        }
    )*};
}

/// Makes three tests of each function, for what each protocol does in its own way.
macro_rules! in_all_protocols {
    ($($name:ident),* $(,)?) => {
        in_both_protocols! { $($name),* }

        mod responses {$(
            #[tokio::test]
            async fn $name() {
                super::$name(super::Protocol::Responses).await;
            }
        )*}
    };
}

mod access;
mod agent_tools;
mod chaos;
mod claude;
mod code;
mod commands;
mod delivery;
mod environment;
mod faults;
mod forges;
mod input;
mod layout;
mod mcp;
mod memory;
mod models;
mod modes;
mod operating;
mod people;
mod pipelines;
mod plans;
mod portals;
mod released;
mod scripts;
mod statements;
mod steering;
mod steps;
mod streams;
mod tools;
mod unknown_kinds;
mod web;
mod work;
mod workspace_stream;
mod world;
