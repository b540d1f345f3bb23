use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, only = "to_peer", nested(at = "inner", ty = Inner))]
#[convert(field(at = "inner.size", rename = "size"))]
struct Old {
    inner: Inner,
}

struct Inner {
    size: u8,
    added: u8,
}

struct New {
    size: u8,
}

fn main() {}
