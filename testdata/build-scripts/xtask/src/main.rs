//! gen-cli as `cargo run -p xtask`, at the version that this workspace's lock file pins.

fn main() -> std::process::ExitCode {
    gen_cli::main()
}
