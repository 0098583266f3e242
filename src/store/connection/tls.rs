//! The TLS settings of one connection. Nothing is installed for the whole process.

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};

use super::TlsOptions;
use crate::model::{PemFile, StoreError, TlsFailure};
use crate::store::Result;

fn unusable(why: impl ToString) -> StoreError {
    StoreError::TlsSettings(why.to_string())
}

/// The settings for a connection to `host`, and the name to ask that server for.
pub(super) fn config(tls: &TlsOptions, host: &str) -> Result<(ClientConfig, ServerName<'static>)> {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but builds with only a C compiler"
    )]
    let provider = Arc::new(crypto::ring::default_provider());
    // A cluster or a Sentinel may announce a node by its IP, while its certificate is for the
    // name that the user gave. Either will do.
    let (name, ip) = match (&tls.sni, host.parse::<IpAddr>(), &tls.given_host) {
        (Some(sni), ..) => (sni.as_str(), None),
        (None, Ok(ip), Some(given)) => (given.as_str(), Some(ip)),
        _ => (host, None),
    };
    let name =
        ServerName::try_from(name.to_owned()).map_err(|_| StoreError::TlsName(name.into()))?;
    let verifier = Verifier::new(tls, ip, &provider)?;
    let builder = ClientConfig::builder_with_provider(Arc::clone(&provider))
        .with_safe_default_protocol_versions()
        .map_err(unusable)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let (Some(cert), Some(key)) = (&tls.cert, &tls.key) else {
        return Ok((builder.with_no_client_auth(), name));
    };
    let identity = SingleCertAndKey::from(identity(cert, key, &provider)?);
    Ok((builder.with_client_cert_resolver(Arc::new(identity)), name))
}

/// It is for the server to judge a client's certificate, so one of X.509 version 1 is sent too.
fn identity(cert: &Path, key_file: &Path, provider: &CryptoProvider) -> Result<CertifiedKey> {
    let problem = |why: String| unfit(key_file, PemFile::Key, why);
    let pem = read_pem(key_file, PemFile::Key)?;
    if memchr::memmem::find(&pem, b"ENCRYPTED").is_some() {
        return Err(problem(
            "it is encrypted; decrypt it with `openssl pkey`".into(),
        ));
    }
    let key = PrivateKeyDer::from_pem_slice(&pem)
        .map_err(|_| problem("it holds no private key".into()))?;
    let key = provider
        .key_provider
        .load_private_key(key)
        .map_err(|error| problem(error.to_string()))?;
    let identity = CertifiedKey::new(certificates(cert, PemFile::Certificate)?, key);
    match identity.keys_match() {
        Err(rustls::Error::InconsistentKeys(rustls::InconsistentKeys::KeyMismatch)) => {
            Err(problem(format!("it is not the key of {}", cert.display())))
        }
        _ => Ok(identity),
    }
}

fn unfit(path: &Path, file: PemFile, why: String) -> StoreError {
    StoreError::TlsFile {
        file,
        path: path.to_owned(),
        why,
    }
}

fn certificates(path: &Path, file: PemFile) -> Result<Vec<CertificateDer<'static>>> {
    match CertificateDer::pem_slice_iter(&read_pem(path, file)?).collect::<Result<Vec<_>, _>>() {
        Ok(chain) if chain.is_empty() => Err(unfit(path, file, "it holds no certificate".into())),
        chain => chain.map_err(|error| unfit(path, file, error.to_string())),
    }
}

/// What comes before the first block, such as a byte order mark, is left out.
fn read_pem(path: &Path, file: PemFile) -> Result<Vec<u8>> {
    let mut bytes = std::fs::read(path).map_err(|error| unfit(path, file, error.to_string()))?;
    let start = memchr::memmem::find(&bytes, b"-----BEGIN")
        .ok_or_else(|| unfit(path, file, "it is not a PEM file".into()))?;
    Ok(bytes.split_off(start))
}

#[derive(Debug)]
struct Verifier {
    /// It is `None` if the user has asked for no check.
    standard: Option<Arc<WebPkiServerVerifier>>,
    /// The certificates that the user named. A self-signed server shows one of these itself.
    trusted: Vec<CertificateDer<'static>>,
    /// The certificate may be for this address, in place of the server's name.
    ip: Option<IpAddr>,
    schemes: Vec<SignatureScheme>,
}

impl Verifier {
    fn new(tls: &TlsOptions, ip: Option<IpAddr>, provider: &Arc<CryptoProvider>) -> Result<Self> {
        let (mut roots, mut trusted) = (RootCertStore::empty(), Vec::new());
        if let Some(path) = &tls.cacert {
            trusted = certificates(path, PemFile::Authority)?;
            for certificate in trusted.clone() {
                roots
                    .add(certificate)
                    .map_err(|error| unfit(path, PemFile::Authority, error.to_string()))?;
            }
        } else if !tls.insecure {
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        }
        let standard = if tls.insecure {
            None
        } else {
            let builder =
                WebPkiServerVerifier::builder_with_provider(roots.into(), Arc::clone(provider));
            Some(
                builder
                    .build()
                    .map_err(|_| unusable("this system trusts no CA"))?,
            )
        };
        Ok(Self {
            standard,
            trusted,
            ip,
            schemes: provider
                .signature_verification_algorithms
                .supported_schemes(),
        })
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(standard) = &self.standard else {
            return Ok(ServerCertVerified::assertion());
        };
        let verify = |name: &ServerName| {
            match standard.verify_server_cert(certificate, intermediates, name, ocsp, now) {
                // `openssl req -x509` marks a certificate as a CA's. Its dates are checked before that.
                Err(rustls::Error::InvalidCertificate(CertificateError::Other(why)))
                    if failure(&why.to_string()) == Some(TlsFailure::SelfSigned)
                        && self.trusted.iter().any(|trusted| trusted == certificate) =>
                {
                    verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
                    Ok(ServerCertVerified::assertion())
                }
                verdict => verdict,
            }
        };
        verify(name).or_else(|error| match self.ip {
            Some(ip) => verify(&ip.into()).map_err(|_| error),
            None => Err(error),
        })
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        match &self.standard {
            Some(standard) => standard.verify_tls12_signature(message, certificate, signature),
            None => Ok(HandshakeSignatureValid::assertion()),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        match &self.standard {
            Some(standard) => standard.verify_tls13_signature(message, certificate, signature),
            None => Ok(HandshakeSignatureValid::assertion()),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.schemes.clone()
    }
}

/// The `redis` crate hands a TLS error on only as text, so this is the one place that reads it.
pub(super) fn failure(said: &str) -> Option<TlsFailure> {
    let mentions = |words: &[&str]| words.iter().any(|word| said.contains(word));
    if mentions(&["UnknownIssuer", "BadSignature"]) {
        Some(TlsFailure::UnknownIssuer)
    } else if mentions(&["CaUsedAsEndEntity"]) {
        Some(TlsFailure::SelfSigned)
    } else if mentions(&["UnsupportedCertVersion", "not valid for any names"]) {
        Some(TlsFailure::Nameless)
    } else if mentions(&["not valid for name", "NotValidForName"]) {
        Some(TlsFailure::WrongName(said.to_owned()))
    } else if mentions(&["CertificateRequired"]) {
        Some(TlsFailure::CertificateRequired)
    } else if mentions(&["received fatal alert"]) {
        Some(TlsFailure::Refused(said.to_owned()))
    } else if mentions(&[
        "certificate expired",
        "not valid yet",
        "Expired",
        "NotValidYet",
    ]) {
        Some(TlsFailure::OutOfDate(said.to_owned()))
    } else if mentions(&["invalid peer certificate"]) {
        Some(TlsFailure::BadCertificate(said.to_owned()))
    } else if mentions(&["corrupt message"]) {
        Some(TlsFailure::NotTls)
    } else {
        None
    }
}
