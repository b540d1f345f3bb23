use convgen::Convert;

type Deep<T> = Vec<Vec<Vec<Vec<Vec<Vec<Vec<Vec<T>>>>>>>>;

#[derive(Convert)]
#[convert(peer = New, only = "to_peer")]
struct Old {
    values: Deep<u8>,
}

struct New {
    values: Deep<Box<u8>>,
}

fn main() {}
