//! A newcomer's crate, with one type for the derive and one for gen-cli.

mod generated;

mod v1 {
    #[derive(convgen::Convert)]
    #[convert(peer = crate::v2::Derived)]
    pub struct Derived {
        #[convert(rename = "seconds", with = convgen::adapt::GoDurationSeconds)]
        pub timeout: String,
    }

    pub struct Generated {
        pub timeout: String,
    }
}

mod v2 {
    pub struct Derived {
        pub seconds: i32,
    }

    pub struct Generated {
        pub seconds: i32,
    }
}

fn main() -> Result<(), convgen::Error> {
    let timeout = || "5m".to_owned();
    let derived: v2::Derived = convgen::convert(v1::Derived { timeout: timeout() })?;
    let generated: v2::Generated = convgen::convert(v1::Generated { timeout: timeout() })?;
    println!("{} {}", derived.seconds, generated.seconds);
    Ok(())
}
