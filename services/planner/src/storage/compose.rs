//! Building one SQL statement out of parts. A part that has nothing to do is left out, so the statement
//! costs what it does, and Postgres still prepares each combination only once for a connection.

use std::fmt::{Display, Write};

use sqlx::{
    Arguments, AssertSqlSafe, Encode, Postgres, Type, TypeInfo,
    error::BoxDynError,
    postgres::{PgArguments, PgHasArrayType, PgRow},
};

#[derive(Default)]
pub struct Statement {
    sql: String,
    arguments: PgArguments,
    /// The first value that could not be encoded.
    failure: Option<BoxDynError>,
    /// True if even the parts with nothing to do are wanted.
    is_whole: bool,
}

impl Statement {
    pub fn whole() -> Self {
        Self { is_whole: true, ..Self::default() }
    }

    /// Whether a part belongs in the statement.
    pub fn wants(&self, has_work: bool) -> bool {
        has_work || self.is_whole
    }

    /// Adds SQL. Values get in only through [`Statement::bind`].
    pub fn push(&mut self, sql: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.sql, "{sql}");
    }

    /// Adds a parameter, and gives its placeholder with its type, such as `$2::UUID[]`.
    pub fn bind<'value, Value>(&mut self, value: Value) -> String
    where
        Value: Encode<'value, Postgres> + Type<Postgres>,
    {
        if let Err(failure) = self.arguments.add(value) {
            self.failure.get_or_insert(failure);
        }
        format!("${}::{}", self.arguments.len(), Value::type_info().name())
    }

    /// Starts a part that writes these rows to a table. None if there are no rows.
    pub fn table<'part, Row>(
        &'part mut self,
        name: &'static str,
        rows: &'part [Row],
    ) -> Option<Table<'part, Row>> {
        self.wants(!rows.is_empty()).then(|| Table {
            statement: self,
            name,
            rows,
            columns: Vec::new(),
            is_wide: false,
        })
    }

    pub fn into_sql(self) -> String {
        self.sql
    }

    pub async fn fetch(self, db: &mut sqlx::PgConnection) -> sqlx::Result<Option<PgRow>> {
        if let Some(failure) = self.failure {
            return Err(sqlx::Error::Encode(failure));
        }
        sqlx::query_with(AssertSqlSafe(self.sql), self.arguments).fetch_optional(db).await
    }
}

/// A part that inserts or updates rows. It sends one array for each column, and writes nothing unless
/// the statement's first part, `guard`, has returned a row.
pub struct Table<'part, Row> {
    statement: &'part mut Statement,
    name: &'static str,
    rows: &'part [Row],
    /// The name of each, and the SQL for its values.
    columns: Vec<(&'static str, String)>,
    is_wide: bool,
}

impl<'part, Row> Table<'part, Row> {
    /// Sends a lone row as plain values. With many columns, arrays cost Postgres more than the row does.
    /// Narrow tables do without, because each form is one more statement to prepare.
    pub fn wide(self) -> Self {
        Self { is_wide: true, ..self }
    }

    pub fn column<Value>(
        mut self,
        name: &'static str,
        mut of: impl FnMut(&'part Row) -> Value,
    ) -> Self
    where
        Value: Encode<'part, Postgres> + Type<Postgres> + PgHasArrayType,
    {
        let values = match self.rows {
            [only] if self.is_wide => self.statement.bind(of(only)),
            rows => format!("unnest({})", self.statement.bind(Vec::from_iter(rows.iter().map(of)))),
        };
        self.columns.push((name, values));
        self
    }

    /// A column that holds an array of ids or numbers. Postgres has no arrays of arrays, so each travels
    /// as text.
    pub fn list<Items>(self, name: &'static str, of: impl Fn(&'part Row) -> Items) -> Self
    where
        Items: IntoIterator<Item: Display + Type<Postgres>>,
    {
        let mut table = self.column(name, |row| {
            format!(
                "{{{}}}",
                Vec::from_iter(of(row).into_iter().map(|item| item.to_string())).join(",")
            )
        });
        if let Some((_, values)) = table.columns.last_mut() {
            *values += &format!("::{}[]", Items::Item::type_info().name());
        }
        table
    }

    pub fn insert(self) {
        self.insert_or("");
    }

    /// `on_conflict` is the clause for a row that exists.
    pub fn insert_or(self, on_conflict: &str) {
        let (table, source) = (self.name, self.source());
        let names = Vec::from_iter(self.columns.iter().map(|(name, _)| *name)).join(", ");
        self.statement.push(format_args!(
            ",\ninsert_{table} AS (INSERT INTO {table} ({names}) {source} {on_conflict})"
        ));
    }

    /// The first `keys` columns find each row. A column that is `rising` never goes back.
    pub fn update(self, keys: usize, rising: &[&str]) {
        let (table, source) = (self.name, self.source());
        // The limit cuts nothing. Postgres guesses that it leaves one row, and so looks each row up by its
        // key. Otherwise a plan that was made while the table was tiny would read all of it.
        let source = format!("{source} LIMIT {}", self.statement.bind(self.rows.len() as i64));
        let (keys, others) = self.columns.split_at(keys);
        let found = keys.iter().map(|(name, _)| format!("{table}.{name} = new.{name}"));
        let set = others.iter().map(|(name, _)| match rising.contains(name) {
            true => format!("{name} = greatest({table}.{name}, new.{name})"),
            false => format!("{name} = new.{name}"),
        });
        let (found, set) = (Vec::from_iter(found).join(" AND "), Vec::from_iter(set).join(", "));
        self.statement.push(format_args!(
            ",\nupdate_{table} AS (UPDATE {table} SET {set} FROM ({source}) new WHERE {found})"
        ));
    }

    fn source(&self) -> String {
        let values = self.columns.iter().map(|(name, values)| format!("{values} AS {name}"));
        format!("SELECT {} FROM guard", Vec::from_iter(values).join(", "))
    }
}
