//! The derive on structs that a move opens.

use convgen::adapt::Displayed;
use convgen::{Convert, convert};

#[test]
fn an_absence_rule_of_the_struct_covers_its_optional_fields() {
    #[derive(Convert)]
    #[convert(peer = New, nested(at = "timer", ty = Timer))]
    #[convert(
        field(at = "timer.minutes", rename = "minutes"),
        field(at = "timer.seconds", rename = "seconds")
    )]
    struct Old {
        #[convert(default)]
        timer: Option<Timer>,
    }
    struct Timer {
        minutes: Option<u8>,
        seconds: u8,
    }
    struct New {
        minutes: u8,
        seconds: u8,
    }

    let timer = Some(Timer {
        minutes: None,
        seconds: 5,
    });
    let new: New = convert(Old { timer }).unwrap();
    assert_eq!((new.minutes, new.seconds), (0, 5));
}

#[test]
fn a_refilled_field_does_not_build_a_struct_that_lacks_another() {
    #[derive(Convert)]
    #[convert(peer = New, only = "to_peer", nested(at = "probe", ty = Probe, fields(path)))]
    #[convert(nested_peer(at = "probe", ty = Check), field(at = "probe.port", with = Displayed, omit_empty))]
    struct Old {
        probe: Option<Probe>,
    }
    struct Probe {
        port: u16,
        path: String,
    }
    struct New {
        probe: Option<Check>,
    }
    struct Check {
        port: String,
        path: String,
    }

    assert!(
        convert::<_, New>(Old { probe: None })
            .unwrap()
            .probe
            .is_none()
    );
    let probe = Some(Probe {
        port: 80,
        path: "/".into(),
    });
    let check = convert::<_, New>(Old { probe }).unwrap().probe.unwrap();
    assert_eq!((&*check.port, &*check.path), ("80", "/"));
}

#[test]
fn a_parent_may_repeat_or_override_the_rules_of_the_struct() {
    #[derive(Convert)]
    #[convert(peer = NewPoster, nested(at = "size", ty = Size), nested_peer(at = "size", ty = NewSize))]
    #[convert(
        field(at = "size.width", rename = "size.across"),
        field(at = "size.margin", rename = "margin")
    )]
    struct Poster {
        size: Size,
    }
    #[derive(Convert)]
    #[convert(peer = NewSize)]
    struct Size {
        #[convert(rename = "across")]
        width: u8,
        #[convert(skip, default = 1)]
        margin: u8,
    }
    struct NewPoster {
        size: NewSize,
        margin: u8,
    }
    struct NewSize {
        across: u8,
    }

    let size = Size {
        width: 30,
        margin: 2,
    };
    let new: NewPoster = convert(Poster { size }).unwrap();
    assert_eq!((new.size.across, new.margin), (30, 2));
}

#[test]
fn a_value_need_not_say_its_type_and_an_alias_may_hide_the_option() {
    type Replicas = Option<u8>;
    #[derive(Convert)]
    #[convert(peer = New)]
    struct Old {
        #[convert(default = true.into())]
        replicas: Replicas,
        #[convert(default = Self::ZONE)]
        zone: Zone,
    }
    type Zone = char;
    impl Old {
        const ZONE: Zone = 'a';
    }
    struct New {
        replicas: u8,
        zone: Option<char>,
    }

    let new: New = convert(Old {
        replicas: None,
        zone: 'b',
    })
    .unwrap();
    assert_eq!(new.replicas, 1);
    assert_eq!(
        convert::<_, Old>(New { zone: None, ..new }).unwrap().zone,
        'a'
    );
}

#[test]
fn a_newtypes_field_has_no_name_in_an_error() {
    #[derive(Convert)]
    #[convert(peer = New)]
    struct Old(#[convert(required)] Option<u8>);
    #[derive(Debug)]
    struct New(u8);

    assert_eq!(
        convert::<_, New>(Old(None)).unwrap_err().to_string(),
        "a value is required"
    );
}
