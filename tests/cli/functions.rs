//! Function files as people really write them. The problem: the total length of the first `n` words.

use crate::sandbox::{Sandbox, needs};

fn problem() -> Sandbox {
    let sandbox = Sandbox::new().env("LC_ALL", "C");
    let inputs = "[{ name = 'n', type = 'int' }, { name = 'words', type = 'string[]', size = ['n', [1, 9]] }]";
    sandbox.write("judge.toml", format!("function.returns = 'int'\ninput = {inputs}"));
    sandbox.case("1", "2\nab\nc\n", "3").case("2", "1\nabcd\n", "4");
    sandbox
}

fn cp949(source: &str) -> Vec<u8> {
    encoding_rs::EUC_KR.encode(&source.replace('\n', "\r\n")).0.into_owned()
}

#[track_caller]
fn all_pass(extension: &str, sources: &[&str]) {
    let sandbox = problem();
    for (i, source) in sources.iter().enumerate() {
        let file = format!("풀이 {i}.{extension}");
        sandbox.write(
            &file,
            if source.contains("cp949") || source.contains("// 한글") {
                cp949(source)
            } else {
                source.as_bytes().into()
            },
        );
        let said = sandbox.judge(&format!("-j 1 -s '{file}'"));
        assert_eq!(said.status, Some(0), "{source}\n{}{}", said.stdout, said.stderr);
    }
    assert_eq!(sandbox.list("").len(), sources.len() + 5);
}

#[test]
#[ignore = "slow"]
fn python_files() {
    needs!("python3");
    let right = "def solution(n, words):\n    return len(''.join(words))\n";
    let harness = "n = int(input())\nwords = [input() for _ in range(n)]\n";
    all_pass(
        "py",
        &[
            &format!(
                "{right}print(solution(1, ['x']))\nif __name__ == '__main__':\n    raise Exception()"
            ),
            "total = 0\ndef solution(n, words):\n    global total\n    print('x' * 2200000)\n    while words: total += len(words.pop())\n    return total",
            "# -*- coding: cp949 -*-\ndef solution(n, words):  # 한글\n    return len(''.join(words)) + len('한글') - 2",
            &format!("{right}{harness}print('answer', solution(n, words))\nexit()"),
            &format!("{right}a, b, c = input().split()"),
            "def solution():\n    n = int(input())\n    print(sum(len(input()) for _ in range(n)))\nsolution()",
            &format!(
                "'''def solution(n, words): return 한글'''\n{harness}print(len(''.join(words)))"
            ),
            "solution = lambda n, words: len(''.join(words))",
            "class Solution:\n    def solution(self, n, words: List[str]):\n        return len(''.join(words))\nsolution = Solution()",
            &format!(
                "total = 0\ndef solution(n, words):\n    global total\n    total += len(''.join(words))\n    return total\n{harness}print(solution(n, words))"
            ),
            &format!(
                "def solution(i, total):\n    return total if i == n else solution(i + 1, total + len(words[i]))\n{harness}print(solution(0, 0))"
            ),
            "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: 'int'\nclass Solution:\n    def solution(self, n: int, words: list[str], k=(1, 2)):\n        return P(len(''.join(words))).x",
        ],
    );
    // This could be a wrong function just as well.
    let source = format!(
        "def solution(n, words):\n    print(len(''.join(words)))\n{harness}solution(n, words)"
    );
    let sandbox = problem();
    sandbox.write("f.py", source).judge("-s f.py").exits(2).says("undecided");
    sandbox.judge("-s f.py --style stdin").exits(0);
}

#[test]
#[ignore = "slow"]
fn python_failures_are_explained() {
    needs!("python3");
    let sandbox = problem();
    let judge = |source: &str| sandbox.write("f.py", source).judge("-s f.py").exits(1);
    let dirty = "total = 0\ndef solution(n, words):\n    global total\n    total += len(''.join(words))\n    return total\n";
    judge(&format!("{dirty}for w in ['x']:\n    print(solution(1, [w]))"))
        .says("calls solution(...) itself");
    judge(&format!("{dirty}total = 1\nif __name__ == '__main__':\n    solution(1, [])"))
        .never_says("itself");
    judge("import nosuchmodule\ndef solution(n, words): return 3")
        .says("needs the module nosuchmodule")
        .says("f.py:1");
    judge("def solution(n, words):\n    return f()\ndef f():\n    return 1 // 0")
        .says("File \"f.py\", line 4")
        .never_says("judge_driver");
    judge("def solution(n, words):\n    return (").says("CE").says("\"f.py\", line 2");
    judge("def solution(n, words): return 3\nraise ValueError('no')")
        .says("threw ValueError: no at f.py:2");
    judge("import os\ndef solution(n, words):\n    print(3, flush=True)\n    os._exit(0)")
        .says("0 passed")
        .says("exited in place of returning");
    judge("solution = lambda n: 3").says("── CE").says("def solution(n, words)");
    judge("import sys\ninput = sys.stdin.readline\ndef solution(n, words):\n    len(words)")
        .says("got None");
    // Right as a function on one case, and as a program on the other.
    sandbox.write("f.py", "def solution(n, words): return 3\ninput()\nprint(4)");
    sandbox.judge("-s f.py").exits(2).says("undecided").says("--style function");
    judge("print(0)").says("WA").says("doesn't seem to read stdin");
    judge("def solution(n, words):\n    print('x' * 2200000)\n    return 0")
        .says("prints")
        .says("MiB cut");
}

#[test]
fn style_overrides_the_detection() {
    needs!("python3");
    let sandbox = problem();
    sandbox.write("f.py", "def solution(n, words): return 3\nprint(4)");
    assert_eq!(sandbox.verdicts("-s f.py"), "1:AC 2:WA");
    assert_eq!(sandbox.verdicts("-s f.py --style stdin"), "1:WA 2:AC");
    sandbox
        .write("f.py", "print(input())")
        .judge("-s f.py --style function")
        .exits(1)
        .says("defines no function `solution`");
    sandbox.judge("-c cat --style function").exits(2).says("only a source file");
    sandbox
        .write("judge.toml", "")
        .judge("-s f.py --style function")
        .exits(2)
        .says("needs a declared function");
}

#[test]
#[ignore = "slow"]
fn cpp_files() {
    needs!("g++");
    let start = "#include <string>\n#include <vector>\nusing namespace std;\n";
    let body = "{ for (auto &w : words) total += w.size(), w.clear(); return total; }";
    all_pass(
        "cpp",
        &[
            &format!(
                "#include \"stdafx.h\" // 한글\n{start}int total, count, map[3], index, pause;\nint solution(int n, vector<string> &words) {body}\nint main() {{ total = 9; }}"
            ),
            &format!(
                "{start}int total;\nint solution(int n, vector<string> words) {{ auto [a, b] = minmax(1, 2); set<int> s; cout << a; {body} }}"
            ),
            &format!("int total;\nint solution(int n, vector<string> words) {body}\nmain() {{}}"),
            &format!(
                "{start}#define int long long\nclass Solution {{ int total = 0; public: int solution(int n, vector<string> words) {body} }};\nsigned main() {{}}"
            ),
            &format!(
                "#include <iostream>\n{start}void solution(int n, char *w) {{ int t = 0; while (cin >> w) t += string(w).size(); cout << t; }}\nint main() {{ int n; char w[99]; cin >> n; solution(n, w); }}"
            ),
        ],
    );
    let sandbox = problem();
    sandbox.write(
        "f.cpp",
        format!("{start}int solution(int n, vector<string> words) {{\n return nope;\n}}"),
    );
    sandbox.judge("-s f.cpp").exits(1).says("f.cpp:5:9: error");
    sandbox.write("f.cpp", format!("{start}int *p;\nint solution(int n, vector<string> words) {{\n puts(\"before\");\n return p[n];\n}}"));
    sandbox
        .judge("-s f.cpp")
        .exits(1)
        .says("SIGSEGV (segmentation fault) at f.cpp:7")
        .says("before");
}

#[test]
#[ignore = "slow"]
fn java_files() {
    needs!("javac java");
    let method = "int solution(int n, String[] words) { for (String w : words) total += w.length(); System.out.println(total); return total; }";
    all_pass(
        "java",
        &[
            &format!(
                "package kakao.blind;\npublic class 한글 {{ static int total; public static {method} public static void main(String[] a) {{ total = 9; }} }}"
            ),
            &format!("public class Outer {{ int total; class Solution {{ private {method} }} }}"),
            &format!(
                "public class Main {{ public static void main(String[] a) {{ new Solution().solution(0, a); }} }}\nclass Solution {{ int total; {method} }}"
            ),
            "import java.util.*;\nclass S { long solution(Integer n, List<String> words) { return String.join(\"\", words).length(); } }",
            "public class Main { static int solution(int n, java.util.Scanner s) { int t = 0; while (n-- > 0) t += s.next().length(); return t; }\n\
         public static void main(String[] a) { var s = new java.util.Scanner(System.in); System.out.println(solution(s.nextInt(), s)); } }",
        ],
    );
}

#[test]
#[ignore = "slow"]
fn javascript_files() {
    needs!("node");
    let body = "{ return words.join('').length; }";
    all_pass(
        "js",
        &[
            "// 한글\nlet total = 0\nconst solution = (n, words) => { console.log('x'.repeat(2200000)); while (words.length) total += words.pop().length; return total }",
            &format!("export default function solution(n, words) {body}"),
            &format!(
                "import assert, {{ ok }} from 'assert';\nclass Solution {{ solution(n, words) {body} }}\nok(assert)"
            ),
            &format!("export default (n, words) => {body}"),
            &format!(
                "import assert from 'assert';\nimport {{\n join }} from 'path';\nexport const solution = function (n, words) {body}\nassert(join)"
            ),
            &format!("'use strict';\nmodule.exports = function (n, words) {body};"),
            &format!(
                "function solution(n, words) {body}\ntest('x', () => {{ expect(solution(1, [''])).toBe(1); }});\nmodule.exports = {{ solution }};\nif (require.main === module) throw 1;"
            ),
            &format!(
                "const [n, ...test] = require('fs').readFileSync(0, 'utf8').trim().split('\\n');\nconsole.log('=', solution(n, test));\nprocess.exit();\nfunction solution(n, words) {body}"
            ),
            "function solution() { console.log(require('fs').readFileSync('/dev/stdin', 'utf8').split('\\n').slice(1).join('').length); }\nsolution();",
        ],
    );
    let sandbox = problem();
    sandbox.write("f.js", "let t = 0;\nfunction solution(n, words) { return t += words.join('').length; }\nconsole.log(solution(1, ['x']));");
    sandbox.judge("-s f.js").exits(1).says("calls solution(...) itself");
    sandbox
        .write("f.js", "function solution(n, words) {\n return ); }")
        .judge("-s f.js")
        .exits(1)
        .says("CE")
        .says("f.js:2");
}

#[test]
#[ignore = "slow"]
fn swift_files() {
    needs!("swiftc");
    let source = "import Foundation\nvar total = 0\nfunc solution(_ n: Int, _ words: [String]) -> Int {\n    total = 0\n    \
                  for w in words { total += w.count; print(w) }\n    return total\n}\nprint(solution(1, [\"한글\"]))";
    all_pass("swift", &[source]);
}

#[test]
#[ignore = "slow"]
fn kotlin_files() {
    needs!("kotlinc javac java");
    all_pass(
        "kt",
        &[
            "package a.b\ndata class P(val x: Int)\nclass Solution {\n companion object {\n var total = 0\n \
        fun solution(n: Int, words: List<String>): Int { words.forEach { total += it.length }; return total } } }\nfun main() { Solution.total = 9 }",
        ],
    );
}
