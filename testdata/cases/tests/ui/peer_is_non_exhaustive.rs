use convgen::Convert;

#[derive(Convert)]
#[convert(peer = dep_b::Sealed, only = "to_peer")]
struct ToSealed {
    size: u32,
}

fn main() {}
