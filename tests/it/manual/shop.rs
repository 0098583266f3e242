//! The server of the manual's examples: a shop on a bad day.

use serde_json::{Value, json};

use crate::support::{Server, words};

const SIDEKIQ_QUEUES: [&str; 3] = ["invoices", "refunds", "reports"];

pub fn staged() -> Server {
    let server = Server::start();
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    stage_workers(&server, now);
    stage_outage(&server, now);
    stage_junk(&server, now);
    stage_dead_letters(&server, now);
    server
}

/// Stands in for a BullMQ worker whose jobs all succeed.
pub fn send_emails(server: &Server) {
    while let Some(id) = server.query::<Option<String>>("RPOP bull:emails:wait") {
        server.cmd(&format!("DEL bull:emails:{id}"));
    }
}

fn stage_workers(server: &Server, now: u64) {
    let info = json!({"queues": SIDEKIQ_QUEUES});
    server.cmds(&format!(
        "SADD queues {}; SADD processes worker; HSET worker beat {now} info '{info}';
         HSET bull:emails:meta version bullmq:5.81.6 opts.maxLenEvents 10000;
         SET bull:emails:id 130; CLIENT SETNAME bull:emails",
        SIDEKIQ_QUEUES.join(" ")
    ));
}

fn sidekiq_job(number: u64, class: &str, queue: &str, now: u64) -> Value {
    let jid = u128::from(number) * 0x9e37_79b9_7f4a_7c15_f39c_c061 % (1 << 96);
    json!({
        "class": class, "queue": queue, "args": [number], "jid": format!("{jid:024x}"),
        "retry": true, "enqueued_at": now - 60,
    })
}

/// A tax service is down, and the jobs of two queues wait in back-off.
fn stage_outage(server: &Server, now: u64) {
    server.pipeline((0..900).map(|n| {
        let (class, queue) = match n % 3 {
            1 => ("RefundJob", "refunds"),
            _ => ("InvoiceJob", "invoices"),
        };
        let mut job = sidekiq_job(18_000 + n, class, queue, now);
        job["retry_count"] = json!(6);
        job["retried_at"] = json!(now - 1800 + 2 * n);
        job["error_class"] = json!("Errno::ECONNREFUSED");
        job["error_message"] = json!(format!("Connection refused by tax-{}.internal:443", n % 4));
        words(&format!("ZADD retry {} '{job}'", now + 3000))
    }));
}

/// A bad deploy has buried 20 reports under 500 jobs that nobody wants.
fn stage_junk(server: &Server, now: u64) {
    server.pipeline((1..=520).map(|n| {
        let class = if n % 26 == 0 {
            "ReportJob"
        } else {
            "ReindexJob"
        };
        let job = sidekiq_job(n, class, "reports", now);
        words(&format!("LPUSH queue:reports '{job}'"))
    }));
}

/// A mail provider turned BullMQ's jobs away, over a trickle of jobs with a bad payload.
fn stage_dead_letters(server: &Server, now: u64) {
    for n in 1..=130 {
        let (minutes_ago, locale, error) = match n {
            ..=10 => (130 - 12 * n, "EN", "no template for locale EN"),
            _ => (36 - n / 4, "en", "SMTP 421: too many connections"),
        };
        let at = (now - 60 * minutes_ago) * 1000;
        let (data, options) = (json!({"user": n, "locale": locale}), json!({"attempts": 3}));
        server.cmds(&format!(
            "HSET bull:emails:{n} name welcome data '{data}' opts '{options}' timestamp {at} \
             atm 3 ats 3 finishedOn {at} failedReason '{error}';
             ZADD bull:emails:failed {at} {n}"
        ));
    }
}
