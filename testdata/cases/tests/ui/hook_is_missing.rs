use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, only = "to_peer")]
struct Old {
    limit: Option<dep_a::Limit>,
}

struct New {
    limit: Option<dep_b::Limit>,
}

fn main() {}
