use super::{Worded, with_cause};
use crate::model::{Handshake, PemFile, StoreError, TlsFailure};

impl Worded for StoreError {
    fn worded(&self) -> String {
        let next = match self {
            Self::Unreachable { .. } => {
                "check that the server is running, and the address in --url, --host or --port"
            }
            Self::Timeout { handshake, .. } => {
                let hint = if *handshake == Handshake::SilentOverTls {
                    tls_hint(*handshake)
                } else {
                    ""
                };
                &format!("check its load and the network, or raise --timeout{hint}")
            }
            Self::Dropped { handshake, .. } | Self::NotRedis { handshake, .. } => {
                return format!("{self}{}", tls_hint(*handshake));
            }
            Self::Tls { failure, .. } => match failure {
                TlsFailure::UnknownIssuer => "name that CA with --cacert",
                TlsFailure::WrongName(_) => {
                    "connect by a name that it lists, or give that name with --sni"
                }
                TlsFailure::SelfSigned => "to trust it, give that very certificate with --cacert",
                TlsFailure::Nameless => {
                    "issue it again with a subjectAltName, or skip the check with --insecure"
                }
                TlsFailure::OutOfDate(_) => return self.to_string(),
                TlsFailure::CertificateRequired => "give one with --cert and --key",
                TlsFailure::Refused(_) => "check --cert and --key",
                TlsFailure::BadCertificate(_) => "check the server's certificate, and --cacert",
                TlsFailure::NotTls => "drop --tls, or use redis:// instead of rediss://",
            },
            Self::TlsSettings(_) => "check that --cacert, --cert and --key name PEM files",
            Self::TlsName(_) => "check --sni",
            Self::TlsFile { file, .. } => match file {
                PemFile::Authority => "check --cacert",
                PemFile::Certificate => "check --cert",
                PemFile::Key => "check --key",
            },
            Self::PasswordRequired => "give it with --password-file, REDLQ_PASSWORD or the URL",
            Self::NoPasswordSet(_) => {
                "leave it out (REDLQ_PASSWORD and REDISCLI_AUTH too), or add --user"
            }
            Self::LoginFailed { .. } => "check the password and --user",
            Self::Database { .. } => "check --db or the URL",
            Self::RecordsDatabase { .. } => "check --results-db",
            Self::IsSentinel(address) => &format!("use --sentinel {address} --master NAME"),
            Self::NotSentinel(_) => "check the port in --sentinel, or use --url",
            Self::SentinelLogin(_) => "check --sentinel-password and --sentinel-user",
            Self::UnknownMaster { .. } => "check --master against SENTINEL MASTERS",
            Self::NoSentinel(cause) => {
                return format!(
                    "no Sentinel given by --sentinel answered: {}",
                    cause.worded()
                );
            }
            Self::Denied { .. } | Self::ScriptsDenied { .. } => {
                "grant that with ACL SETUSER, or choose another user with --user"
            }
            Self::WriteDenied { command, .. } => &format!(
                "grant +{} with ACL SETUSER, or choose another user with --user",
                command.to_lowercase()
            ),
            Self::WrongType { .. } | Self::NoSuchKey(_) => "check the key's name and --db",
            Self::NoSuchGroup(_) => "`redlq status` on the stream lists its groups",
            Self::Replica => "point --url at the primary, or use --sentinel",
            Self::TooFewReplicas { .. } => {
                "bring them back, or go on without them with --wait-replicas 0"
            }
            Self::DestinationType { .. } => "check its name, or choose another with --to",
            Self::DestinationGone(_) => "create it, or add --create",
            Self::ReaderAdded(_) => "redrive and repair allow that with --fan-out",
            Self::OutOfIds(_) => "choose another with --to",
            Self::LeftReserved { .. } => {
                "the next run, or `redlq repair reservations`, finishes it"
            }
            // The text of each of these has its next step, or there is none to take.
            Self::StillReplica(..)
            | Self::Full
            | Self::NoScript
            | Self::CrossSlot(..)
            | Self::JobAcrossSlots(..)
            | Self::TooLarge(..)
            | Self::NotReady(..)
            | Self::Refused { .. }
            | Self::UnexpectedReply(..)
            | Self::NoMemoryFigures
            | Self::ReaderGone { .. }
            | Self::OriginalTaken { .. }
            | Self::TooManyFields(..)
            | Self::RestoreUnderWay
            | Self::NotAJournal
            | Self::NoRandomness(..)
            | Self::UnreadableReservation(..)
            | Self::Aborted
            | Self::WhileGreeting(..)
            | Self::InScript(..)
            | Self::AfterLostReply(..)
            | Self::GivenBack(..)
            | Self::CannotGiveBack { .. } => "",
        };
        let cause = self
            .cause()
            .map_or_else(|| self.to_string(), |cause| with_cause(self, cause));
        if next.is_empty() {
            cause
        } else {
            format!("{cause}; {next}")
        }
    }
}

fn tls_hint(handshake: Handshake) -> &'static str {
    match handshake {
        Handshake::Answered => "",
        Handshake::SilentOverTls => {
            ". If the port does not speak TLS, drop --tls or use redis://; if it wants a client certificate, give --cert and --key"
        }
        Handshake::SilentInPlain => ". If the port expects TLS, add --tls or use rediss://",
    }
}
