//! Asks Sentinel where the primary is.

use std::sync::mpsc;

use redis::Value;

use super::endpoint::{Address, Endpoint, Sentinels};
use super::error::{Fault, Result, StoreError};
use super::link::{Link, Peer};
use super::reply;

/// Asks every Sentinel at once, so that dead ones cost no time, and takes the first answer.
pub(super) fn find_primary(endpoint: &Endpoint, sentinels: &Sentinels) -> Result<Address> {
    let (sender, answers) = mpsc::channel();
    for address in &sentinels.addresses {
        let peer = Peer { address: address.clone(), tls: endpoint.tls.clone(), timeout: endpoint.timeout };
        let (sender, sentinels) = (sender.clone(), sentinels.clone());
        std::thread::spawn(move || sender.send(ask(peer, &sentinels)).is_ok());
    }
    drop(sender);
    let mut failures = Vec::new();
    for answer in answers {
        match answer {
            Ok(primary) => return Ok(primary),
            Err(error) => failures.push(error),
        }
    }
    // A Sentinel that answered and refused says more than one that is down.
    match failures
        .iter()
        .find(|error| !matches!(error.fault, Fault::Unreachable | Fault::Timeout | Fault::Dropped))
    {
        Some(refusal) => Err(refusal.clone()),
        None => {
            let first = failures.first().map(ToString::to_string).unwrap_or_default();
            Err(StoreError::new(
                Fault::Unreachable,
                format!("no Sentinel given by --sentinel answered: {first}"),
            ))
        }
    }
}

fn ask(peer: Peer, sentinels: &Sentinels) -> Result<Address> {
    let (address, master) = (peer.address.clone(), &sentinels.master);
    let refused = |why: String| StoreError::new(Fault::Other, format!("Sentinel {address} {why}"));
    let mut link =
        Link::open(peer, &sentinels.login).map_err(|error| match error.to_string().contains("password") {
            true => refused("refused the login: wrong or missing password; check --sentinel-password".into()),
            false => error,
        })?;
    match link.call(redis::cmd("SENTINEL").arg("GET-MASTER-ADDR-BY-NAME").arg(master))? {
        Value::Nil => {
            Err(refused(format!("knows no master called {master}; check --master against SENTINEL MASTERS")))
        }
        Value::ServerError(_) if !link.hello.sentinel => {
            Err(refused("is not a Sentinel; check the port in --sentinel, or use --url".into()))
        }
        Value::ServerError(error) => Err(StoreError::from_reply(&error, "SENTINEL")),
        found => reply::tuple(found)
            .and_then(|[host, port]| Some(Address::Tcp(reply::text(host)?, reply::text(port)?.parse().ok()?)))
            .ok_or_else(|| StoreError::unexpected("SENTINEL")),
    }
}
