use convgen::Convert;

#[derive(Convert)]
#[convert(peer = New)]
enum Mode {
    A,
}

enum New {
    A,
    B,
}

#[derive(Convert)]
#[convert(peer = New, skip_peer(B))]
enum WithoutFallback {
    A,
}

#[derive(Convert)]
#[convert(peer = New, skip_peer(B = Rnning, C = Loaded, A = Running))]
enum BadFallbacks {
    A,
    Running,
    Loaded(u8),
    #[convert(rename = "a.b")]
    Moved,
}

fn main() {}
