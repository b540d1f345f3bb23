//! Source that cannot be read or resolved is one error, at its cause.

use insta::assert_snapshot;

use crate::sandbox::api;

#[test]
fn broken_rust_is_reported_in_each_file() {
    let sandbox = api(
        "pub struct Spec { pub size u32 }",
        "pub struct Spec { pub size: u32",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_module_without_a_file_is_an_error() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .code("mod absent;");
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn an_unknown_type_is_one_error() {
    let sandbox = api(
        "
        pub struct Spec { pub size: Vec<Sise> }
        pub struct Size;
        ",
        "pub struct Spec { pub size: u32 }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_broken_import_is_one_error() {
    let sandbox = api(
        "
        use crate::v2::Size;
        pub struct Spec { pub size: Size, pub limit: Option<Size> }
        ",
        "pub struct Spec { pub size: u32, pub limit: Option<u32> }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_cycle_of_aliases_is_one_error() {
    let sandbox = api(
        "
        type Size = Amount;
        type Amount = Vec<Size>;
        pub struct Spec { pub size: Size, pub limit: Option<Size> }
        ",
        "pub struct Spec { pub size: u32, pub limit: Option<u32> }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_cycle_of_imports_is_one_error() {
    let sandbox = api(
        "
        pub use crate::v2::Size;
        pub struct Spec { pub size: Size, pub limit: Option<Size> }
        ",
        "
        pub use crate::v1::Size;
        pub struct Spec { pub size: Size, pub limit: Option<Size> }
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_cycle_of_globs_ends() {
    let sandbox = api(
        "
        pub use crate::v2::*;
        pub struct Spec { pub size: Size }
        ",
        "
        pub use crate::v1::*;
        pub struct Spec { pub size: u32 }
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_module_cannot_contain_itself() {
    let sandbox = api(
        r#"
        #[path = "v1.rs"]
        pub mod again;
        pub struct Spec { pub size: u32 }
        "#,
        "pub struct Spec { pub size: u32 }",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_module_is_a_regular_file() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    )
    .code(
        r#"
        #[path = "."]
        mod folder;
        "#,
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_generic_type_that_grows_without_end_is_refused() {
    let sandbox = api(
        "
        pub struct Spec { pub tree: Tree<u8> }
        pub struct Tree<T> { pub next: Option<Box<Tree<(T, T)>>> }
        ",
        "
        pub struct Spec { pub tree: Tree<u8> }
        pub struct Tree<T> { pub next: Option<Box<Tree<(T, T)>>> }
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn a_generic_type_that_branches_without_end_is_refused() {
    let sandbox = api(
        "
        pub struct Spec(pub Tree<u8>);
        pub struct Tree<T>(pub Vec<Tree<Vec<T>>>, pub Vec<Tree<Option<T>>>);
        ",
        "
        pub struct Spec(pub Tree<u8>);
        pub struct Tree<T>(pub Vec<Tree<Vec<T>>>, pub Vec<Tree<Option<T>>>);
        ",
    );
    assert_snapshot!(sandbox.refusal());
}

#[test]
fn source_past_the_limits_is_refused() {
    let sandbox = api(
        "pub struct Spec { pub size: Size, pub limit: Option<Size> }",
        "pub struct Spec { pub size: u32, pub limit: Option<u32> }",
    );
    let deep =
        |open: &str, close: &str| format!("{}u8{}", open.repeat(50_000), close.repeat(50_000));
    let chain = |length: usize, link: fn(usize, usize) -> String| {
        let links: String = (0..length).map(|at| link(at + 1, at)).collect();
        format!("type T0 = u8;\n{links}type Size = T{length};")
    };
    for (size, expected) in [
        (
            format!("type Size = {};", deep("Vec<", ">")),
            "nests more than 128",
        ),
        (
            format!("type Size = {};", deep("(", ",)")),
            "nests more than 128",
        ),
        (
            format!("type Size = {};", deep("&", "")),
            "more than 2000 tokens",
        ),
        (format!("make!({});", deep("[", "]")), "nests more than 128"),
        (deep("mod m {", "}"), "nests more than 128"),
        (
            chain(100, |to, from| {
                format!("type T{to} = (T{from}, T{from});\n")
            }),
            "more than 256 parts",
        ),
        (
            chain(300, |to, from| format!("type T{to} = T{from};\n")),
            "more than 256 aliases",
        ),
        (
            chain(1_100, |to, from| format!("use self::T{from} as T{to};\n")),
            "more than 1000 others",
        ),
    ] {
        sandbox.write(
            "src/v1.rs",
            size + "\npub struct Spec { pub size: Size, pub limit: Option<Size> }",
        );
        let errors = sandbox.refusal();
        assert!(
            errors.contains(expected) && errors.matches("error:").count() == 1,
            "{expected}: {errors}"
        );
    }
}

#[test]
fn code_that_does_not_bear_on_types_is_not_read() {
    let sandbox = api(
        "pub struct Spec { pub size: u32 }",
        "pub struct Spec { pub size: u32 }",
    );
    let shifts = "1 << 1, ".repeat(200);
    sandbox.append(
        "src/v1.rs",
        &format!(
            "const BITS: [u8; 200] = [{shifts}];\nflags!({shifts});\nfn unfinished() {{ let = ; }}"
        ),
    );
    assert!(sandbox.generate().contains("for v2::Spec"));
}
