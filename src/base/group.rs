//! A case's groups are the folders in its name: `large/random/7` is in `large` and `large/random`.

/// Outermost first.
pub(crate) fn groups_of(case_name: &str) -> impl DoubleEndedIterator<Item = &str> {
    case_name.match_indices('/').map(|(end, _)| &case_name[..end])
}

/// The innermost group that is at most `depth` folders deep.
pub(crate) fn group_of(case_name: &str, depth: usize) -> Option<&str> {
    groups_of(case_name).take(depth).last()
}
