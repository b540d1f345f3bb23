//! Answers a `ConversionReview`, one object at a time: only one object's trees exist at once.

use bumpalo::Bump;

use crate::json::{Json, Parser, SyntaxError, arena, write_string};
use crate::object::{Object, split_api_version};

use crate::{ConvertError, ErrorKind, NotAReview, RegisteredKind, Registry};

/// The answer to a `ConversionReview`. Send `body` with HTTP 200, also after a failure.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reviewed<'r> {
    /// The `ConversionReview` with its `response`, as JSON.
    pub body: Vec<u8>,
    /// Why the response says `Failure`, if it does.
    pub failure: Option<ConvertError>,
    /// What became of each object, up to the first that failed.
    pub objects: Vec<ObjectOutcome<'r>>,
}

/// What became of one object. Its names come from the registry, so they are safe as metric labels.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ObjectOutcome<'r> {
    /// The object's kind, if that is registered.
    pub kind: Option<&'r RegisteredKind>,
    /// The object's version, if that is registered.
    pub from: Option<&'r str>,
    /// The wanted version, if that is registered.
    pub to: Option<&'r str>,
    /// Why the object failed, if it did.
    pub error: Option<ErrorKind>,
}

const API_VERSIONS: [&str; 2] = ["apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"];

impl Registry {
    /// Answers a `ConversionReview`, from bytes to bytes.
    ///
    /// The first object that fails ends the batch with `Failure`, and is logged without its values.
    ///
    /// ```
    /// let request = br#"{"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview", "request": {
    ///     "uid": "7", "desiredAPIVersion": "example.com/v2",
    ///     "objects": [{"apiVersion": "example.com/v1", "kind": "Job", "metadata": {"name": "backup"}}]}}"#;
    ///
    /// let registry = convgen_kube::Registry::new();
    /// let reviewed = registry.review(request)?;
    /// assert_eq!(reviewed.failure.unwrap().object(), "Job backup");
    /// assert!(registry.review(b"<html>").is_err());
    /// # Ok::<(), convgen_kube::NotAReview>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When `body` is no `ConversionReview` at all. Answer that with HTTP 400.
    pub fn review(&self, body: &[u8]) -> Result<Reviewed<'_>, NotAReview> {
        let mut review = Review {
            registry: self,
            arena: arena::new(body),
            header: Header::default(),
            out: String::with_capacity(body.len() + body.len() / 4),
            failure: None,
            objects: Vec::new(),
        };
        review.read(Parser::from_bytes(body)?)?;
        review.answer()
    }
}

/// What a review says beside its objects.
#[derive(Default)]
struct Header {
    api_version: Option<String>,
    kind: Option<String>,
    uid: Option<String>,
    desired: Option<String>,
    has_request: bool,
}

struct Review<'r> {
    registry: &'r Registry,
    arena: Bump,
    header: Header,
    out: String,
    failure: Option<ConvertError>,
    objects: Vec<ObjectOutcome<'r>>,
}

impl<'r> Review<'r> {
    fn read(&mut self, mut parser: Parser<'_>) -> Result<(), NotAReview> {
        if parser.peek() != Some(b'{') {
            return Err(NotAReview("expected a JSON object".to_owned()));
        }
        self.out.push_str(r#"{"response":{"convertedObjects":["#);
        let mut more = parser.enter(b'}');
        while more {
            match (parser.key(&self.arena)?, parser.peek()) {
                ("apiVersion", _) => self.header.api_version = self.text(&mut parser)?,
                ("kind", _) => self.header.kind = self.text(&mut parser)?,
                ("request", Some(b'{')) => self.request(&mut parser)?,
                _ => _ = self.text(&mut parser)?,
            }
            more = parser.advance(b'}')?;
        }
        Ok(parser.end()?)
    }

    fn request(&mut self, parser: &mut Parser<'_>) -> Result<(), NotAReview> {
        let repeated = |key| Err(NotAReview(format!("`{key}` is given twice")));
        if std::mem::replace(&mut self.header.has_request, true) {
            return repeated("request");
        }
        let (mut has_objects, mut waiting) = (false, None);
        let mut more = parser.enter(b'}');
        while more {
            match (parser.key(&self.arena)?, parser.peek()) {
                ("uid", _) => self.header.uid = self.text(parser)?,
                ("desiredAPIVersion", _) if self.header.desired.is_some() => {
                    return repeated("desiredAPIVersion");
                }
                ("desiredAPIVersion", _) => self.header.desired = self.text(parser)?,
                ("objects", _) if std::mem::replace(&mut has_objects, true) => {
                    return repeated("objects");
                }
                ("objects", Some(b'[')) if self.header.desired.is_some() => self.batch(parser)?,
                ("objects", Some(b'[')) => {
                    waiting = Some(*parser);
                    parser.skip_container()?;
                }
                ("objects", _) => {
                    if !arena::parse_object(parser, &self.arena)?.is_null() {
                        self.refuse("`request.objects` is not a list");
                    }
                }
                _ => _ = self.text(parser)?,
            }
            more = parser.advance(b'}')?;
        }
        match waiting {
            Some(mut objects) if self.header.desired.is_some() => Ok(self.batch(&mut objects)?),
            _ => Ok(()),
        }
    }

    /// Reads any value, and keeps it if it is a string.
    fn text(&mut self, parser: &mut Parser<'_>) -> Result<Option<String>, SyntaxError> {
        self.arena.reset();
        Ok(arena::parse_object(parser, &self.arena)?
            .as_str()
            .map(str::to_owned))
    }

    fn batch(&mut self, parser: &mut Parser<'_>) -> Result<(), SyntaxError> {
        let start = *parser;
        let mut more = parser.enter(b']');
        while more {
            self.arena.reset();
            let mut outcome = ObjectOutcome::default();

            let converted = match arena::parse_object(parser, &self.arena) {
                Ok(json) => {
                    let desired = self.header.desired.as_deref().unwrap_or_default();
                    convert(
                        self.registry,
                        json,
                        desired,
                        &mut outcome,
                        &mut self.out,
                        &self.arena,
                    )
                }
                Err(error) if error.is_past_a_limit() => Err(error.into()),
                Err(error) => return Err(error),
            };
            outcome.error = converted.as_ref().err().map(ConvertError::kind);
            self.objects.push(outcome);
            if let Err(mut error) = converted {
                if error.object.is_empty() {
                    error.object = format!("request.objects[{}]", self.objects.len() - 1);
                }
                self.failure = Some(error);
                *parser = start;
                return parser.skip_container().map(drop);
            }
            more = parser.advance(b']')?;
            self.out.extend(more.then_some(','));
        }
        Ok(())
    }

    fn refuse(&mut self, message: &str) {
        self.failure
            .get_or_insert_with(|| ConvertError::new(ErrorKind::Malformed, message));
    }

    fn answer(mut self) -> Result<Reviewed<'r>, NotAReview> {
        let api_version = API_VERSIONS
            .into_iter()
            .find(|known| Some(*known) == self.header.api_version.as_deref());
        let (Some(api_version), Some("ConversionReview")) =
            (api_version, self.header.kind.as_deref())
        else {
            return Err(NotAReview(format!(
                "expected `kind` ConversionReview and `apiVersion` {}",
                API_VERSIONS[0]
            )));
        };
        if !self.header.has_request {
            self.refuse("the ConversionReview has no `request`");
        } else if self.header.desired.is_none() {
            self.refuse("the request has no `desiredAPIVersion`");
        }

        let mut out = self.out;
        if let Some(error) = &self.failure {
            tracing::warn!(
                object = error.object(),
                path = error.path(),
                cause = error.kind().as_str(),
                "a review failed"
            );
            out = String::from(r#"{"response":{"result":{"status":"Failure","message":"#);
            write_string(&error.to_string(), &mut out);
        } else {
            out.push_str(r#"],"result":{"status":"Success""#);
        }
        out.push_str(r#"},"uid":"#);
        write_string(self.header.uid.as_deref().unwrap_or_default(), &mut out);
        out.extend([
            r#"},"apiVersion":""#,
            api_version,
            r#"","kind":"ConversionReview"}"#,
        ]);
        Ok(Reviewed {
            body: out.into_bytes(),
            failure: self.failure,
            objects: self.objects,
        })
    }
}

fn convert<'r>(
    registry: &'r Registry,
    json: Json<'_>,
    desired: &str,
    outcome: &mut ObjectOutcome<'r>,
    out: &mut String,
    arena: &Bump,
) -> Result<(), ConvertError> {
    let mut object = Object::split(json, arena)?;
    // An API server refuses a reply whose object has no metadata.
    object.metadata.get_or_insert(Json::EMPTY);

    let (group, from) = split_api_version(object.api_version);
    outcome.kind = registry.kind(group, object.kind);
    let known = |name| outcome.kind?.versions().find(|known| *known == name);
    (outcome.from, outcome.to) = (known(from), known(split_api_version(desired).1));

    let converted = registry
        .route(&object, desired)
        .and_then(|route| route.convert(object, out, arena));
    converted.map_err(|error| error.of(&object))
}
