use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, only = "to_peer")]
struct Old {
    #[convert(key = "name")]
    zones: Vec<u8>,
}

struct New {
    zones: Vec<u8>,
}

fn main() {}
