#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| redlq::fuzzing::payloads(data));
