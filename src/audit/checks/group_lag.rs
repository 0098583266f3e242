use super::{Details, Finding, GroupSnapshot, Kind, Remedy, Severity, Tools, groups_of};
use crate::words::counted;

/// Gives `group-lag`, or `lag-unavailable` where the lag can't be had.
pub(super) fn check(group: &GroupSnapshot, _: &Tools) -> Option<Finding> {
    let lag = match &group.lag {
        Ok(lag) => lag,
        Err(why) => {
            let message =
                format!("The server's figure for lag can't be trusted here, and counting failed: {why}.");
            let remedy = Remedy::new(
                groups_of(group),
                "Compare the group's last-delivered-id with the stream's last id, or let this user run XRANGE.",
            );
            return Some(
                Finding::new(Kind::LagUnavailable, Severity::Info, message).with(Details::None, remedy),
            );
        }
    };
    let severity = Severity::at(lag.count, group.thresholds.lag)?;
    let message =
        format!("{}{} not read yet.", if lag.capped { "At least " } else { "" }, counted(lag.count, "entry"));
    let remedy = Remedy::new(
        groups_of(group),
        "Consumers are slower than producers, or stopped; check that they run, then add more.",
    );
    Some(Finding::new(Kind::GroupLag, severity, message).with(Details::figure("lag", lag.count), remedy))
}
