//! The TLS settings of one connection. Nothing is installed for the whole process.

use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};

use super::TlsOptions;
use crate::model::{PemFile, StoreError};
use crate::store::Result;

fn unusable(why: impl ToString) -> StoreError {
    StoreError::TlsSettings(why.to_string())
}

pub(super) fn config(tls: &TlsOptions) -> Result<ClientConfig> {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but builds with only a C compiler"
    )]
    let provider = Arc::new(crypto::ring::default_provider());
    let algorithms = provider.signature_verification_algorithms;
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(unusable)?;
    let mut roots = RootCertStore::empty();
    if let Some(path) = &tls.cacert {
        for certificate in certificates(path, PemFile::Authority)? {
            roots.add(certificate).map_err(unusable)?;
        }
    } else if !tls.insecure {
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    }
    let builder = if tls.insecure {
        builder
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(AnyCertificate(algorithms)))
    } else {
        builder.with_root_certificates(roots)
    };
    let (Some(cert), Some(key)) = (&tls.cert, &tls.key) else {
        return Ok(builder.with_no_client_auth());
    };
    let chain = certificates(cert, PemFile::Certificate)?;
    let key = PrivateKeyDer::from_pem_slice(&read_pem(key, PemFile::Key)?).map_err(unusable)?;
    builder.with_client_auth_cert(chain, key).map_err(unusable)
}

fn certificates(path: &Path, file: PemFile) -> Result<Vec<CertificateDer<'static>>> {
    CertificateDer::pem_slice_iter(&read_pem(path, file)?)
        .collect::<Result<_, _>>()
        .map_err(unusable)
}

fn read_pem(path: &Path, file: PemFile) -> Result<Vec<u8>> {
    let problem = |why: String| StoreError::TlsFile {
        file,
        path: path.to_owned(),
        why,
    };
    let bytes = std::fs::read(path).map_err(|error| problem(error.to_string()))?;
    memchr::memmem::find(&bytes, b"-----BEGIN")
        .ok_or_else(|| problem("it is not a PEM file".into()))?;
    Ok(bytes)
}

/// Accepts whichever certificate the server shows, for a user who has asked for no check.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
