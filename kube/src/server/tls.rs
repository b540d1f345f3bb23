//! TLS with a certificate that is reloaded when its files change.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{InconsistentKeys, ServerConfig};
use tokio_rustls::TlsAcceptor;

use super::metrics::Metrics;

// Comparing contents catches every way of replacing a file, the kubelet's swap of a symbolic
// link among them, where a file watcher or a modification time can miss one.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub(super) struct CertificateFiles {
    pub(super) certificate: PathBuf,
    pub(super) key: PathBuf,
}

#[derive(PartialEq)]
struct Contents {
    certificate: Vec<u8>,
    key: Vec<u8>,
}

impl CertificateFiles {
    fn read(&self) -> Result<Contents, String> {
        Ok(Contents {
            certificate: read_file(&self.certificate)?,
            key: read_file(&self.key)?,
        })
    }

    fn parse(&self, contents: &Contents) -> Result<CertifiedKey, String> {
        let certificate_file = self.certificate.display();
        let key_file = self.key.display();
        let certificates = CertificateDer::pem_slice_iter(without_bom(&contents.certificate));
        let chain = match certificates.collect::<Result<Vec<_>, pem::Error>>() {
            Ok(chain) if !chain.is_empty() => chain,
            _ => {
                return Err(format!(
                    "{certificate_file} holds no complete PEM certificate chain"
                ));
            }
        };
        // The parser's own message can quote a line of the key.
        let key = PrivateKeyDer::from_pem_slice(without_bom(&contents.key))
            .map_err(|_| format!("{key_file} holds no complete, unencrypted PEM private key"))?;
        CertifiedKey::from_der(chain, key, &provider()).map_err(|error| match error {
            rustls::Error::InconsistentKeys(InconsistentKeys::KeyMismatch) => {
                format!("{key_file} is not the key of the first certificate in {certificate_file}")
            }
            error => format!("cannot use {certificate_file} with {key_file}: {error}"),
        })
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

/// The provider that the program installed, such as one for FIPS or post-quantum key exchange.
#[allow(deprecated, reason = "ring builds in a fraction of aws-lc's time")]
fn provider() -> Arc<CryptoProvider> {
    let installed = CryptoProvider::get_default().cloned();
    installed.unwrap_or_else(|| Arc::new(ring::default_provider()))
}

fn without_bom(pem: &[u8]) -> &[u8] {
    pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem)
}

/// Gives every handshake the latest good certificate.
#[derive(Debug)]
struct Resolver(RwLock<Arc<CertifiedKey>>);

impl Resolver {
    fn set(&self, key: CertifiedKey) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(key);
    }
}

impl ResolvesServerCert for Resolver {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let current = self.0.read().unwrap_or_else(PoisonError::into_inner);
        Some(Arc::clone(&current))
    }
}

/// Polls the files, and hands each new pair to an acceptor.
pub(super) struct Reloader {
    files: CertificateFiles,
    last_read: Result<Contents, String>,
    resolver: Arc<Resolver>,
}

pub(super) fn load(files: CertificateFiles) -> io::Result<(TlsAcceptor, Reloader)> {
    let contents = files.read().map_err(io::Error::other)?;
    let key = files.parse(&contents).map_err(io::Error::other)?;
    let resolver = Arc::new(Resolver(RwLock::new(Arc::new(key))));
    let mut config = ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .with_no_client_auth()
        .with_cert_resolver(resolver.clone());
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    let reloader = Reloader {
        files,
        last_read: Ok(contents),
        resolver,
    };
    Ok((TlsAcceptor::from(Arc::new(config)), reloader))
}

impl Reloader {
    pub(super) async fn run(mut self, metrics: Arc<Metrics>) {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let files = self.files.clone();
            let Ok(read) = tokio::task::spawn_blocking(move || files.read()).await else {
                continue;
            };
            if read == self.last_read {
                continue;
            }
            self.last_read = read;
            let result = self.install();
            metrics.count_certificate_reload(result.is_ok());
            match result {
                Ok(()) => tracing::info!("loaded a new certificate"),
                Err(cause) => tracing::warn!(cause, "keeping the previous certificate"),
            }
        }
    }

    fn install(&self) -> Result<(), String> {
        let key = self.files.parse(self.last_read.as_ref()?)?;
        self.resolver.set(key);
        Ok(())
    }
}
