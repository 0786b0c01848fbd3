//! Rust keeps most tests in the file that they test. This tells the two apart.

use tree_sitter::{Node, Parser};

/// The top-level items of a file, each with its attributes and comments.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct RustFile {
    /// All of the file but its tests.
    pub code: String,
    /// The items that only a test build has.
    pub tests: String,
    /// The items of `code` that declare a module in another file, such as `mod a;`.
    pub modules: Vec<String>,
}

impl RustFile {
    pub fn parse(source: &str) -> Self {
        let mut parser = Parser::new();
        let language = parser.set_language(&tree_sitter_rust::LANGUAGE.into());
        let Some(tree) = language.ok().and_then(|()| parser.parse(source, None)) else {
            return Self { code: source.to_owned(), ..Self::default() };
        };
        let (mut file, mut start, mut is_test) = (Self::default(), 0, false);
        for node in tree.root_node().children(&mut tree.walk()) {
            match node.kind() {
                "attribute_item" => is_test |= marks_a_test(&source[node.byte_range()]),
                "line_comment" | "block_comment" if node.child_by_field_name("inner").is_none() => {
                }
                _ => {
                    let item = &source[start..node.end_byte()];
                    *(if is_test { &mut file.tests } else { &mut file.code }) += item;
                    if !is_test && declares_a_module(node) {
                        file.modules.push(source[node.byte_range()].to_owned());
                    }
                    (start, is_test) = (node.end_byte(), false);
                }
            }
        }
        file.code += source[start..].trim_end();
        file
    }
}

fn marks_a_test(attribute: &str) -> bool {
    let attribute = attribute.replace(char::is_whitespace, "");
    let name = attribute.trim_start_matches("#[").split(['(', ']']).next().unwrap_or_default();
    ["#[cfg(test)]", "#[cfg(all(test,"].iter().any(|start| attribute.starts_with(start))
        || name.rsplit("::").next() == Some("test")
}

fn declares_a_module(item: Node) -> bool {
    item.kind() == "mod_item" && item.child_by_field_name("body").is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_found_wherever_they_stand() {
        let source = "//! A file.\n\n/// Tests.\n#[cfg(test)]\nmod tests { const A: &str = \"}\"; }\n\
            pub mod b;\n#[cfg(not(test))]\nfn a() {}\n#[tokio::test(start_paused = true)]\nasync fn t() {}\n";
        let file = RustFile::parse(source);
        assert_eq!(file.code, "//! A file.\n\npub mod b;\n#[cfg(not(test))]\nfn a() {}");
        assert!(file.tests.contains("/// Tests.") && file.tests.ends_with("async fn t() {}"));
        assert_eq!(file.modules, ["pub mod b;"]);
    }
}
