use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, field(at = "nmae", skip))]
struct Old {
    name: String,
}

#[derive(Convert)]
#[convert(peer = New, skip_peer(missing))]
struct Other {
    name: String,
}

struct New {
    name: String,
}

fn main() {}
