//! What each command does, and what all of them share.

mod audit;
mod command_line;
mod completions;
mod consent;
mod editing;
mod enforce;
mod export;
mod gentleness;
mod habits;
mod journal;
mod least_acl;
mod policy_file;
mod policy_recipes;
mod profiles;
mod purge;
mod redrive;
mod refusals;
mod repair;
mod restore;
mod round_trips;
mod selection;
mod status;
mod triage;
mod trim;
mod verbose;
mod whole_reports;
