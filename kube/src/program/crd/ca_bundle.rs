//! Reads the file of `--ca-bundle`.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// The file's certificates, as the base64 that `caBundle` holds.
pub(super) fn read(file: &Path) -> Result<String, String> {
    let name = file.display();
    let bytes = std::fs::read(file).map_err(|error| format!("cannot read {name}: {error}"))?;
    let pem = String::from_utf8_lossy(&bytes);
    if pem.contains("PRIVATE KEY-----") {
        return Err(format!(
            "{name} holds a private key, which the CRD would publish; give a file of certificates only"
        ));
    }
    let begun = pem.matches("-----BEGIN CERTIFICATE-----").count();
    if begun == 0 || begun != pem.matches("-----END CERTIFICATE-----").count() {
        return Err(format!(
            "{name} must hold whole PEM certificates, each from its -----BEGIN CERTIFICATE----- line"
        ));
    }
    Ok(STANDARD.encode(pem.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
}
