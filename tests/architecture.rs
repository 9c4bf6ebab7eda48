//! The rules that `docs/architecture.md` states about imports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{read_dir, read_to_string};
use std::path::{Path, PathBuf};

/// A module's path from the crate root, such as `["gm", "session", "phase"]`.
type ModulePath = Vec<String>;

struct SourceFile {
    /// Without comments and string literals.
    code: String,
    /// The paths in `pub use` declarations.
    reexports: Vec<Vec<String>>,
    /// Every other path in the file.
    paths: Vec<Vec<String>>,
}

type Sources = BTreeMap<ModulePath, SourceFile>;

fn read_sources(path: &Path, module: ModulePath, sources: &mut Sources) {
    if path.is_dir() {
        for entry in read_dir(path).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let suffix = if name == "mod" { vec![] } else { vec![name.to_string()] };
            if !(module.is_empty() && ["lib", "main", "bin"].contains(&name)) {
                read_sources(&path, [module.clone(), suffix].concat(), sources);
            }
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        sources.insert(module, parse_source(&read_to_string(path).unwrap()));
    }
}

fn load_sources() -> Sources {
    let mut sources = Sources::new();
    read_sources(Path::new("src"), Vec::new(), &mut sources);
    sources
}

fn remove_comments_and_strings(text: &str) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let skipped_length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("r#\"") {
            rest.find("\"#").unwrap() + 2
        } else if rest.starts_with("'\"'") {
            3
        } else if first == '"' {
            let mut end = 1;
            while rest.as_bytes()[end] != b'"' {
                end += if rest.as_bytes()[end] == b'\\' { 2 } else { 1 };
            }
            end + 1
        } else {
            code.push(first);
            first.len_utf8()
        };
        rest = &rest[skipped_length..];
    }
    code
}

fn is_identifier_char(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Reads `a::{b, c::d}` from the start of `text` as `a::b` and `a::c::d`, and returns the remaining text.
fn parse_path_tree<'a>(text: &'a str, mut prefix: Vec<String>, paths: &mut Vec<Vec<String>>) -> &'a str {
    if let Some(mut rest) = text.strip_prefix('{') {
        while !rest.trim_start().starts_with('}') {
            rest = parse_path_tree(rest.trim_start(), prefix.clone(), paths);
            rest = &rest[rest.find([',', '}']).unwrap()..];
            rest = rest.trim_start_matches(',');
        }
        return &rest.trim_start()[1..];
    }
    let (segment, rest) = text.split_at(text.find(|character| !is_identifier_char(character)).unwrap_or(text.len()));
    if segment != "self" {
        prefix.push(segment.into());
    }
    match rest.strip_prefix("::") {
        Some(rest) => parse_path_tree(rest, prefix, paths),
        None => {
            paths.push(prefix);
            rest
        }
    }
}

fn parse_source(text: &str) -> SourceFile {
    // A visibility such as `pub(super)` is not an import.
    let code = remove_comments_and_strings(text).replace("pub(super)", "pub").replace("pub(crate)", "pub");
    let (mut reexports, mut paths) = (Vec::new(), Vec::new());
    let mut rest = code.as_str();
    while let Some(start) = rest.find(is_identifier_char) {
        rest = &rest[start..];
        let reexport = rest.strip_prefix("pub use ");
        rest = match (reexport, rest.strip_prefix("mod ")) {
            (Some(tree), _) => parse_path_tree(tree, Vec::new(), &mut reexports),
            (None, Some(name)) => name.trim_start_matches(is_identifier_char),
            (None, None) => parse_path_tree(rest, Vec::new(), &mut paths),
        };
    }
    SourceFile { code, reexports, paths }
}

/// The module that defines what `path` names in `module`, following re-exports. `None` for anything outside the crate.
fn resolve_path(sources: &Sources, module: &ModulePath, path: &[String]) -> Option<ModulePath> {
    let (first, rest) = path.split_first()?;
    let child = [module.clone(), vec![first.clone()]].concat();
    let next_module = match first.as_str() {
        "crate" => Vec::new(),
        "super" => module[..module.len() - 1].to_vec(),
        _ if sources.contains_key(&child) && !rest.is_empty() => child,
        _ => {
            // A path of one segment exports a macro of the same file.
            let exports_name = |reexport: &&Vec<String>| reexport.len() > 1 && reexport.last() == Some(first);
            let reexport = sources.get(module)?.reexports.iter().find(exports_name)?;
            return resolve_path(sources, module, &[reexport, rest].concat());
        }
    };
    let imported_module = [next_module.clone(), rest.to_vec()].concat();
    if sources.contains_key(&imported_module) {
        return Some(imported_module);
    }
    resolve_path(sources, &next_module, rest).or(Some(next_module))
}

/// Each pair is an importing file and an imported one.
fn list_imports(sources: &Sources) -> BTreeSet<(ModulePath, ModulePath)> {
    let mut imports = BTreeSet::new();
    for (module, file) in sources {
        for path in &file.paths {
            if let Some(imported) = resolve_path(sources, module, path).filter(|imported| imported != module) {
                imports.insert((module.clone(), imported));
            }
        }
    }
    imports
}

/// An import between two subtrees is an edge between their roots, at the depth where their paths first differ.
fn build_sibling_graph(sources: &Sources) -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let mut graph: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (from, to) in list_imports(sources) {
        let shared_depth = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
        // A directory's own `mod.rs` is a sibling of the files beside it.
        let get_node = |module: &ModulePath| {
            [&module[..shared_depth], &[module.get(shared_depth).cloned().unwrap_or("mod".into())]].concat()
        };
        graph.entry(get_node(&from)).or_default().insert(get_node(&to));
    }
    graph
}

/// The shortest cycle through `start`, if there is one.
fn find_cycle(graph: &BTreeMap<ModulePath, BTreeSet<ModulePath>>, start: &ModulePath) -> Option<String> {
    let (mut routes, mut visited) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(route) = routes.pop_front() {
        for next in graph.get(*route.last().unwrap()).into_iter().flatten() {
            let longer_route = [&route[..], &[next]].concat();
            if next == start {
                return Some(longer_route.iter().map(|module| module.join("::")).collect::<Vec<_>>().join(" -> "));
            }
            if visited.insert(next) {
                routes.push_back(longer_route);
            }
        }
    }
    None
}

fn list_cycles(sources: &Sources) -> Vec<String> {
    let graph = build_sibling_graph(sources);
    graph.keys().filter_map(|module| find_cycle(&graph, module)).collect()
}

/// The top-level modules in the table in `src/lib.rs`, highest first.
fn list_layers() -> Vec<String> {
    let root = read_to_string("src/lib.rs").unwrap();
    let rows = root.lines().filter(|line| line.starts_with("//! |"));
    rows.filter_map(|row| row.split('`').nth(1)).map(String::from).collect()
}

#[test]
fn no_imports_form_a_cycle_at_any_depth() {
    let cycles = list_cycles(&load_sources());
    assert!(cycles.is_empty(), "import cycles:\n{}", cycles.join("\n"));
}

#[test]
fn the_cycle_check_sees_through_reexports_and_directories() {
    let files = [
        ("a", "mod x; mod y; pub use y::Y;"),
        ("a/x", "use super::Y; // crate::b::B"),
        ("a/y", "use crate::{b::B, c}; const NOTE: &str = \"super::x::X\";"),
        ("b", "fn get_x() { crate::a::x::X; }"),
        ("c", ""),
    ];
    let sources = files.map(|(path, text)| (path.split('/').map(String::from).collect(), parse_source(text))).into();
    assert_eq!(list_cycles(&sources), ["a -> b -> a", "b -> a -> b"]);
    assert!(list_imports(&sources).contains(&(vec!["a".into(), "x".into()], vec!["a".into(), "y".into()])));
}

#[test]
fn imports_point_down_the_list_of_layers() {
    let layers = list_layers();
    let get_layer_index = |module: &ModulePath| {
        layers.iter().position(|layer| *layer == module[0]).unwrap_or_else(|| panic!("src/lib.rs omits {}", module[0]))
    };
    for (from, to) in list_imports(&load_sources()).into_iter().filter(|(_, to)| !to.is_empty()) {
        assert!(get_layer_index(&from) <= get_layer_index(&to), "{} imports {}", from.join("::"), to.join("::"));
    }
}

#[test]
fn the_state_of_the_page_imports_no_view() {
    for (from, to) in list_imports(&load_sources()) {
        let is_in = |module: &ModulePath, names: [&str; 2]| {
            module.len() > 1 && module[0] == "web" && names.contains(&&*module[1])
        };
        let imports_view = is_in(&from, ["state", "platform"]) && is_in(&to, ["screens", "components"]);
        assert!(!imports_view, "{} imports {}", from.join("::"), to.join("::"));
    }
}

#[test]
fn the_engine_has_no_browser_no_files_and_no_clock() {
    let banned_names = [
        "leptos",
        "js_sys",
        "wasm_bindgen",
        "web_sys",
        "tokio",
        "std::fs",
        "std::io",
        "std::net",
        "std::time",
        "std::env",
    ];
    for (module, file) in load_sources() {
        // The schema module is compiled only for its test.
        if ["web", "cli"].contains(&module[0].as_str()) || module == ["adventure", "schema"] {
            continue;
        }
        assert_eq!(banned_names.iter().find(|name| file.code.contains(*name)), None, "in {}", module.join("::"));
    }
}

#[test]
fn prompts_reach_the_world_only_through_the_narrator_view() {
    const SECRET_TYPES: [&str; 6] = ["World", "Game", "Adventure", "Turn", "Event", "BatchResult"];
    let assert_no_secret_type = |path: &Path, code: &str| {
        let found = code.split(|character: char| !character.is_alphanumeric()).find(|name| SECRET_TYPES.contains(name));
        assert_eq!(found, None, "{}: {code}", path.display());
    };
    let mut paths: Vec<PathBuf> =
        ["prompt", "retrieval", "state_json.rs", "narrator_view"].map(|name| Path::new("src/gm").join(name)).into();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let is_view = path.starts_with("src/gm/narrator_view");
        for line in read_to_string(&path).unwrap().lines().map(str::trim).filter(|line| !line.starts_with("//")) {
            // A view's constructors take these types, but its public fields and return types must not contain them.
            if !is_view {
                assert_no_secret_type(&path, line);
            } else if line.starts_with("pub fn") || line.starts_with(") ->") {
                assert_no_secret_type(&path, line.split_once("->").map_or("", |(_, return_type)| return_type));
            } else if line.starts_with("pub ") && !line.starts_with("pub struct") {
                assert_no_secret_type(&path, line);
            }
        }
    }
}

#[test]
fn game_screens_read_the_game_only_through_the_player_view() {
    let secret_types = ["World", "Game", "Adventure", "GameMaster", "Entry", "BatchResult"];
    for (module, file) in load_sources() {
        if module.starts_with(&["web", "screens", "game"].map(String::from)) {
            let secret_type = file.paths.iter().flatten().find(|name| secret_types.contains(&name.as_str()));
            assert_eq!(secret_type, None, "in {}", module.join("::"));
        }
    }
}

#[test]
fn terminal_output_reads_the_game_only_through_views() {
    let sources = load_sources();
    let find_banned_name = |file_name: &str, banned_names: &[&str]| {
        let file = &sources[&vec!["cli".to_string(), file_name.to_string()]];
        file.paths.iter().flatten().find(|name| banned_names.contains(&name.as_str()))
    };
    let secret_types = ["World", "Game", "Adventure", "GameMaster", "Turn", "Entry", "BatchResult"];
    assert_eq!(find_banned_name("output", &secret_types), None, "in cli::output");
    // `cli::terminal` owns the session, so only its access to the world is banned.
    assert_eq!(find_banned_name("terminal", &["World", "get_world"]), None, "in cli::terminal");
}
