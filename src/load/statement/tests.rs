use std::path::Path;

use super::{Depth, Sources, Statement, read};
use crate::base::{ErrorKind, Result};
use crate::inputs::{Signature, SourceParameter};
use crate::load::settings_file;

fn statement(text: &str) -> Statement {
    read(text, &Sources::default(), Depth::Types).unwrap()
}

fn examples(text: &str) -> Vec<(String, String)> {
    statement(text).examples.into_iter().map(|example| (example.input, example.expected)).collect()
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
fn a_samples_blanks_are_kept() {
    for (statement, input) in [
        (
            "<p>Sample Input 1</p><pre>2\n. \n  \n</pre><p>Sample Output 1</p><pre>1</pre>",
            "2\n. \n  \n",
        ),
        ("<p>Sample Input 1</p><pre>2\n  </pre><p>Sample Output 1</p><pre>1</pre>", "2\n  \n"),
        ("## Sample Input 1\n```\n0\n\n```\n## Sample Output 1\n```\n1\n```", "0\n\n"),
        ("Sample Input 1\na  \n\nSample Output 1\n1", "a  \n"),
    ] {
        assert_eq!(examples(statement)[0].0, input, "{statement}");
    }
}

#[test]
fn a_sentence_after_an_output_is_cut_only_where_the_samples_show_an_explanation() {
    let (sum, bye) = ("It is the sum of both.", "See you again very soon.");
    for (ends, is_cut, is_guess) in [
        (&[format!("\n{sum}")][..], true, false),
        (&[sum.into(), String::new()], true, false),
        (&[bye.into(), bye.into()], false, false),
        (&[bye.into()], false, true),
        (&[bye.into(), sum.into()], false, true),
        (&[format!("\n{bye}"), format!("\n{bye}")], false, true),
        (
            &["You owe 3 coins now.".into(), "You owe 4 coins now.".into(), String::new()],
            false,
            true,
        ),
    ] {
        let sample = |end| format!("Sample Input\n2 3\nSample Output\n5\n{end}\n");
        let found = statement(&ends.iter().map(sample).collect::<String>());
        assert_eq!(found.examples[0].expected == "5\n", is_cut, "{ends:?}");
        assert_eq!((!found.notes.is_empty(), !found.rules.guesses.is_empty()), (is_cut, is_guess));
    }
}

/// The sure settings, and the flags for each guess's readings.
fn rules_of(text: &str) -> String {
    let Statement { rules, inferences, .. } = statement(text);
    let sure = inferences.into_iter().map(|inference| inference.what);
    let is_rule = |what: &String| what.starts_with(['a', 's']) && !what.contains("of 10 s");
    let guesses = rules
        .guesses
        .iter()
        .map(|guess| Vec::from_iter(guess.readings().map(|setting| setting.flag())).join("|"));
    Vec::from_iter(sure.filter(is_rule).chain(guesses)).join(", ")
}

#[test]
fn a_stdin_problems_rules_follow_its_prose() {
    let (unknown, by_lines) =
        ("--any-order=false|--any-order=inner|--any-order=all", "--any-order|--any-order=all");
    for (prose, output, rules) in [
        ("Time limit: 2,5 seconds", "1", "a time limit of 2.5 s"),
        ("Time limit: 1,500 s", "1", "a time limit of 1.5 s"),
        ("Time limit: 2,000 ms", "1", "a time limit of 2 s"),
        ("Time limit: 3.000 ms", "1", "a time limit of 3 s"),
        ("Time limit\n0,25 s", "1", "a time limit of 250 ms"),
        ("Time limit: 1 minute", "1", "a time limit of 60 s"),
        ("Memory limit: 1,5 GB", "1", "a memory limit of 1.5 GiB"),
        ("Memory limit: 1,024 MB", "1", "a memory limit of 1 GiB"),
        ("Memory limit: 1 048 576 KB", "1", "a memory limit of 1 GiB"),
        ("The absolute error must be at most 0.000001.", "1", "a tolerance of absolute:1e-6"),
        ("Its relative error is within 5·10⁻⁹.", "1", "a tolerance of relative:5e-9"),
        (
            "Its absolute or relative error is at most 10 \n−2\n . It is also accepted.",
            "1",
            "a tolerance of 1e-2",
        ),
        (
            "An absolute error of 1e-2 or a relative error of 10^{-4} is fine.",
            "1",
            "a tolerance of absolute:1e-2,relative:1e-4",
        ),
        ("절대/상대 오차는 10^-3까지 허용한다.", "1", "a tolerance of 1e-3"),
        ("Be within 1e-3 of it.", "1", "--tolerance=1e-3|--tolerance=absolute:1e-3"),
        ("Print an error code from 1 to 9.", "1", ""),
        ("You can print the answer in any case.", "No", "any letter case"),
        ("Print YES (case-insensitive) if it is lit.", "No", "any letter case"),
        ("Write YES and NO in any (upper or lower) case.", "No", "any letter case"),
        ("Each letter may be printed in arbitrary case.", "No", "any letter case"),
        ("Print YES or NO in any register.", "No", "any letter case"),
        ("Letters of the output may be either uppercase or lowercase.", "No", "any letter case"),
        ("Print them in any order.", "5\n7", by_lines),
        ("Print them in any order.", "2\n1\n3", unknown),
        ("Print them in any order.", "2\n1 2\n1\n3", unknown),
        ("Print them in any order.", "a b\nc", by_lines),
        ("For each test, print them in any order.", "1 2\n3 4", unknown),
        ("If there are two, either one is accepted.", "1", "several right answers"),
        ("Other answers may be accepted.", "1", "--several-answers|--several-answers=false"),
        (
            "If there is a pair that satisfies this, print it.",
            "1",
            "--several-answers|--several-answers=false",
        ),
        (
            "You don't have to minimize their number.",
            "1",
            "--several-answers|--several-answers=false",
        ),
        ("Any solution that passes the tests is accepted.", "1", ""),
        ("Once all cases are right, the solution is accepted.", "1", ""),
    ] {
        let text = format!("{prose}\nSample Input 1\n1\nSample Output 1\n{output}");
        assert_eq!(rules_of(&text), rules, "{prose}");
    }
}

/// The text with a line break for each `¶`, and KaTeX's line below an index for each `§`.
fn copied(text: &str) -> String {
    text.replace('§', "¶\u{200b}¶").replace('¶', "\n")
}

fn lines(text: &str) -> Vec<String> {
    let shown = |line: super::line::Line| match line.block {
        Some(_) => format!("| {}", line.text),
        None => line.text,
    };
    super::markup::page(text).unwrap().lines.into_iter().map(shown).collect()
}

#[test]
fn formulas_copied_from_atcoder_become_whole_lines() {
    let once = "Constraints¶1≤A ¶i§ ≤10 ¶9¶ ¶If ¶i¶\u{e020}¶=j, then ¶K≤ ¶2¶N§ .¶Input¶It has this format:¶¶\
        N ¶K¶A ¶1,W ¶2§ § ¶Output¶Sample Input 1¶1 ¶1";
    let twice = "Constraints¶1¶≤¶𝐴¶𝑖¶≤¶10¶9¶1≤A ¶i§ ≤10 ¶9¶ ¶If ¶𝑖¶≠¶𝑗¶i¶\u{e020}¶=j, then ¶𝐾¶≤¶𝑁¶2¶K≤ ¶2¶N§ .¶\
        Input¶It has this format:¶¶𝑁¶N ¶𝐾¶K¶𝐴¶1¶,¶𝑊¶2¶A ¶1,W ¶2§ § ¶Output¶Sample Input 1¶1 ¶1";
    let mended = "Constraints¶1≤A_i≤10^9¶If i≠j, then K≤\\frac{N}{2}.¶Input¶It has this format:¶¶\
        | N K¶| A_{1,W_2}¶Output¶Sample Input 1¶1 ¶1";
    for text in [once, twice] {
        assert_eq!(lines(&copied(text)).join("¶"), mended);
    }
}

#[test]
fn a_formula_of_codeforces_is_read_once_and_in_its_sentence() {
    for (text, line) in [
        ("It has n\n (1≤n≤50\n) items.\nInputCopy\n1\n 2", "It has n (1≤n≤50) items."),
        ("<p>Read $$$n \\le 5$$$.</p>", "Read $n \\le 5$."),
        ("<p>Read <span class=\"MathJax_Preview\"><span>n</span></span>$n$.</p>", "Read $n$."),
        (
            "<p>Read <span class=\"MathJax\">n2</span><script type=\"math/tex\">n^2</script>.</p>",
            "Read n^2.",
        ),
        ("<p>10<sup>\u{2009}-\u{2009}6</sup>\u{2009}≤\u{2009}100\u{2009}000</p>", "10^-6 ≤ 100000"),
    ] {
        assert_eq!(lines(text)[0], line);
    }
}

#[test]
fn a_copied_output_ends_where_the_page_had_it() {
    for (text, output) in [
        ("Sample Input 1¶Copy¶1¶Sample Output 1¶Copy¶3¶Adding ¶1 and ¶2 gives ¶3.", "3¶"),
        ("Sample Input 1Copy¶Copy¶1¶Sample Output 1Copy¶Copy¶3¶3¶3¶3 is ¶𝑁¶N.", "3¶3¶"),
        ("Sample Input 1Copy¶Copy¶1¶Sample Output 1Copy¶Copy¶3¶𝑁¶=¶3¶N=3", "3¶"),
        ("Sample Input 1¶Copy¶1¶Sample Output 1¶Copy¶¶Nothing is left here.", ""),
        ("入力例 1¶Copy¶1¶出力例 1¶Copy¶3¶答えは ¶3 です。", "3¶"),
        ("Example¶InputCopy¶1¶OutputCopy¶\u{a0}¶3¶Note", " ¶3¶"),
        ("예제 입력 1 복사¶1¶예제 출력 1 복사¶3¶세 가지 방법이 있다.¶¶출처", "3¶"),
        ("예제 입력 1 복사¶예제 출력 1 복사¶3¶비슷한 문제¶1번", "3¶"),
    ] {
        assert_eq!(examples(&copied(text))[0].1, copied(output), "{text}");
    }
}

#[test]
fn a_page_in_japanese_and_english_gives_each_sample_once() {
    let japanese = "実行時間制限: 3 sec / メモリ制限: 256 MB\n問題文\n絶対誤差または相対誤差が 10^{-6} 以下なら正解です。\n\
        入力例 1\n1\n出力例 1\n2\n";
    let english = "Problem Statement\nHalve it.\nSample Input 1\n1\nSample Output 1\n2\n";
    assert_eq!(
        rules_of(japanese),
        "a time limit of 3 s, a memory limit of 256 MiB, a tolerance of 1e-6"
    );
    for text in [japanese.into(), format!("{japanese}{english}")] {
        assert_eq!(examples(&text), [("1\n".into(), "2\n".into())]);
    }
}

#[test]
fn a_list_is_in_any_order_only_if_the_statement_says_so() {
    for (prose, output, rules) in [
        ("Return them in any order.", "[1]", "any order"),
        ("Some languages do not allow in-place work. Return them.", "[1]", ""),
        ("Return all the names, longest first.", "[\"a\"]", "--any-order=false|--any-order"),
        ("Sort nothing. Return all pairs.", "[[1]]", "--any-order=false|--any-order=all"),
        ("Return all the names in sorted order.", "[\"a\"]", ""),
        ("Return the subsets in any order.", "[[1]]", "any order at every level"),
        (
            "Return the groups in any order. Each keeps its order.",
            "[[1]]",
            "--any-order|--any-order=all",
        ),
    ] {
        assert_eq!(
            rules_of(&format!("{prose}\nInput: n = [1]\nOutput: {output}")),
            rules,
            "{prose}"
        );
    }
}

#[test]
fn an_inference_names_its_line() {
    let text = "# Sums\n\nAdd up.\nReturn them in any order.\n\nInput: n = 1\nOutput: [1]";
    let sources = Sources { statement: "p.md".into(), ..Sources::default() };
    let listed = read(text, &sources, Depth::Types).unwrap().inferences;
    let listed: Vec<String> = listed.iter().map(ToString::to_string).collect();
    for line in ["inferred from p.md:4: any order", "inferred from p.md:6: `n` has the type int"] {
        assert!(listed.contains(&line.into()), "{listed:?}");
    }
}

/// The rows that a table gives a solution with these parameters.
fn rows_for(parameters: &[&str], text: &str) -> Result<String> {
    let parameter =
        |name: &&str| SourceParameter { name: name.to_string(), ..SourceParameter::default() };
    let parameters = parameters.iter().map(parameter).collect();
    let signature = Signature { name: "solution".into(), parameters, ..Signature::default() };
    let sources =
        Sources { offered: vec![vec![signature]], is_function: true, ..Sources::default() };
    let examples = read(text, &sources, Depth::Types)?.examples.into_iter();
    Ok(examples
        .map(|example| format!("{} -> {}", example.input.trim(), example.expected))
        .collect())
}

#[test]
fn labels_in_a_table_are_not_taken_for_inputs() {
    let table = |rows: &str| {
        let row = |row: &str| format!("<tr><td>{}</td></tr>", row.replace(' ', "</td><td>"));
        format!("<table>{}</table>\n", rows.split(';').map(row).collect::<String>())
    };
    let (first, second) =
        (table("항목 내용;k 5;a [1];출력 7"), table("항목 내용;a [2];k 6;출력 8"));
    for tables in [
        format!("{first}{second}"),
        format!("{first}<h6>예제 2</h6>{second}"),
        table("k 5;a [1];result 7;k 6;a [2];result 8"),
        table("name value;k 5;a [1];result 7") + &table("name value;k 6;a [2];result 8"),
        table("차례 k a answer 비고;1 5 [1] 7 합;2 6 [2] 8 합"),
        table("test k a result;#1 5 [1] 7;#2 6 [2] 8"),
        table(" k a result;1 5 [1] 7;2 6 [2] 8"),
    ] {
        let rows = rows_for(&["x", "y"], &format!("<h5>입출력 예</h5>{tables}"));
        assert_eq!(rows.unwrap(), "5, [1] -> 7\n6, [2] -> 8\n", "{tables}");
    }
    let counting = "n\tk\tresult\n1\t5\t7\n2\t6\t8";
    assert_eq!(rows_for(&["x", "y"], counting).unwrap(), "1, 5 -> 7\n2, 6 -> 8\n");
    assert!(rows_for(&["k"], &format!("Use n.\n{counting}")).unwrap().starts_with("1, 5"));
    let error = rows_for(&["k"], "mark\tk\tresult\n9\t5\t7").unwrap_err();
    assert_eq!(error.kind, ErrorKind::Undecided);
}

#[test]
fn digits_are_a_string_where_the_description_or_their_spelling_shows_it() {
    for (prose, row, wanted) in [
        ("문자열 s가 주어집니다.", "12\t3", "\"12\" -> 3\n"),
        ("s는 숫자로 된 문자열입니다.", "12\t3", "\"12\" -> 3\n"),
        ("s는 문자열의 개수입니다.", "12\t3", "12 -> 3\n"),
        ("그 값을 문자열로 return 하세요.", "12\t3", "12 -> \"3\"\n"),
        ("문자열을 정수로 바꿔 return 하세요.", "12\t3", "12 -> 3\n"),
        ("", "012\t03", "\"012\" -> \"03\"\n"),
    ] {
        assert_eq!(
            rows_for(&["s"], &format!("{prose}\ns\tresult\n{row}")).unwrap(),
            wanted,
            "{prose}"
        );
    }
}

#[test]
fn the_printed_settings_are_the_problem_itself() {
    let calls = "Example 1:\nInput: a = [1,2], k = 1\nOutput: [[0.5]]\nConstraints:\n1 <= k <= a.length <= 9";
    let sample = "Sample Input 1\n1\nSample Output 1\n1\nThat is all for now.";
    for text in [
        format!(
            "Return all means, with \"k\" items.\tAnother valid answer exists.\nChange a in-place.\n{calls}"
        ),
        format!(
            "Memory limit: 1,5 GB\nReturn any subsets in any order, with a relative error of 1e-7.\n{calls}"
        ),
        format!("Time limit: 0.3 s\nPrint them in any order, and in any case.\n{sample}"),
        "n\tresult\n1\t2".into(),
        "Input\n[\"Box\",\"put\"]\n[[1],[2]]\nOutput\n[null,3]".into(),
    ] {
        let direct = read(&text, &Sources::default(), Depth::Rules).unwrap();
        let printed =
            settings_file::parse(direct.settings.as_bytes(), Path::new("judge.toml")).unwrap();
        assert_eq!(printed.rules.base, direct.rules, "{}", direct.settings);
        assert_eq!(printed.interface.drafted, direct.drafted);
        assert_eq!(format!("{:?}", printed.interface.schema), format!("{:?}", direct.schema));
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
