use super::{Details, Finding, Kind, Remedy, Severity, Tools};
use crate::model::Name;
use crate::queue::Stranded;
use crate::store::query::OpenReservation;
use crate::store::{Helper, helper_key};
use crate::time;
use crate::words::{CommandLine, counted};

fn finding(key: &Name, total: u64, message: String, remedy: Remedy) -> Finding {
    Finding::new(Kind::Stranded, Severity::Warning, message)
        .on(key)
        .with(Details::figure("total", total), remedy)
}

fn look_at(stranded: &Stranded) -> CommandLine {
    CommandLine::new(if stranded.sorted_set { "ZRANGE" } else { "LRANGE" })
        .arg(&stranded.key)
        .args(["0", "9"])
}

/// One of redlq's own moves across slots.
pub(in crate::audit) fn of_move(key: &Name, open: &OpenReservation, age: i64, tools: &Tools) -> Finding {
    let message = format!(
        "A move of {} to {} was interrupted {} ago.",
        counted(open.count, "entry"),
        open.to,
        time::rough(age)
    );
    let command =
        CommandLine::new("HMGET").arg(helper_key(key, Helper::Reservation)).args(["to", "count", "at"]);
    let remedy =
        Remedy::new(command, "Nothing is lost. Finish the move, or add --abort to give the entries back.");
    finding(key, open.count, message, remedy.with_shell(tools.repair_reservations(key)))
}

/// Only BabelQueue's own redrive takes from a DLQ, and it settles each entry at once.
pub(in crate::audit) fn of_sdk_redrive(dlq: &Name, stranded: &Stranded, tools: &Tools) -> Option<Finding> {
    let total = Some(stranded.overdue + stranded.undated).filter(|&total| total > 0)?;
    let message = format!(
        "{} left in {} by an interrupted run of BabelQueue's own redrive.",
        counted(total, "dead letter"),
        stranded.key
    );
    let remedy = match stranded.sorted_set || total < stranded.held {
        true => Remedy::new(look_at(stranded), "Run BabelQueue's own redrive again, which takes them back."),
        false => Remedy::new(
            look_at(stranded),
            "Once you know that no such redrive is running, put them back in the DLQ.",
        )
        .with_shell(tools.repair_reservations(dlq)),
    };
    Some(finding(dlq, total, message, remedy))
}

pub(in crate::audit) fn of_workers(queue: &Name, stranded: &Stranded) -> Option<Finding> {
    let total = Some(stranded.overdue).filter(|&total| total > 0)?;
    let message = format!(
        "{} in {} long past the deadline, reserved by a worker that is gone.",
        counted(total, "message"),
        stranded.key
    );
    Some(finding(
        queue,
        total,
        message,
        Remedy::new(look_at(stranded), "Start a worker for this queue: it takes overdue reservations back."),
    ))
}
