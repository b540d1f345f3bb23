use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New)]
struct Old {
    name: String,
    replica: u8,
}

struct New {
    name: String,
}

fn main() {}
