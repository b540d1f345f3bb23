//! The typed conversion between two versions, behind a signature that names neither.

use std::any::Any;

use convgen::ConvertFrom;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{ConvertError, ErrorKind};

pub(crate) type Typed = fn(Value, &dyn Any) -> Result<Value, ConvertError>;

pub(crate) fn convert<Source, Target, Scope>(
    object: Value,
    scope: &dyn Any,
) -> Result<Value, ConvertError>
where
    Source: DeserializeOwned,
    Target: Serialize + ConvertFrom<Source, Scope>,
    Scope: 'static,
{
    let scope = scope.downcast_ref().expect("a kind has one scope type");
    let source =
        serde_json::from_value(object).map_err(|e| ConvertError::new(ErrorKind::Invalid, e))?;
    let target = Target::convert_from(source, scope)
        .map_err(|e| ConvertError::new(ErrorKind::Conversion, e))?;
    serde_json::to_value(target).map_err(|e| ConvertError::new(ErrorKind::Conversion, e))
}
