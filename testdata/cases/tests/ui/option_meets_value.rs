use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, nested_peer(at = "group", ty = Group))]
struct Old {
    on: bool,
    #[convert(rename = "group.size")]
    size: u8,
}

struct New {
    on: Option<bool>,
    group: Option<Group>,
}

struct Group {
    size: u8,
}

fn main() {}
