//! Finds the neighbouring Java files that define the classes which a source uses.

use std::collections::HashSet;
use std::path::Path;

use super::source::{NAME, Source, regex};
use crate::files;

/// How far the search goes, below the folder in which the source's package starts.
const DEEPEST: usize = 6;
const MOST_ENTRIES: usize = 5000;

struct Neighbour {
    source: Source,
    package: Option<String>,
    types: Vec<String>,
}

/// All that the `sources` need, directly or not. A class that several files define is taken from the
/// likeliest one, and from none if that is a tie.
pub(super) fn used_by(sources: &[Source]) -> Vec<Source> {
    let (main, outline) = (&sources[0].path, sources[0].outline());
    let (folder, package) = (main.parent().unwrap_or(main), outline.package());
    let inner = package.unwrap_or_default().replace('.', "/");
    let depth = if folder.ends_with(&inner) { Path::new(&inner).iter().count() } else { 0 };
    let mut neighbours = neighbours(folder.ancestors().nth(depth).unwrap_or(folder), main);
    neighbours.retain(|neighbour| sources.iter().all(|own| own.path != neighbour.source.path));

    let (name, definition) =
        (regex(NAME), regex(&format!(r"\b(?:class|interface|enum|record)\s+({NAME})")));
    let (mut defined, mut used) = (HashSet::<String>::new(), Vec::new());
    let mut unread: Vec<String> = sources.iter().map(|source| source.outline().code).collect();
    defined.extend(
        unread.iter().flat_map(|code| definition.captures_iter(code).map(|found| found[1].into())),
    );
    while let Some(code) = unread.pop() {
        for class in name.find_iter(&code).map(|found| found.as_str()) {
            if !defined.insert(class.into()) {
                continue;
            }
            let rank = |other: &Neighbour| {
                let is_imported = other.package.as_ref().is_some_and(|package| {
                    [class, "*"].iter().any(|last| code.contains(&format!("{package}.{last}")))
                });
                let is_visible = is_imported || other.package.as_deref() == package;
                let is_named_so = other.source.path.file_stem().is_some_and(|stem| stem == class);
                let is_beside = other.source.path.parent() == Some(folder);
                (is_visible && other.types.iter().any(|own| own == class)).then_some((
                    is_imported,
                    is_beside,
                    is_named_so,
                ))
            };
            let mut ranked: Vec<_> = neighbours
                .iter()
                .enumerate()
                .filter_map(|(at, other)| Some((rank(other)?, at)))
                .collect();
            ranked.sort();
            let Some((best, at)) = ranked.pop() else { continue };
            if ranked.last().is_none_or(|(second, _)| *second < best) {
                let Neighbour { source, types, .. } = neighbours.swap_remove(at);
                defined.extend(types);
                unread.push(source.outline().code);
                used.push(source);
            }
        }
    }
    used
}

fn neighbours(root: &Path, main: &Path) -> Vec<Neighbour> {
    // Files come first, so that those beside the source are read even if the folder is huge.
    let own = main.to_path_buf();
    let walk = walkdir::WalkDir::new(root).max_depth(DEEPEST);
    let walk =
        walk.sort_by_key(move |entry| (entry.file_type().is_dir(), !own.starts_with(entry.path())));
    let entries = walk
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !files::is_clutter(entry.path()));
    let neighbour = |entry: walkdir::DirEntry| {
        let source = (entry.path().extension() == main.extension())
            .then(|| Source::read(entry.path()).ok())??;
        let outline = source.outline();
        let types = outline.top_level_types().into_iter().map(String::from).collect();
        Some(Neighbour { package: outline.package().map(String::from), types, source })
    };
    entries.flatten().take(MOST_ENTRIES).filter_map(neighbour).collect()
}
