//! Calls a Rust function with the judge's arguments. See schema/wire.rs for the encoding.
//!
//! The function's own signature picks each argument's type, among those that fit the declared one.

use std::fs::File;
use std::io::Write;
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicBool, Ordering};

pub type Words = std::str::SplitAsciiWhitespace<'static>;

pub trait Argument<Declared> {
    fn read(words: &mut Words) -> Self;
}

pub trait Returned {
    fn write(&self, out: &mut String);
}

fn body(words: &mut Words) -> &'static str {
    &words.next().expect("an argument")[1..]
}

macro_rules! numbers {
    ($tag:literal, $declared:ty: $($number:ty)*) => {$(
        impl Argument<$declared> for $number {
            fn read(words: &mut Words) -> Self {
                body(words).parse().expect("an argument that fits its parameter's type")
            }
        }

        impl Returned for $number {
            fn write(&self, out: &mut String) {
                *out += &format!("{}{self} ", $tag);
            }
        }
    )*};
}
numbers!('i', i64: i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
numbers!('f', f64: f32 f64);

impl Argument<bool> for bool {
    fn read(words: &mut Words) -> Self {
        body(words) == "1"
    }
}

impl Argument<String> for String {
    fn read(words: &mut Words) -> Self {
        let hex = body(words);
        let bytes = (0..hex.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).expect("hex"));
        String::from_utf8(bytes.collect()).expect("UTF-8")
    }
}

impl<D, T: Argument<D>> Argument<Vec<D>> for Vec<T> {
    fn read(words: &mut Words) -> Self {
        (0..body(words).parse().expect("a length")).map(|_: usize| T::read(words)).collect()
    }
}

macro_rules! borrowed {
    ($([$($generics:tt)*] $declared:ty, $owned:ty => $borrowed:ty;)*) => {$(
        impl<$($generics)*> Argument<$declared> for $borrowed {
            fn read(words: &mut Words) -> Self {
                let owned: Box<$owned> = Box::new(Argument::<$declared>::read(words));
                let leaked: &mut $owned = Box::leak(owned);
                leaked
            }
        }
    )*};
}
borrowed! {
    [] String, String => &str;
    [] String, String => &String;
    [D, T: Argument<D>] Vec<D>, Vec<T> => &[T];
    [D, T: Argument<D>] Vec<D>, Vec<T> => &mut [T];
    [D, T: Argument<D>] Vec<D>, Vec<T> => &Vec<T>;
    [D, T: Argument<D>] Vec<D>, Vec<T> => &mut Vec<T>;
}

impl Returned for bool {
    fn write(&self, out: &mut String) {
        *out += if *self { "b1 " } else { "b0 " };
    }
}

impl Returned for &str {
    fn write(&self, out: &mut String) {
        out.push('s');
        out.extend(self.bytes().map(|byte| format!("{byte:02x}")).chain([" ".into()]));
    }
}

impl Returned for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out);
    }
}

impl<T: Returned> Returned for Vec<T> {
    fn write(&self, out: &mut String) {
        *out += &format!("[{} ", self.len());
        self.iter().for_each(|item| item.write(out));
    }
}

unsafe extern "C" {
    fn atexit(handler: extern "C" fn()) -> i32;
    fn backtrace(frames: *mut usize, room: i32) -> i32;
    fn backtrace_symbols_fd(frames: *const usize, count: i32, file: i32);
}

static HAS_ANSWERED: AtomicBool = AtomicBool::new(false);

fn answer(text: &str) -> File {
    HAS_ANSWERED.store(true, Ordering::SeqCst);
    let mut file = File::create(std::env::var_os("JUDGE_RESULT").expect("a result path"))
        .expect("a result file");
    file.write_all(text.as_bytes()).expect("a writable result file");
    file
}

/// Runs on a panic, and if the function calls `exit`.
extern "C" fn trace() {
    if !HAS_ANSWERED.load(Ordering::SeqCst) {
        let (file, mut frames) = (answer("#\n"), [0; 64]);
        // SAFETY: the buffer has the room that is stated.
        unsafe {
            backtrace_symbols_fd(
                frames.as_ptr(),
                backtrace(frames.as_mut_ptr(), 64),
                file.as_raw_fd(),
            )
        };
    }
}

pub fn call<R: Returned>(function: fn(&mut Words) -> R) -> i32 {
    let encoded = std::fs::read_to_string(std::env::var_os("JUDGE_CALL").expect("a call path"))
        .expect("a call");
    let mut words = (&*encoded.leak()).split_ascii_whitespace();
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        trace();
    }));
    // SAFETY: `trace` may run at any time.
    unsafe { atexit(trace) };
    let result = std::panic::catch_unwind(move || function(&mut words));
    let _ = std::io::stdout().flush();
    let Ok(result) = result else { return 101 };
    let mut text = String::new();
    result.write(&mut text);
    answer(&text);
    0
}
