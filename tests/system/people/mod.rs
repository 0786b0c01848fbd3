//! People in the loop: questions, plan exits, guardrails, and who may decide.

mod commands;
mod deciding;
mod exits;
mod guardrails;
mod questions;
