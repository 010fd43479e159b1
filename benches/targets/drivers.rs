//! What a function driver adds to its language's own start-up.

use crate::measure::{Bench, has, medians};

const CASES: usize = 20;

/// The tool, the extension, a function file, and a stdin program that only prints the answer.
const LANGUAGES: [[&str; 4]; 7] = [
    ["python3", "py", "def solution(n): return n", "print(1)"],
    ["node", "js", "function solution(n) { return n; }", "console.log(1)"],
    [
        "g++",
        "cpp",
        "int solution(int n) { return n; }",
        "#include <iostream>\nint main() { std::cout << 1; }",
    ],
    ["rustc", "rs", "fn solution(n: i32) -> i32 { n }", "fn main() { print!(\"1\") }"],
    [
        "javac",
        "java",
        "class Solution { int solution(int n) { return n; } }",
        "class Main { public static void main(String[] a) { System.out.print(1); } }",
    ],
    ["kotlinc", "kt", "class Solution { fun solution(n: Int) = n }", "fun main() = print(1)"],
    ["swiftc", "swift", "func solution(_ n: Int) -> Int { n }", "print(1)"],
];

pub fn start_up(bench: &mut Bench) {
    bench.write("judge.toml", "function.returns = 'int'\ninput = [{ name = 'n', type = 'int' }]");
    for i in 0..CASES {
        bench.write(&format!("cases/{i}.in"), "1\n");
        bench.write(&format!("cases/{i}.out"), "1\n");
    }
    for [_, extension, function, program] in
        LANGUAGES.into_iter().filter(|language| has(language[0]))
    {
        bench.write(&format!("function.{extension}"), function);
        bench.write(&format!("program.{extension}"), program);
        let per_case = |name: &str| {
            let report = bench.json(&format!("judge -j 1 -s {name}.{extension}"), 0);
            let mut times: Vec<f64> = report["cases"]
                .as_array()
                .unwrap()
                .iter()
                .map(|case| case["wall_ms"].as_f64().unwrap())
                .collect();
            times.sort_by(f64::total_cmp);
            times[CASES / 2]
        };
        let [function, program] = medians(9, [&|| per_case("function"), &|| per_case("program")]);
        bench.at_most(
            &format!(".{extension}: function / bare start of {program:.1} ms"),
            function / program,
            1.25,
        );
    }
}
