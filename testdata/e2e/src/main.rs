//! The widgets' webhook.

use std::process::ExitCode;

use convgen_kube::SetupError;

fn main() -> Result<ExitCode, SetupError> {
    Ok(convgen_kube::run(widget_webhook::registry()?))
}
