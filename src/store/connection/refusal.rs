//! Turns the server's error replies into typed errors. No other code reads their text.

use crate::model::StoreError;

/// `subject` names the command and its key.
pub(super) fn classify(reply: &redis::ServerError, subject: &str) -> StoreError {
    let details = reply.details().unwrap_or_default();
    // A script's error ends with its hash and line, which help nobody on call.
    let said = details
        .split(" script: ")
        .next()
        .unwrap_or(details)
        .trim_end_matches('.')
        .to_owned();
    let subject = subject.to_owned();
    // Redis 6.2 wraps the error of a command inside a script in one of its own.
    let in_script = |word: &str| details.contains("user_script") && details.contains(word);
    let wrapped = [
        "NOPERM",
        "NOAUTH",
        "WRONGTYPE",
        "READONLY",
        "OOM",
        "NOREPLICAS",
        "MISCONF",
    ];
    let mut code = wrapped
        .into_iter()
        .find(|code| in_script(&format!("{code} ")))
        .unwrap_or(reply.code());
    if ["can't run", "can't access", "ACL failure"]
        .into_iter()
        .any(in_script)
    {
        code = "NOPERM";
    }
    // Some services put their own ERR before the code.
    if said.starts_with("CROSSSLOT") {
        code = "CROSSSLOT";
    }
    let is_too_large = [
        "invalid bulk length",
        "invalid multibulk length",
        "max request size",
        "request too large",
    ]
    .iter()
    .any(|words| said.to_lowercase().contains(words));
    // A server makes these refusals at a script's first write or not at all.
    let precedes_writes = matches!(code, "OOM" | "READONLY" | "NOREPLICAS" | "MISCONF");
    let error = match code {
        "ERR" if is_too_large => StoreError::TooLarge(said),
        "NOPERM" if said.contains("'eval") => StoreError::ScriptsDenied { subject, said },
        "NOPERM" => StoreError::Denied { subject, said },
        "NOAUTH" => StoreError::PasswordRequired,
        "WRONGTYPE" => StoreError::WrongType { subject, said },
        "READONLY" => StoreError::Replica,
        "OOM" => StoreError::Full,
        "NOGROUP" => StoreError::NoSuchGroup(said),
        "NOSCRIPT" => StoreError::NoScript,
        "CROSSSLOT" => StoreError::CrossSlot(subject),
        "TRYAGAIN" | "CLUSTERDOWN" | "LOADING" | "MASTERDOWN" | "BUSY" | "NOREPLICAS" | "MOVED"
        | "ASK" => StoreError::NotReady(format!("{code} {said}")),
        _ if said.starts_with("no such key") => StoreError::NoSuchKey(subject),
        _ => StoreError::Refused {
            subject,
            said: format!("{code} {said}"),
        },
    };
    if details.contains("user_script") && !precedes_writes {
        StoreError::InScript(error.into())
    } else {
        error
    }
}
