//! A BullMQ queue with jobs in every state, beside a Sidekiq queue that fails in the same way.

use serde_json::json;

use crate::frameworks::jobs::support::now_ms;
use crate::support::{Server, words};

const FAILED_AT: i64 = 1_700_000_000_000;
/// Two days and three and a half hours, which read as `2d 3h` for as long as any test runs.
const FAR: i64 = (51 * 60 + 30) * 60_000;
const STACK: &str = "
    at settle (/app/node_modules/axios/lib/core/settle.js:19:12)
    at IncomingMessage.emit (node:events:531:35)
    at async charge (/app/src/charge.js:41:18)";

fn add(server: &Server, id: usize, name: &str, at: i64, error: Option<&str>) {
    let data = json!({"order": 18_000 + id, "paid": false, "password": "hunter2"});
    let mut hash = words(&format!(
        "HSET bull:pay:{id} name {name} timestamp {at} delay 0 priority 0"
    ));
    hash.arg("data")
        .arg(data.to_string())
        .arg("opts")
        .arg(r#"{"attempts":5}"#);
    if let Some(error) = error {
        let stacks = json!([format!("Error: {error}{STACK}")]).to_string();
        hash.arg(&[
            "atm",
            "2",
            "ats",
            "2",
            "failedReason",
            error,
            "stacktrace",
            &stacks,
        ]);
        hash.arg("processedOn").arg(at);
    }
    server.send::<()>(&hash);
}

/// The queue `pay` has 6 waiting jobs (1 to 6, of which 2 and 5 are junk), 1 active, 12 retrying
/// (11 to 22, of which the last two have another error), 1 scheduled, 1 blocked, 1 done and 2 dead.
/// `mail` has 3 retrying.
pub fn outage() -> Server {
    let (server, now) = (Server::start(), now_ms());
    server.cmds(
        "HSET bull:pay:meta opts.maxLenEvents 10000 version bullmq:6.9.0; SET bull:pay:id 99",
    );
    for id in 1..=6 {
        add(
            &server,
            id,
            if id % 3 == 2 { "junk" } else { "charge" },
            now - FAR,
            None,
        );
        server.cmd(&format!("LPUSH bull:pay:wait {id}"));
    }
    let delay = |id: usize| {
        server.cmd(&format!(
            "ZADD bull:pay:delayed {} {id}",
            (now + FAR + id as i64) * 4_096
        ))
    };
    for id in 11..=22 {
        let (name, at) = (
            if id % 4 == 0 { "refund" } else { "charge" },
            FAILED_AT + (id * id) as i64 * 10_000,
        );
        add(
            &server,
            id,
            name,
            at,
            Some(if id > 20 {
                "订单没有地址"
            } else {
                "gateway is down"
            }),
        );
        delay(id);
    }
    for id in 31..=34 {
        add(&server, id, "charge", FAILED_AT, None);
    }
    delay(31);
    server.cmds("LPUSH bull:pay:active 32; SET bull:pay:32:lock w; ZADD bull:pay:waiting-children 1 33; ZADD bull:pay:completed 1 34");
    server.cmds("SADD bull:pay:33:dependencies bull:pay:32");
    for id in [41, 42] {
        add(&server, id, "charge", FAILED_AT, Some("gateway is down"));
        server.cmd(&format!(
            "ZADD bull:pay:failed {} {id}",
            FAILED_AT + id as i64 * 10_000
        ));
    }
    server.cmd("SADD queues mail");
    for n in 1..=3 {
        let job = json!({
            "class": "Receipt", "queue": "mail", "args": [18_010 + n], "jid": format!("jid-{n}"), "retry": true,
            "retry_count": 1, "retried_at": FAILED_AT / 1_000 + 900 * n,
            "error_class": "IOError", "error_message": "gateway is down",
        });
        server.send::<()>(
            words("ZADD retry")
                .arg((now + FAR) / 1_000 + n)
                .arg(job.to_string()),
        );
    }
    server
}

/// The ids that wait in `pay`, in the order in which workers take them.
pub fn waiting(server: &Server) -> Vec<usize> {
    let mut ids: Vec<usize> = server.query("LRANGE bull:pay:wait 0 -1");
    ids.reverse();
    ids
}
