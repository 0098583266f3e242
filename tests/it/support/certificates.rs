//! A throwaway certificate authority, and the server options that use it.

use std::fs;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;

/// The paths of a certificate and its private key.
struct Identity {
    cert: String,
    key: String,
}

pub struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    folder: TempDir,
    /// The path of the authority's own certificate.
    pub cacert: String,
}

impl Authority {
    pub fn new(name: &str) -> Self {
        let mut params = named(name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        let folder = TempDir::new().unwrap();
        let cacert = save(&folder, "ca.pem", &issuer.pem());
        Self {
            issuer,
            folder,
            cacert,
        }
    }

    /// A certificate for one host name or address, good for a server and for a client.
    fn issue(&self, host: &str) -> Identity {
        let key = KeyPair::generate().unwrap();
        let cert = named(host).signed_by(&key, &self.issuer).unwrap();
        Identity {
            cert: save(&self.folder, &format!("{host}.pem"), &cert.pem()),
            key: save(&self.folder, &format!("{host}.key"), &key.serialize_pem()),
        }
    }

    /// Arguments that make a server speak only TLS, as `host`, and ask clients for a certificate.
    pub fn server_args(&self, host: &str) -> String {
        let (Identity { cert, key }, cacert) = (self.issue(host), &self.cacert);
        format!(
            "--port 0 --tls-port {{port}} --tls-cert-file {cert} --tls-key-file {key} \
             --tls-ca-cert-file {cacert} --tls-cluster yes --tls-replication yes"
        )
    }

    /// The flags with which redlq trusts this authority and shows a certificate of it.
    pub fn client_flags(&self) -> String {
        let Identity { cert, key } = self.issue("client");
        format!("--tls --cacert {} --cert {cert} --key {key}", self.cacert)
    }
}

fn named(name: &str) -> CertificateParams {
    let mut params = CertificateParams::new([name.to_owned()]).unwrap();
    params.distinguished_name.push(DnType::CommonName, name);
    params
}

fn save(folder: &TempDir, name: &str, pem: &str) -> String {
    let path = folder.path().join(name);
    fs::write(&path, pem).unwrap();
    path.to_str().unwrap().to_owned()
}
