use std::sync::Arc;
use std::{fs, io};

use rcgen::{CertifiedKey, KeyPair};
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use crate::client::{Client, assert_holds, dial, read_until_closed};
use crate::program::{Serving, eventually, failure, serve};

struct Identity(CertifiedKey<KeyPair>);

impl Identity {
    fn new() -> Self {
        Self(rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap())
    }

    fn certificate(&self) -> String {
        self.0.cert.pem()
    }

    fn key(&self) -> String {
        self.0.signing_key.serialize_pem()
    }

    /// Connects, trusting this identity alone.
    async fn connect(&self, server: &Serving, protocol: &str) -> io::Result<Client> {
        let mut roots = RootCertStore::empty();
        roots.add(self.0.cert.der().clone()).unwrap();
        #[allow(deprecated, reason = "ring is the only provider that is built")]
        let mut config = ClientConfig::builder()
            .with_root_certificates(roots)
            .with_no_client_auth();
        config.alpn_protocols = vec![protocol.into()];
        let name = "localhost".try_into().unwrap();
        let connector = TlsConnector::from(Arc::new(config));
        let stream = connector.connect(name, dial(server.address).await).await?;
        assert_eq!(
            stream.get_ref().1.alpn_protocol(),
            Some(protocol.as_bytes())
        );
        Ok(match protocol {
            "h2" => Client::http2(stream).await,
            _ => Client::http1(stream).await,
        })
    }

    async fn is_served_by(&self, server: &Serving) -> bool {
        self.connect(server, "h2").await.is_ok()
    }
}

struct Files {
    folder: TempDir,
    certificate: String,
    key: String,
}

impl Files {
    fn new(certificate: &str, key: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let path = |name| folder.path().join(name).display().to_string();
        let files = Self {
            certificate: path("tls.crt"),
            key: path("tls.key"),
            folder,
        };
        files.replace(&files.certificate, certificate);
        files.replace(&files.key, key);
        files
    }

    /// In one step, so that the server sees only the states that a test means it to.
    fn replace(&self, path: &str, contents: &str) {
        let staged = self.folder.path().join("staged");
        fs::write(&staged, contents).unwrap();
        fs::rename(staged, path).unwrap();
    }

    fn flags(&self) -> [&str; 4] {
        ["--tls-cert", &self.certificate, "--tls-key", &self.key]
    }
}

#[tokio::test]
async fn both_protocols_are_offered() {
    let identity = Identity::new();
    let files = Files::new(&identity.certificate(), &identity.key());
    let server = serve(&files.flags());
    for protocol in ["h2", "http/1.1"] {
        identity
            .connect(&server, protocol)
            .await
            .unwrap()
            .converts_a_widget()
            .await;
    }
}

#[tokio::test]
async fn the_old_pair_serves_until_the_new_one_is_whole() {
    let (old, new) = (Identity::new(), Identity::new());
    let files = Files::new(&old.certificate(), &old.key());
    let server = serve(&files.flags());
    let mut established = old.connect(&server, "h2").await.unwrap();

    files.replace(&files.certificate, &new.certificate()[..200]);
    server.logs("no complete PEM certificate", 1).await;
    assert!(old.is_served_by(&server).await);

    files.replace(&files.certificate, &new.certificate());
    server.logs("is not the key of", 1).await;
    assert!(old.is_served_by(&server).await);

    fs::remove_file(&files.key).unwrap();
    server.logs("cannot read", 1).await;
    assert!(old.is_served_by(&server).await);

    files.replace(&files.key, &new.key());
    server.logs("loaded a new certificate", 1).await;
    assert!(new.is_served_by(&server).await);
    assert!(!old.is_served_by(&server).await);

    established.converts_a_widget().await;
    for (outcome, count) in [("failure", 3), ("success", 1)] {
        let series = format!(r#"convgen_certificate_reloads_total{{outcome="{outcome}"}}"#);
        assert_eq!(established.metric(&series).await, count);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_swapped_link_is_followed_as_in_a_mounted_secret() {
    let (old, new) = (Identity::new(), Identity::new());
    let [old_files, new_files] =
        [&old, &new].map(|pair| Files::new(&pair.certificate(), &pair.key()));
    let mount = TempDir::new().unwrap();
    let data = mount.path().join("..data").display().to_string();
    std::os::unix::fs::symlink(&old_files.folder, &data).unwrap();
    let (certificate, key) = (format!("{data}/tls.crt"), format!("{data}/tls.key"));
    let server = serve(&["--tls-cert", &certificate, "--tls-key", &key]);
    assert!(old.is_served_by(&server).await);

    std::os::unix::fs::symlink(&new_files.folder, mount.path().join("next")).unwrap();
    fs::rename(mount.path().join("next"), data).unwrap();
    eventually("the new certificate", async || {
        new.is_served_by(&server).await
    })
    .await;
}

#[tokio::test]
async fn files_saved_on_windows_work() {
    let identity = Identity::new();
    let windows = |pem: String| format!("\u{feff}{}", pem.replace('\n', "\r\n"));
    let files = Files::new(&windows(identity.certificate()), &windows(identity.key()));
    assert!(identity.is_served_by(&serve(&files.flags())).await);
}

#[tokio::test]
async fn a_stalled_handshake_holds_up_no_one_and_is_closed() {
    let identity = Identity::new();
    let files = Files::new(&identity.certificate(), &identity.key());
    let server = serve(&[&files.flags()[..], &["--request-timeout", "2s"]].concat());
    let mut stalled = dial(server.address).await;
    stalled.write_all(&[0x16, 0x03, 0x01]).await.unwrap();

    let mut client = identity.connect(&server, "h2").await.unwrap();
    assert_eq!(client.metric("convgen_connections").await, 2);
    assert_eq!(read_until_closed(stalled).await, "");
}

#[test]
fn an_unusable_pair_stops_the_start() {
    let (one, other) = (Identity::new(), Identity::new());
    let listen = ["serve", "--listen", "127.0.0.1:0"];
    for (certificate, key, cause) in [
        (one.certificate(), other.key(), "tls.key is not the key of"),
        (one.key(), one.key(), "tls.crt holds no"),
        (one.certificate(), String::new(), "tls.key holds no"),
    ] {
        let files = Files::new(&certificate, &key);
        assert_holds(
            &failure(&[&listen[..], &files.flags()].concat(), ""),
            &[cause],
        );
    }
    let alone = [&listen[..], &["--tls-cert", "tls.crt"]].concat();
    assert_holds(&failure(&alone, ""), &["--tls-key"]);
}
