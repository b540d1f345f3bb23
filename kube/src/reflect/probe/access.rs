//! How a probe hands a visitor the children of a list, an object or a variant.

use serde::de::{self, DeserializeSeed, Visitor};
use serde_json::Value;

use super::{Probe, Refusal, Request};

pub(super) struct Children<'a> {
    pub(super) parent: Probe<'a>,
    /// The next one is last.
    pub(super) left: Vec<(&'a str, &'a Value)>,
}

impl<'de> de::SeqAccess<'de> for Children<'_> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        let Some((_, item)) = self.left.pop() else {
            return Ok(None);
        };
        self.parent
            .child(item, false, self.left.is_empty())
            .enter(seed)
            .map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Children<'_> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        let Some(&(key, _)) = self.left.last() else {
            return Ok(None);
        };
        self.parent
            .child(&key.into(), true, self.left.len() == 1)
            .enter(seed)
            .map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        let (_, value) = self.left.pop().ok_or(Refusal)?;
        self.parent
            .child(value, false, self.left.is_empty())
            .enter(seed)
    }
}

pub(super) struct Variant<'a> {
    pub(super) name: &'a str,
    pub(super) payload: Probe<'a>,
}

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Refusal;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Probe<'a>), Refusal> {
        Ok((Probe::plain(&self.name.into()).enter(seed)?, self.payload))
    }
}

/// The visitors of an enum's variants share one name, so they give no `id`.
impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<(), Refusal> {
        self.note(Request::UnitVariant)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        self.enter(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.judge(self.list(Request::Tuple { id: "", length }, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.judge(self.fields("", fields, visitor))
    }
}
