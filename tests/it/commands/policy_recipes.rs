//! What `docs/policy.md` and `examples/redlq.toml` show is run as shown.

use crate::support::{POLICY_DOCS, command_lines, governed};

#[test]
fn every_command_line_works_with_the_example_file() {
    let server = governed(
        include_str!("../../../examples/redlq.toml"),
        "XGROUP CREATE orders billing 0 MKSTREAM; XGROUP CREATE orders shipping 0;
         XGROUP CREATE orders:billing:retry billing 0 MKSTREAM; XADD orders * n 1",
    );
    let lines = command_lines(POLICY_DOCS);
    assert!(lines.len() >= 5, "{lines:?}");
    for line in lines {
        assert_eq!(
            server
                .shell(&line.replace("/etc/", ""))
                .run()
                .exits(0)
                .stderr,
            "",
            "{line}"
        );
    }
}
