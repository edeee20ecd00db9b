//! Imports run down the tiers, never between front ends, and never in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Lowest first.
const TIERS: [&str; 3] = ["engine", "files", "app"];
const FRONT_ENDS: [&str; 4] = ["cli", "tui", "lsp", "watch"];
const DISPATCHER: &str = "command";
/// The modules whose children must not import one another in a circle.
const ORDERED: [&[&str]; 4] = [&["engine"], &["files"], &["app"], &["app", "tui"]];
const OUTSIDE_WORLD: [&str; 5] = ["fs", "env", "net", "process", "os"];

type Segments = Vec<String>;

/// A module's path and its source.
type Module = (Segments, String);

fn segments(path: &str) -> Segments {
    path.split("::").map(String::from).collect()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn modules() -> Vec<Module> {
    let files = TIERS.iter().flat_map(|tier| files_in(&source_folder().join(tier)));
    let module = |file: PathBuf| {
        let inside = file.strip_prefix(source_folder()).unwrap().with_extension("");
        let path = inside.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
        (path, fs::read_to_string(file).unwrap())
    };
    files
        .filter(|file| file.extension().is_some_and(|end| end == "rs") && !file.ends_with("tests.rs"))
        .map(module)
        .collect()
}

/// The words and marks of the code, without comment lines or the tests at its end.
fn tokens(source: &str) -> Vec<String> {
    let lines = source.lines().take_while(|line| *line != "mod tests {");
    let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '§';
    let spaced = |c: char| if is_in_word(c) { c.to_string() } else { format!(" {c} ") };
    let code: String = code.join(" ").replace("::", " § ").chars().map(spaced).collect();
    code.split_whitespace().map(|token| token.replace('§', "::")).collect()
}

/// Adds each path of the tree at the start of `tokens`, with the name that it gets, and returns the tokens after it.
fn read_tree<'a>(tokens: &'a [String], mut path: Segments, found: &mut Vec<(Segments, String)>) -> &'a [String] {
    if tokens[0] == "{" {
        let mut rest = &tokens[1..];
        while rest[0] != "}" {
            rest = if rest[0] == "," { &rest[1..] } else { read_tree(rest, path.clone(), found) };
        }
        return &rest[1..];
    }
    if tokens[0] != "self" {
        path.push(tokens[0].clone());
    }
    let (name, rest) = match tokens.get(1).map(String::as_str) {
        Some("::") => return read_tree(&tokens[2..], path, found),
        Some("as") => (tokens[2].clone(), &tokens[3..]),
        _ => (path[path.len() - 1].clone(), &tokens[1..]),
    };
    found.push((path, name));
    rest
}

/// Every path that starts with one of `roots`, in a `use` or in the code itself.
fn paths(source: &str, roots: &[&str]) -> Vec<(Segments, String)> {
    let (tokens, mut found) = (tokens(source), Vec::new());
    let mut rest = &tokens[..];
    while let [first, second, ..] = rest {
        let starts_path = roots.contains(&first.as_str()) && second == "::";
        rest = if starts_path { read_tree(rest, Vec::new(), &mut found) } else { &rest[1..] };
    }
    found
}

/// Each module, with the full path of each thing that it names in the crate.
fn imports(modules: &[Module], root: &str) -> Vec<(Segments, Segments)> {
    let exported: BTreeMap<_, _> = paths(root, &TIERS).into_iter().map(|(path, name)| (name, path)).collect();
    let mut imports = Vec::new();
    for (module, source) in modules {
        for (path, _) in paths(source, &["crate", "super"]) {
            let ups = path.iter().take_while(|part| *part == "super").count();
            let mut target =
                if ups == 0 { path[1..].to_vec() } else { [&module[..module.len() - ups], &path[ups..]].concat() };
            if !TIERS.contains(&target[0].as_str()) {
                let origin = exported.get(&target[0]).unwrap_or_else(|| panic!("{module:?}: where is {path:?} from?"));
                target.splice(..1, origin.clone());
            }
            imports.push((module.clone(), target));
        }
    }
    imports
}

fn child<'a>(parent: &[&str], path: &'a Segments) -> Option<&'a str> {
    path.get(parent.len()).filter(|_| path[..parent.len()] == *parent).map(String::as_str)
}

fn reaches(edges: &BTreeSet<(&str, &str)>, start: &str, goal: &str) -> bool {
    let mut reached = BTreeSet::from([start]);
    while let Some((_, next)) = edges.iter().find(|(from, to)| reached.contains(from) && !reached.contains(to)) {
        reached.insert(next);
    }
    reached.contains(goal)
}

fn faults(modules: &[Module], root: &str) -> BTreeSet<String> {
    let (imports, mut faults) = (imports(modules, root), BTreeSet::new());
    let tier = |path: &Segments| TIERS.iter().position(|tier| *tier == path[0]);
    for (from, to) in &imports {
        let (user, used) = (child(&["app"], from), child(&["app"], to));
        let is_front_end = used.is_some_and(|name| FRONT_ENDS.contains(&name));
        if tier(to) > tier(from) || (is_front_end && user != used && user != Some(DISPATCHER)) {
            faults.insert(format!("{} imports {}", from.join("::"), to.join("::")));
        }
    }
    for parent in ORDERED {
        let edges = imports.iter().filter_map(|(from, to)| child(parent, from).zip(child(parent, to)));
        let edges: BTreeSet<_> = edges.filter(|(from, to)| from != to).collect();
        for (from, to) in edges.iter().filter(|(from, to)| reaches(&edges, to, from)) {
            faults.insert(format!("a circle in {}: {from} imports {to}", parent.join("::")));
        }
    }
    faults
}

#[test]
fn no_import_runs_up_across_or_in_a_circle() {
    let root = fs::read_to_string(source_folder().join("lib.rs")).unwrap();
    assert_eq!(faults(&modules(), &root), BTreeSet::new());
}

#[test]
fn the_engine_touches_nothing_outside_the_process() {
    for (module, source) in modules().iter().filter(|(module, _)| module[0] == "engine") {
        for (path, _) in paths(source, &["std"]) {
            assert!(!OUTSIDE_WORLD.contains(&path[1].as_str()), "{module:?} uses {path:?}");
        }
    }
}

#[test]
fn each_kind_of_wrong_import_is_found() {
    let modules = [
        ("engine::text", "use crate::{Error, reading::Options};"),
        ("engine::model::tree", "fn f() { super::super::learn::grow() }"),
        ("engine::learn", "// Not crate::app.\nuse crate::engine::{series::{self, A as B}, text};"),
        ("engine::series", "use crate::Model;"),
        ("app::watch", "use super::cli::Status;"),
        ("app::command", "use super::{cli, watch};"),
    ];
    let root = "pub use engine::{error::Error, model::Model}; pub use files::corpus as reading;";
    let expected = [
        "a circle in engine: learn imports series",
        "a circle in engine: model imports learn",
        "a circle in engine: series imports model",
        "app::watch imports app::cli::Status",
        "engine::text imports files::corpus::Options",
    ];
    let modules = modules.map(|(path, source)| (segments(path), source.to_owned()));
    assert_eq!(Vec::from_iter(faults(&modules, root)), expected);
}
