//! What the sites run, in C++, Go, Rust and Swift.

use crate::sandbox::{Sandbox, has, needs, toolchain};

/// One class, so that one build passes each kind of value in both directions.
const SHELF: &str = r#"
function.name = "Shelf"
[[input]]
name = "root"
type = "binary_tree"
[[input]]
name = "lists"
type = "linked_list[]"
[[input]]
name = "calls"
type = "call[]"
commands = [
  { name = "swapChildren" },
  { name = "top", returns = "binary_tree" },
  { name = "prefixed", returns = "linked_list", columns = [{ name = "index", type = "int" }] },
  { name = "later", returns = "char", columns = [{ name = "a", type = "string" }, { name = "b", type = "char" }] },
  { name = "half", returns = "float", columns = [{ name = "n", type = "int" }] },
  { name = "tie" },
]
"#;

/// In `shelf`, `prefixed` stands on line 3, and puts a 9 before a list. `tie` makes the root its own child.
fn runs_a_class(sandbox: &Sandbox, file: &str, shelf: &str) {
    let deep = format!("[{}1]", "1,null,".repeat(30_000));
    let case = |name: &str, made: &str, methods: &str, arguments: &str, results: &str| {
        let input = format!("[\"Shelf\",{methods}]\n[[{made}],{arguments}]");
        sandbox.case(name, input, format!("[null,{results}]"));
    };
    case(
        "1-all",
        "[1,2,3,null,4], [[5,6],[]]",
        r#""top","swapChildren","top","prefixed","prefixed","later","half""#,
        r#"[],[],[],[0],[1],["x","c"],[3]"#,
        r#"[1,2,3,null,4],null,[1,3,2,null,null,null,4],[9,5,6],[9],"x",1.5"#,
    );
    case("2-deep", &format!("{deep}, []"), r#""top""#, "[]", &deep);
    case("3-empty", "[], []", r#""top""#, "[]", "[]");
    case("4-cycle", "[1,2,3], []", r#""tie","top""#, "[],[]", "null,[1]");
    case("5-crash", "[], []", r#""top","prefixed""#, "[],[0]", "[],[9]");
    case("6-unfit", "[], []", r#""later""#, r#"["xy","c"]"#, r#""x""#);
    let report = sandbox.write("judge.toml", SHELF).write(file, shelf).json(&format!("-s {file}"));
    let cases = report["cases"].as_array().unwrap();
    let verdicts: Vec<_> = cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["AC", "AC", "AC", "WA", "RE", "CE"], "{report}");
    let says = |case: usize, text: &str| {
        assert!(cases[case].to_string().contains(text), "{}", cases[case]);
    };
    says(3, "a tree with a cycle");
    if has("addr2line") {
        says(4, &format!("{file}:3"));
    }
    says(5, r#"can't hold \"xy\""#);
    sandbox
        .write(file, shelf.replace("alf(", "alve("))
        .judge(&format!("-s {file}"))
        .exits(1)
        .says("`Shelf` has no method `half`");
}

/// `source` moves the letters other than `skipped` to the front, and counts them.
fn changes_in_place(sandbox: &Sandbox, file: &str, source: &str) {
    let settings = "function = { name = 'dropAll', changes = 'letters', returns = 'int' }
        input = [{ name = 'skipped', type = 'char' }, { name = 'letters', type = 'char[]' }]";
    sandbox
        .write("judge.toml", settings)
        .write(file, source)
        .case("changed/1", r#""b", ["a","b","c"]"#, r#"["a","c"]"#)
        .judge(&format!("cases/changed -s {file}"))
        .exits(0);
}

/// With a function of one `int`, and the case that 3 gives 6.
fn doubling(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = format!(
        "function = {{ name = '{name}', returns = 'int' }}\ninput = [{{ name = 'n', type = 'int' }}]"
    );
    sandbox.write("judge.toml", settings).case("1", "3", "6");
    sandbox
}

#[test]
#[ignore = "slow"]
fn cpp_gets_the_headers_and_nodes_in_one_build() {
    needs!("g++");
    let sandbox = Sandbox::new().wrapping("g++", "echo \"$*\" >>$WORK/../log");
    let shelf = "// struct TreeNode { int val; };
class Shelf { using Lists = vector<ListNode*>; TreeNode* root; Lists lists; public:
    ListNode* prefixed(size_t index) { return new ListNode(9, lists.at(index)); }
    Shelf(TreeNode* root, const Lists& lists) : root(root), lists(lists) {}
    void swapChildren() { swap(root->left, root->right); }
    TreeNode* top() { return root; }
    char later(char a, string b) { return b.contains(a) ? a : max(a, b[0]); }
    double half(double n) { return n / 2; }
    void tie() { root->left = root; }
};";
    runs_a_class(&sandbox, "f.cpp", shelf);
    assert_eq!(sandbox.read("../log").matches("judge_main.cpp").count(), 1);
}

#[test]
#[ignore = "slow"]
fn cpp_changes_an_argument_in_a_namespace() {
    needs!("g++");
    let source = "#include <vector>
namespace mine { using namespace std;
int dropAll(char skipped, vector<char>& letters, int unused = 0) {
    int count = 0;
    for (char letter : letters) if (letter != skipped) letters[count++] = letter;
    return count;
} }";
    changes_in_place(&Sandbox::new(), "f.cpp", source);
}

#[test]
#[ignore = "slow"]
fn cpp_keeps_its_own_nodes_and_names() {
    needs!("g++");
    let settings = "function = { name = 'close', changes = 'head' }
        input = [{ name = 'head', type = 'linked_list' }]";
    let source = "#include <cstddef>
struct ListNode { long val; ListNode* next; };
class Solution { public: void close(ListNode* head); };
void Solution::close(ListNode* head) { if (head->val) head->val++; else head->next->next = head; }";
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", settings).write("f.cpp", source);
    sandbox.case("1", "[1,5]", "[2,5]").case("2", "[0,5]", "[0,5]");
    sandbox.judge("-s f.cpp").exits(1).says("1 passed").says("a linked list with a cycle");
    let clashing = "int count = 2; int twice(int n) { return n * count; }";
    doubling("twice").write("f.cpp", clashing).judge("-s f.cpp").exits(0);
}

#[test]
#[ignore = "slow"]
fn cpp_defines_a_method_outside_its_class() {
    needs!("g++");
    let source = "class Solution { public: int solution(int n); };
        int Solution::solution(int n) { return 2 * n; }";
    doubling("solution").write("f.cpp", source).judge("-s f.cpp").exits(0);
}

#[test]
fn a_crash_of_the_compiler_is_no_compile_error() {
    needs!("g++");
    let crash =
        "[ $1 = --version ] || { echo 'f.cpp:1:9: internal compiler error: Bus error'; exit 1; }";
    let sandbox = doubling("twice").wrapping("g++", crash);
    sandbox.write("f.cpp", "int twice(int n) { return 2 * n; }");
    sandbox.judge("-s f.cpp").exits(2).says("g++ itself crashed");
}

#[test]
#[ignore = "slow"]
fn a_helper_with_other_types_leaves_a_wrong_stdin_program_one() {
    needs!("g++");
    let source = r#"#include <cstdio>
        #include <string>
        int solution(std::string digits) { return digits.size(); }
        int main() { char word[9]; scanf("%s", word); printf("%d", solution(word)); }"#;
    doubling("solution").write("f.cpp", source).judge("-s f.cpp").exits(1).says("── WA");
}

#[test]
#[ignore = "slow"]
fn go_gets_its_package_imports_and_nodes() {
    needs!("go");
    let shelf = "type Shelf struct { root *TreeNode; lists []*ListNode }
func Constructor(root *TreeNode, lists []*ListNode) Shelf { return Shelf{root, lists} }
func (s *Shelf) Prefixed(index uint) *ListNode { return &ListNode{9, s.lists[index]} }
func (s *Shelf) SwapChildren() { s.root.Left, s.root.Right = s.root.Right, s.root.Left }
func (s Shelf) Top() *TreeNode { list := s; fmt.Println(strings.Repeat(`i1 `, 2)); return list.root }
func (s *Shelf) Later(a rune, b string) rune { return rune(math.Max(float64(a), float64(b[0]))) }
var (
    bits = struct{ n float64 }{2}
)
func (s *Shelf) Half(n float64) float64 { return n / bits.n }
func (s *Shelf) Tie() { s.root.Left = s.root }";
    let sandbox = Sandbox::new();
    runs_a_class(&sandbox, "f.go", shelf);
    let source = r#"// A comment.
package mine
import "fmt"
var first = 1
func init() { first = 0 }
func dropAll(skipped byte, letters []byte) int {
    fmt.Println("dropping")
    return first + copy(letters, bytes.ReplaceAll(letters, []byte{skipped}, nil))
}
func main() { panic("not run") }"#;
    changes_in_place(&sandbox, "f.go", source);
    let mistaken = sandbox.write("f.go", source.replace("first +", "frist +"));
    mistaken.judge("cases/changed -s f.go").exits(1).says("f.go:8:12: undefined: frist");
}

#[test]
#[ignore = "slow"]
fn go_is_told_what_it_lacks() {
    needs!("go");
    let forgetful = "func solution(n int) int { return int(math.Abs(6)) }";
    doubling("solution").write("f.go", forgetful).judge("-s f.go").exits(1).says("undefined: math");
    let unclosed = "func twice(n int) int {\n if n > 0 {\n return 6\n}";
    doubling("twice").write("f.go", unclosed).judge("-s f.go").exits(1).says("unexpected EOF");
    let library = "func twice(n int) int { return treemap.NewWithIntComparator().Size() }";
    doubling("twice").write("f.go", library).judge("-s f.go").exits(2).says("emirpasic/gods");

    let Some(folder) = toolchain("go") else { return };
    // This Go compiles its standard library on first use, which takes long.
    let kept = concat!(env!("CARGO_TARGET_TMPDIR"), "/go");
    let current = doubling("twice").with_tools_from(&folder).env("GOCACHE", kept);
    let source = "func twice(n int) int { return max(n, slices.Max([]int{2 * n})) }";
    current.write("f.go", source).judge("-s f.go").exits(0);
    let mistaken = "func twice(n int) int { return slices.SortedUp(n) }";
    current.write("f.go", mistaken).judge("-s f.go").exits(1).says("── CE");
    // Debian 12's own.
    if doubling("twice").run("go version").stdout.contains("go1.19") {
        let said = doubling("twice").write("f.go", source).judge("-s f.go");
        said.exits(2).says("needs Go 1.21 or later for `slices`, and this is version 1.19");
    }
}

#[test]
#[ignore = "slow"]
fn rust_gets_its_solution_and_nodes() {
    needs!("rustc");
    let shelf = "use std::{cell::RefCell, rc::Rc};
struct Shelf { root: Option<Rc<RefCell<TreeNode>>>, lists: Vec<Option<Box<ListNode>>> } impl Shelf {
    fn prefixed(&self, index: usize) -> Option<Box<ListNode>> { Some(Box::new(ListNode { next: self.lists[index].clone(), ..ListNode::new(9) })) }
    fn new(root: Option<Rc<RefCell<TreeNode>>>, lists: Vec<Option<Box<ListNode>>>) -> Self { Self { root, lists } }
    fn swap_children(&mut self) { let root = &mut *self.root.as_ref().unwrap().borrow_mut(); std::mem::swap(&mut root.left, &mut root.right) }
    fn top(&self) -> Option<Rc<RefCell<TreeNode>>> { self.root.clone() }
    fn later(&self, a: char, b: String) -> char { a.max(b.parse().unwrap()) }
    fn half(&self, n: f64) -> f64 { n / 2.0 }
    fn tie(&mut self) { self.root.as_ref().unwrap().borrow_mut().left = self.top() }
}";
    let sandbox = Sandbox::new();
    runs_a_class(&sandbox, "f.rs", shelf);
    let source = "impl Solution { pub fn drop_all(skipped: char, letters: &mut Vec<char>) -> i32 {
        letters.retain(|letter| *letter != skipped);
        letters.len() as i32
    } }";
    changes_in_place(&sandbox, "f.rs", source);
    let with_self =
        "struct Solution {} impl Solution { fn solution(&self, n: i32) -> i32 { 2 * n } }";
    doubling("solution").write("f.rs", with_self).judge("-s f.rs").exits(0);
}

#[test]
#[ignore = "slow"]
fn swift_gets_foundation_and_nodes() {
    needs!("swiftc");
    let shelf = "class Shelf {
    let root: TreeNode?, lists: [ListNode?]
    func prefixed(_ index: Int) -> ListNode? { ListNode(9, lists[index]) }
    init(_ root: TreeNode?, lists: [ListNode?]) { self.root = root; self.lists = lists }
    func swapChildren() { (root!.left, root!.right) = (root!.right, root!.left) }
    func top() -> TreeNode? { root }
    func later(_ a: Character, _ b: String) -> Character { max(a, b.trimmingCharacters(in: .whitespaces).first!) }
    func half(of n: Double) -> Double { n / 2 }
    func tie() { root!.left = root }
}";
    let sandbox = Sandbox::new();
    runs_a_class(&sandbox, "f.swift", shelf);
    let source =
        "class Solution { func dropAll(_ skipped: Character, _ letters: inout [Character]) -> Int {
        letters.removeAll { $0 == skipped }
        return letters.count
    } }";
    changes_in_place(&sandbox, "f.swift", source);
}

#[test]
#[ignore = "slow"]
fn stress_shrinks_the_calls_on_a_compiled_class() {
    needs!("g++ go");
    let settings = r#"
function.name = "Counter"
[[input]]
name = "calls"
type = "call[]"
size = [[1, 40]]
commands = [
  { name = "add", columns = [{ name = "key", type = "int", range = [0, 3] }] },
  { name = "count", returns = "int", columns = [{ name = "key", type = "int", range = [0, 3] }] },
]
"#;
    let forgets_repeats = "#include <set>
        class Counter { std::set<int> keys; public:
        void add(int key) { keys.insert(key); }
        int count(int key) { return keys.count(key); } };";
    let right = "type Counter map[int]int
        func Constructor() Counter { return Counter{} }
        func (c Counter) Add(key int) { c[key]++ }
        func (c Counter) Count(key int) int { return c[key] }";
    let sandbox = Sandbox::new();
    sandbox.write("judge.toml", settings).write("f.cpp", forgets_repeats).write("right.go", right);
    let said = sandbox.judge("stress -s f.cpp --reference right.go --seed 1").exits(1);
    assert!(
        said.stdout.replace(' ', "").contains(r#"["Counter","add","add","count"]"#),
        "{}",
        said.stdout
    );
}
