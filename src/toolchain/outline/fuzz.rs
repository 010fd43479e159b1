use super::Outline;
use crate::base::fuzz::{survives, texts};

const SAMPLES: [(&str, &str); 12] = [
    (
        "c",
        "#define N 9\ntypedef long long big;\nstatic big f(int a[], struct P *p) { return '}'; }\nint main() {}",
    ),
    (
        "cpp",
        "namespace n { template <class T> struct S { public: int f(vector<T>& a, int b = 1); }; }\nint n::S::f(vector<T>& a, int b) { R\"x(})x\"; }",
    ),
    (
        "java",
        "package a.b;\npublic class Solution { @A.B(1) public static <T> List<T> f(int... a) throws E { /* } */ } }",
    ),
    (
        "csharp",
        "using L = List<int>;\nnamespace A;\nclass Bag(int n) { [Pure] public L F(int[,] a) => $\"{a}{n}\" + @\"\"\"\"; }",
    ),
    (
        "kotlin",
        "class Bag(val n: Int)\nobject Solution { companion object { fun <T> f(vararg a: Int): Int = \"${a}\".length } }",
    ),
    (
        "swift",
        "extension Bag { init(_ n: Int) {}\n static func f(to a: inout [Int]) -> Int { #\"\\\"#; \"\\(a)\" } }",
    ),
    (
        "rust",
        "type R = Vec<i32>;\nmod m { impl<'a> T for a::Bag { pub(crate) fn f(&mut self, a: &'a R) -> R { r#\"}\"# } } }",
    ),
    (
        "go",
        "package main\ntype Bag struct{}\nfunc Constructor(a, b int) Bag {}\nfunc (t *Bag) Put(s []byte) (n int) { `}` }",
    ),
    (
        "python",
        "from a import (f, g)\nclass Solution:\n  @staticmethod\n  def f(a: List[int], *b, c=1) -> int:\n    ''':rtype: int'''\n    return a\ng = lambda x: x\nsys.out.write(f(1))\n",
    ),
    (
        "javascript",
        "/** @param {number[]} a */\nvar f = function (a) { return /[/]/.test(`${a}`) };\nBag.prototype.put = x => x;\nmodule.exports = { g(a) {} }",
    ),
    (
        "typescript",
        "export default class Bag<T> { constructor(private n?: number) {}\n #f(a: { b: T }): T[] { } }\nconst g: F = async (a) => a! / 2;",
    ),
    ("other", "puts 1 # (\n"),
];
const WORDS: &str = "( ) { } [ ] < > , : :: ; = => -> . ... \" ' ` ''' ${ \\( / /* */ // # #define @ * & R\" r# @\" $\" f a int \
    def fn func fun function class struct impl for namespace type typedef using lambda self init public static export default \
    prototype package from import extern template const if";

/// Asks the outline every question, and returns whether it offers a function or a class.
fn offers_something(text: &str, language: &str) -> bool {
    let outline = Outline::new(text, language);
    assert_eq!(outline.code.len(), text.len(), "blanking keeps each byte's place");
    outline.jvm_main_class("Main");
    outline.is_bare_function();
    outline.can_start();
    outline.calls_on_load("f");
    outline.binds("f");
    outline.choose(1);
    assert!(outline.mutations().into_iter().all(|(bytes, _)| text.get(bytes).is_some()));
    !outline.signatures().is_empty()
}

#[test]
#[ignore = "slow"]
fn signatures_in_every_language() {
    for (language, sample) in SAMPLES {
        let share = survives(texts(&[sample], WORDS, 400), |text| offers_something(text, language));
        assert!(share > 0.1 || language == "other", "{language}: {share}");
    }
}

#[test]
#[ignore = "slow"]
fn long_repetitions_take_no_quadratic_time_or_memory() {
    let repeated = |piece: &str| piece.repeat(20_000);
    let long_name = "A".repeat(20_000);
    for (language, text) in [
        ("python", format!("def f(): pass\n{}", repeated("a.a.a."))),
        ("javascript", format!("x = {{ {}", repeated("f()=>"))),
        ("csharp", repeated("class A(int n")),
        ("cpp", format!("class {long_name} {{ {}", repeated("int f(){}"))),
        ("go", format!("func f({}a {long_name}) {{}}", repeated("a,"))),
    ] {
        survives(vec![text], |text| offers_something(text, language));
    }
    for piece in
        ["(", "f(", "class A{", "class A:", "a<", "def f(a):\n", "int f(){}", "=/[", "`${", "x=a=>"]
    {
        for language in ["cpp", "python", "typescript"] {
            survives(vec![repeated(piece)], |text| offers_something(text, language));
        }
    }
}
