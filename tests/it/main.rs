//! The real binary against real servers, a module to a behaviour.

mod audit;
mod basics;
mod incident;
mod policy;
mod production;
mod support;
