//! An adapter that converts through JSON.

use convgen::{Adapter, Error};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// An adapter between two types that are written alike in JSON, such as an enum and its string.
///
/// A value that the other type does not accept is an error.
///
/// ```
/// use convgen::Adapter;
/// use convgen_kube::ViaJson;
///
/// #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// enum Protocol {
///     #[serde(rename = "TCP")]
///     Tcp,
/// }
///
/// assert_eq!(ViaJson::to_peer("TCP".to_owned(), &()), Ok(Protocol::Tcp));
/// assert_eq!(ViaJson::from_peer(Protocol::Tcp, &()), Ok("TCP".to_owned()));
///
/// let unknown: Result<Protocol, _> = ViaJson::to_peer("QUIC".to_owned(), &());
/// assert_eq!(unknown.unwrap_err().to_string(), "unknown variant `QUIC`, expected `TCP`");
/// ```
#[derive(Debug)]
pub struct ViaJson;

impl<Own, Peer, Scope> Adapter<Own, Peer, Scope> for ViaJson
where
    Own: Serialize + DeserializeOwned,
    Peer: Serialize + DeserializeOwned,
{
    fn to_peer(own: Own, _: &Scope) -> Result<Peer, Error> {
        reread(own)
    }

    fn from_peer(peer: Peer, _: &Scope) -> Result<Own, Error> {
        reread(peer)
    }
}

fn reread<Target: DeserializeOwned>(source: impl Serialize) -> Result<Target, Error> {
    serde_json::to_value(source)
        .and_then(serde_json::from_value)
        .map_err(Error::msg)
}
