use convgen::adapt::ApiVersions;
use convgen::{AutoConvertFrom, ConvertFrom, Error};
use kcr_cluster_x_k8s_io::v1beta1::clusters::ClusterStatusFailureDomains as OldDomain;
use kcr_cluster_x_k8s_io::v1beta2::clusters::ClusterStatusFailureDomains as NewDomain;

/// What a v1beta1 reference needs that a v1beta2 one does not say.
#[derive(Debug, Default)]
pub struct Hooks {
    /// The namespace of the object being converted.
    pub namespace: Option<String>,
}

impl ApiVersions for Hooks {
    // A real provider would look this up in its CRDs' contract labels.
    fn version_of(&self, _group: &str) -> Result<&str, Error> {
        Ok("v1beta1")
    }
}

// v1beta2 always says whether a failure domain is for the control plane.
impl ConvertFrom<OldDomain, Hooks> for NewDomain {
    fn convert_from(source: OldDomain, scope: &Hooks) -> Result<Self, Error> {
        let mut domain = Self::auto_convert_from(source, scope)?;
        domain.control_plane.get_or_insert(false);
        Ok(domain)
    }
}

impl ConvertFrom<NewDomain, Hooks> for OldDomain {
    fn convert_from(source: NewDomain, scope: &Hooks) -> Result<Self, Error> {
        Self::auto_convert_from(source, scope)
    }
}
