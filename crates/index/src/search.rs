//! Searching the tags of a tree of files.

use std::sync::Arc;

use crate::Tags;

/// The tags of each file of one tree, by its path.
#[derive(Default)]
pub struct Index(pub Vec<(String, Arc<Tags>)>);

/// Hits sort from the best to the worst.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit<'a> {
    /// How loosely the name matches, and then its length. Lower is better.
    rank: (u8, usize),
    pub path: &'a str,
    pub line: u32,
    pub is_definition: bool,
}

impl Index {
    /// Finds the definitions whose name has every word of `query`, or has some while the file's
    /// path has the rest. Case and the separators between words are ignored.
    pub fn definitions(&self, query: &str) -> Vec<Hit<'_>> {
        let query = query.to_lowercase();
        let words = Vec::from_iter(
            query.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()),
        );
        let (whole, mut hits) = (words.concat(), Vec::new());
        for (path, tags) in &self.0 {
            let lower_path = path.to_lowercase();
            for (name, places) in tags.definitions() {
                let in_name = words.iter().filter(|word| name.contains(**word)).count();
                let closeness = match in_name {
                    _ if name.chars().filter(|c| c.is_alphanumeric()).eq(whole.chars()) => 0,
                    0 => continue,
                    all if all == words.len() => 1,
                    _ if words
                        .iter()
                        .all(|word| name.contains(word) || lower_path.contains(word)) =>
                    {
                        2
                    }
                    // The query may qualify the name, as `Config::parse` does.
                    _ if words.last() == Some(&name) => 3,
                    _ => continue,
                };
                let lines = places.iter().filter(|place| place.is_definition);
                hits.extend(lines.map(|place| Hit {
                    rank: (closeness, name.len()),
                    path,
                    line: place.line,
                    is_definition: true,
                }));
            }
        }
        hits
    }

    /// Finds every line that has exactly this name. Its definitions rank first.
    pub fn references(&self, name: &str) -> Vec<Hit<'_>> {
        let hits = self.0.iter().flat_map(|(path, tags)| {
            tags.places_of(name).iter().map(move |place| Hit {
                rank: (u8::from(!place.is_definition), 0),
                path,
                line: place.line,
                is_definition: place.is_definition,
            })
        });
        hits.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Language;

    fn index(files: &[(&str, &str)]) -> Index {
        let tags = |path: &str, source: &str| {
            Tags::read(Language::of(path.as_ref()).unwrap(), source.as_bytes())
        };
        Index(
            files
                .iter()
                .map(|(path, source)| ((*path).to_owned(), Arc::new(tags(path, source))))
                .collect(),
        )
    }

    /// Line 1 defines `it`, line 2 has it only in a comment and a string, and line 3 uses it.
    #[track_caller]
    fn check(path: &str, first_lines: &[&str], rest: &str) {
        for first in first_lines {
            for source in [
                format!("{first}\n{rest}"),
                format!("\u{feff}{first}\n{rest}").replace('\n', "\r\n"),
            ] {
                let index = index(&[(path, &source)]);
                let found = Vec::from_iter(
                    index.references("it").iter().map(|hit| (hit.line, hit.is_definition)),
                );
                assert_eq!(found, [(1, true), (3, false)], "{path}: {source}");
            }
        }
    }

    #[test]
    fn each_language_has_its_definitions_and_uses() {
        check(
            "a.rs",
            &[
                "fn it() {}",
                "struct it;",
                "const it: u8 = 1;",
                "trait T { fn it(); }",
                "enum E { it }",
            ],
            "const A: &str = \"it\"; // it\nfn b() { m::it(); }",
        );
        check("a.py", &["def it(): pass", "class it: pass", "it = 1"], "a = 'it'  # it\nb(m.it)");
        let script = "f('it'); // it\ng({ it });";
        let shared = [
            "function it() {}",
            "export const it = 1;",
            "const it = () => 1;",
            "class A { it() {} }",
        ];
        for path in ["a.js", "a.ts", "a.tsx"] {
            check(path, &shared, script);
        }
        check(
            "a.ts",
            &["type it = 1;", "interface it {}", "enum it {}", "class it {}"],
            "f('it'); // it\nlet b: it;",
        );
        check(
            "a.go",
            &["func it() {}", "func (a A) it() {}", "type it int", "const it = 1", "var it = 1"],
            "var a = \"it\" // it\nvar b = m.it",
        );
        check(
            "A.java",
            &[
                "class A { void it() {}",
                "class A { int it;",
                "class A { enum it {}",
                "class A { record it() {}",
            ],
            "String a = \"it\"; // it\nint b = m.it; }",
        );
    }

    #[test]
    fn the_very_name_comes_first_however_it_is_spelt() {
        let index = index(&[
            ("config/read.py", "def parse(): pass\ndef other(): pass"),
            ("a.rs", "fn parse_config_file() {}\nfn parse_config() {}"),
        ]);
        for query in ["parse config", "parse_config"] {
            let mut hits = index.definitions(query);
            hits.sort();
            let found = Vec::from_iter(hits.iter().map(|hit| (hit.path, hit.line)));
            assert_eq!(found, [("a.rs", 2), ("a.rs", 1), ("config/read.py", 1)]);
        }
        assert_eq!(index.definitions("parseConfig").len(), 1);
        assert_eq!(index.definitions("(").len(), 0);
    }
}
