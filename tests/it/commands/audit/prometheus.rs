//! What `examples/` ships for monitoring, against a real Prometheus.

use std::collections::BTreeSet;
use std::process::Command;

use regex::Regex;
use serde_json::Value;

use super::incidents::{play, stage};
use super::monitor::{Monitor, ask, exit_code};
use crate::support::{Port, Running, Server, items, samples, staged, string, wait_for, wait_until};

const RULES: &str = include_str!("../../../../examples/prometheus/redlq.rules.yml");
const DASHBOARD: &str = include_str!("../../../../examples/grafana/redlq.json");
const MANIFEST: &str = include_str!("../../../../examples/kubernetes/redlq.yml");

struct Prometheus {
    address: String,
    _process: Running,
    _port: Port,
}

impl Prometheus {
    /// The rules are those that are shipped, but they wait for a second where those wait for minutes.
    fn scraping(server: &Server, monitor: &Monitor) -> Self {
        let (port, folder) = (Port::reserve(), server.folder());
        let address = format!("127.0.0.1:{}", port.number);
        let rules = Regex::new(r"(for:|offset) \d+m")
            .unwrap()
            .replace_all(RULES, "$1 1s");
        let settings = format!(
            "global: {{scrape_interval: 250ms, evaluation_interval: 250ms}}\nrule_files: [rules.yml]\n\
             scrape_configs: [{{job_name: redlq, static_configs: [{{targets: ['{}']}}]}}]",
            monitor.address
        );
        std::fs::write(folder.join("rules.yml"), &*rules).unwrap();
        std::fs::write(folder.join("prometheus.yml"), settings).unwrap();
        let mut command = Command::new("prometheus");
        command.args([
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=data",
            "--web.listen-address",
            &address,
        ]);
        Self {
            _process: Running::spawn(command.current_dir(folder)),
            address,
            _port: port,
        }
    }

    /// The series that a query returns. There are none until Prometheus is ready.
    fn query(&self, query: &str) -> Vec<Value> {
        let query = String::from_iter(url::form_urlencoded::byte_serialize(query.as_bytes()));
        match ask(&self.address, &format!("GET /api/v1/query?query={query}")) {
            Some((200, body)) => {
                items(&serde_json::from_str::<Value>(&body).unwrap()["data"]["result"]).to_vec()
            }
            None | Some((503, _)) => Vec::new(),
            Some((_, body)) => panic!("{body} for {query}"),
        }
    }

    /// The alerts that have fired at any time.
    fn fired(&self) -> BTreeSet<String> {
        let alerts = self.query(r#"count_over_time(ALERTS{alertstate="firing"}[1h])"#);
        alerts
            .iter()
            .map(|alert| string(&alert["metric"]["alertname"]).to_owned())
            .collect()
    }
}

/// Something for every rule and every panel.
fn troubled() -> Server {
    let server = staged("G; XADD s 1700000000000-0 n 1; XADD lost 1-0 n 1; XGROUP CREATE lost g 0");
    server.cmds("XREADGROUP GROUP g c STREAMS lost >; XDEL lost 1-0");
    for case in [
        "bullmq-parent-blocked",
        "rq-deferred",
        "celery-eta-redelivered",
    ] {
        stage(&server, case);
    }
    let job = r#"'{"class":"Ok","args":[],"jid":"$I","queue":"mail","retry_count":1,"enqueued_at":$NOW-60}'"#;
    play(
        &server,
        &[
            &format!("150x ZADD retry $NOW+600 {job}"),
            &format!("9x LPUSH queue:mail {job}"),
        ],
    );
    play(
        &server,
        &[
            "HSET dramatiq:q.msgs a {}",
            "RPUSH dramatiq:q a",
            "SADD resque:queues q",
            "SADD asynq:queues q",
        ],
    );
    server
}

#[test]
fn prometheus_fires_every_rule_and_has_data_for_every_panel() {
    let mut server = troubled();
    server.cmd("DEL dramatiq:q dramatiq:q.msgs");
    let monitor = Monitor::start(&server, "--match * --every 250ms");
    let prometheus = Prometheus::scraping(&server, &monitor);
    let dashboard: Value = serde_json::from_str(DASHBOARD).unwrap();
    let targets = items(&dashboard["panels"])
        .iter()
        .flat_map(|panel| items(&panel["targets"]));
    let queries: Vec<_> = targets.map(|target| string(&target["expr"])).collect();
    assert!(queries.len() >= 10, "{queries:?}");
    for query in queries {
        let query = query.replace("$instance", ".*").replace("$queue", ".*");
        wait_until(&format!("data for {query}"), || {
            !prometheus.query(&query).is_empty()
        });
    }
    for variable in items(&dashboard["templating"]["list"])
        .iter()
        .filter(|variable| variable["type"] == "query")
    {
        let call = string(&variable["query"])
            .strip_prefix("label_values(")
            .unwrap();
        let (series, label) = call.trim_end_matches(')').rsplit_once(", ").unwrap();
        assert!(
            prometheus.query(&series.replace("$instance", ".*"))[0]["metric"][label].is_string(),
            "{variable}"
        );
    }

    let before = prometheus.fired();
    assert!(
        !before.contains("RedisQueueAuditBroken") && !before.contains("RedisQueueMemory"),
        "{before:?}"
    );
    server.cmd("SETRANGE ballast 50000000 x");
    let used: u64 = server.info("used_memory").unwrap().parse().unwrap();
    server.cmd(&format!("CONFIG SET maxmemory {}", used * 100 / 93));
    wait_until("the alerts about memory and dead letters", || {
        server.cmd("XADD s:dlq * n 1");
        let fired = prometheus.fired();
        fired.contains("RedisQueueMemory") && fired.contains("RedisQueueDeadLettersGrowing")
    });
    server.kill();
    wait_until("the alert about the audit", || {
        prometheus.fired().contains("RedisQueueAuditBroken")
    });
    drop(monitor);
    wait_until("the alert about the monitor", || {
        !prometheus
            .query(r#"ALERTS{alertname="RedisQueueAuditStopped", alertstate="firing"}"#)
            .is_empty()
    });
    let shipped = RULES
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("- alert: ")?.to_owned()));
    assert_eq!(prometheus.fired(), shipped.collect());
}

#[test]
fn the_manifest_has_a_user_who_can_check_everything_and_write_nothing() {
    let server = troubled();
    let rules = MANIFEST
        .split_whitespace()
        .filter(|word| word.starts_with(['+', '~']));
    let url = server.user("redlq", &Vec::from_iter(rules).join(" "));
    let user = crate::support::Client::new(&url);
    for write in [
        "DEL s",
        "XADD s * n 1",
        "EVAL 'return 1' 0",
        "CLIENT KILL ID 1",
        "XGROUP DESTROY s g",
    ] {
        assert_eq!(
            user.try_cmd(write).unwrap_err().code(),
            Some("NOPERM"),
            "{write}"
        );
    }

    // The pod's own address and its secret's path are the only arguments that can't be used here.
    std::fs::write(server.folder().join("password"), "redlq-secret\n").unwrap();
    let args = MANIFEST
        .lines()
        .filter_map(|line| line.trim().strip_prefix("- --"));
    let args = args
        .filter(|arg| !arg.starts_with("listen="))
        .map(|arg| format!("--{arg}"));
    let line = Vec::from_iter(args).join(" ").replace("/etc/redlq/", "");
    let monitor = Monitor::start(&server, &line);
    let metrics = wait_for("an audit", || {
        Some(monitor.until("a scrape", |_| true))
            .filter(|metrics| samples(metrics, "stale") == [0.0])
    });
    assert_eq!(
        (exit_code(&metrics), samples(&metrics, "audit_warnings")),
        (2.0, vec![0.0]),
        "{metrics}"
    );
}
