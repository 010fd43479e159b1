use super::Outline;
use crate::inputs::{Annotation, Signature};

fn show_type(annotation: &Annotation) -> String {
    match annotation {
        Annotation::Unstated => "_".into(),
        Annotation::Nothing => "void".into(),
        Annotation::Known(ty) => ty.to_string(),
        Annotation::Foreign(name) => format!("<{name}>"),
    }
}

fn show(signature: &Signature) -> String {
    let parameters: Vec<String> = (signature.parameters.iter())
        .map(|parameter| {
            format!(
                "{}{} {}",
                parameter.name,
                ["", "?"][usize::from(parameter.is_optional())],
                show_type(&parameter.ty)
            )
        })
        .collect();
    let methods: Vec<String> = signature.methods.iter().map(show).collect();
    let rest = match methods.is_empty() {
        true => show_type(&signature.returns),
        false => format!("{{{}}}", methods.join("; ")),
    };
    format!("{}({}) {rest}", signature.name, parameters.join(", "))
}

#[track_caller]
fn offers_first(language: &str, source: &str, expected: &str) {
    let offered: Vec<String> =
        Outline::new(source, language).signatures().iter().map(show).collect();
    assert_eq!(offered.first().map(String::as_str), Some(expected), "{source}\n{offered:#?}");
}

#[test]
fn every_language_gives_the_same_signature() {
    let sources = [
        (
            "python",
            "def inc(x): return x + 1\nclass Solution:\n  def aid(self, g, t): pass\n  def walk(\n self, grid: List[List[int]], # )\n top: Optional['TreeNode']) -> list[bool]:\n    def inner(): pass\n    return self.aid(inc(1), 2)",
        ),
        (
            "python",
            "class Solution(object):\n  def walk(self, grid, top):\n    '''\n    :type grid: List[List[int]]\n    :type top: TreeNode\n    :rtype: List[bool]\n    '''",
        ),
        (
            "javascript",
            "/**\n * @param {number[][]} grid\n * @param {TreeNode} root\n * @return {boolean[]}\n */\nvar walk = function (grid, top) { return aid(); };\nconst aid = () => [1, 2, 3, 4, 5, 6, 7];",
        ),
        (
            "typescript",
            "function walk(grid: Array<number[]>, top: TreeNode | null): boolean[] { return []; }",
        ),
        (
            "java",
            "class Solution { private int aid() { return 1 + 2 + 3; } int size = aid();\n @SuppressWarnings(\"x\") public java.util.List<Boolean> walk(final int grid[][], TreeNode top) throws Error { return null; } }",
        ),
        (
            "kotlin",
            "class Solution {\n private fun aid() = 1\n fun walk(grid: Array<IntArray>, top: TreeNode?): List<Boolean> { } }",
        ),
        (
            "cpp",
            "#define ALL(x) { x\ntypedef std::vector<int> row;\nclass Solution { int aid() { return 1'000; }\npublic:\n vector<bool> walk(const vector<row>& grid, struct TreeNode *top) const { } };",
        ),
        (
            "csharp",
            "using System;\nnamespace A.B;\npublic class Solution { int Aid() => 1; [Pure] public IList<bool> walk(IList<IList<int>> grid, TreeNode top) { } }",
        ),
        ("csharp", "public class Solution { public bool[] walk(int[,] grid, TreeNode top) { } }"),
        (
            "go",
            "func init() { a, b, c = 1, 2, 3 }\nfunc walk(grid [][]int, top *TreeNode) (seen []bool) { return }",
        ),
        (
            "rust",
            "impl Solution { fn aid<'a>(x: &'a str) -> char { '}' }\n pub fn walk(mut grid: &mut Vec<Vec<i32>>, top: Option<Rc<RefCell<TreeNode>>>) -> Vec<bool> { } }",
        ),
        (
            "swift",
            "class Solution { func walk(_ grid: inout [[Int]], from top: TreeNode?) -> [Bool] { } }",
        ),
    ];
    for (language, source) in sources {
        offers_first(language, source, "walk(grid int[][], top binary_tree) bool[]");
    }
}

#[test]
fn every_language_gives_the_same_class() {
    let sources = [
        (
            "python",
            "class Cell:\n  def __init__(self): pass\nclass Bag:\n  def __init__(self, n: int): Cell()\n  def put(self, s: str) -> None: pass\n  def _grow(self): pass",
        ),
        (
            "javascript",
            "/** @param {number} n */\nvar Bag = function (n) {};\n/** @param {string} s\n@return {void} */\nBag.prototype.put = function (s) {};",
        ),
        (
            "typescript",
            "class Bag { items: { a: number }[] = f(1)\n constructor(private n: number) {}\n put(s: string): void { if (s) {} }\n private grow() {}\n #shrink() {} }",
        ),
        (
            "java",
            "class Cell { int get() { return 1; } }\nclass Bag { Cell c; public Bag(int n) {} public void put(String s) {} private void grow() {} }",
        ),
        (
            "kotlin",
            "data class Cell(val x: Int)\nclass Bag(private val n: Int) : Base() { fun put(s: String) {} }",
        ),
        (
            "cpp",
            "class Bag { void grow() {} public: explicit Bag(int n) : a(n), b{n} {} ~Bag() {} void put(string s); };\nvoid Bag::put(string s) {}",
        ),
        (
            "csharp",
            "public class Bag { public int Size { get; set; } public Bag(int n) {} public void put(string s) {} void Grow() {} }",
        ),
        (
            "rust",
            "struct Bag;\nimpl Bag { fn new(n: i32) -> Self { Bag } fn put(&mut self, s: String) {} }\nimpl Drop for Bag { fn drop(&mut self) {} }",
        ),
        (
            "swift",
            "class Bag { init(_ n: Int) {}\n func put(_ s: String) {}\n private func grow() {} }",
        ),
    ];
    for (language, source) in sources {
        offers_first(language, source, "Bag(n int) {put(s string) void}");
    }
    let go = "type Bag struct{}\nfunc Constructor(n, m int64) Bag { return Bag{} }\nfunc (this *Bag) Put(s []byte) {}\nfunc (Bag) grow() {}";
    offers_first("go", go, "Bag(n long, m long) {Put(s char[]) void}");
}

#[test]
fn strings_and_comments_hide_nothing_and_define_nothing() {
    let sources = [
        ("javascript", r"const a = /\/*$/, b = 4 / 2, c = /['{]/; function solution(n) {} // */"),
        ("javascript", "const a = `${`}`} function solution() {`; function solution(n) {}"),
        ("typescript", "const a = b! / 2; function solution(n) { return 1 / 2 }"),
        ("python", "'''\ndef solution(): pass'''\nx = '\\'(' # (\ndef solution(n): pass"),
        ("cpp", r#"auto s = R"x()" int solution() { )x"; auto solution(auto n) {}"#),
    ];
    for (language, source) in sources {
        offers_first(language, source, "solution(n _) _");
    }
    let sources = [
        (
            "rust",
            r##"/* /* */ fn solution() {} */ const S: &str = r#"" {"#; fn solution(n: i32) {}"##,
        ),
        ("swift", r##"let s = #"\"#, t = "\(f("{"))"; func solution(n: Int) {}"##),
        ("csharp", r#"class A { string s = @"""\"; void solution(int n) {} }"#),
        ("kotlin", r#"val s = "${f("{")}"; fun solution(n: Int) {}"#),
        ("go", "var s = `\\`\nfunc solution(n int) {}"),
    ];
    for (language, source) in sources {
        offers_first(language, source, "solution(n int) void");
    }
}

#[test]
fn defaults_and_other_types() {
    let python = "def f(n, memo=g(lambda: int()), k={'a': {}}, *, j=a < b, **rest): pass";
    offers_first("python", python, "f(n _, memo? _, k? _, j? _, rest? _) _");
    offers_first("python", "def f(a: 'Node', b: list): pass", "f(a <Node>, b _) _");
    let cpp = "#define int long long\nint f(int a, map<int, int> b = {}, char *c = 0) {}";
    offers_first("cpp", cpp, "f(a long, b? <map<int, int>>, c? <char *>) long");
    offers_first(
        "java",
        "void f(ListNode[] a, char[][] b) {}",
        "f(a linked_list[], b char[][]) void",
    );
}

#[test]
fn a_definition_keeps_its_spelling() {
    let first = |language, source| Outline::new(source, language).functions()[0].clone();
    let owners = |definition: &super::Definition| -> Vec<(String, bool)> {
        definition.owners.iter().map(|owner| (owner.name.clone(), owner.is_class)).collect()
    };
    let cpp =
        first("cpp", "namespace n { struct S { static int f(int = 1); }; int S::f(int x) {} }");
    assert_eq!(owners(&cpp), [("n".into(), false), ("S".into(), true)]);
    assert!(cpp.is_static && cpp.accepts(0));
    let rust = first("rust", "impl S { fn f(&mut self, a: &mut Vec<i32>) -> i32 {} }");
    assert_eq!(rust.receiver.as_deref(), Some("&mut self"));
    assert_eq!((&*rust.arguments[0].written, &*rust.returns), ("&mut Vec<i32>", "i32"));
    let swift = first("swift", "func f(_ a: inout [Int], to b: Int, c: Int) {}");
    let labels: Vec<_> = swift.arguments.iter().map(|argument| argument.label.as_deref()).collect();
    assert_eq!(labels, [None, Some("to"), Some("c")]);
    assert_eq!(swift.arguments[0].written, "inout [Int]");
}

#[test]
fn facts_about_the_whole_file() {
    let go = Outline::new(
        "// package x\n// type TreeNode struct {}\nfunc f() { sort.Ints(heap) }",
        "go",
    );
    assert!(go.mentions("sort .") && go.mentions("heap") && !go.mentions("heap ."));
    assert!(go.package().is_none() && !go.defines_type("TreeNode"));
    let rust = Outline::new("struct ListNode {} impl Solution {}", "rust");
    assert!(rust.defines_type("ListNode") && !rust.defines_type("Solution"));
    assert!(!Outline::new("struct TreeNode *f() {}", "cpp").defines_type("TreeNode"));
}

#[test]
fn a_node_function_is_a_type_and_no_entry() {
    let source = "function ListNode(v) { this.val = v; this.next = null; }\nvar f = v => v;";
    assert!(Outline::new(source, "javascript").defines_type("ListNode"));
    offers_first("javascript", source, "f(v _) _");
}

#[test]
fn a_program_starts_only_in_a_real_main() {
    for (language, source, can_start) in [
        ("c", "#include <stdio.h>\nmain() {}", true),
        ("cpp", "void f() { {\nauto main() -> int {}", true),
        ("cpp", "int main(); int f() { return main(); }", false),
        ("java", "class A { public static void main(String... a) throws Error {} }", true),
        ("java", "class A { int main() { return 0; } }", false),
        ("csharp", "class A { static async Task Main() => await F(); }", true),
        ("csharp", "using System;\nConsole.WriteLine();", true),
        ("csharp", "class A {\nint x;\nvoid Main() {} }", false),
        ("go", "package main\nfunc f() {}", false),
        ("rust", "fn main() {}", true),
        ("ruby", "puts 1", true),
    ] {
        assert_eq!(Outline::new(source, language).can_start(), can_start, "{source}");
    }
}

#[test]
fn a_bare_function_is_told_from_a_program() {
    let is_bare = |source: &str| Outline::new(source, "python").is_bare_function();
    let function =
        "def table(): return [1]\nT = table()\ndef solution(n):\n  print(n)\n  return T[n]\n";
    assert!(is_bare(function));
    for more in ["print(1)", "solution(1)", "n = input()", "def main(): pass", "if __name__: pass"]
    {
        assert!(!is_bare(&format!("{function}{more}")), "{more}");
    }
    assert!(!is_bare("x = 1"));
}

#[test]
fn finds_java_classes_among_comments_and_strings() {
    let text = r#"package a.b; // public class Wrong {
        class Outer { String s = "} class X {"; char c = '}';
          public static class 안쪽 { public static void main(String[] a) {} } }
        public final class Named {}"#;
    let outline = Outline::new(text, "java");
    assert_eq!(outline.public_class(), Some("Named"));
    assert_eq!(outline.jvm_main_class("Main"), "a.b.Outer$안쪽");
}

#[test]
fn a_function_may_be_in_a_class_of_any_name() {
    for (language, source) in [
        ("java", "class Solution11 { public int add(int[] a) { return 1; } }"),
        ("java", "class Node { Node(int v) {} }\nclass Adder { int add(int[] a) { return 1; } }"),
        ("python", "def helper(a): return a\nclass MySolution:\n    def add(self, a): return 1\n"),
    ] {
        let chosen =
            Outline::new(source, language).choose(1).map(|definition| definition.name.clone());
        assert_eq!(chosen.as_deref(), Some("add"), "{source}");
    }
}

/// Each change as `from>to`.
fn mutations(language: &str, source: &str) -> String {
    let changes = Outline::new(source, language).mutations().into_iter();
    Vec::from_iter(changes.map(|(bytes, to)| format!("{}→{to}", &source[bytes]))).join(" ")
}

#[test]
fn every_language_has_the_same_mutants_and_none_in_types_strings_or_comments() {
    let body = "{ // a < b\n  if (a <= b) { log(\"1 + 2\"); }\n  return a - 1;\n}";
    let headers = [
        ("c", "#include <stdio.h>\nint f(int a, int b, char *c)"),
        ("cpp", "int f(int a, int b, vector<pair<int, int>>& c)"),
        ("java", "import java.util.*;\nint f(int a, int b, Map<Integer, int[]> c)"),
        ("csharp", "int F(int a, int b, List<int> c)"),
        ("kotlin", "fun f(a: Int, b: Int, c: List<Int>): Int"),
        ("swift", "func f(a: Int, b: Int, c: Set<Int>) -> Int"),
        ("rust", "fn f(a: i32, b: i32, c: &Vec<i32>) -> i32"),
        ("go", "func f(a int, b int) int"),
        ("javascript", "const f = (a, b) =>"),
        ("typescript", "function f(a: number, b: number, c: Array<number>): number"),
    ];
    let wanted = "<=→< <=→>= -→+ 1→2 1→0";
    for (language, header) in headers {
        assert_eq!(mutations(language, &format!("{header} {body}")), wanted, "{language}");
    }
    let python = "def f(a, b=5):  # a < b\n  if a <= b: log('1 + 2')\n  return a - 1\n";
    assert_eq!(mutations("python", python), wanted);
}

#[test]
fn a_statement_is_left_out_unless_it_introduces_a_name() {
    assert_eq!(mutations("python", "s = a\ns = b\nq.pop()\n"), "s = b→pass q.pop()→pass");
    assert_eq!(mutations("cpp", "void f() {\n  int s = a;\n  s = b;\n}"), "s = b;→;");
}

#[test]
fn a_shift_is_changed_but_not_a_streams_operator() {
    let source = "int f() {\n  return cout << a << b;\n}\nint g() {\n  return a << b;\n}";
    assert_eq!(mutations("cpp", source), "<<→>>");
}

#[test]
fn a_template_that_the_program_never_calls_has_no_mutants() {
    let source = "def a(n):\n  return a(n - 1) + b(n)\ndef b(n):\n  return n * n\ndef c(n):\n  return b(n)\nx = c(input())\n";
    assert_eq!(mutations("python", source), "*→+");
}
