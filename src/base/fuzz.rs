//! Seeded fuzzing for the judge's own parsers: no text may cause a panic, a hang or a huge allocation.
//!
//! `FUZZ_ROUNDS=100` makes a test try a hundred times as many texts, and `FUZZ_SEED=1` other ones.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::channel;
use std::time::Duration;

use fastrand::Rng;

use super::text::brief;

/// This only turns a hang into a failure. The slowest text takes about a second.
const WATCHDOG: Duration = Duration::from_secs(60);
/// A parser may hold this much memory for its tables, and so much more for each byte of the text.
const FIXED_MEMORY: usize = 32 << 20;
const MEMORY_PER_BYTE: usize = 1000;
/// Past this, allocating fails, so that a parser that runs away ends the tests and not the machine.
const MOST_MEMORY: usize = 1 << 30;
const LONGEST_RUN: usize = 2000;

/// Numbers at the ends of their types, and characters that are wide, invisible or change length with case.
const ODDITIES: &str = "0 -1 2147483648 9223372036854775807 -9223372036854775808 1e308 1e-400 \
    170141183460469231731687303715884105727 é 한 😀 İ ß ² ٣ − “ ’ \u{301} \u{a0} \u{200b} \u{2028} \u{feff} \0 \r \t \n \\";

/// Texts that are either a damaged sample or a random series of `words`, which have spaces between them.
pub(crate) fn texts(samples: &[&str], words: &str, count: usize) -> Vec<String> {
    let variable = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let (rounds, seed): (usize, usize) = (variable("FUZZ_ROUNDS", 1), variable("FUZZ_SEED", 15));
    let words: Vec<&str> = words.split(' ').chain(ODDITIES.split(' ')).collect();
    let rng = &mut Rng::with_seed(seed as u64);
    let text = |_| match rng.u8(..5) {
        0 => {
            (0..rng.usize(..30)).flat_map(|_| [pick(&words, rng), pick(&["", " "], rng)]).collect()
        }
        _ => (0..rng.usize(1..4))
            .fold(pick(samples, rng).to_string(), |text, _| damage(&text, samples, &words, rng)),
    };
    (0..count * rounds).map(text).collect()
}

fn pick<'a>(choices: &[&'a str], rng: &mut Rng) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Cuts a text in three at random, with a middle part that is usually short.
fn cut<'a>(text: &'a str, rng: &mut Rng) -> [&'a str; 3] {
    let (before, rest) = text.split_at(text.floor_char_boundary(rng.usize(..=text.len())));
    let longest = [1, 4, 12, 60][rng.usize(..4)];
    let (middle, after) = rest.split_at(rest.floor_char_boundary(rng.usize(..=longest)));
    [before, middle, after]
}

fn damage(text: &str, samples: &[&str], words: &[&str], rng: &mut Rng) -> String {
    let [before, middle, after] = cut(text, rng);
    let run = rng.usize(..LONGEST_RUN) >> rng.usize(..8);
    let repeated = |part: &str| part.repeat(2 + run / part.len().max(1));
    let new = match rng.u8(..10) {
        0 => return before.into(),
        1 => String::new(),
        2 => cut(pick(samples, rng), rng)[1].into(),
        3 => repeated(middle),
        4 => repeated(&[pick(words, rng), pick(&["", " ", "\n"], rng), pick(words, rng)].concat()),
        // Repeating both sides of a part equally often nests whatever brackets they hold.
        5 => {
            let [left, inner, right] = cut(middle, rng);
            let times = 2 + run / middle.len().max(1);
            [&left.repeat(times), inner, &right.repeat(times)].concat()
        }
        // A number in place of a number keeps the text readable, so it gets past the parser.
        6 => {
            let (start, rest) = after.split_at(after.find(char::is_numeric).unwrap_or(0));
            let number = ODDITIES.split(' ').nth(rng.usize(..8)).unwrap();
            let rest = rest.trim_start_matches(char::is_numeric);
            return [before, middle, start, number, rest].concat();
        }
        7 => [pick(words, rng), middle].concat(),
        _ => pick(words, rng).into(),
    };
    [before, &new, after].concat()
}

/// Fails if `parse` panics, hangs or holds too much memory on one of the texts. Otherwise it returns the
/// share of them that `parse` accepted, so that a test can tell that they got past the first check.
pub(crate) fn survives(texts: Vec<String>, parse: impl Fn(&str) -> bool + Send + 'static) -> f64 {
    let (sender, results) = channel();
    let inputs = texts.clone();
    std::thread::spawn(move || {
        IS_FUZZING.set(true);
        inputs.iter().try_for_each(|text| {
            MEMORY.set((0, 0));
            let accepted = catch_unwind(AssertUnwindSafe(|| parse(text))).ok();
            sender.send((accepted, MEMORY.get().1))
        })
    });
    let mut count = 0;
    for text in &texts {
        let shown = || brief(text, 4000);
        let (accepted, peak) =
            results.recv_timeout(WATCHDOG).unwrap_or_else(|_| panic!("a hang on: {}", shown()));
        count += usize::from(accepted.unwrap_or_else(|| panic!("a panic on: {}", shown())));
        assert!(
            peak <= FIXED_MEMORY + MEMORY_PER_BYTE * text.len(),
            "{peak} bytes for: {}",
            shown()
        );
    }
    count as f64 / texts.len() as f64
}

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static MEMORY: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    static IS_FUZZING: Cell<bool> = const { Cell::new(false) };
}

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: Each call fails or goes to the system's allocator unchanged, and counting allocates nothing.
#[expect(unsafe_code, reason = "an allocator can't be written without it")]
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (held, peak) = MEMORY.get();
        if IS_FUZZING.get() && held + layout.size() > MOST_MEMORY {
            return std::ptr::null_mut();
        }
        MEMORY.set((held + layout.size(), peak.max(held + layout.size())));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        let (held, peak) = MEMORY.get();
        MEMORY.set((held.saturating_sub(layout.size()), peak));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
#[should_panic(expected = "a panic on: b")]
fn a_panic_is_reported_with_its_text() {
    survives(vec!["1".into(), "b".into()], |text| text.parse::<u8>().unwrap() > 0);
}

#[test]
#[should_panic(expected = "bytes for: a")]
fn too_much_memory_is_reported_with_its_text() {
    survives(vec!["a".into()], |text| !text.repeat(2 * FIXED_MEMORY).is_empty());
}
