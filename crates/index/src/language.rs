//! The languages that are indexed. Each grammar's own tags are followed by ours, which add the
//! definitions that it leaves out, and make every other identifier a use.

use std::{path::Path, sync::OnceLock};

use tree_sitter_tags::TagsConfiguration;

macro_rules! ours {
    ($name:literal) => {
        include_str!(concat!("../queries/", $name, ".scm"))
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    Rust,
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Go,
    Java,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "rs" => Self::Rust,
            "py" | "pyi" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "go" => Self::Go,
            "java" => Self::Java,
            _ => return None,
        })
    }

    /// Returns the language's tag queries. They are compiled on first use, which takes a moment.
    pub(crate) fn configuration(self) -> &'static TagsConfiguration {
        static COMPILED: [OnceLock<TagsConfiguration>; 7] = [const { OnceLock::new() }; 7];
        let javascript = tree_sitter_javascript::TAGS_QUERY;
        let typescript = [
            javascript,
            tree_sitter_typescript::TAGS_QUERY,
            ours!("typescript"),
            ours!("javascript"),
        ];
        COMPILED[self as usize].get_or_init(|| {
            let (grammar, queries): (_, &[&str]) = match self {
                Self::Rust => {
                    (tree_sitter_rust::LANGUAGE, &[tree_sitter_rust::TAGS_QUERY, ours!("rust")])
                }
                Self::Python => (
                    tree_sitter_python::LANGUAGE,
                    &[tree_sitter_python::TAGS_QUERY, ours!("python")],
                ),
                Self::JavaScript => {
                    (tree_sitter_javascript::LANGUAGE, &[javascript, ours!("javascript")])
                }
                Self::TypeScript => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT, &typescript),
                Self::Tsx => (tree_sitter_typescript::LANGUAGE_TSX, &typescript),
                // Go's own query does not mark constants as definitions, so ours replaces it.
                Self::Go => (tree_sitter_go::LANGUAGE, &[ours!("go")]),
                Self::Java => {
                    (tree_sitter_java::LANGUAGE, &[tree_sitter_java::TAGS_QUERY, ours!("java")])
                }
            };
            TagsConfiguration::new(grammar.into(), &queries.join("\n"), "")
                .expect("a test compiles every query")
        })
    }
}
