use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, only = "to_peer", nested_peer(at = "group", ty = Group))]
struct Old {
    #[convert(rename = "group.size")]
    size: u8,
}

struct New {
    group: Vec<Group>,
}

struct Group {
    size: u8,
}

fn main() {}
