//! Finds the SQL statements in a crate's source, without compiling it.
//!
//! A statement is either the SQL of a `sqlx::query*` call, or any other string that begins like SQL.
//! A call's SQL is followed through variables, constants, `if`, `match`, `concat!`, the crate's own
//! macros, and functions that take it as a parameter.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use proc_macro2::{Group, TokenStream, TokenTree};
use syn::{
    Expr, Token,
    punctuated::Punctuated,
    visit::{self, Visit},
};

const QUERY_FUNCTIONS: [&str; 7] = [
    "query",
    "query_as",
    "query_as_with",
    "query_scalar",
    "query_scalar_with",
    "query_with",
    "raw_sql",
];
const FIRST_WORDS: [&str; 6] = ["SELECT", "INSERT", "UPDATE", "DELETE", "WITH", "TABLE"];

/// What was found in one file.
#[derive(Default)]
pub struct Found {
    /// The SQL of query calls, each with the name of a function that runs it.
    pub queries: BTreeMap<String, String>,
    /// The other strings that begin like SQL, each with the name of its function.
    pub strings: BTreeMap<String, String>,
    /// The functions with a query call whose SQL could not be worked out.
    pub unresolved: Vec<String>,
}

/// The Rust files under `folder`, with their text.
pub fn read(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(read(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            files.push((path, text));
        }
    }
    files.sort();
    files
}

/// Scans the files of one crate, and returns one result for each, in order.
pub fn scan<'a>(sources: impl IntoIterator<Item = &'a str>) -> Vec<Found> {
    let files = Vec::from_iter(sources.into_iter().map(|text| syn::parse_file(text).unwrap()));
    let mut definitions = Definitions::default();
    for (number, file) in files.iter().enumerate() {
        definitions.current_file = number;
        definitions.visit_file(file);
    }
    // A pass may discover functions that hand their SQL on. The next pass checks their callers.
    let mut wrappers = HashMap::new();
    loop {
        let known = wrappers.len();
        let results = Vec::from_iter(files.iter().enumerate().map(|(number, file)| {
            let mut scanner = Scanner {
                definitions: &definitions,
                wrappers: &mut wrappers,
                file: number,
                function: String::new(),
                variables: Vec::new(),
                found: Found::default(),
            };
            scanner.visit_file(file);
            let mut found = scanner.found;
            found.strings.retain(|sql, _| !found.queries.contains_key(sql));
            found
        }));
        if wrappers.len() == known {
            return results;
        }
    }
}

/// A crate's macros and constants by name, each with the number of the file that defines it.
#[derive(Default)]
struct Definitions {
    macros: HashMap<String, Vec<(usize, TokenStream)>>,
    constants: HashMap<String, Vec<(usize, Expr)>>,
    current_file: usize,
}

impl Visit<'_> for Definitions {
    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        if let Some(name) = &item.ident {
            let rules = (self.current_file, item.mac.tokens.clone());
            self.macros.entry(name.to_string()).or_default().push(rules);
        }
    }

    fn visit_item_const(&mut self, item: &syn::ItemConst) {
        let value = (self.current_file, (*item.expr).clone());
        self.constants.entry(item.ident.to_string()).or_default().push(value);
    }
}

/// Picks the file's own definition of a name, or else the crate's. An ambiguous name has none.
fn definition<T>(candidates: &[(usize, T)], file: usize) -> Option<&T> {
    let local = Vec::from_iter(candidates.iter().filter(|(home, _)| *home == file));
    match (&local[..], candidates) {
        (&[(_, only)], _) | ([], [(_, only)]) => Some(only),
        _ => None,
    }
}

enum Variable {
    /// It holds one of these strings.
    Strings(Vec<String>),
    /// It is a function's parameter. The position does not count `self`.
    Parameter {
        function: String,
        position: usize,
    },
    Unknown,
}

struct Scanner<'a> {
    definitions: &'a Definitions,
    /// The functions that pass a parameter on as SQL, with that parameter's position.
    wrappers: &'a mut HashMap<String, usize>,
    file: usize,
    function: String,
    /// The variables in scope, the innermost last.
    variables: Vec<(String, Variable)>,
    found: Found,
}

impl Scanner<'_> {
    /// Every string that `expr` may evaluate to, or None if that is not known before it runs.
    fn strings(&self, expr: &Expr) -> Option<Vec<String>> {
        match expr {
            Expr::Lit(literal) => match &literal.lit {
                syn::Lit::Str(text) => Some(vec![text.value()]),
                syn::Lit::Int(number) => Some(vec![number.base10_digits().to_owned()]),
                _ => None,
            },
            Expr::Macro(call) => self.expand(&call.mac),
            Expr::Paren(inner) => self.strings(&inner.expr),
            Expr::Block(inner) => self.strings_of_block(&inner.block),
            Expr::If(choice) => {
                let otherwise = self.strings(&choice.else_branch.as_ref()?.1)?;
                Some([self.strings_of_block(&choice.then_branch)?, otherwise].concat())
            }
            Expr::Match(choice) => {
                let arms = choice.arms.iter().map(|arm| self.strings(&arm.body));
                Some(arms.collect::<Option<Vec<_>>>()?.concat())
            }
            Expr::Path(name) => match self.variable(expr) {
                Some(Variable::Strings(strings)) => Some(strings.clone()),
                Some(Variable::Parameter { .. } | Variable::Unknown) => None,
                None => {
                    let constants = self.definitions.constants.get(&last_name(&name.path))?;
                    self.strings(definition(constants, self.file)?)
                }
            },
            _ => None,
        }
    }

    fn strings_of_block(&self, block: &syn::Block) -> Option<Vec<String>> {
        match &block.stmts[..] {
            [syn::Stmt::Expr(value, None)] => self.strings(value),
            [syn::Stmt::Macro(call)] => self.expand(&call.mac),
            _ => None,
        }
    }

    fn expand(&self, call: &syn::Macro) -> Option<Vec<String>> {
        let name = last_name(&call.path);
        if name == "concat" {
            let parts = arguments(call)?;
            let parts = parts.iter().map(|part| self.strings(part)?.pop());
            return Some(vec![parts.collect::<Option<String>>()?]);
        }
        let rules = definition(self.definitions.macros.get(&name)?, self.file)?;
        self.strings(&syn::parse2(apply_rules(rules, &call.tokens)?).ok()?)
    }

    fn variable(&self, expr: &Expr) -> Option<&Variable> {
        let Expr::Path(name) = expr else { return None };
        let name = name.path.get_ident()?;
        self.variables.iter().rev().find(|(known, _)| name == known).map(|(_, variable)| variable)
    }

    fn record_query(&mut self, sql: &Expr) {
        if let Some(statements) = self.strings(sql) {
            self.found
                .queries
                .extend(statements.into_iter().map(|sql| (sql, self.function.clone())));
        } else if let Some(Variable::Parameter { function, position }) = self.variable(sql) {
            self.wrappers.insert(function.clone(), *position);
        } else {
            self.found.unresolved.push(self.function.clone());
        }
    }

    fn record_strings(&mut self, strings: Vec<String>) {
        let is_sql = |text: &String| {
            text.split_whitespace().next().is_some_and(|word| FIRST_WORDS.contains(&word))
                && text.trim().contains(char::is_whitespace)
        };
        self.found
            .strings
            .extend(strings.into_iter().filter(is_sql).map(|sql| (sql, self.function.clone())));
    }

    fn record_wrapped_query(&mut self, function: &str, arguments: &Punctuated<Expr, Token![,]>) {
        if let Some(sql) = self.wrappers.get(function).and_then(|position| arguments.get(*position))
        {
            self.record_query(sql);
        }
    }

    fn scan_function(&mut self, signature: &syn::Signature, body: &syn::Block) {
        let outer = std::mem::take(&mut self.variables);
        let outer_function = std::mem::replace(&mut self.function, signature.ident.to_string());
        let parameters = signature.inputs.iter().filter_map(|input| match input {
            syn::FnArg::Typed(parameter) => Some(&*parameter.pat),
            syn::FnArg::Receiver(_) => None,
        });
        for (position, pattern) in parameters.enumerate() {
            if let syn::Pat::Ident(name) = pattern {
                let function = signature.ident.to_string();
                let parameter = Variable::Parameter { function, position };
                self.variables.push((name.ident.to_string(), parameter));
            }
        }
        self.visit_block(body);
        (self.variables, self.function) = (outer, outer_function);
    }
}

impl Visit<'_> for Scanner<'_> {
    /// Doc comments are attributes, and may quote SQL.
    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.scan_function(&function.sig, &function.block);
    }

    fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
        self.scan_function(&function.sig, &function.block);
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let outer = self.variables.len();
        visit::visit_block(self, block);
        self.variables.truncate(outer);
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let mut strings = None;
        if let Some(init) = &local.init {
            self.visit_local_init(init);
            strings = self.strings(&init.expr);
        }
        let pattern = if let syn::Pat::Type(typed) = &local.pat { &typed.pat } else { &local.pat };
        match (pattern, strings) {
            (syn::Pat::Ident(name), Some(strings)) if name.mutability.is_none() => {
                self.variables.push((name.ident.to_string(), Variable::Strings(strings)));
            }
            _ => self.visit_pat(pattern),
        }
    }

    /// Any other binding hides an earlier variable of the same name.
    fn visit_pat_ident(&mut self, name: &syn::PatIdent) {
        self.variables.push((name.ident.to_string(), Variable::Unknown));
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if let Expr::Path(function) = &*call.func {
            let name = last_name(&function.path);
            let segments = &function.path.segments;
            let is_sqlx = segments.len() == 1 || segments[0].ident == "sqlx";
            if segments.iter().any(|segment| segment.ident == "QueryBuilder") {
                self.found.unresolved.push(self.function.clone());
            } else if is_sqlx && QUERY_FUNCTIONS.contains(&&*name) && !call.args.is_empty() {
                self.record_query(&call.args[0]);
            } else {
                self.record_wrapped_query(&name, &call.args);
            }
        }
        visit::visit_expr_call(self, call);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.record_wrapped_query(&call.method.to_string(), &call.args);
        visit::visit_expr_method_call(self, call);
    }

    fn visit_lit_str(&mut self, text: &syn::LitStr) {
        self.record_strings(vec![text.value()]);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if let Some(strings) = self.expand(call) {
            self.record_strings(strings);
        } else if let Some(arguments) = arguments(call) {
            arguments.iter().for_each(|argument| self.visit_expr(argument));
        } else if call.tokens.to_string().replace(' ', "").contains("sqlx::query") {
            // A macro with a syntax of its own, such as `tokio::select!`, hides a query from us.
            self.found.unresolved.push(self.function.clone());
        }
    }
}

fn last_name(path: &syn::Path) -> String {
    path.segments.last().unwrap().ident.to_string()
}

fn arguments(call: &syn::Macro) -> Option<Punctuated<Expr, Token![,]>> {
    call.parse_body_with(Punctuated::parse_terminated).ok()
}

/// Expands a `macro_rules!` whose patterns are lists of `$name:kind`, which may end in a repetition
/// such as `$($rest:expr),*`. It uses the first rule that takes this many arguments.
fn apply_rules(rules: &TokenStream, arguments: &TokenStream) -> Option<TokenStream> {
    let groups = Vec::from_iter(rules.clone().into_iter().filter_map(|token| match token {
        TokenTree::Group(group) => Some(group.stream()),
        _ => None,
    }));
    groups.as_chunks().0.iter().find_map(|[pattern, body]| {
        let bindings = bind(pattern.clone(), arguments.clone())?;
        substitute(body.clone(), &bindings)
    })
}

fn bind(pattern: TokenStream, arguments: TokenStream) -> Option<HashMap<String, TokenStream>> {
    let (mut pattern, mut arguments) = (pattern.into_iter(), arguments.into_iter());
    let mut bindings = HashMap::new();
    while pattern.any(|token| is_punct(&token, '$')) {
        match pattern.next()? {
            TokenTree::Group(repetition) => {
                let name = repetition.stream().into_iter().nth(1)?;
                bindings.entry(name.to_string()).or_insert_with(|| arguments.by_ref().collect());
                break;
            }
            name => {
                let value = arguments.by_ref().take_while(|token| !is_punct(token, ','));
                let value =
                    Some(TokenStream::from_iter(value)).filter(|value| !value.is_empty())?;
                bindings.insert(name.to_string(), value);
            }
        }
    }
    arguments.next().is_none().then_some(bindings)
}

fn substitute(body: TokenStream, bindings: &HashMap<String, TokenStream>) -> Option<TokenStream> {
    let (mut tokens, mut expanded) = (body.into_iter(), TokenStream::new());
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => {
                let inner = substitute(group.stream(), bindings)?;
                expanded.extend([TokenTree::from(Group::new(group.delimiter(), inner))]);
            }
            dollar if is_punct(&dollar, '$') => match tokens.next()? {
                // A repeated binding still has its commas, so only `$($name),*` can be expanded.
                TokenTree::Group(repetition) if repetition.stream().into_iter().count() == 2 => {
                    expanded.extend(substitute(repetition.stream(), bindings)?);
                    tokens.find(|token| is_punct(token, '*') || is_punct(token, '+'))?;
                }
                TokenTree::Ident(name) if name == "crate" => {
                    expanded.extend([TokenTree::from(name)]);
                }
                name => expanded.extend(bindings.get(&name.to_string())?.clone()),
            },
            other => expanded.extend([other]),
        }
    }
    Some(expanded)
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

#[test]
fn sql_is_followed_through_macros_variables_and_functions() {
    let shared = r#"
        macro_rules! select { ($($rest:expr),*) => { concat!("SELECT a ", $($rest),*) }; }
        fn run(db: Db, sql: &'static str) { sqlx::query(sql); }
    "#;
    let user = r#"
        macro_rules! from { ($table:literal) => { select!("FROM ", $table) }; }
        const LOCK: &str = "LOCK t";
        fn f() {
            let sql = if x { from!("t") } else { from!("u") };
            tokio::join!(sqlx::query_as(sql), run(db, LOCK), db.execute("DELETE FROM t"));
            let sql = compose();
            sqlx::query(sql);
            run(db, compose());
        }
    "#;
    let found = scan([shared, user]).remove(1);
    assert_eq!(
        Vec::from_iter(found.queries.keys()),
        ["LOCK t", "SELECT a FROM t", "SELECT a FROM u"]
    );
    assert_eq!(Vec::from_iter(found.strings.keys()), ["DELETE FROM t"]);
    assert_eq!(found.unresolved, ["f", "f"]);
}
