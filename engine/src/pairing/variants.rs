//! Pairs the variants of two enums.

use proc_macro2::Span;

use super::{Arm, Fallback, Records, Sight, Subject, TypePairing};
use crate::model::{Definition, Record, Variant};
use crate::problem::{Gap, Problem, Problems};
use crate::rules::settings::Settings;
use crate::rules::{Key, Rule};
use crate::side::{Pair, Side};
use crate::syntax::{Code, FieldPath, Place, Placed, ident, nearest};

pub fn pair(subject: &Subject<'_>, sight: &mut dyn Sight, problems: &mut Problems) -> TypePairing {
    let peer = sight.peer().map(|peer| peer.variants().to_vec());
    let mut pairer = Pairer {
        subject,
        peer: peer.as_deref(),
        sight,
        problems,
        pairing: TypePairing::default(),
        settled: Vec::new(),
        likely_renamed: Vec::new(),
    };
    pairer.report_unknown_variants();
    for variant in subject.own.variants() {
        pairer.pair_own(variant);
    }
    pairer.settle_peer_only();
    pairer.pairing
}

struct Pairer<'a> {
    subject: &'a Subject<'a>,
    peer: Option<&'a [Variant]>,
    sight: &'a mut dyn Sight,
    problems: &'a mut Problems,
    pairing: TypePairing,
    /// The peer's variants that have a rule or a partner, and where they got it.
    settled: Vec<Placed<String>>,
    /// The peer's variants that an own variant's error already names.
    likely_renamed: Vec<&'a str>,
}

/// The side whose variant a rule's path starts with.
fn variant_side(rule: &Rule) -> Side {
    if rule.at.len() == 1 {
        rule.key.side()
    } else {
        Side::Own
    }
}

impl<'a> Pairer<'a> {
    fn variants(&self, side: Side) -> Option<&'a [Variant]> {
        match side {
            Side::Own => Some(self.subject.own.variants()),
            Side::Peer => self.peer,
        }
    }

    /// The variant of that name. A peer taken on trust has every variant.
    fn find(&self, side: Side, name: &Placed<String>) -> Option<Variant> {
        match self.variants(side) {
            Some(variants) => variants
                .iter()
                .find(|variant| *variant.name == **name)
                .cloned(),
            None => Some(Variant {
                name: name.clone(),
                record: Record::default(),
            }),
        }
    }

    fn names(&self, side: Side) -> impl Iterator<Item = &'a str> + use<'a> {
        self.variants(side)
            .into_iter()
            .flatten()
            .map(|variant| variant.name.as_str())
    }

    fn report_unknown(&mut self, side: Side, name: &str, place: Place) {
        let problem = Problem::at(
            place,
            format!("`{}` has no variant `{name}`", self.subject.names[side]),
        );
        self.problems
            .push(problem.did_you_mean(name, self.names(side)));
        if let Some(near) = nearest(name, self.names(side)).filter(|_| side == Side::Peer) {
            self.settled.push(place.with(near.to_owned()));
        }
    }

    fn report_unknown_variants(&mut self) {
        for rule in self
            .subject
            .rules
            .iter()
            .filter(|rule| rule.shared.is_none())
        {
            if self
                .find(variant_side(rule), &rule.at.place.with(rule.at[0].clone()))
                .is_none()
            {
                self.report_unknown(variant_side(rule), &rule.at[0], rule.at.place);
            }
        }
    }

    fn settings(&mut self, side: Side, name: &str) -> Settings {
        let here = self
            .subject
            .rules
            .iter()
            .filter(|rule| rule.key.side() == side && **rule.at == [name]);
        here.clone()
            .filter_map(|rule| rule.shared)
            .for_each(|shared| self.sight.matched(shared));
        let settings = Settings::merge(here.map(|rule| (rule, 0)), self.problems);
        for key in settings.keys() {
            let message = match &**key {
                Key::Rename(path) if path.len() > 1 => {
                    "a variant cannot move to a dotted path".to_owned()
                }
                Key::Rename(_) | Key::Fallback(_) | Key::SkipPeer(Some(_)) => continue,
                Key::SkipPeer(None) => {
                    format!("`{name}` needs a fallback: write `{name} = OwnVariant`")
                }
                other => format!(
                    "`{}` is not for variants, which take `rename` or `fallback`",
                    other.name()
                ),
            };
            self.problems.push(Problem::at(key.place, message));
        }
        settings
    }

    fn pair_own(&mut self, own: &Variant) {
        let settings = self.settings(Side::Own, &own.name);
        if let Some(to) = settings.value() {
            return self.add_fallback(Side::Own, own.clone(), to);
        }
        let renamed = settings
            .rename()
            .map(|(to, rule)| rule.key.place.with(to.name().to_owned()));
        let name = renamed.clone().unwrap_or_else(|| own.name.clone());
        let Some(peer) = self.find(Side::Peer, &name) else {
            return match renamed {
                Some(name) => self.report_unknown(Side::Peer, &name, name.place),
                None => self.report_open(Side::Own, own),
            };
        };
        if !self.settle(&name) {
            return;
        }
        let inside = self
            .subject
            .rules
            .iter()
            .filter(|rule| rule.at.len() > 1 && rule.at[0] == *own.name);
        let rules: Vec<Rule> = inside
            .map(|rule| Rule {
                at: rule.at.place.with(rule.at[1..].into()),
                ..rule.clone()
            })
            .collect();
        let variants = Pair {
            own: own.name.clone(),
            peer: name,
        };
        let records = Records {
            subject: self.subject,
            own: &own.record,
            peer: self.peer.map(|_| &peer.record),
            prefix: variants.map(|name| FieldPath::from(name.as_str())),
        };
        let fields = records.pair(&rules, self.sight, self.problems);
        self.pairing.arms.push(Arm {
            variants: Some(variants),
            fields,
        });
    }

    fn settle(&mut self, name: &Placed<String>) -> bool {
        if let Some(first) = self.settled.iter().find(|known| ***known == **name) {
            let problem = Problem::at(
                name.place,
                format!("the peer's variant `{}` is paired twice", **name),
            );
            self.problems.push(
                problem
                    .see(first.place, "the other one")
                    .help("give one of them `rename` or `fallback`"),
            );
            return false;
        }
        self.settled.push(name.clone());
        true
    }

    fn settle_peer_only(&mut self) {
        let mut seen = Vec::new();
        for rule in self
            .subject
            .rules
            .iter()
            .filter(|rule| variant_side(rule) == Side::Peer)
        {
            let name = rule.at.place.with(rule.at[0].clone());
            let Some(variant) = self
                .find(Side::Peer, &name)
                .filter(|_| !seen.contains(&&*rule.at))
            else {
                continue;
            };
            seen.push(&*rule.at);
            let settings = self.settings(Side::Peer, &name);
            if let (true, Some(to)) = (self.settle(&name), settings.value()) {
                self.add_fallback(Side::Peer, variant, to);
            }
        }
        for variant in self.peer.into_iter().flatten() {
            let is_settled = self.settled.iter().any(|name| **name == *variant.name);
            if !is_settled && !self.likely_renamed.contains(&variant.name.as_str()) {
                self.report_open(Side::Peer, variant);
            }
        }
    }

    fn add_fallback(&mut self, side: Side, variant: Variant, to: Placed<Code>) {
        if let Some(word) = to.as_word() {
            let name = to.place.with(syn::ext::IdentExt::unraw(&word).to_string());
            match self.find(side.other(), &name) {
                None => self.report_unknown(side.other(), &name, to.place),
                Some(target) if !target.record.fields.is_empty() => self.problems.push(
                    Problem::at(to.place, format!("the fallback `{word}` has a payload"))
                        .help(format!("name a variant without one, or give the whole value: `Self::{word}(...)`")),
                ),
                Some(_) => {}
            }
        }
        self.pairing.fallbacks.push(Fallback { side, variant, to });
    }

    fn report_open(&mut self, side: Side, variant: &Variant) {
        if !self
            .subject
            .directions
            .iter()
            .any(|direction| direction.source() == side)
        {
            return;
        }
        let (names, name) = (&self.subject.names, variant.name.as_str());
        let message = format!(
            "variant `{name}` of `{}` has no peer in `{}`",
            names[side],
            names[side.other()]
        );
        let mut problem =
            Problem::at(variant.name.place, message).gap(Gap::Variant(side, name.to_owned()));
        let is_unpaired = |other: &&str| self.names(side).all(|known| known != *other);
        if let Some(near) = nearest(name, self.names(side.other()).filter(is_unpaired))
            .filter(|_| side == Side::Own)
        {
            problem = problem.paste(
                format!("did you mean `{near}`? Then add"),
                &name.into(),
                Key::Rename(near.into()),
            );
            problem = problem.gap(Gap::Variant(Side::Peer, near.to_owned()));
            self.likely_renamed.push(near);
        }
        let other = if side == Side::Own {
            self.sight.peer()
        } else {
            Some(self.subject.own)
        };
        self.problems
            .push(match other.and_then(Definition::likely_fallback) {
                Some(to) => problem.paste(
                    "say what it becomes, for example",
                    &name.into(),
                    Key::fallback(side, to),
                ),
                None => problem.help(
                    "pair it with `rename`, or say what it becomes with `fallback` or `skip_peer`",
                ),
            });
    }
}

impl Definition {
    /// The variant without a payload that most looks like a catch-all.
    pub(crate) fn likely_fallback(&self) -> Option<Code> {
        let mut plain = self
            .variants()
            .iter()
            .filter(|variant| variant.record.fields.is_empty());
        let catch_all = plain.clone().find(|variant| {
            ["Unknown", "Other", "Default", "None"].contains(&variant.name.as_str())
        });
        catch_all
            .or_else(|| plain.next())
            .map(|variant| Code::new(&ident(&variant.name, Span::call_site())))
    }
}

impl Key {
    /// The rule that gives a variant of `side` its fallback.
    pub(crate) fn fallback(side: Side, to: Code) -> Self {
        match side {
            Side::Own => Self::Fallback(to),
            Side::Peer => Self::SkipPeer(Some(to)),
        }
    }
}
