use convgen::Convert;

#[derive(Convert)]
struct NoPeer;

#[derive(Convert)]
#[convert(cli, peer = NoPeer)]
struct Both;

#[derive(Convert)]
#[convert(peer = NoPeer, skip)]
struct Skipped;

#[derive(Convert)]
#[convert(peer = "(u8, u8)")]
struct ToTuple;

#[derive(Convert)]
#[convert(peer = NoPeer, only = "to_peer")]
#[convert(only = "from_peer")]
struct Twice;

#[derive(Convert)]
#[convert(peer = NoPeer)]
union Union {
    a: u8,
}

fn main() {}
