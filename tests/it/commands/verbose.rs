//! `-v` shows the nodes that were asked and the steps of a move, and nothing secret.

use crate::support::Cluster;

#[test]
fn verbose_names_each_node_and_step_but_no_password_or_payload() {
    let cluster = Cluster::start(3);
    for node in &cluster.nodes {
        node.user("oncall", "+@all ~* >hunter2");
    }
    let (from, to) = (cluster.owner("mail:dlq"), cluster.owner("mail"));
    assert_ne!(from.port(), to.port());
    from.rpush_all("mail:dlq", [r#"{"card":"confidential"}"#]);
    let output = cluster
        .redlq("redrive mail:dlq --create --yes -v --user oncall --password hunter2")
        .run()
        .exits(0);
    for step in ["reserve", "publish", "close"] {
        assert!(
            output.stderr.contains(&format!("step {step}")),
            "{}",
            output.stderr
        );
    }
    for node in [from, to] {
        assert!(
            output
                .stderr
                .contains(&format!("asking {}", node.address()))
        );
    }
    assert!(!output.stderr.contains("confidential"), "{output}");
    assert!(!output.stdout.contains("asking"), "{output}");
    output.never_says("hunter2");
}
