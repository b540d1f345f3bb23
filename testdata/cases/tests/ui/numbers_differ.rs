use convgen::Convert;

use std::collections::BTreeMap;

#[derive(Convert)]
#[convert(peer = New, only = "to_peer")]
struct Old {
    count: i64,
    by_id: BTreeMap<i64, u8>,
    #[convert(with = convgen::adapt::GoDurationSeconds)]
    ratio: f32,
}

struct New {
    count: u16,
    by_id: BTreeMap<i32, u8>,
    ratio: i32,
}

fn main() {}
