use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, manual)]
struct Old {
    name: String,
}

struct New {
    name: String,
    paused: bool,
}

fn main() {}
