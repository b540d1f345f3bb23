//! The commands `convert`, `serve` and `crd` for Cluster API's core kinds.

use std::process::ExitCode;

fn main() -> Result<ExitCode, convgen_kube::SetupError> {
    Ok(convgen_kube::run(cluster_api_conversions::registry()?))
}
