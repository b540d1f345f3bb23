//! `explain` spells each path as the type's `Serialize` writes it.

use serde_json::Value;

use crate::sandbox::{Sandbox, api};

const PEER: &str = "pub struct Port {}";

/// The lossy paths of `v1::Port`, when these fields of it are skipped.
#[track_caller]
fn lossy_paths(sandbox: Sandbox, skipped: &[&str]) -> Vec<String> {
    let mut sandbox = sandbox.config(r#"roots = ["Port"]"#).rules("Port", "");
    for field in skipped {
        sandbox = sandbox.config(&format!("fields.{field} = {{ skip = true }}"));
    }
    let json = sandbox.succeed(&["explain", "--format", "json"]).stdout;
    let mut json: Value = serde_json::from_str(&json).unwrap();
    let mut paths: Vec<String> =
        serde_json::from_value(json["kinds"][0]["lossy"]["own"].take()).unwrap();
    paths.sort();
    paths
}

#[test]
fn attributes_count_once_cfg_attr_is_applied() {
    let own = r#"
        #[cfg_attr(not(test), derive(serde::Serialize), serde(rename_all = "camelCase"))]
        pub struct Port {
            pub host_i_p: u8,
            #[cfg_attr(test, serde(rename = "unused"))]
            pub x509_cert: u8,
            #[cfg_attr(not(test), serde(rename(serialize = "out", deserialize = "in")))]
            pub name: u8,
        }"#;
    let paths = lossy_paths(api(own, PEER), &["host_i_p", "x509_cert", "name"]);
    assert_eq!(paths, ["hostIP", "out", "x509Cert"]);
}

#[test]
fn a_type_without_serialize_keeps_its_rust_names() {
    let sandbox = api("pub struct Port { pub host_ip: u8 }", PEER);
    assert_eq!(lossy_paths(sandbox, &["host_ip"]), ["host_ip"]);
}

#[test]
fn a_handwritten_impl_gives_its_keys() {
    let own = r#"
        /// Its offsets in bytes and in letters differ: é.
        pub struct Port { pub host_ip: Option<u8>, pub pod_cidrs: u8 }
        impl crate::serde::Serialize for Port {
            /// A comment.
            fn serialize<S>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut state = serializer.serialize_struct("Port", 2)?;
                if let Some(value) = &self.host_ip {
                    ser::SerializeStruct::serialize_field(&mut state, "hostIP", value)?;
                }
                state.serialize_field("pod_CIDRs", &self.pod_cidrs)?;
                state.end()
            }
        }"#;
    let sandbox = api(own, PEER);
    let windows_text = format!(
        "\u{feff}{}",
        sandbox.read("src/v1.rs").replace('\n', "\r\n")
    );
    sandbox.write("src/v1.rs", windows_text);
    assert_eq!(
        lossy_paths(sandbox, &["host_ip", "pod_cidrs"]),
        ["hostIP", "pod_CIDRs"]
    );
}

#[test]
fn an_impl_in_another_module_is_told_from_a_namesakes() {
    let sandbox = Sandbox::new(
        r#"
        --- src/v1.rs
        pub use ports::Port;
        --- src/v2.rs
        pub struct Port {}
        --- serde/src/lib.rs
        --- ports/Cargo.toml
        serde.path = "../serde"
        --- ports/src/lib.rs
        pub struct Port { pub host_ip: u8 }
        mod legacy {
            struct Port { host_ip: u8 }
            impl Serialize for Port {
                fn serialize(&self, out: S) { state.serialize_field("legacy", &self.host_ip) }
            }
        }
        mod json;
        --- ports/src/json.rs
        impl Serialize for super::Port {
            fn serialize(&self, out: S) { state.serialize_field("hostIP", &self.host_ip) }
        }
        "#,
    );
    assert_eq!(lossy_paths(sandbox, &["host_ip"]), ["hostIP"]);
}
