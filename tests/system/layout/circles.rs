//! Finds import circles in a crate by reading its source as text.
//!
//! A module depends on every module that it names in a path, whether in a `use` or in an expression.
//! Declaring a child with `mod` is no dependency, and comments and unit tests are not read. A folder
//! counts as one module to those outside it, so two folders may not import each other either.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

/// The names that lead from the root of a crate to a module or an item.
type Names = Vec<String>;
/// The source of each module of a crate.
type Modules = BTreeMap<Names, String>;
type Graph = BTreeMap<Names, BTreeSet<Names>>;

pub fn read_modules(source: &Path) -> Modules {
    let mut modules = Modules::new();
    let mut unread = vec![source.to_owned()];
    while let Some(path) = unread.pop() {
        if path.is_dir() {
            unread.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let relative = path.strip_prefix(source).unwrap().with_extension("");
            let mut module =
                Names::from_iter(relative.iter().map(|name| name.display().to_string()));
            module.pop_if(|name| ["mod", "lib", "main"].contains(&name.as_str()));
            modules.insert(module, std::fs::read_to_string(&path).unwrap());
        }
    }
    modules
}

/// Returns one circle as text, such as `crate::a -> crate::b -> crate::a`.
pub fn find_circle(modules: &Modules) -> Option<String> {
    find_among(modules, |module, imported| module != imported)
}

/// The same, where a module may use what the folders around it declare or export.
pub fn find_circle_of_siblings(modules: &Modules) -> Option<String> {
    find_among(modules, |module, imported| !module.starts_with(imported))
}

fn find_among(modules: &Modules, counts: fn(&Names, &Names) -> bool) -> Option<String> {
    let mut graph = Graph::new();
    for (module, code) in modules {
        for path in paths_in(code) {
            let Some(imported) = resolve(modules, module, &path) else { continue };
            // Each end is cut back to the child of the innermost folder that holds both.
            let shared = module.iter().zip(&imported).take_while(|(a, b)| a == b).count();
            let child = |names: &Names| Names::from_iter(names.iter().take(shared + 1).cloned());
            if counts(module, &imported) {
                graph.entry(child(module)).or_default().insert(child(&imported));
            }
        }
    }
    let mut cleared = BTreeSet::new();
    let circle =
        graph.keys().find_map(|start| search(&graph, start, &mut Vec::new(), &mut cleared))?;
    let shown =
        circle.into_iter().map(|names| [vec!["crate".to_owned()], names].concat().join("::"));
    Some(Vec::from_iter(shown).join(" -> "))
}

/// Searches depth first. `trail` leads to `module`, and no circle can be reached from `cleared`.
fn search(
    graph: &Graph,
    module: &Names,
    trail: &mut Vec<Names>,
    cleared: &mut BTreeSet<Names>,
) -> Option<Vec<Names>> {
    if let Some(start) = trail.iter().position(|earlier| earlier == module) {
        return Some(trail[start..].iter().chain([module]).cloned().collect());
    }
    if cleared.contains(module) {
        return None;
    }
    trail.push(module.clone());
    let circle = graph
        .get(module)
        .into_iter()
        .flatten()
        .find_map(|next| search(graph, next, trail, cleared));
    trail.pop();
    cleared.insert(module.clone());
    circle
}

/// Finds the innermost module on a path that is written in `module`. A path into another crate
/// resolves to `module` itself or to nothing.
fn resolve(modules: &Modules, module: &Names, path: &Names) -> Option<Names> {
    let mut found = module.clone();
    for name in path {
        match name.as_str() {
            "crate" => found.clear(),
            "self" => {}
            "super" => drop(found.pop()?),
            _ => {
                found.push(name.clone());
                if !modules.contains_key(&found) {
                    found.pop();
                    break;
                }
            }
        }
    }
    Some(found)
}

/// Lists every path in `code`, with groups such as `a::{b, c}` spelt out.
fn paths_in(code: &str) -> Vec<Names> {
    let code = code.split("#[cfg(test)]\nmod ").next().unwrap();
    let mut text = String::from_iter(
        code.lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .map(|line| format!("{line}\n")),
    );
    for mark in ["::", "{", "}", "*"] {
        text = text.replace(mark, &format!(" {} ", mark.replace("::", "§")));
    }
    let is_separator = |c: char| !c.is_alphanumeric() && !"_§{}*".contains(c);
    let tokens = Vec::from_iter(text.split(is_separator).filter(|token| !token.is_empty()));
    let mut rest = &tokens[..];
    let mut paths = Vec::new();
    while !rest.is_empty() {
        if let [_, "§", ..] = rest {
            read_tree(&mut rest, Names::new(), &mut paths);
        } else {
            rest = &rest[1..];
        }
    }
    paths
}

/// Takes one path or group off the front of `tokens`, in which `§` stands for `::`.
fn read_tree(tokens: &mut &[&str], mut prefix: Names, paths: &mut Vec<Names>) {
    let Some(&first) = tokens.split_off_first() else { return };
    if first == "{" {
        while tokens.first().is_some_and(|token| *token != "}") {
            read_tree(tokens, prefix.clone(), paths);
        }
        tokens.split_off_first();
        return;
    }
    prefix.push(first.to_owned());
    match tokens {
        ["§", ..] => {
            tokens.split_off_first();
            read_tree(tokens, prefix, paths);
        }
        ["as", _, ..] => {
            *tokens = &tokens[2..];
            paths.push(prefix);
        }
        _ => paths.push(prefix),
    }
}

#[track_caller]
fn check(files: &[(&str, &str)], expected: Option<&str>) {
    let modules = files.iter().map(|(module, code)| {
        (module.split_terminator('/').map(str::to_owned).collect(), (*code).to_owned())
    });
    assert_eq!(find_circle(&modules.collect()).as_deref(), expected);
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let both = Some("crate::a -> crate::b -> crate::a");
    check(&[("a", "use crate::b::B;"), ("b", "use super::a::*;")], both);
    check(
        &[("a", "use crate::{c::{C, D as E}, b};"), ("b", "fn f() { crate::a::f() }"), ("c", "")],
        both,
    );
    // No file is in a circle here, but the folder is.
    check(
        &[("a", ""), ("a/x", "use crate::b::B;"), ("a/y", ""), ("b", "use crate::a::y::Y;")],
        both,
    );
    check(
        &[("a", "mod x; fn f() { x::g() }"), ("a/x", "use super::f;")],
        Some("crate::a -> crate::a::x -> crate::a"),
    );
}

#[test]
fn declarations_comments_and_unit_tests_make_no_circle() {
    check(&[("a", "mod x;"), ("a/x", "use super::A;")], None);
    check(&[("a", "use crate::b::B;"), ("b", "/// See [`crate::a`].")], None);
    check(
        &[("a", "use crate::b::B;"), ("b", "#[cfg(test)]\nmod tests { use crate::a::A; }")],
        None,
    );
}
