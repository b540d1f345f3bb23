//! The test kit on three versions, with the lossy paths that the rules imply.

use convgen_kube::testkit::Kit;
use gen_cli::{Format, Generator};

#[test]
fn backups_convert_in_all_six_directions() {
    let explained = Generator::at(env!("CARGO_MANIFEST_DIR"))
        .explain(Format::Json)
        .unwrap();
    let registry = backup_conversions::registry().unwrap();
    Kit::new(&registry, "Backup")
        .lossy_from_explain(&explained)
        .check();
}
