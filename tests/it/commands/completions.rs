//! Tab, pressed in a real bash and a real zsh.

use crate::support::Server;

const BASH: (&str, &str) = (
    "exec bash --norc -i",
    "source <(redlq completions bash); bind 'set show-all-if-ambiguous on'",
);
const ZSH: (&str, &str) = (
    "exec zsh -f -i",
    "autoload -U compinit; compinit -u -D; source <(redlq completions zsh)",
);

#[test]
fn files_are_offered_only_where_a_file_is_meant() {
    let server = Server::start();
    for (start, setup) in [BASH, ZSH] {
        let mut shell = server.shell(start).file("zebra.jsonl", "").on_terminal();
        // The function shadows the program, and shows what the line had become when Enter was pressed.
        shell.type_in(&format!(
            "{setup}; redlq() {{ echo \"got<$*>\"; }}; echo READY$((1+1))\n"
        ));
        shell.expect("READY2");
        for (typed, completed) in [
            ("redrive q --keep", "redrive q --keep-dead-letter"),
            ("triage zeb", "triage zeb"),
            ("triage whoam", "triage whoam"),
            ("triage q --cause zeb", "triage q --cause zeb"),
            ("triage --archive zeb", "triage --archive zebra.jsonl"),
            ("restore zeb", "restore zebra.jsonl"),
            ("restore f --to zeb", "restore f --to zeb"),
            ("audit -o nag", "audit -o nagios"),
        ] {
            shell.type_in(&format!("redlq {typed}\t\n"));
            shell.expect(&format!("got<{completed}>"));
        }
    }
}
