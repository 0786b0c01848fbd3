//! What an operator does and sees.

mod doctor;
mod restore;
mod sharing;
mod switches;
mod telemetry;
