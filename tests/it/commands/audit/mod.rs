//! `audit` tells the truth on every server.

mod cases;
mod consumers;
mod dead_letters;
mod discovery;
mod falsely_green;
mod findings;
mod gate;
mod healthy;
pub mod incidents;
mod lag;
mod library;
mod model;
mod monitor;
mod outputs;
mod permissions;
mod prometheus;
mod recipes;
mod remedies;
mod scope;
mod stuck_work;
mod under_policy;
mod unjudged;
