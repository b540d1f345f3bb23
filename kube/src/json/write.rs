use super::Json;
use super::text::{is_plain, plain_run};

/// Where compact JSON text goes.
pub(crate) trait Sink {
    fn put(&mut self, text: &str);

    fn number(&mut self, spelling: &str) {
        self.put(spelling);
    }
}

impl Sink for String {
    #[inline]
    fn put(&mut self, text: &str) {
        self.push_str(text);
    }
}

struct Length(usize);

impl Sink for Length {
    fn put(&mut self, text: &str) {
        self.0 += text.len();
    }
}

/// 64-bit FNV-1a. Stashes store these hashes, so the function can never change.
#[derive(Clone, Copy)]
pub(crate) struct Fnv(pub(crate) u64);

impl Fnv {
    pub(crate) const START: Self = Self(0xcbf2_9ce4_8422_2325);

    pub(crate) fn and(self, value: Json<'_>) -> Self {
        let mut sink = Canonical(self);
        value.write(&mut sink);
        sink.0
    }
}

impl Sink for Fnv {
    fn put(&mut self, text: &str) {
        for byte in text.bytes() {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }
}

/// Spells equal numbers alike, since an API server respells them.
struct Canonical<S>(S);

impl<S: Sink> Sink for Canonical<S> {
    fn put(&mut self, text: &str) {
        self.0.put(text);
    }

    fn number(&mut self, spelling: &str) {
        if let Some(number) = Json::Number(spelling).number() {
            self.put(&number.to_string());
        }
    }
}

impl Json<'_> {
    pub(crate) fn write(&self, out: &mut impl Sink) {
        match *self {
            Self::Null => out.put("null"),
            Self::Bool(true) => out.put("true"),
            Self::Bool(false) => out.put("false"),
            Self::Int(value) => out.put(itoa::Buffer::new().format(value)),
            Self::Number(spelling) => out.number(spelling),
            Self::String(text) => write_string(text, out),
            Self::Array(items) => {
                out.put("[");
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        out.put(",");
                    }
                    item.write(out);
                }
                out.put("]");
            }
            Self::Object(members) => {
                out.put("{");
                for (index, (key, value)) in members.iter().enumerate() {
                    if index > 0 {
                        out.put(",");
                    }
                    write_string(key, out);
                    out.put(":");
                    // Most values are strings, which are written without a call.
                    match value {
                        Self::String(text) => write_string(text, out),
                        _ => value.write(out),
                    }
                }
                out.put("}");
            }
        }
    }

    pub(crate) fn to_text(self) -> String {
        let mut text = String::with_capacity(256);
        self.write(&mut text);
        text
    }

    pub(crate) fn to_canonical_text(self) -> String {
        let mut sink = Canonical(String::new());
        self.write(&mut sink);
        sink.0
    }

    pub(crate) fn text_len(self) -> usize {
        let mut length = Length(0);
        self.write(&mut length);
        length.0
    }

    /// Equal values have equal hashes, in every process and release.
    pub(crate) fn hash(self) -> u64 {
        Fnv::START.and(self).0
    }
}

#[inline(always)]
pub(crate) fn write_string(text: &str, out: &mut impl Sink) {
    out.put("\"");
    if is_plain(text.as_bytes()) {
        out.put(text);
    } else {
        write_escaped(text, out);
    }
    out.put("\"");
}

#[inline(never)]
fn write_escaped(mut text: &str, out: &mut impl Sink) {
    loop {
        let (plain, rest) = text.split_at(plain_run(text.as_bytes()));
        out.put(plain);
        match rest.as_bytes().first() {
            None => break,
            Some(b'"') => out.put("\\\""),
            Some(b'\\') => out.put("\\\\"),
            Some(control) => write_control(*control, out),
        }
        text = &rest[1..];
    }
}

#[cold]
fn write_control(control: u8, out: &mut impl Sink) {
    match control {
        b'\n' => out.put("\\n"),
        b'\r' => out.put("\\r"),
        b'\t' => out.put("\\t"),
        _ => out.put(&format!("\\u{control:04x}")),
    }
}
