//! The long form of a test that `make test` runs in brief.

use super::round_trips::nothing_is_trimmed_away;

#[test]
fn a_redrive_larger_than_eggais_default_cap_loses_nothing() {
    nothing_is_trimmed_away(12_000, "", "");
}
