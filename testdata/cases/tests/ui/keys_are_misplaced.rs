use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, field(at = "size", peer = New, skip))]
struct Old {
    size: u8,
}

struct New {}

#[derive(Convert)]
#[convert(peer = NewMode, field(at = "Fast", skip))]
enum Mode {
    Fast,
}

enum NewMode {}

fn main() {}
