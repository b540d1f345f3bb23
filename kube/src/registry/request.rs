//! Reads a `ConversionReview`.
//!
//! The usual review is small, and is read as one tree. In any other the objects stay text until
//! their turn, which bounds the memory and lets one fail alone, but takes two more passes.

use std::fmt::{self, Formatter};
use std::marker::PhantomData;

use bumpalo::Bump;
use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::NotAReview;
use crate::json::{self, Json, ReadError};
use crate::limits::MAX_DEPTH;

const API_VERSIONS: [&str; 2] = ["apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"];

const SMALL_REVIEW: usize = 64 * 1024;

/// The review, `request` and `objects`.
const LEVELS_AROUND_AN_OBJECT: usize = 3;

/// A body that a review can answer, if only with `Failure`.
pub(super) struct Review<'t> {
    pub(super) api_version: &'static str,
    pub(super) request: Option<Request<'t>>,
}

pub(super) struct Request<'t> {
    pub(super) uid: Option<String>,
    pub(super) desired_api_version: Option<String>,
    /// `None` if `objects` is neither a list nor `null`.
    pub(super) objects: Option<Vec<Item<'t>>>,
}

/// One of a request's objects.
#[derive(Clone, Copy)]
pub(super) enum Item<'t> {
    Tree(Json<'t>),
    Text(&'t str),
}

impl<'t> Item<'t> {
    pub(super) fn tree(self, arena: &'t Bump) -> Result<Json<'t>, ReadError> {
        match self {
            Self::Tree(tree) => Ok(tree),
            Self::Text(text) => json::read_object(text, arena),
        }
    }
}

impl<'t> Review<'t> {
    pub(super) fn read(body: &'t [u8], arena: &'t Bump) -> Result<Self, NotAReview> {
        let text = json::decode(body)?;
        let root = match Root::read_as_tree(text, arena) {
            Some(root) => root,
            None => Root::read_around_objects(text)?,
        };
        let api_version = API_VERSIONS
            .into_iter()
            .find(|known| root.api_version.as_deref() == Some(known));
        match (api_version, root.kind.as_deref()) {
            (Some(api_version), Some("ConversionReview")) => Ok(Self {
                api_version,
                request: root.request,
            }),
            _ => Err(NotAReview(format!(
                "expected `kind` ConversionReview and `apiVersion` {}",
                API_VERSIONS[0]
            ))),
        }
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "camelCase")]
enum Key {
    ApiVersion,
    Kind,
    Request,
    Uid,
    #[serde(rename = "desiredAPIVersion")]
    DesiredApiVersion,
    Objects,
    #[serde(other)]
    Other,
}

#[derive(Default)]
struct Root<'t> {
    api_version: Option<String>,
    kind: Option<String>,
    request: Option<Request<'t>>,
}

impl<'t> Root<'t> {
    /// `None` unless the review is small and well formed.
    fn read_as_tree(text: &'t str, arena: &'t Bump) -> Option<Self> {
        if text.len() > SMALL_REVIEW {
            return None;
        }
        let root = json::read_usual(text, MAX_DEPTH + LEVELS_AROUND_AN_OBJECT, arena)?;
        let request = root.get("request")?;
        let Json::Array(objects) = request.get("objects")? else {
            return None;
        };
        Some(Self {
            api_version: root.get_str("apiVersion").map(str::to_owned),
            kind: root.get_str("kind").map(str::to_owned),
            request: Some(Request {
                uid: request.get_str("uid").map(str::to_owned),
                desired_api_version: request.get_str("desiredAPIVersion").map(str::to_owned),
                objects: Some(objects.iter().copied().map(Item::Tree).collect()),
            }),
        })
    }

    fn read_around_objects(text: &'t str) -> Result<Self, NotAReview> {
        match serde_json::from_str(text) {
            Ok(Lenient(Some(root))) => Ok(root),
            Ok(Lenient(None)) => Err(NotAReview("expected a JSON object".to_owned())),
            Err(error) if error.is_data() => Err(NotAReview(error.to_string())),
            Err(error) => Err(ReadError::Syntax(error).into()),
        }
    }
}

impl<'t> Container<'t> for Root<'t> {
    fn from_object<A: MapAccess<'t>>(mut object: A) -> Result<Option<Self>, A::Error> {
        let mut root = Self::default();
        while let Some(key) = object.next_key()? {
            match key {
                Key::ApiVersion => root.api_version = string(object.next_value()?),
                Key::Kind => root.kind = string(object.next_value()?),
                Key::Request if root.request.is_some() => return Err(given_twice("request")),
                Key::Request => root.request = object.next_value::<Lenient<_>>()?.0,
                _ => _ = object.next_value::<IgnoredAny>()?,
            }
        }
        Ok(Some(root))
    }
}

impl<'t> Container<'t> for Request<'t> {
    fn from_object<A: MapAccess<'t>>(mut object: A) -> Result<Option<Self>, A::Error> {
        let mut request = Self {
            uid: None,
            desired_api_version: None,
            objects: Some(Vec::new()),
        };
        let mut has_objects = false;
        while let Some(key) = object.next_key()? {
            match key {
                Key::Uid => request.uid = string(object.next_value()?),
                Key::DesiredApiVersion if request.desired_api_version.is_some() => {
                    return Err(given_twice("desiredAPIVersion"));
                }
                Key::DesiredApiVersion => {
                    request.desired_api_version = string(object.next_value()?);
                }
                Key::Objects if has_objects => return Err(given_twice("objects")),
                Key::Objects => {
                    has_objects = true;
                    if let Some(Lenient(objects)) = object.next_value()? {
                        request.objects = objects;
                    }
                }
                _ => _ = object.next_value::<IgnoredAny>()?,
            }
        }
        Ok(Some(request))
    }
}

impl<'t> Container<'t> for Vec<Item<'t>> {
    fn from_list<A: SeqAccess<'t>>(mut list: A) -> Result<Option<Self>, A::Error> {
        const SHORTEST_OBJECT: &str = r#"{"apiVersion":"","kind":""}"#;
        let mut objects = Vec::new();
        while let Some(object) = list.next_element::<&RawValue>()? {
            objects.push(Item::Text(object.get()));
            // The batch fails here. To keep all of `[0,0,..]` would take many times its size.
            if object.get().len() < SHORTEST_OBJECT.len() {
                IgnoredAny.visit_seq(list)?;
                break;
            }
        }
        Ok(Some(objects))
    }
}

/// `None` for any other value.
fn string(value: &RawValue) -> Option<String> {
    let arena = Bump::new();
    let value = json::read(value.get(), 0, &arena).ok()?;
    value.as_str().map(str::to_owned)
}

fn given_twice<E: de::Error>(key: &str) -> E {
    E::custom(format_args!("`{key}` is given twice"))
}

/// `None` for a value of another type. That is no error, since the answer still needs the `uid`.
struct Lenient<T>(Option<T>);

/// What is read from either an object or a list, and passes over the other.
trait Container<'t>: Sized {
    fn from_object<A: MapAccess<'t>>(object: A) -> Result<Option<Self>, A::Error> {
        IgnoredAny.visit_map(object).map(|_| None)
    }

    fn from_list<A: SeqAccess<'t>>(list: A) -> Result<Option<Self>, A::Error> {
        IgnoredAny.visit_seq(list).map(|_| None)
    }
}

impl<'t, T: Container<'t>> Deserialize<'t> for Lenient<T> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = LenientVisitor(PhantomData);
        deserializer.deserialize_any(visitor).map(Self)
    }
}

struct LenientVisitor<T>(PhantomData<T>);

macro_rules! pass_over {
    ($($method:ident($($type:ty)?))*) => {$(
        fn $method<E>(self $(, _: $type)?) -> Result<Option<T>, E> {
            Ok(None)
        }
    )*};
}

impl<'t, T: Container<'t>> Visitor<'t> for LenientVisitor<T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'t>>(self, object: A) -> Result<Option<T>, A::Error> {
        T::from_object(object)
    }

    fn visit_seq<A: SeqAccess<'t>>(self, list: A) -> Result<Option<T>, A::Error> {
        T::from_list(list)
    }

    pass_over!(visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str));
}
