//! The scope, the hook between two foreign types, and adapters.

use convgen::{Adapter, ConvertFrom, Error};

pub struct Hooks {
    pub namespace: &'static str,
}

impl ConvertFrom<dep_a::Limit, Hooks> for dep_b::Limit {
    fn convert_from(source: dep_a::Limit, _: &Hooks) -> Result<Self, Error> {
        Ok(Self {
            permille: u16::from(source.percent) * 10,
        })
    }
}

impl ConvertFrom<dep_b::Limit, Hooks> for dep_a::Limit {
    fn convert_from(source: dep_b::Limit, _: &Hooks) -> Result<Self, Error> {
        Ok(Self {
            percent: u8::try_from(source.permille / 10).map_err(Error::msg)?,
        })
    }
}

/// An adapter for the scope `()` alone.
pub struct Negated;

impl Adapter<bool, bool> for Negated {
    fn to_peer(own: bool, (): &()) -> Result<bool, Error> {
        Ok(!own)
    }

    fn from_peer(peer: bool, (): &()) -> Result<bool, Error> {
        Ok(!peer)
    }
}

/// An adapter that reads the scope.
pub struct Qualified;

impl Adapter<String, String, Hooks> for Qualified {
    fn to_peer(name: String, scope: &Hooks) -> Result<String, Error> {
        Ok(format!("{}/{name}", scope.namespace))
    }

    fn from_peer(path: String, _: &Hooks) -> Result<String, Error> {
        Ok(path.rsplit('/').next().unwrap_or_default().to_owned())
    }
}
