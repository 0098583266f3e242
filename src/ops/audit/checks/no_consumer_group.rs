use super::{Details, Finding, Kind, RedisCommand, Remedy, Severity, StreamSnapshot};
use crate::model::Name;
use crate::words::counted;

pub(super) fn check(snapshot: &StreamSnapshot) -> Vec<Finding> {
    let mut findings = Vec::new();
    for group in snapshot.declared.iter().flatten() {
        if snapshot.stream.group(group).is_err() {
            findings.push(missing(snapshot, group));
        }
    }
    if findings.is_empty() && snapshot.stream.groups.is_empty() {
        findings.extend(groupless(snapshot));
    }
    findings
}

/// For a server whose clients get the error though no audited stream lacks all of its groups.
pub(in crate::ops::audit) fn nogroup_somewhere() -> Finding {
    let message = "Some client is getting NOGROUP right now, so its group or its stream is gone. The server does not say which, or in which database.";
    let remedy = Remedy::new(
        RedisCommand::new("INFO errorstats"),
        "Find the group in the consumers' logs, and create it with XGROUP CREATE. Declare groups in the policy, and the audit names it.",
    );
    Finding::new(Kind::NoConsumerGroup, Severity::Warning, message.into())
        .with(Details::None, remedy)
}

fn missing(StreamSnapshot { stream, .. }: &StreamSnapshot, group: &Name) -> Finding {
    let message = format!(
        "The policy declares the group {group}, which does not exist, so its consumers get NOGROUP."
    );
    let remedy = Remedy::new(
        RedisCommand::new("XGROUP CREATE")
            .args([&stream.key, group])
            .arg("0"),
        format!(
            "If the name is right, create it. It will be given all that the stream holds, which is {}.",
            counted(stream.info.length, "entry")
        ),
    );
    Finding {
        group: Some(group.clone()),
        ..Finding::new(Kind::NoConsumerGroup, Severity::Critical, message)
            .on(&stream.key)
            .with(Details::None, remedy)
    }
}

fn groupless(snapshot: &StreamSnapshot) -> Option<Finding> {
    let (key, length) = (&snapshot.stream.key, snapshot.stream.info.length);
    let (severity, why) = if snapshot.declared.is_some() {
        (
            Severity::Critical,
            ", though the policy declares it as a queue.",
        )
    } else if length == 0 {
        return None;
    } else if snapshot.nogroup_now {
        (
            Severity::Critical,
            ", and some client is getting NOGROUP right now. The server does not say on which stream.",
        )
    } else {
        (Severity::Info, ". That is fine if it is read with XREAD.")
    };
    let message = format!(
        "It has {} and no consumer group{why}",
        counted(length, "entry")
    );
    let remedy = Remedy::new(
        RedisCommand::new("XINFO GROUPS").arg(key),
        "If its consumers use a group, create that from id 0 with XGROUP CREATE, and find out what made the stream anew.",
    );
    Some(
        Finding::new(Kind::NoConsumerGroup, severity, message)
            .on(key)
            .with(Details::figure("total", length), remedy),
    )
}
