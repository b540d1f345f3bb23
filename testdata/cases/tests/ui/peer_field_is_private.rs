use convgen::Convert;

mod v2 {
    pub struct Private {
        size: u32,
    }
}

#[derive(Convert)]
#[convert(peer = v2::Private)]
struct ToPrivate {
    size: u32,
}

fn main() {}
