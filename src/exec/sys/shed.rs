//! Keeps the helper small, since every child's reported peak memory starts at the helper's.

use std::ops::Range;
use std::sync::LazyLock;

/// As much as Linux maps around one byte of a file that it caches in single pages.
const PIECE: usize = 64 << 10;

/// Linux may cache a file in blocks of 2 MiB, and maps a whole block when one byte of it is needed, unless
/// the block spans two mappings. Giving every other piece its own advice splits the mappings.
static SPLIT_MAPPINGS: LazyLock<Vec<Range<usize>>> = LazyLock::new(|| {
    let mappings = unchanged_file_mappings();
    for range in &mappings {
        let starts = range.clone().step_by(2 * PIECE).filter(|start| start + PIECE < range.end);
        starts.for_each(|start| advise(&(start..start + PIECE), libc::MADV_RANDOM));
    }
    mappings
});

/// Unmaps this process's code and constants, which come back from the page cache as they are needed, and
/// resets its peak to what is left.
pub(in crate::exec) fn shed_memory() {
    SPLIT_MAPPINGS.iter().for_each(|range| advise(range, libc::MADV_DONTNEED));
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

fn advise(range: &Range<usize>, advice: libc::c_int) {
    // SAFETY: the pages are a read-only view of a file, so they read the same afterwards.
    unsafe { libc::madvise(range.start as *mut libc::c_void, range.len(), advice) };
}

/// The read-only mappings of files, except those that the loader wrote to before it protected them.
fn unchanged_file_mappings() -> Vec<Range<usize>> {
    let (mut found, mut current) = (Vec::new(), None);
    for line in std::fs::read_to_string("/proc/self/smaps").unwrap_or_default().lines() {
        let address = |hex: &str| usize::from_str_radix(hex, 16).ok();
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [range, "r-xp" | "r--p", _, _, inode, ..] if inode != "0" => {
                current = range
                    .split_once('-')
                    .and_then(|(start, end)| Some(address(start)?..address(end)?));
            }
            ["Anonymous:", kib, _] => found.extend(current.take().filter(|_| kib == "0")),
            _ => {}
        }
    }
    found
}
