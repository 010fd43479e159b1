use super::{Depth, Sources, read};

fn examples(statement: &str) -> Vec<(String, String)> {
    let reading = read(statement, &Sources::default(), Depth::Types).unwrap();
    reading.examples.into_iter().map(|own| (own.input, own.expected)).collect()
}

#[test]
fn a_functions_examples_are_read_in_every_form() {
    for statement in [
        "Input: s = \"a<b>*\", n = 1000\nOutput: true\nWe see that it holds.",
        "Input: s = \"a<b>*\", n = 1000 Output: true Explanation: none",
        "**Example 1:**\n\n**Input:** s = \"a<b>\\*\", n = 1000\n**Output:** `true`",
        "# Title\n```\nInput: s = \"a<b>*\",\n  n = 1000\nOutput: true\n```",
        "<pre><b>Input:</b> s = &quot;a&lt;b&gt;*&quot;,&nbsp;n = 1000\u{200b}\r\n<b>Output:</b> true</pre>",
        "값\t뜻\n1\t참\n입출력 예\ns\tn\tresult\na<b>*\t1,000\ttrue\n입출력 예 설명",
        "[입출력 예]\nno\ts\tn\tresult\n예1\t\"a<b>*\"\t1000\ttrue",
        "입출력 예제\n글(s)\t수(n)\t맞는지 여부\na<b>*\t1000\ttrue",
        "s\t\"a<b>*\"\nn\t1000\nresult\ttrue",
        "| s | n | return |\n|---|---|---|\n| `\"a<b>*\"` | 1000 | true |",
        "<h5>입출력 예</h5>\n<table><tr>\n<th>s</th><th>n</th><th>답</th></tr>\n<tr><td><code>a&lt;b&gt;*</code></td>\n<td>1000</td><td>true</td></tr></table>",
    ] {
        assert_eq!(
            examples(statement),
            [("\"a<b>*\", 1000\n".into(), "true\n".into())],
            "{statement}"
        );
    }
}

#[test]
fn samples_are_read_in_every_form() {
    for statement in [
        "Input\nThe first line has n.\nOutput\nPrint it.\nExamples\nInputCopy\n2\n a b\nOutputCopy\nYES\n1\nNote\nSee above.",
        "Sample Input 1\nCopy\n2\n a b\nSample Output 1\nCopy\nYES\n1\n\nThe two of them are equal.\nSo it holds.",
        "Sample Input 1\tSample Output 1\n2\n a b\n\nYES\n1\n",
        "<table><tr><th>Sample Input 1</th><th>Sample Output 1</th></tr><tr><td><pre>2\n a b\n</pre></td><td><pre>YES\n1\n</pre></td></tr></table>",
        "<div>Example</div><div>Input</div><pre><div>2</div><div> a b</div></pre><div>Output</div><pre>YES<br>1<br></pre><p>7</p>",
        "## 예제 입력 1\n```\n2\n a b\n```\n## 예제 출력 1\n```text\nYES\n1\n```\n1 2 3",
    ] {
        assert_eq!(examples(statement), [("2\n a b\n".into(), "YES\n1\n".into())], "{statement}");
    }
}

#[test]
fn no_example_is_lost_or_altered() {
    assert_eq!(examples("입출력 예\nn\tresult\n1\t1\n\n2\t9\n3\t9").len(), 3);
    let page = english("Sum.", "n = 1", "1 <= n\nDiscussion (12)\nInput: n = 2\nOutput: 0");
    assert_eq!(examples(&page).len(), 1);
    assert_eq!(examples("Examples\nInput\n1\nOutput\n2\nCodeforces (c) Copyright")[0].1, "2\n");
    assert_eq!(examples("| n | result |\n|-|-|\n| 1 | 2 |").len(), 1);
    assert_eq!(
        examples("Input: a = 5, b = 2\nOutput: 3\nInput: b = 2, a = 7\nOutput: 5")[1].0,
        "7, 2\n"
    );
    for output in ["Case 1:\nThe answer is 5.\n", "Solution\nAccepted\n", "1\nNo way to go.\n"] {
        let statement = format!(
            "Print \"No way to go.\" then.\nSample Input 1\n# a b\n- x\nSample Output 1\n{output}"
        );
        assert_eq!(examples(&statement), [("# a b\n- x\n".into(), output.into())]);
    }
}

#[test]
fn a_table_is_read_whole_or_refused() {
    let table = "| n | result |\n|-|-|\n| 1 | 2 |\n";
    assert_eq!(examples(&format!("## 입출력 예\n{table}\n{}", table.replace('1', "3"))).len(), 2);
    assert_eq!(examples("n\tresult\n1\t2\n1 + 1 = 2").len(), 1);
    for broken in [format!("{table}| 2 |\n| 3 | 7 |"), "n\tresult\n1\t2\n2 5".into()] {
        let error = read(&broken, &Sources::default(), Depth::Types).err().unwrap();
        assert!(error.to_string().contains("example 2 has 1 cell"), "{error}");
    }
}

#[test]
fn an_empty_input_is_never_taken_from_the_output() {
    let html = "<h2>예제 입력 1</h2><pre></pre><h2>예제 출력 1</h2><pre>Hi</pre>";
    assert_eq!(examples(html), [(String::new(), "Hi\n".into())]);
    for unclear in [&html.replace("<pre></pre>", ""), "예제 입력 1\n예제 출력 1\nHi\n출처\n\n누구"]
    {
        assert!(read(unclear, &Sources::default(), Depth::Types).is_err(), "{unclear}");
    }
}

#[test]
fn a_guess_at_an_outputs_end_is_told() {
    for (after, notes) in [("\nIt is the sum of both.", 1), ("Note\nSo it is.", 0)] {
        let statement = format!("Sample Input 1\n2 3\nSample Output 1\n5\n{after}");
        let reading = read(&statement, &Sources::default(), Depth::Types).unwrap();
        assert_eq!(
            (&*reading.examples[0].expected, reading.notes.len()),
            ("5\n", notes),
            "{after}"
        );
    }
}

#[test]
fn a_stdin_problems_comparison_follows_its_prose() {
    for (prose, output, keys) in [
        ("The absolute error must be at most 0.000001.", "1", "tolerance = 0.000001"),
        ("Its relative error is within 10^{-9}.", "1", "tolerance = 1e-9"),
        ("Its relative error is at most 10 \n−2\n . It is also accepted.", "1", "tolerance = 1e-2"),
        ("Print an error code from 1 to 10 - 1.", "1", ""),
        ("Print them in any order.", "5\n7", "any_order = true\nseveral_answers = \"orders\""),
        ("Print them in any order.", "2\n1\n3", "several_answers = \"orders\""),
        ("Print them in any order.", "2\n1 2\n1\n3", "several_answers = \"orders\""),
        ("Print them in any order.", "a b\nc", "any_order = true\nseveral_answers = \"orders\""),
        ("For each test, print them in any order.", "1 2\n3 4", "several_answers = \"orders\""),
        ("If there are two, either one is accepted.", "1", "several_answers = true"),
    ] {
        let statement = format!("{prose}\nSample Input 1\n1\nSample Output 1\n{output}");
        let settings = read(&statement, &Sources::default(), Depth::Types).unwrap().settings;
        assert_eq!(settings.trim_start_matches("[compare]").trim(), keys, "{prose}");
    }
}

pub(super) fn english(prose: &str, input: &str, constraints: &str) -> String {
    format!("{prose}\n\nExample 1:\n\nInput: {input}\nOutput: 1\n\nConstraints:\n\n{constraints}\n")
}

#[test]
fn lines_keep_their_numbers_in_the_file() {
    let text = "# A\n\n<!-- x\ny -->\n<p>\nB\nb</p><pre>\nC\nD</pre>\n| E |\n|---|\n```\nF\n```\nG";
    let lines = super::markup::page(text).unwrap().lines;
    let seen = lines.iter().filter(|line| !line.text.is_empty());
    let numbers: Vec<_> = seen.map(|line| (line.text.trim(), line.number)).collect();
    assert_eq!(
        numbers,
        [("A", 1), ("B b", 6), ("C", 8), ("D", 9), ("E", 10), ("F", 13), ("G", 15)]
    );
}
