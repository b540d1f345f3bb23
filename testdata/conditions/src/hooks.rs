use convgen::{ConvertFrom, Error};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use legacy_conditions::Condition as OldCondition;

/// A type of this crate's, which lets it implement a conversion between two foreign types.
#[derive(Debug, Default)]
pub struct Hooks;

/// `metav1.Condition` must have a reason.
const NO_REASON: &str = "NoReasonReported";

impl ConvertFrom<OldCondition, Hooks> for Condition {
    fn convert_from(old: OldCondition, _: &Hooks) -> Result<Self, Error> {
        if !matches!(old.status.as_str(), "True" | "False" | "Unknown") {
            return Err(Error::msg("expected True, False or Unknown").at_field("status"));
        }
        Ok(Self {
            type_: old.r#type,
            status: old.status,
            last_transition_time: old.last_transition_time,
            reason: old.reason.unwrap_or_else(|| NO_REASON.to_owned()),
            message: old.message.unwrap_or_default(),
            observed_generation: None,
        })
    }
}

impl ConvertFrom<Condition, Hooks> for OldCondition {
    fn convert_from(new: Condition, _: &Hooks) -> Result<Self, Error> {
        Ok(Self {
            r#type: new.type_,
            status: new.status,
            severity: None,
            last_transition_time: new.last_transition_time,
            reason: Some(new.reason).filter(|reason| reason != NO_REASON),
            message: Some(new.message).filter(|message| !message.is_empty()),
        })
    }
}
