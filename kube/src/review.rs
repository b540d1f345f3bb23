use serde_json::{Value, json};

use crate::{ConvertError, ErrorKind, NotAReview, RegisteredKind, Registry};

/// The answer to a `ConversionReview`. Send `body` with HTTP 200, also after a failure.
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
#[derive(Clone, Copy)]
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

impl Registry {
    /// Answers a `ConversionReview`.
    pub fn review(&self, body: &[u8]) -> Result<Reviewed<'_>, NotAReview> {
        let review: Value = serde_json::from_slice(body).map_err(|e| NotAReview(e.to_string()))?;
        if review["kind"] != "ConversionReview" {
            return Err(NotAReview("its `kind` is another".to_owned()));
        }
        let request = &review["request"];
        let desired = request["desiredAPIVersion"].as_str().unwrap_or_default();
        let (mut converted, mut objects, mut failure) = (Vec::new(), Vec::new(), None);
        for object in request["objects"].as_array().into_iter().flatten() {
            let (group, from) = object["apiVersion"]
                .as_str()
                .and_then(|v| v.split_once('/'))
                .unwrap_or_default();
            let kind = self.kind(group, object["kind"].as_str().unwrap_or_default());
            let known = |name| kind?.versions().find(|known| Some(*known) == name);
            match self.convert(object.to_string().as_bytes(), desired) {
                Ok(json) => converted.extend(serde_json::from_slice::<Value>(&json)),
                Err(error) => failure = Some(error),
            }
            let error = failure.as_ref().map(ConvertError::kind);
            objects.push(ObjectOutcome {
                kind,
                from: known(Some(from)),
                to: known(desired.rsplit('/').next()),
                error,
            });
            if error.is_some() {
                break;
            }
        }
        let response = match &failure {
            None => {
                json!({"uid": request["uid"], "convertedObjects": converted, "result": {"status": "Success"}})
            }
            Some(error) => {
                json!({"uid": request["uid"], "result": {"status": "Failure", "message": error.to_string()}})
            }
        };
        let body = json!({"apiVersion": review["apiVersion"], "kind": "ConversionReview", "response": response});
        Ok(Reviewed {
            body: body.to_string().into_bytes(),
            failure,
            objects,
        })
    }
}
