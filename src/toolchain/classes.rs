//! Finds the neighbouring Java files that define the classes which a source uses.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::outline::Outline;
use super::source::Source;
use crate::base::files;

const JAVA: &str = "java";

/// How far the search goes, below the folder in which the source's package starts.
const DEEPEST: usize = 6;
const MOST_ENTRIES: usize = 5000;

struct Neighbour {
    source: Source,
    /// The words after `class` and the like. They spare most files the slower outline.
    likely_types: HashSet<String>,
}

/// All that the `sources` need, directly or not. A class that several files define is taken from the
/// likeliest one, and from none if that is a tie.
pub(super) fn used_by(sources: &[Source]) -> Vec<Source> {
    let (main, outline) = (&sources[0].path, sources[0].outline(JAVA));
    let (folder, package) = (main.parent().unwrap_or(main), outline.package());
    let inner = package.unwrap_or_default().replace('.', "/");
    let depth = if folder.ends_with(&inner) { Path::new(&inner).iter().count() } else { 0 };
    let mut neighbours = neighbours(folder.ancestors().nth(depth).unwrap_or(folder), main);
    neighbours
        .retain(|neighbour| sources.iter().all(|source| source.path != neighbour.source.path));

    let (mut defined, mut used) = (HashSet::<String>::new(), Vec::new());
    let mut unread: Vec<Outline> = sources.iter().map(|source| source.outline(JAVA)).collect();
    defined.extend(unread.iter().flat_map(Outline::types).map(|(name, _)| name.into()));
    while let Some(user) = unread.pop() {
        for class in user.words() {
            if !defined.insert(class.into()) {
                continue;
            }
            let rank = |other: &Neighbour| {
                let theirs =
                    other.likely_types.contains(class).then(|| other.source.outline(JAVA))?;
                let is_imported = theirs.package().is_some_and(|package| {
                    [class, "*"].iter().any(|last| user.code.contains(&format!("{package}.{last}")))
                });
                let is_visible = is_imported || theirs.package() == user.package();
                let is_named_so = other.source.path.file_stem().is_some_and(|stem| stem == class);
                let is_beside = other.source.path.parent() == Some(folder);
                (is_visible && theirs.types().contains(&(class, true))).then_some((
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
                let source = neighbours.swap_remove(at).source;
                let outline = source.outline(JAVA);
                defined.extend(outline.types().into_iter().map(|(name, _)| name.into()));
                unread.push(outline);
                used.push(source);
            }
        }
    }
    used
}

fn neighbours(root: &Path, main: &Path) -> Vec<Neighbour> {
    // The source's own folder comes first, so that it is read even if the root is huge.
    let of_main = main.parent().unwrap_or(root);
    let beside = files::Walk::new(of_main).depth(1).files();
    let others = files::Walk::new(root).depth(DEEPEST).keeping_links().entries().take(MOST_ENTRIES);
    let others =
        others.map(walkdir::DirEntry::into_path).filter(|path| path.parent() != Some(of_main));
    let neighbour = |path: PathBuf| {
        let source = (path.extension() == main.extension()).then(|| Source::read(&path).ok())??;
        let words: Vec<&str> = source
            .text
            .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
            .filter(|word| !word.is_empty())
            .collect();
        let after_keyword = words
            .windows(2)
            .filter(|pair| ["class", "interface", "enum", "record"].contains(&pair[0]));
        Some(Neighbour { likely_types: after_keyword.map(|pair| pair[1].into()).collect(), source })
    };
    beside.chain(others).filter_map(neighbour).collect()
}
