//! The policy file is changed from the console.

use super::driver::{Console, ENTER};
use crate::support::{Server, read_file};

const POLICY: &str = "\
# Ask the payments team first.
[queues.pay]
dead_letter = \"pay:dlq\" # Since May.

[dead_letters.\"pay:dlq\"]
";

fn on_policy(server: &Server) -> Console {
    server.cmds("XADD pay 1-1 a b; XGROUP CREATE pay billing $");
    let mut console = Console::open(server, "");
    console.shows("> pay").press("o", "Policy of pay");
    console
}

#[test]
fn a_dlq_is_declared_chosen_and_removed_and_the_comments_stay() {
    let server = Server::start();
    std::fs::write(server.folder().join("redlq.toml"), POLICY).unwrap();
    let mut console = on_policy(&server);
    console
        .shows("dead_letter pay:dlq (queue pay)")
        .press("x", "in use by queue pay");
    console.press("nlate\r", "+ [dead_letters.late]");
    assert_eq!(read_file(&server, "redlq.toml"), POLICY);

    console
        .agree("Saved")
        .press("e", "The expiry of pay")
        .press(ENTER, "+ expiry = \"late\"")
        .agree("expiry late");
    console
        .press("d", "The dead_letter of pay")
        .press(ENTER, "+ dead_letter = \"late\" # Since May.")
        .agree("dead_letter late");
    console
        .press("jx", "- [dead_letters.\"pay:dlq\"]")
        .agree("removed the DLQ");
    console
        .quit()
        .prints("redlq.toml: set the expiry of pay to late");
    assert_eq!(
        read_file(&server, "redlq.toml"),
        "# Ask the payments team first.\n[queues.pay]\ndead_letter = \"late\" # Since May.\nexpiry = \"late\"\n\n[dead_letters.late]\n"
    );
    server.redlq("enforce --dry-run").run().exits(0);
}

#[test]
fn the_first_change_creates_the_file() {
    let server = Server::start();
    let mut console = on_policy(&server);
    console
        .press("d", "Press n")
        .press("n", "> pay:dlq")
        .press(ENTER, "Press y")
        .agree("Saved");
    console.quit();
    assert_eq!(
        read_file(&server, "redlq.toml"),
        "[dead_letters.\"pay:dlq\"]\n"
    );
}
