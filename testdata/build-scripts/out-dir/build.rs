fn main() -> Result<(), gen_cli::Error> {
    gen_cli::build()
}
