//! What a portal or a script builds on: the lists, the OpenAPI document and the command line.

mod clients;
mod lists;
mod scripts;
