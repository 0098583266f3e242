//! Readers for the Prometheus and JUnit renderings of an audit.

use quick_xml::events::Event;

/// The values of the metrics whose name ends in `suffix`.
pub fn samples(metrics: &str, suffix: &str) -> Vec<f64> {
    let named = |line: &&str| line.split(['{', ' ']).next().unwrap().ends_with(suffix);
    metrics
        .lines()
        .filter(named)
        .map(|line| line.rsplit(' ').next().unwrap().parse().unwrap())
        .collect()
}

/// How many elements have this name. Panics unless the document is well-formed XML 1.0.
pub fn junit_count(xml: &str, name: &str) -> usize {
    assert!(
        !xml.chars().any(|c| c < ' ' && !"\t\r\n".contains(c)),
        "a control character in {xml:?}"
    );
    let mut reader = quick_xml::Reader::from_str(xml);
    let (mut count, mut depth) = (0, 0);
    loop {
        let event = reader
            .read_event()
            .unwrap_or_else(|error| panic!("{error} in {xml}"));
        if let Event::Start(tag) | Event::Empty(tag) = &event {
            assert!(tag.attributes().all(|attribute| attribute.is_ok()), "{xml}");
            count += usize::from(tag.name().as_ref() == name);
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof => break,
            _ => {}
        }
    }
    assert!(depth == 0 && xml.contains("<testsuite"), "{xml}");
    count
}
