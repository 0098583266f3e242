//! The settings that make property tests repeatable and quick.

use proptest::test_runner::{Config, RngSeed};

pub(crate) fn config() -> Config {
    Config {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(0x5eed),
        failure_persistence: None,
        ..Config::default()
    }
}
