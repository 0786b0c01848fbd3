//! What all rows share, and the macro that declares one.

use naqsha_protocol::problem::{Code, Problem};
use sqlx::{Decode, Postgres, Type, postgres::PgHasArrayType};

use crate::lifecycle::State;

/// A row that travels as an anonymous Postgres record, so that one statement can return many kinds.
pub trait Row: for<'value> Decode<'value, Postgres> + Type<Postgres> + PgHasArrayType {
    /// The SQL for its fields, each with a comma before it.
    const COLUMNS: &str;
}

/// A row that says where in the state it belongs.
pub trait Loadable: Row {
    fn load(self, state: &mut State) -> Result<(), Problem>;
}

/// Declares rows. A field is the column of that name, unless it is given its own SQL.
macro_rules! rows {
    ($($name:ident { $($field:ident: $type:ty $(= $sql:literal)?,)* })*) => {$(
        #[derive(sqlx::Decode)]
        pub struct $name { $($field: $type,)* }

        impl super::row::Row for $name {
            const COLUMNS: &str = concat!($(",", rows!(@column $field $($sql)?)),*);
        }

        impl sqlx::Type<sqlx::Postgres> for $name {
            fn type_info() -> sqlx::postgres::PgTypeInfo {
                <(i32,) as sqlx::Type<sqlx::Postgres>>::type_info()
            }
        }

        impl sqlx::postgres::PgHasArrayType for $name {
            fn array_type_info() -> sqlx::postgres::PgTypeInfo {
                <(i32,) as sqlx::postgres::PgHasArrayType>::array_type_info()
            }
        }
    )*};
    (@column $field:ident) => { stringify!($field) };
    (@column $field:ident $sql:literal) => { $sql };
}
pub(super) use rows;

pub fn incomplete(row: impl std::fmt::Display) -> Problem {
    Code::Internal.because(format_args!("{row} lacks a column that its kind or its state needs"))
}
