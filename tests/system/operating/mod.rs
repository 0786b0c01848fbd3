//! What an operator does and sees.

mod doctor;
mod fleet;
mod outages;
mod poolers;
mod removal;
mod restore;
mod sharing;
mod switches;
mod telemetry;
