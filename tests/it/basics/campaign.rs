//! The long forms of tests that `make test` runs in brief.

use super::exactly_once::survives_kills;
use super::queue::Queue;

#[test]
fn pairs_of_redrives_killed_at_random_deliver_each_message_once() {
    for queue in Queue::BOTH {
        survives_kills(queue, 60, 2, 2);
    }
}

#[test]
fn a_redrive_larger_than_eggais_default_cap_loses_nothing() {
    super::sdk::nothing_is_trimmed_away(12_000, "", "");
}
