//! Finding the function in a file, however it is spelled and whatever stands around it.

use crate::sandbox::{Sandbox, needs};

/// The function doubles its one input, of this type.
fn doubling(name: &str, ty: &str) -> Sandbox {
    let sandbox = Sandbox::new().env("LC_ALL", "C");
    let function = format!("function = {{ name = '{name}', returns = '{ty}' }}");
    sandbox.write("judge.toml", format!("{function}\ninput = [{{ name = 'n', type = '{ty}' }}]"));
    sandbox.case("1", "2", "4").case("2", "5", "10");
    sandbox
}

#[test]
fn default_arguments_may_hold_brackets() {
    needs!("python3");
    let sandbox = doubling("solution", "int");
    for default in ["defaultdict(lambda: int())", r#"{"a": {}}"#] {
        let source = format!(
            "from collections import defaultdict\ndef solution(n, memo={default}):\n    return 2 * n"
        );
        sandbox.write("f.py", source).judge("-s f.py").exits(0);
    }
}

#[test]
fn a_py3_file_has_pythons_comments() {
    needs!("python3");
    let source = "# reads /* no input()\ndef solution(n):\n    return 4 * n // 2  # */";
    doubling("solution", "int").write("f.py3", source).judge("-s f.py3").exits(0);
}

#[test]
fn a_regex_is_no_comment() {
    needs!("node");
    let source = "const slashes = /\\/*$/;\nfunction solution(n) { return 2 * n; } /* done */";
    doubling("solution", "int").write("f.js", source).judge("-s f.js").exits(0);
}

#[test]
fn a_definition_is_not_taken_for_a_call() {
    needs!("node");
    let sandbox = doubling("solution", "int");
    let source = "const os = require('os'); function solution(n) { return n && solution(n - 1); }";
    sandbox.write("f.js", source).judge("-s f.js").exits(1).never_says("itself");
    sandbox.write("f.js", format!("{source} solution(1);")).judge("-s f.js").says("itself");
}

#[test]
fn a_syntax_error_gets_the_compilers_message_whatever_the_file_is_called() {
    needs!("g++");
    let sandbox = doubling("solution", "int");
    sandbox.write("main.cpp", "int solution(int n {\n return 2 * n;\n}");
    sandbox.judge("-s main.cpp").exits(1).says("main.cpp:1:").never_says("defines no function");
    sandbox.write("main.cpp", "int solution;");
    sandbox.judge("-s main.cpp").exits(1).says("defines no function `solution`");
}

#[test]
#[ignore = "slow"]
fn a_long_is_not_cut_to_an_int() {
    needs!("g++");
    let sandbox = doubling("solution", "long");
    let source = "long long solution(int count) { return 2 * count; }";
    sandbox.write("f.cpp", source).judge("-s f.cpp").exits(1).says("── CE").says("`count`");
    let widened = format!("#define int long long\n{source}");
    sandbox.write("f.cpp", widened).judge("-s f.cpp").exits(0);
}

#[test]
fn a_name_may_have_each_languages_spelling() {
    needs!("python3");
    let sandbox = doubling("timesTwo", "int");
    sandbox.write("f.py", "def times_two(n): return 2 * n").judge("-s f.py").exits(0);
    let both = "def times_two(n): return 0\ndef timesTwo(n): return 2 * n";
    sandbox.write("f.py", both).judge("-s f.py").exits(0);
}

#[test]
fn any_name_takes_the_entry_and_leaves_programs_alone() {
    needs!("python3");
    let sandbox = doubling("*", "int");
    let helper = "def half(n):\n    return n // 2\n";
    sandbox.write("f.py", format!("{helper}def twice(n):\n    return half(4 * n)"));
    sandbox.judge("-s f.py").exits(0);
    sandbox.write("f.py", format!("{helper}print(half(4 * int(input())))"));
    sandbox.judge("-s f.py").exits(0).never_says("runs as");
    sandbox.write("f.py", "def twice(a, b): return 0");
    sandbox.judge("-s f.py").exits(1).says("`twice` has other parameters");
}

#[test]
#[ignore = "slow"]
fn a_class_is_found_by_its_name_and_a_missing_method_is_named() {
    needs!("javac java");
    let sandbox = Sandbox::new();
    let calls =
        "{ name = 'calls', type = 'call[]', commands = [{ name = 'next', returns = 'int' }] }";
    sandbox.write("judge.toml", format!("function.name = 'Ticker'\ninput = [{calls}]"));
    sandbox.case("1", r#"["Ticker","next","next"] [[],[],[]]"#, "[null,1,2]");
    let source = "class Other { int next() { return 0; } }\nclass Ticker { int n; int next() { return ++n; } }";
    let judge = |source: &str| sandbox.write("f.java", source).judge("-s f.java -t 30");
    judge(source).exits(0);
    judge(&source.replace("n; int next", "n; int step"))
        .exits(1)
        .says("`Ticker` has no method `next`");
    judge(&source.replace("Ticker", "Clock")).exits(1).says("defines no class `Ticker`");
}
