//! The point of this fixture is how little it takes.

use std::fs;
use std::path::Path;

#[test]
fn seven_kinds_take_at_most_300_hand_written_lines() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let sources = fs::read_dir(root.join("src"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = sources
        .filter(|path| !path.ends_with("generated.rs"))
        .chain([root.join("conversion.toml")]);
    let is_code =
        |line: &&str| !line.is_empty() && !line.starts_with("//") && !line.starts_with("# ");
    let lines: usize = files
        .map(|path| {
            fs::read_to_string(path)
                .unwrap()
                .lines()
                .map(str::trim)
                .filter(is_code)
                .count()
        })
        .sum();
    println!("{lines} lines");
    assert!(lines <= 300, "{lines} lines");
}
