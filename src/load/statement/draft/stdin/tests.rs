use crate::base::fuzz::{survives, texts};
use crate::load::statement::{Depth, Sources, Statement, read};

fn pictured(constraints: &str, format: &str, samples: &[&str]) -> String {
    let sample = |(input, number): (&&str, usize)| {
        format!("Sample Input {number}\n{input}\nSample Output {number}\n1\n")
    };
    let samples: String = samples.iter().zip(1..).map(sample).collect();
    format!(
        "Constraints\n{constraints}\nInput\nThe input has the following format:\n{format}\nOutput\nA number.\n{samples}"
    )
}

fn in_prose(input: &str, sample: &str) -> String {
    format!("A task.\nInput\n{input}\nOutput\nA number.\nExample\nInput\n{sample}\nOutput\n1\n")
}

fn in_korean(input: &str, sample: &str) -> String {
    format!("문제\n수를 센다.\n입력\n{input}\n출력\n수\n예제 입력 1\n{sample}\n예제 출력 1\n1\n")
}

fn drafted(statement: &str) -> Statement {
    read(statement, &Sources::default(), Depth::Rules).unwrap()
}

/// The settings have these parts, with blanks for line breaks, and only the doubts among them.
#[track_caller]
fn assert_drafts(statement: &str, wanted: &[&str]) {
    let settings = drafted(statement).settings;
    let in_a_line = Vec::from_iter(settings.split_whitespace()).join(" ").replace('"', "'");
    for part in wanted {
        assert!(in_a_line.contains(part), "no `{part}` in\n{settings}");
    }
    for doubt in ["not_understood", "'layout'", "unbounded"] {
        let count = |text: &str| text.matches(doubt).count();
        assert_eq!(count(&in_a_line), count(&wanted.concat()), "{settings}");
    }
}

#[test]
fn a_format_block_gives_lists_rows_and_grids() {
    assert_drafts(
        &pictured(
            "2 \\leq N \\leq 1.5 \\times 10^5\n1 \\le P_i \\lt i\n|C_i| \\le 10^{12}\nAll values are integers.",
            "N\nP_2 P_3 \\dots P_N\nC_1\n\\vdots\nC_N",
            &["3\n1 2\n5\n-6\n7"],
        ),
        &[
            "range = [2, 150000]",
            "name = 'P' type = 'int[]' size = ['N - 1'] range = [1, 'index + 1']",
            "type = 'long[]' size = ['N'] range = ['-10^12', '10^12'] separator = 'newline'",
        ],
    );
    assert_drafts(
        &pictured(
            "The given graph is a tree.\n2 ≤ N ≤ 99\n1 ≤ u_i < v_i ≤ N (1 ≤ i ≤ N-1)",
            "N\nu_1 v_1\n:\nu_{N-1} v_{N-1}",
            &["3\n1 2\n1 3"],
        ),
        &["graph = { nodes = [1, 'N'], kind = 'tree' }", "{ name = 'v', range = ['u + 1', 'N'] }"],
    );
    assert_drafts(
        &pictured(
            "1 ≤ H, W\nHW ≤ 500\nS_{i,j} is . or #.\nThere is at least one (i, j) such that S_{i,j} = #.",
            "H W\nS_{1,1}S_{1,2}...S_{1,W}\n\\vdots\nS_{H,1}S_{H,2}...S_{H,W}",
            &["2 3\n..#\n##."],
        ),
        &["size = ['H', 'W'] alphabet = '#.'", "H * W <= 500", "count(S, '#') >= 1"],
    );
}

#[test]
fn rows_may_hold_lists_words_and_commands() {
    assert_drafts(
        &pictured(
            "1 ≤ N ≤ 9\n0 ≤ K_i ≤ 5\n1 ≤ A_{i,j} ≤ N\nThe sum of K_i is at most 20.",
            "N\nK_1 A_{1,1} ... A_{1,K_1}\n:\nK_N A_{N,1} ... A_{N,K_N}",
            &["2\n2 1 2\n0"],
        ),
        &["sum(each.K for each in rows) <= 20", "size = ['K'] range = [1, 'N'] new_line = false"],
    );
    assert_drafts(
        &pictured(
            "1 ≤ Q ≤ 9\n1 ≤ x ≤ 50\nThere is at least one query of type 2.",
            "Q\n\\mathrm{query}_1\n:\n\\mathrm{query}_Q\nEach query has one of these forms.\n1 x\n2",
            &["3\n1 7\n2\n1 3"],
        ),
        &[
            "count(queries, '2') >= 1",
            "name = '1' columns = [{ name = 'x', type = 'int', range = [1, 50] }]",
        ],
    );
    assert_drafts(
        &pictured("1 ≤ N ≤ 10^{100}\n0 ≤ x_i ≤ 9", "N\nx_1 y_1 x_2 y_2", &["5\n1 2 3 4"]),
        &[
            "type = 'bigint' range = ['1', '10^100 - 1']",
            "name = 'x_2' type = 'int' range = [0, 9]",
        ],
    );
}

#[test]
fn prose_gives_several_tests_and_a_bound_on_their_sum() {
    assert_drafts(
        &in_prose(
            "Line one has $t$ ($1 \\le t \\le 100$), the number of test cases. A test case starts with $n$ and $k$ \
             ($1 \\le k \\le n \\le 2 \\cdot 10^5$, $n$ is even). Then come $n$ distinct integers $a_1, a_2, \\ldots, a_n$ \
             ($1 \\le a_i \\le n$). Its last line has a binary string $s$ of length $k$. \
             The sum of $n$ over all test cases does not exceed $3 \\cdot 10^5$.",
            "2\n2 1\n2 1\n1\n4 3\n1 3 2 4\n110",
        ),
        &[
            "type = 'block[]' size = ['t'] assume = ['sum(each.n for each in tests) <= 3 * 10^5']",
            "n % 2 == 0",
            "size = ['n'] range = [1, 'n'] distinct = true",
            "type = 'string' size = ['k'] alphabet = '01'",
        ],
    );
}

#[test]
fn korean_prose_bounds_values_without_names_and_ends_in_a_terminator() {
    assert_drafts(
        &in_korean(
            "첫째 줄에 상자의 수 N (1 ≤ N ≤ 1,000)이 주어진다. 둘째 줄에 N개의 무게가 주어진다. 무게는 500 이하의 자연수이다.",
            "3\n10 2 7",
        ),
        &["range = [1, 1000]", "size = ['N'] range = [1, 500]"],
    );
    assert_drafts(
        &in_korean(
            "여러 개의 테스트 케이스가 있고, 각각 A와 B가 주어진다. (1 ≤ A < B ≤ 99) 마지막 줄에는 0이 두 개 있다.",
            "1 2\n3 9\n0 0",
        ),
        &["terminator = '0 0'", "range = ['A + 1', 99]"],
    );
}

#[test]
fn what_the_text_leaves_open_is_a_doubt() {
    // The list's length may be either number.
    assert_drafts(
        &in_prose("There are n and m (1 ≤ n, m ≤ 9), and then a list.", "4 4\n5 6 7 8"),
        &["kind = 'layout'"],
    );
    assert_drafts(
        &in_prose("There are n and m (1 ≤ n, m ≤ 9), and then m integers.", "4 4\n5 6 7 8"),
        &["size = ['m']"],
    );
    assert_drafts(
        &in_prose("One integer n (2 ≤ n ≤ 99). It is guaranteed to be a square.", "4"),
        &["not_understood"],
    );
    // A sample that breaks a rule shows that the rule was misread.
    assert_drafts(&pictured("1 ≤ N ≤ 9", "N", &["12"]), &["not_understood"]);
}

#[test]
fn without_a_draft_the_line_is_named_and_a_skeleton_is_written() {
    let statement = drafted(&pictured("1 ≤ N ≤ 9\n1 ≤ A_i ≤ 9", "N\nA_1 ... A_N", &["1\n1", ""]));
    let error = statement.undrafted.unwrap().to_string();
    assert!(error.contains(":6 (\"N\"): sample 2 doesn't have this format"), "{error}");
    let (_, tables) = statement.settings.split_once("\n\n").unwrap();
    let finished: toml::Table = tables.replace("# ", "").parse().unwrap();
    assert_eq!(finished["input"][1]["name"].as_str(), Some("A"));
}

#[test]
#[ignore = "slow"]
fn fuzzed_text_gives_valid_settings_or_an_error() {
    let samples = [
        pictured(
            "1 ≤ A_{i,j} ≤ |S|",
            "H W S\nA_{11} ... A_{1W}\n:\nA_{H1} ... A_{HW}",
            &["1 2 ab\n1 2"],
        ),
        pictured(
            "1 ≤ T ≤ 9",
            "T\ncase_1\n:\ncase_T\nEach case is this.\nN\nA_0 ... A_{2^N-1}",
            &["1\n1\n1 2"],
        ),
        in_prose(
            "t test cases, each n (1 ≤ n ≤ 9) and n lines with l_i and r_i (l_i ≤ r_i ≤ n).",
            "1\n2\n1 2\n2 2",
        ),
        in_korean(
            "N은 9 이하이다. N개의 줄에 명령이 주어진다. 마지막은 0이다.",
            "2\npush 1.5\npop\n0",
        ),
    ];
    let words = "_ { } _1 _N ... : \\le \\frac | ( ) [ ] , . 0 -1 99999999999999999999 N T query_1 lines 줄 이하 \n";
    let is_read = |text: &str| {
        let reading = read(text, &Sources::default(), Depth::Rules);
        reading.map(|statement| statement.settings.parse::<toml::Table>().unwrap()).is_ok()
    };
    assert!(survives(texts(&samples.each_ref().map(String::as_str), words, 120), is_read) > 0.2);
}

#[test]
fn no_restriction_is_dropped_in_silence() {
    let input = "One line has a and b (1 ≤ a, b ≤ 9).";
    let statement = in_prose(input, "1 2");
    assert_drafts(&statement, &[]);
    let promise = "It is guaranteed that their gap is small.";
    for other in [
        statement.replace("A task.", promise),
        statement.replace("A number.", promise),
        statement.replace("A task.", &format!("{}{promise}", "A story.\n".repeat(300))),
        statement.replace(input, &format!("{input} They are coprime.")),
        statement.replace(input, &format!("{input} {}", "That is the input. ".repeat(300))),
    ] {
        assert_drafts(&other, &["not_understood"]);
    }
}

#[test]
fn a_test_that_is_only_dots_gives_no_panic() {
    let format = "N\ncase_1\n\\vdots\ncase_N\nEach case is this.\n\\vdots";
    assert_drafts(&pictured("1 ≤ N ≤ 9", format, &["2\n5\n6"]), &["kind = 'layout'"]);
}

#[test]
fn a_fixed_number_of_tests_is_not_taken_for_a_variable() {
    let statement = in_prose(
        "There are 2 test cases. Each has N (1 ≤ N ≤ 9), and then N lines with a number.",
        "2\n5\n6\n1\n7",
    );
    assert_drafts(&statement, &["name = 'tests' type = 'block[]' size = [2]"]);
}

#[test]
fn a_denied_rule_is_never_guessed() {
    let input =
        "N (1 ≤ N ≤ 9), and N integers a_i (1 ≤ a_i ≤ 9). The array is not necessarily sorted.";
    assert!(!drafted(&in_prose(input, "3\n1 2 3")).settings.contains("sorted"));
}

#[test]
fn a_chain_of_all_items_may_descend() {
    let constraints = "1 <= N <= 9\n50 >= A_1 > A_2 > ... > A_N >= 1";
    let statement = pictured(constraints, "N\nA_1 A_2 ... A_N", &["3\n7 4 2"]);
    assert_drafts(&statement, &["range = [1, 50] distinct = true sorted = 'descending'"]);
}

#[test]
fn an_alphabet_has_neither_the_full_stop_nor_what_must_only_occur() {
    let of = |line: &str| {
        pictured(
            &format!("1 <= N <= 9\nS is a string of length N consisting of {line}"),
            "N\nS",
            &["4\nabcd"],
        )
    };
    let words = "1 <= N <= 9\nS_i is a string of length 2 consisting of lowercase English letters (i = 1, 2, ..., N).";
    assert_drafts(&pictured(words, "N\nS_1\n:\nS_N", &["2\nab\ncd"]), &["alphabet = 'a-z'"]);
    assert_drafts(
        &of("a, b, c and d.\nS contains all of a, b, and c."),
        &["alphabet = 'a-d'", "count(S, 'c') >= 1"],
    );
    assert_drafts(&of("a, b, c and d.\nS contains all of a, b, c, and d."), &["not_understood"]);
}

#[test]
fn blanks_around_typeset_letters_change_no_alphabet() {
    let of = |letters: &str, sample: &str| {
        in_prose(
            &format!(
                "The only line has a string s (1 ≤ |s| ≤ 9), consisting only of characters {letters}"
            ),
            sample,
        )
    };
    assert_drafts(&of("' $($' and '$)$ '.", "()("), &["alphabet = '()'"]);
    assert_drafts(&of("$a$ and $b$ .", "aba"), &["alphabet = 'ab'"]);
    assert_drafts(&of("# and .", "#.#"), &["alphabet = '#.'"]);
}
