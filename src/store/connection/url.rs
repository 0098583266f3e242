//! Reads a Redis URL as the applications beside it do.
//!
//! Errors never quote the URL: where it is malformed, its password can't be told from the rest.

use std::path::PathBuf;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::{Host, Url};

use super::endpoint::{Address, DEFAULT_PORT, Login, TlsOptions};

const PLAIN_SCHEMES: [&str; 2] = ["redis", "valkey"];
const TLS_SCHEMES: [&str; 2] = ["rediss", "valkeys"];
const SOCKET_SCHEMES: [&str; 5] = [
    "unix",
    "redis+unix",
    "valkey+unix",
    "redis+socket",
    "socket",
];
/// These name a Redis server too, so one of them must never be passed over for another server.
const SENTINEL_SCHEMES: [&str; 4] = [
    "sentinel",
    "redis+sentinel",
    "rediss+sentinel",
    "redis-sentinel",
];

const HONOURED_OPTIONS: [&str; 11] = [
    "db",
    "database",
    "dbindex",
    "tls",
    "ssl",
    "ssl_cert_reqs",
    "ssl_ca_certs",
    "ssl_certfile",
    "ssl_keyfile",
    "skip_verify",
    "virtual_host",
];
/// Any other option with such a name would change the server, the database or the security.
static WEIGHTY_OPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("tls|ssl|secure|cert|verify|sentinel|master|socket_?path|database|^db|^addr|^(host|port|path|sni|socket)$")
        .expect("a fixed pattern")
});

pub(super) struct Parsed {
    pub address: Address,
    pub login: Login,
    pub tls: Option<TlsOptions>,
}

fn scheme(url: &str) -> String {
    url.split_once("://")
        .unwrap_or_default()
        .0
        .to_ascii_lowercase()
}

pub(super) fn names_redis(url: &str) -> bool {
    [
        &PLAIN_SCHEMES[..],
        &TLS_SCHEMES,
        &SOCKET_SCHEMES,
        &SENTINEL_SCHEMES,
    ]
    .concat()
    .contains(&scheme(url).as_str())
}

pub(super) fn names_sentinels(url: &str) -> bool {
    SENTINEL_SCHEMES.contains(&scheme(url).as_str())
}

fn decode(part: &str) -> Option<String> {
    Some(percent_decode_str(part).decode_utf8_lossy().into_owned()).filter(|part| !part.is_empty())
}

/// The one value that the URL gives for something, in its own place or under any of these options.
fn agreed(
    url: &Url,
    what: &str,
    in_place: Option<String>,
    options: &[&str],
) -> Result<Option<String>, String> {
    let mut found = in_place;
    for (name, value) in url.query_pairs() {
        if options.contains(&&*name.to_ascii_lowercase()) && !value.is_empty() {
            if found.as_ref().is_some_and(|other| *other != value) {
                return Err(format!("two of its parts disagree about {what}"));
            }
            found = Some(value.into_owned());
        }
    }
    Ok(found)
}

fn switch(url: &Url, options: &[&str]) -> Result<Option<bool>, String> {
    match agreed(url, options[0], None, options)?
        .map(|value| value.to_ascii_lowercase())
        .as_deref()
    {
        None => Ok(None),
        Some("true" | "1" | "yes" | "on") => Ok(Some(true)),
        Some("false" | "0" | "no" | "off") => Ok(Some(false)),
        Some(_) => Err(format!(
            "its option {} is neither true nor false",
            options[0]
        )),
    }
}

fn tls(url: &Url) -> Result<Option<TlsOptions>, String> {
    let file = |option| Ok::<_, String>(agreed(url, option, None, &[option])?.map(PathBuf::from));
    let checks = agreed(url, "ssl_cert_reqs", None, &["ssl_cert_reqs"])?
        .map(|value| value.to_ascii_lowercase());
    let options = TlsOptions {
        sni: None,
        given_host: None,
        cacert: file("ssl_ca_certs")?,
        cert: file("ssl_certfile")?,
        key: file("ssl_keyfile")?,
        insecure: match checks
            .as_deref()
            .map(|value| value.trim_start_matches("cert_"))
        {
            None | Some("required" | "optional") => switch(url, &["skip_verify"])? == Some(true),
            Some("none") => true,
            Some(_) => {
                return Err("its option ssl_cert_reqs is not none, optional or required".into());
            }
        },
    };
    if options.cert.is_some() != options.key.is_some() {
        return Err("its options ssl_certfile and ssl_keyfile go together".into());
    }
    let is_tls_scheme = TLS_SCHEMES.contains(&url.scheme());
    let has_tls_options = checks.is_some() || options.cacert.is_some() || options.cert.is_some();
    match switch(url, &["tls", "ssl"])? {
        Some(false) if is_tls_scheme => Err("two of its parts disagree about TLS".into()),
        Some(true) => Ok(Some(options)),
        _ if is_tls_scheme => Ok(Some(options)),
        _ if has_tls_options => Err("it has options for TLS, but does not ask for TLS".into()),
        _ => Ok(None),
    }
}

fn refuse_what_cannot_be_honoured(url: &Url) -> Result<(), String> {
    for (name, value) in url.query_pairs() {
        let option = name.to_ascii_lowercase();
        // Host names are always checked.
        let is_met = option == "ssl_check_hostname" && value.eq_ignore_ascii_case("true");
        if value.is_empty() && ["tls", "ssl"].contains(&option.as_str()) {
            return Err(format!("its option {name} is neither true nor false"));
        }
        if WEIGHTY_OPTION.is_match(&option)
            && !HONOURED_OPTIONS.contains(&option.as_str())
            && !is_met
        {
            return Err(format!("its option {name} can't be honoured"));
        }
    }
    Ok(())
}

pub(super) fn parse(text: &str) -> Result<Parsed, String> {
    if !names_redis(text) {
        return Err("not a Redis URL".into());
    }
    // The `url` crate refuses credentials before an empty host, as in unix://user@/path.
    let (start, rest) = text.split_once("://").unwrap_or_default();
    let text = match rest.split_once('/') {
        Some((authority, path)) if authority.ends_with('@') => {
            format!("{start}://{authority}localhost/{path}")
        }
        _ => text.to_owned(),
    };
    let url = Url::parse(&text).map_err(|error| error.to_string())?;
    refuse_what_cannot_be_honoured(&url)?;

    let (address, db) = if SOCKET_SCHEMES.contains(&url.scheme()) {
        let path = decode(url.path()).ok_or("the socket's path is missing")?;
        (Address::Unix(path.into()), None)
    } else {
        let host = match url.host() {
            Some(Host::Ipv6(address)) => address.to_string(),
            Some(host) => host.to_string(),
            None => "127.0.0.1".into(),
        };
        (
            Address::Tcp(host, url.port().unwrap_or(DEFAULT_PORT)),
            decode(url.path().trim_matches('/')),
        )
    };
    let db = agreed(
        &url,
        "the database",
        db,
        &["db", "database", "dbindex", "virtual_host"],
    )?;
    let password = agreed(
        &url,
        "the password",
        url.password().and_then(decode),
        &["password", "pass", "auth"],
    )?;
    let login = Login {
        user: agreed(
            &url,
            "the user",
            decode(url.username()),
            &["user", "username"],
        )?,
        // The `url` crate drops the colon of `user:@host`, which says that this is a user.
        has_lone_name: !url.username().is_empty() && password.is_none() && !text.contains(":@"),
        user_may_be_secret: !url.username().is_empty() && password.is_none(),
        password,
        db: db
            .map_or(Ok(0), |db| db.parse())
            .map_err(|_| "the database is not a number")?,
    };
    Ok(Parsed {
        address,
        login,
        tls: tls(&url)?,
    })
}

/// The text with the credentials of any URL in it hidden. A URL typed in the wrong place would
/// otherwise come back in an error.
pub(crate) fn redact(text: &str) -> String {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(://(?:[^\s:@]*:)?)\S*(@)|((?i)[?&](?:\w*pass(?:word)?|auth)=)[^\s&']*")
            .expect("a fixed pattern")
    });
    if !text.contains("://") {
        return text.to_owned();
    }
    SECRET.replace_all(text, "${1}${3}***${2}").into_owned()
}
