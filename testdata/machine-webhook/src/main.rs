//! The commands `convert`, `serve` and `crd` for Machine.

use std::process::ExitCode;

fn main() -> Result<ExitCode, convgen_kube::SetupError> {
    Ok(convgen_kube::run(machine_webhook::registry()?))
}
