//! Reaches the right server: addresses and logins, one link to each node, and routing between them.

mod call;
mod endpoint;
mod link;
mod refusal;
mod resp;
mod router;
mod sentinel;
pub(super) mod slots;
mod socket;
mod tls;
mod url;

pub(super) use call::{Call, Route};
pub use endpoint::ConnectOptions;
pub(crate) use endpoint::{Address, Endpoint, ProfileUse, TlsOptions};
pub(super) use router::{Deliver, Resend, Router};
pub(crate) use slots::{Helper, helper_key};
pub(crate) use url::redact;
