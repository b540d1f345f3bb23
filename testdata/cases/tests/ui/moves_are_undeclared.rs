use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New, field(at = "inner.size", rename = "size"))]
struct Old {
    #[convert(rename = "group.name")]
    name: String,
    inner: Inner,
}

#[derive(Convert)]
#[convert(peer = Inner, nested_peer(at = "group", ty = Inner))]
struct Unopened {
    size: u8,
}

#[derive(Convert)]
#[convert(peer = Inner, nested(at = "inner", ty = Inner), field(at = "inner.size", rename = "size"))]
struct Adapted {
    #[convert(with = convgen::adapt::Checked)]
    inner: Inner,
}

struct New {}

struct Inner {
    size: u8,
}

fn main() {}
