//! The macros that declare the types of this crate, so that each kind of type gets the same derives.

/// Declares an enum that is one snake-case word in JSON, in Postgres and in print.
macro_rules! words {
    ($(#[$meta:meta])* pub enum $name:ident { $($body:tt)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        #[cfg_attr(feature = "postgres", derive(sqlx::Type))]
        #[cfg_attr(feature = "postgres", sqlx(type_name = "text", rename_all = "snake_case"))]
        pub enum $name { $($body)* }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    };
}
pub(crate) use words;

/// Declares the bodies of requests. An unknown field is refused, because a misspelt one would
/// otherwise be dropped in silence.
macro_rules! requests {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        $item
    )*};
}
pub(crate) use requests;

/// Declares what replies are made of. An unknown field is ignored, so replies can grow.
macro_rules! replies {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $item
    )*};
}
pub(crate) use replies;

/// Corrects the schema of a tagged enum that has an untagged `Unknown` variant. That variant makes
/// schemars write `anyOf`, although it is left out of the schema and the others exclude each other.
pub(crate) fn one_of_known_variants(schema: &mut schemars::Schema) {
    if let Some(variants) = schema.remove("anyOf") {
        schema.insert("oneOf".to_owned(), variants);
    }
}
