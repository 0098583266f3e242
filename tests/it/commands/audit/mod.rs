//! `audit` tells the truth on every server.

mod cases;
mod consumers;
mod dead_letters;
mod discovery;
mod falsely_green;
mod findings;
mod gate;
mod healthy;
mod lag;
mod library;
mod model;
mod outputs;
mod permissions;
mod recipes;
mod remedies;
mod scope;
mod under_policy;
