//! Times (epoch milliseconds) and durations, to and from text. The only user of `chrono`.

use std::time::Duration;

use chrono::{DateTime, Local, NaiveDate, NaiveDateTime, SecondsFormat, TimeZone, Utc};

/// Keeps sums of times and durations far from overflow.
const LONGEST: Duration = Duration::from_secs(1_000 * 365 * 86_400);
/// The end of the year 9999, past which RFC 3339 has no spelling.
const LATEST: i64 = 253_402_300_799_999;
const NAIVE_FORMATS: [&str; 4] = [
    "%Y-%m-%d %H:%M:%S%.f",
    "%Y-%m-%dT%H:%M:%S%.f",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%dT%H:%M",
];

pub(crate) fn now() -> i64 {
    Utc::now().timestamp_millis()
}

pub(crate) fn millis(duration: Duration) -> i64 {
    duration.min(LONGEST).as_millis() as i64
}

pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    const HINT: &str = "write it like 500ms, 90s, 5m, 2h or 7d";
    // humantime would read `5M` as five months.
    if text.contains('M') {
        return Err(format!("M could mean minutes or months; {HINT}"));
    }
    match humantime::parse_duration(text) {
        Ok(duration) if duration <= LONGEST => Ok(duration),
        Ok(_) => Err(format!("that is over a thousand years; {HINT}")),
        Err(_) => Err(format!("not a duration; {HINT}")),
    }
}

/// A time that a person typed: a duration ago, RFC 3339, or a local date with an optional time.
pub(crate) fn parse_time(text: &str) -> Result<i64, String> {
    if let Ok(ago) = parse_duration(text) {
        return Ok(now() - millis(ago));
    }
    if let Ok(time) = DateTime::parse_from_rfc3339(text) {
        return Ok(time.timestamp_millis());
    }
    let midnight = || {
        NaiveDate::parse_from_str(text, "%Y-%m-%d")
            .ok()?
            .and_hms_opt(0, 0, 0)
    };
    let local = parse_naive(text).or_else(midnight).ok_or(
        "not a time; write it like 2h (ago), 2026-12-25, '2026-12-25 14:00' or 2026-12-25T14:00:00Z",
    )?;
    let time = Local.from_local_datetime(&local).single();
    time.map(|time| time.timestamp_millis()).ok_or_else(|| {
        "the clocks changed at that local time; give its offset, like 2026-10-25T02:30:00+02:00"
            .into()
    })
}

/// A time that a program wrote: ISO 8601 (UTC unless it says otherwise), or an epoch number in
/// seconds, milliseconds, microseconds or nanoseconds.
pub(crate) fn parse_timestamp(text: &str) -> Option<i64> {
    if let Ok(time) = DateTime::parse_from_rfc3339(text) {
        return Some(time.timestamp_millis());
    }
    if let Ok(number) = text.parse::<f64>() {
        let ms = match number {
            1e8..1e11 => number * 1e3,
            1e11..1e14 => number,
            1e14..1e17 => number / 1e3,
            1e17..1e20 => number / 1e6,
            _ => return None,
        };
        return Some(ms.round() as i64);
    }
    let with_offset = || DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M:%S%.f%z").ok();
    let utc = parse_naive(text).or_else(|| with_offset().map(|time| time.naive_utc()))?;
    Some(utc.and_utc().timestamp_millis())
}

fn parse_naive(text: &str) -> Option<NaiveDateTime> {
    NAIVE_FORMATS
        .iter()
        .find_map(|format| NaiveDateTime::parse_from_str(text, format).ok())
}

/// The time, unless it is too wild to be one.
pub(crate) fn plausible(ms: i64) -> Option<i64> {
    (0..=LATEST).contains(&ms).then_some(ms)
}

fn utc(ms: i64) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(ms.clamp(0, LATEST)).unwrap_or_default()
}

pub(crate) fn rfc3339(ms: i64) -> String {
    utc(ms).to_rfc3339_opts(SecondsFormat::Millis, true)
}

/// Local time with its zone, for people.
pub(crate) fn local(ms: i64) -> String {
    in_local_zone(ms, "%Y-%m-%d %H:%M:%S %:z")
}

/// Local time without its year and zone, for a table.
pub(crate) fn local_in_year(ms: i64) -> String {
    in_local_zone(ms, "%b %e %H:%M:%S")
}

fn in_local_zone(ms: i64, format: &str) -> String {
    utc(ms).with_timezone(&Local).format(format).to_string()
}

/// A UTC time that is safe in a file name.
pub(crate) fn file_stamp(ms: i64) -> String {
    utc(ms).format("%Y%m%dT%H%M%SZ").to_string()
}

/// A duration that `parse_duration` reads back exactly, to the millisecond.
pub(crate) fn exact(ms: i64) -> String {
    let units = [
        (86_400_000, "d"),
        (3_600_000, "h"),
        (60_000, "m"),
        (1_000, "s"),
    ];
    let fits = units
        .into_iter()
        .find(|(size, _)| ms != 0 && ms % size == 0);
    let (size, unit) = fits.unwrap_or((1, "ms"));
    format!("{}{unit}", ms / size)
}

/// A duration at a glance: its two largest units.
pub(crate) fn rough(ms: i64) -> String {
    let seconds = ms / 1_000;
    let (large, small) = match seconds {
        ..1 => return format!("{}ms", ms.max(0)),
        1..60 => return format!("{seconds}s"),
        60..3_600 => ((seconds / 60, 'm'), (seconds % 60, 's')),
        3_600..86_400 => ((seconds / 3_600, 'h'), (seconds / 60 % 60, 'm')),
        _ => ((seconds / 86_400, 'd'), (seconds / 3_600 % 24, 'h')),
    };
    match small.0 {
        0 => format!("{}{}", large.0, large.1),
        _ => format!("{}{} {}{}", large.0, large.1, small.0, small.1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_timestamps_agree_in_every_spelling() {
        for text in [
            "2026-12-25T05:14:28.135+00:00",
            "2026-12-25T06:14:28.135+0100",
            "2026-12-25 05:14:28.135",
            "1798175668.135",
            "1798175668135",
            "1798175668135000",
        ] {
            assert_eq!(parse_timestamp(text), Some(1_798_175_668_135), "{text}");
        }
        for text in ["12", "NaN", "inf", "-1798175668", "yesterday"] {
            assert_eq!(parse_timestamp(text), None, "{text}");
        }
    }

    #[test]
    fn exact_durations_read_back() {
        for ms in [0, 1, 1_500, 60_000, 90_000, 86_400_000] {
            assert_eq!(parse_duration(&exact(ms)).map(millis), Ok(ms));
        }
    }
}
