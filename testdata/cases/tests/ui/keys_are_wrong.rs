use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, only = "up")]
#[convert(skip_per(a))]
#[convert(by_hook_peer(a = 1), field(skip))]
#[convert(nested(at = "a"))]
struct Old {
    #[convert(renam = "b")]
    a: u8,
    #[convert(rename = "not a name")]
    b: u8,
    #[convert(default(1))]
    c: u8,
    #[convert(with = 3)]
    d: u8,
    #[convert(at = "x", key = "a.b")]
    e: u8,
    #[convert(peer = Nwe, skip)]
    f: u8,
    #[convert(skip, skip)]
    g: u8,
}

struct New {}

// The stub impl keeps this from being an error too.
fn _use(old: Old) -> Result<New, convgen::Error> {
    convgen::convert(old)
}

fn main() {}
