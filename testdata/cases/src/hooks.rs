//! The hooks of the old version, whichever front end it uses.

use convgen::{AutoConvertFrom, ConvertFrom, Error};

use super::v1;
use crate::v2;

impl ConvertFrom<v1::Secs> for v2::Millis {
    fn convert_from(source: v1::Secs, (): &()) -> Result<Self, Error> {
        source
            .0
            .checked_mul(1000)
            .map(Self)
            .ok_or_else(|| Error::msg("too long"))
    }
}

impl ConvertFrom<v2::Millis> for v1::Secs {
    fn convert_from(source: v2::Millis, (): &()) -> Result<Self, Error> {
        Ok(Self(source.0 / 1000))
    }
}

impl<S> ConvertFrom<v1::Endpoint, S> for v2::Endpoint {
    fn convert_from(mut source: v1::Endpoint, scope: &S) -> Result<Self, Error> {
        let address = std::mem::take(&mut source.address);
        let (host, port) = address
            .split_once(':')
            .ok_or_else(|| Error::msg("no port").at_field("address"))?;
        let (host, port) = (host.to_owned(), port.to_owned());
        Ok(Self {
            host,
            port,
            ..Self::auto_convert_from(source, scope)?
        })
    }
}

impl<S> ConvertFrom<v2::Endpoint, S> for v1::Endpoint {
    fn convert_from(source: v2::Endpoint, scope: &S) -> Result<Self, Error> {
        let address = format!("{}:{}", source.host, source.port);
        Ok(Self {
            address,
            ..Self::auto_convert_from(source, scope)?
        })
    }
}

// A hook for the whole `Option`, which then needs no absence rule.
impl ConvertFrom<Option<v1::Secs>> for v2::Deadline {
    fn convert_from(source: Option<v1::Secs>, (): &()) -> Result<Self, Error> {
        Ok(source.map_or(Self::Never, |seconds| Self::After(seconds.0)))
    }
}

impl ConvertFrom<v2::Deadline> for Option<v1::Secs> {
    fn convert_from(source: v2::Deadline, (): &()) -> Result<Self, Error> {
        Ok(match source {
            v2::Deadline::Never => None,
            v2::Deadline::After(seconds) => Some(v1::Secs(seconds)),
        })
    }
}
