mod generated {
    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}

fn main() -> Result<(), convgen::Error> {
    let job: api::v2::Job = convgen::convert_in(api::v1::Job { retries: 3 }, &generated::Scope)?;
    println!("{} attempts", job.attempts);
    Ok(())
}
