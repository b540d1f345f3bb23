use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, skip_peer(e))]
struct Old {
    #[convert(default = 1, omit_empty)]
    a: u8,
    #[convert(skip, rename = "x")]
    b: u8,
    #[convert(rename = "d")]
    c: u8,
    d: u8,
    e: u8,
    #[convert(rename = "y")]
    #[convert(rename = "z")]
    f: u8,
}

struct New {}

fn main() {}
