//! Drivers pass large values whole, and in little more memory than the values take.

use crate::sandbox::{Sandbox, has};

/// Each language's tool, and a function that gives its argument back, for a Java type.
fn identities(java_type: &str) -> Vec<(&'static str, String)> {
    let java = format!("class Solution {{ {java_type} solution({java_type} a) {{ return a; }} }}");
    let all = [
        ("python3", "a.py", "def solution(a): return a".into()),
        ("node", "a.js", "function solution(a) { return a; }".into()),
        ("javac", "Solution.java", java),
    ];
    all.into_iter().filter(|(tool, ..)| has(tool)).map(|(_, file, source)| (file, source)).collect()
}

fn declaring(ty: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = format!("function.returns = '{ty}'\ninput = [{{ name = 'a', type = '{ty}' }}]");
    sandbox.write("judge.toml", settings);
    sandbox
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]\n", items.collect::<Vec<_>>().join(","))
}

#[test]
#[ignore = "slow"]
fn a_million_integers_take_little_more_memory_than_their_values() {
    let sandbox = declaring("int[]");
    let large = list((0..1_000_000).map(|index| (index * 997 - 400_000_000).to_string()));
    sandbox.case("1", "[1]", "[1]").case("2", &large, &large);
    for (file, source) in identities("int[]") {
        let report = sandbox.write(file, source).json(&format!("-s {file} -t 60"));
        let peak = |index: usize| {
            assert_eq!(report["cases"][index]["verdict"], "AC", "{file}");
            report["cases"][index]["memory_kib"].as_u64().unwrap() >> 10
        };
        // Python's values take 38 MiB. The others' take 8 and 4, and their compilers warm up too.
        let most_mib = if file == "a.py" { 57 } else { 24 };
        assert!(peak(1) <= peak(0) + most_mib, "{file}: {} MiB, from {}", peak(1), peak(0));
    }
}

#[test]
#[ignore = "slow"]
fn values_that_span_the_pieces_of_a_file_arrive_whole() {
    let row = |index: i64| list((0..index % 5).map(|item| (index * 7919 - item).to_string()));
    let longs = (0..20_000).map(|index| row(index).trim().into());
    let extremes = format!("[{},{},{}]", i64::MIN, i64::MAX, (1i64 << 53) - 1);
    let words = [0, 70_000, 1, 200_000, 3].map(|len| format!("\"{}\"", "é".repeat(len)));
    for (ty, java_type, value) in [
        ("long[][]", "long[][]", list(longs.chain([extremes]))),
        ("string[]", "java.util.List<String>", list(words.into_iter())),
        ("float[]", "double[]", list((0..20_000).map(|index| format!("{index}.25")))),
    ] {
        let sandbox = declaring(ty);
        sandbox.case("1", &value, &value);
        for (file, source) in identities(java_type) {
            sandbox.write(file, source).judge(&format!("-s {file} -t 60")).exits(0);
        }
    }
}
