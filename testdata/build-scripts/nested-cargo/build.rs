use std::env;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let status = Command::new(env::var("CARGO")?)
        .args(["run", "--quiet", "-p", "gen-cli"])
        // A checkout of convgen, such as a Git submodule.
        .args(["--manifest-path", "../../../Cargo.toml"])
        // The Cargo that runs this script holds the lock on its own target directory.
        .args(["--target-dir", "../target/gen-cli"])
        .args(["--", "generate", ".", "--out-dir", &env::var("OUT_DIR")?])
        .status()?;
    println!("cargo::rerun-if-changed=conversion.toml");
    println!("cargo::rerun-if-changed=../api/src");
    if status.success() {
        Ok(())
    } else {
        Err("gen-cli failed".into())
    }
}
