//! Asks Sentinel where the primary is.

use std::sync::mpsc;

use redis::Value;

use super::endpoint::{Address, Endpoint, Sentinels};
use super::link::{Link, Peer};
use super::refusal::classify;
use crate::model::{Fault, StoreError};
use crate::store::{Result, reply};

/// Asks every Sentinel at once, so that dead ones cost no time, and takes the first answer.
pub(super) fn find_primary(endpoint: &Endpoint, sentinels: &Sentinels) -> Result<Address> {
    let (sender, answers) = mpsc::channel();
    for address in &sentinels.addresses {
        let peer = Peer {
            address: address.clone(),
            tls: endpoint.tls.clone(),
            timeout: endpoint.timeout,
        };
        let (sender, sentinels) = (sender.clone(), sentinels.clone());
        std::thread::spawn(move || sender.send(ask(peer, &sentinels)).is_ok());
    }
    drop(sender);
    // A Sentinel that answered and refused says more than one that is down.
    let (mut refusal, mut silence) = (None, None);
    for answer in answers {
        match answer {
            Ok(primary) => return Ok(primary),
            Err(error)
                if matches!(
                    error.fault(),
                    Fault::Unreachable | Fault::Timeout | Fault::Dropped
                ) =>
            {
                silence.get_or_insert(StoreError::NoSentinel(error.into()))
            }
            Err(error) => refusal.get_or_insert(error),
        };
    }
    Err(refusal
        .or(silence)
        .unwrap_or(StoreError::UnexpectedReply("SENTINEL")))
}

fn ask(peer: Peer, sentinels: &Sentinels) -> Result<Address> {
    let (address, master) = (peer.address.to_string(), &sentinels.master);
    let mut link = match Link::open(peer, &sentinels.login) {
        Err(error) if error.fault() == Fault::Login => {
            return Err(StoreError::SentinelLogin(address));
        }
        link => link?,
    };
    tracing::debug!("asking Sentinel {address} for the primary");
    match link.call(
        redis::cmd("SENTINEL")
            .arg("GET-MASTER-ADDR-BY-NAME")
            .arg(master),
    )? {
        Value::Nil => Err(StoreError::UnknownMaster {
            address,
            master: master.clone(),
        }),
        Value::ServerError(_) if !link.hello.sentinel => Err(StoreError::NotSentinel(address)),
        Value::ServerError(error) => Err(classify(&error, "SENTINEL")),
        found => reply::tuple(found)
            .and_then(|[host, port]| {
                Some(Address::Tcp(
                    reply::text(host)?,
                    reply::text(port)?.parse().ok()?,
                ))
            })
            .ok_or(StoreError::UnexpectedReply("SENTINEL")),
    }
}
