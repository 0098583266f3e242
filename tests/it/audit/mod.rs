//! `audit` tells the truth on every server, and `repair` carries out its remedies.

mod cases;
mod consumers;
mod dead_letters;
mod discovery;
mod gate;
mod healthy;
mod lag;

mod least_acl;
mod library;
mod model;
mod outputs;
mod permissions;
pub mod recipes;
mod remedies;
mod repair;
pub mod report;
pub mod stage;
