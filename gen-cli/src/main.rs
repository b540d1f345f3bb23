//! The `gen-cli` command.

fn main() -> std::process::ExitCode {
    gen_cli::main()
}
