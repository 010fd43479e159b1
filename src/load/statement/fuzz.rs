use super::{Depth, Sources, read};
use crate::base::fuzz::{survives, texts};

const SAMPLES: [&str; 9] = [
    "A tree with n nodes, where e[i] = [u, v].\nExample 1:\nInput: n = 3, e = [[0,1],[1,2]]\nOutput: 2\nConstraints:\n2 <= n <= 105\ne.length == n - 1\n0 <= u < v < min(n, 2^31) / 1\n",
    "# Words\n**Example 1:**\n```\nInput: s = \"a?\", w = [\"x\",\"y\"]\nOutput: [1.5]\n```\n## Constraints\n- `1 <= s.length <= 2 * 10^4`\n- `s` consists of letters 'a' to 'z' and '?'.\n- All the strings of w are unique.\n",
    "<p>An m x n grid.</p><pre><b>Input:</b> grid = [[0,1],[1,0]], k = 2\n<b>Output:</b> true</pre><p>Constraints:</p><ul><li>1 &lt;= m, n &le; 10<sup>3</sup></li><li>grid[i][j] is 0 or 1.</li><li>k == m * (n - 1)</li></ul>",
    "Input\n[\"Box\",\"put\",\"get\"]\n[[1],[[2,3]],[]]\nOutput\n[null,null,3]\nConstraints:\nAt most 10 calls will be made.\n",
    "A binary tree.\nInput: root = [2,null,3], a = [1,1]\nOutput: 1, a = [1,_]\nConstraints:\nThe number of nodes is in the range [0, 50].\n-5 <= Node.val <= a[0]\nIt is odd.",
    "제한사항\nn은 2 이상 100,000 이하인 자연수입니다.\n1 ≤ names의 길이 ≤ n\nnames의 원소는 알파벳 소문자로만 이루어져 있습니다.\n입출력 예\nn\tnames\tresult\n3\t[\"ab\", \"c\"]\t1\n",
    "##### 입출력 예\n| no | 수(n) | result |\n|---|---|---|\n| 예1 | 1,000 | `\"a\"` |\n",
    "Time limit: 2 s\nMemory limit: 256 MB\nThe absolute error is 10^-6.\nSample Input 1\n2\n1 2\nSample Output 1\n3\n\nThe sum of both is 3.\n",
    "<table><tr><th>예제 입력 1</th><th>예제 출력 1</th></tr><tr><td><pre>1<br>2</pre></td><td><pre>3</pre></td></tr></table>",
];
const WORDS: &str = "< > <= == != [ ] ( ) \" ' , . | ^ - * / % ` ``` # & &#x ; <p> </p> <pre> <td> <tr> <sup> </sup> <br> <!-- \
    n a [i] [0] .length sum( Input: Output: Constraints: result 이상 이하 의 길이 입출력";

/// Whatever is read must give settings that are valid TOML.
fn is_read(text: &str, depth: Depth) -> bool {
    let reading = read(text, &Sources::default(), depth);
    reading.map(|reading| reading.settings.parse::<toml::Table>().unwrap()).is_ok()
}

#[test]
fn examples_and_types() {
    assert!(SAMPLES.iter().all(|sample| is_read(sample, Depth::Types)));
    assert!(survives(texts(&SAMPLES, WORDS, 400), |text| is_read(text, Depth::Types)) > 0.2);
}

#[test]
fn drafted_rules() {
    assert!(survives(texts(&SAMPLES[..6], WORDS, 80), |text| is_read(text, Depth::Rules)) > 0.2);
}

#[test]
fn the_least_offset_is_negated_without_overflow() {
    let statement = "Input: a = [1]\nOutput: 1\nConstraints:\nn-9223372036854775808 == a.length";
    assert!(is_read(statement, Depth::Rules));
}

#[test]
fn equations_that_each_square_the_last_take_little_memory() {
    let equations: String = (1..40).map(|at| format!("x{at} == x{0} * x{0}\n", at - 1)).collect();
    let inputs: String = (0..40).map(|at| format!("x{at} = 1, ")).collect();
    let statement = |inputs: &str| format!("Input: {inputs}\nOutput: 1\nConstraints:\n{equations}");
    // The names are inputs in the first statement, and symbols in the second.
    let statements = vec![statement(&inputs), statement("x0 = 1")];
    assert_eq!(survives(statements, |text| is_read(text, Depth::Rules)), 1.0);
}

#[test]
fn a_class_with_thousands_of_methods_is_refused() {
    let names: String = (0..5000).map(|at| format!(",\"m{at}\"")).collect();
    let (arguments, results) = (",[1]".repeat(5000), ",1".repeat(5000));
    let text = format!(
        "Input\n[\"C\"{names}]\n[[]{arguments}]\nOutput\n[null{results}]\nConstraints:\n1 <= input1 <= 9"
    );
    assert_eq!(survives(vec![text], |text| is_read(text, Depth::Rules)), 0.0);
}

#[test]
fn long_runs_of_blanks_and_labels_are_passed_only_once() {
    let blanks = " ".repeat(200_000);
    let statements = vec![
        format!("<table><tr>{blanks}{}", "<td></td>".repeat(20_000)),
        format!("Input: a = {}{blanks}\nOutput: 1", "1,".repeat(20_000)),
        format!("Input: {blanks}1\n{}", "limits\n".repeat(10_000)),
    ];
    assert_eq!(survives(statements, |text| is_read(text, Depth::Types)), 0.0);
}
