use convgen::Convert;
use convgen::adapt::Saturating;

#[derive(Convert)]
#[convert(peer = NewPoster, nested(at = "size", ty = Size, fields(width, height)))]
#[convert(field(at = "size.margin", rename = "margin"), nested_peer(at = "size", ty = NewSize))]
struct Poster {
    size: Size,
}

#[derive(Convert)]
#[convert(peer = NewPoster, nested(at = "size", ty = Size), nested_peer(at = "size", ty = NewSize))]
#[convert(field(at = "size.width", rename = "size.height"), field(at = "size.height", rename = "size.width"))]
#[convert(field(at = "size.margin", rename = "margin"))]
struct Flyer {
    size: Box<Size>,
}

#[derive(Convert)]
#[convert(peer = NewSize)]
struct Size {
    #[convert(rename = "height")]
    width: u32,
    #[convert(rename = "width", with = Saturating)]
    height: u32,
    #[convert(skip)]
    margin: u32,
}

struct NewPoster {
    size: NewSize,
    margin: u32,
}

struct NewSize {
    width: u32,
    height: u32,
}

fn main() {}
