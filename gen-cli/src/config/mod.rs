//! Reads `conversion.toml`.

mod rules;
mod values;

use convgen_engine::problem::{Problem, Problems};
use convgen_engine::rules::attributes::set_once;
use convgen_engine::side::Direction;
use convgen_engine::syntax::{Code, Extent, Place, Placed};
use toml::de::DeTable;

pub use self::rules::Block;
use self::values::{Reader, Value};

/// One `[[convert]]` table.
pub struct Conversion {
    pub module: Placed<syn::Path>,
    pub peer: Placed<syn::Path>,
    pub output: Placed<String>,
    pub scope: Option<Placed<syn::Type>>,
    pub roots: Option<Vec<Placed<syn::Type>>>,
    pub only: Option<Placed<Direction>>,
    pub header: Option<Placed<String>>,
    pub blocks: Vec<Block>,
}

pub struct Config {
    pub conversions: Vec<Conversion>,
    /// The conversion that an appended `[[convert.rules]]` would join.
    pub last: usize,
}

const EXAMPLE: &str = "a conversion looks like this\n[[convert]]\nmodule = \"crate::v1\"\npeer = \"crate::v2\"\noutput = \"src/generated.rs\"";

pub fn read(text: &str, file: usize, problems: &mut Problems) -> Config {
    let mut config = Config {
        conversions: Vec::new(),
        last: 0,
    };
    let (document, errors) = DeTable::parse_recoverable(text);
    let start = Place {
        file,
        extent: Extent::Bytes(0, 0),
    };
    // After the first syntax error the parser is guessing.
    if let Some(error) = errors
        .iter()
        .min_by_key(|error| error.span().map(|span| span.start))
    {
        let place = error.span().map_or(start, |span| Place {
            file,
            extent: Extent::Bytes(span.start, span.end),
        });
        let mut problem = Problem::at(
            place,
            format!("this is not valid TOML: {}", error.message()),
        );
        if let Some(pasted) = error.span().and_then(|span| lookalike(text, span.start)) {
            let code = u32::from(pasted);
            problem = problem.help(format!(
                "this line has U+{code:04X}, which only looks like a space or a quote"
            ));
        }
        problems.push(problem);
        return config;
    }
    let mut reader = Reader {
        file,
        problems,
        shared_rules: 0,
    };
    for (key, value) in reader.entries(document.get_ref()) {
        if *key == "convert" {
            for table in reader.tables("convert", value) {
                reader
                    .conversion(&table)
                    .into_iter()
                    .for_each(|conversion| config.add(conversion, reader.problems));
            }
        } else {
            reader.unknown(&key, "at the top of the file", &["convert"]);
        }
    }
    if config.conversions.is_empty() && problems.is_empty() {
        problems.push(Problem::at(start, "there is no `[[convert]]` table").help(EXAMPLE));
    }
    config
}

/// What a word processor or a web page may have put in the line at `offset`.
fn lookalike(text: &str, offset: usize) -> Option<char> {
    let start = text
        .get(..offset)?
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    let mut line = text[start..].lines().next()?.chars();
    line.find(|c| !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{2018}'..='\u{201f}')))
}

impl Config {
    /// A table that repeats `module`, `peer` and `output` continues the earlier one.
    fn add(&mut self, conversion: Conversion, problems: &mut Problems) {
        let identity = |of: &Conversion| {
            (
                Code::new(&*of.module),
                Code::new(&*of.peer),
                of.output.value.clone(),
            )
        };
        let position = self
            .conversions
            .iter()
            .position(|known| identity(known) == identity(&conversion));
        self.last = position.unwrap_or(self.conversions.len());
        let Some(known) = self.conversions.get_mut(self.last) else {
            return self.conversions.push(conversion);
        };
        set_once(
            "scope",
            &mut known.scope,
            conversion.scope,
            Code::new,
            problems,
        );
        set_once(
            "only",
            &mut known.only,
            conversion.only,
            |only| *only,
            problems,
        );
        set_once(
            "header",
            &mut known.header,
            conversion.header,
            String::clone,
            problems,
        );
        known.blocks.extend(conversion.blocks);
        if let Some(roots) = conversion.roots {
            known.roots.get_or_insert_default().extend(roots);
        }
    }
}

impl Reader<'_> {
    fn conversion(&mut self, table: &Placed<&DeTable<'_>>) -> Option<Conversion> {
        const KEYS: [&str; 8] = [
            "module", "peer", "output", "scope", "roots", "only", "header", "rules",
        ];
        let (mut module, mut peer, mut output, mut scope, mut roots, mut only, mut header) =
            Default::default();
        let mut blocks = Vec::new();
        let mut misspelled = false;
        for (key, value) in self.entries(table) {
            match *key {
                "module" => module = self.rust("a module's path", value),
                "peer" => peer = self.rust("a module's path", value),
                "output" => output = self.parsed(value, output_path),
                "scope" => scope = self.rust("a type", value),
                "roots" => {
                    roots = Some(self.list(value, |reader, root| reader.rust("a type", root)));
                }
                "only" => only = self.parsed(value, Direction::parse),
                "header" => header = self.parsed(value, |text| Ok(text.to_owned())),
                "rules" => blocks = self.blocks(value),
                _ => {
                    self.unknown(&key, "in `[[convert]]`", &KEYS);
                    misspelled = true;
                }
            }
        }
        let missing: Vec<&str> = KEYS[..3]
            .iter()
            .copied()
            .filter(|&key| !table.contains_key(key))
            .collect();
        if !missing.is_empty() && !misspelled {
            let message = format!(
                "this `[[convert]]` table lacks `{}`",
                missing.join("` and `")
            );
            self.problems
                .push(Problem::at(table.place, message).help(EXAMPLE));
        }
        Some(Conversion {
            module: module?,
            peer: peer?,
            output: output?,
            scope,
            roots,
            only,
            header,
            blocks,
        })
    }

    fn blocks(&mut self, value: &Value<'_>) -> Vec<Block> {
        self.tables("convert.rules", value)
            .iter()
            .map(|table| self.block(table))
            .collect()
    }
}

fn output_path(text: &str) -> Result<String, String> {
    let is_rust = std::path::Path::new(text)
        .extension()
        .is_some_and(|extension| extension == "rs");
    if is_rust && !text.contains(char::is_control) {
        Ok(text.replace('\\', "/"))
    } else {
        Err(format!(
            "`output` names a Rust file, such as \"src/generated.rs\", not {text:?}"
        ))
    }
}
