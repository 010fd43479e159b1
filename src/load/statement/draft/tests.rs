use crate::load::statement::tests::english;
use crate::load::statement::{Depth, Sources, read};

fn assert_drafts(statement: &str, wanted: &[&str]) {
    let settings = read(statement, &Sources::default(), Depth::Rules).unwrap().settings;
    for part in wanted {
        assert!(settings.contains(part), "no `{part}` in\n{settings}");
    }
    let admits = |text: &str| text.matches("not_understood").count();
    assert_eq!(admits(&settings), admits(&wanted.concat()), "{settings}");
}

#[test]
fn chains_become_bounds_on_the_later_input() {
    assert_drafts(
        &english(
            "Here spans[i] = [froi, toi].",
            "a = [5,6,7], spans = [[0,2],[1,2]], k = 2",
            "n == a.length\n2 <= n <= 105\n-231 <= a[i] <= 231 - 1\n1 <= spans.length <= 2 * 104\n0 <= froi < toi < n\n1 <= k <= n",
        ),
        &[
            "size = [[2, \"10^5\"]]",
            "range = [-2147483648, 2147483647]",
            "size = [[1, 20000], 2]",
            "[0, \"len(a) - 2\"]",
            "[\"froi + 1\", \"len(a) - 1\"]",
            "range = [1, \"len(a)\"]",
        ],
    );
    assert_drafts(
        &english(
            "You are given an m x n grid.",
            "grid = [[0,1,1],[1,0,0]]",
            "1 ≤ m, n ≤ 105\nm * n ≤ 10³\ngrid[i][j] is either 0 or 1.\ngrid[0][0] == 0",
        ),
        &[
            "size = [[1, 105], [1, 105]]\nrectangular = true\nrange = [0, 1]",
            "grid[0][0] == 0",
            "len(grid) * len(grid[0]) <= 1000",
        ],
    );
    assert_drafts(
        &english(
            "A tree.",
            "edges = [[0,1],[1,2]], n = 3",
            "2 <= n <= 50\nedges.length == n - 1\nedges[i] = [u, v]\n0 <= u, v < n\nedges represents a valid tree.",
        ),
        &["size = [[1, 49], 2]", "graph = { nodes = [0, \"len(edges)\"], kind = \"tree\" }"],
    );
}

#[test]
fn prose_gives_letters_order_and_nodes() {
    assert_drafts(
        &english(
            "Words.",
            "s = \"a?\", words = [\"x\",\"y\"]",
            "1 <= s.length, words.length, words[i].length <= 9\ns consists of lowercase English letters, digits and '?'.\nwords[i] is either \"x\" or \"y\".\nAll the strings of words are unique.",
        ),
        &["alphabet = \"0-9?a-z\"", "one_of = [\"x\", \"y\"]\ndistinct = true"],
    );
    assert_drafts(
        &english(
            "A binary tree.",
            "root = [2,null,3]",
            "The number of nodes in the tree is in the range [0, 104].\n-5 <= Node.val <= 5",
        ),
        &["type = \"binary_tree\"\nsize = [[0, 10000]]\nrange = [-5, 5]"],
    );
    let unstated =
        english("Letters.", "s = \"SXE\", t = \"keyboard\"", "1 <= s.length, t.length <= 9");
    assert_drafts(&unstated, &["alphabet = \"ESX\"", "alphabet = \"a-z\""]);
    let korean = "제한사항\n마을의 개수 n은 2 이상 100,000 이하인 자연수입니다.\n1 ≤ names의 길이 ≤ n\nnames의 원소는 알파벳 소문자로만 이루어져 있습니다.\nnames의 원소의 길이는 10 이하입니다.\nnames의 원소는 중복되지 않습니다.\n입출력 예\nn\tnames\tresult\n3\t[\"ab\", \"c\"]\t1\n";
    assert_drafts(
        korean,
        &[
            "range = [2, \"10^5\"]",
            "size = [[1, \"n\"], [1, 10]]\nalphabet = \"a-z\"\ndistinct = true",
        ],
    );
}

#[test]
fn rules_that_no_key_states_become_assumptions() {
    for (input, line, rule) in [
        ("s = \"ab\", t = \"ba\"", "t is an anagram of s.", "permutation(t, s)"),
        ("a = [4,9], b = [9,4]", "b is a permutation of a.", "permutation(b, a)"),
        ("a = [4,9], x = 1", "x will not be in the list a.", "count(a, x) == 0"),
        ("a = [4,9], x = 4", "x exists in a.", "one_of = \"a\""),
        ("x = 1, y = 2, z = 3", "x, y, and z are pairwise distinct.", "y != z"),
        ("g = [[1,2],[0,5]]", "g[i] is sorted in ascending order.", "g[i][j - 1] <= g[i][j]"),
        ("w = [\"ab\"]", "No letter occurs more than once in w[i].", "len(set(word))"),
        ("s = \"aba\"", "s is a palindrome.", "s[i] == s[len(s) - 1 - i]"),
        ("s = \"b2\"", "'a' <= s[0] <= 'h'", "'a' <= s[0] <= 'h'"),
        ("g = [\"S.\"], k = 1", "There is exactly one 'S' in the grid.", "count(g, 'S') == 1"),
        ("g = [\"L.\"], k = 1", "There are at most 3 'L' cells in the grid.", "count(g, 'L') <= 3"),
        ("g = [[0,1]]", "There is at least one 1 in g.", "count(g, 1) >= 1"),
    ] {
        assert_drafts(&english("Count.", input, line), &[rule]);
    }
    for (line, rule) in [
        ("b는 a의 원소들로만 이루어져 있습니다.", "one_of = \"a\""),
        ("a에는 중복된 값이 들어가 있지 않습니다.", "distinct = true"),
        ("s에는 '1'이 최소 하나 이상 포함되어 있습니다.", "count(s, '1') >= 1"),
    ] {
        let table = "a\tb\ts\tresult\n[1,2]\t[2,2]\t\"01\"\t1";
        assert_drafts(&format!("제한사항\n{line}\n입출력 예\n{table}"), &[rule]);
    }
}

#[test]
fn a_hint_inside_a_longer_word_is_none() {
    let prose = "Find the lexicographically least substring, with no obstacle.";
    let statement = english(prose, "a = [1,2,3]", "1 <= a.length <= 9\n1 <= a[i] <= 9");
    let settings = read(&statement, &Sources::default(), Depth::Rules).unwrap().settings;
    assert!(!settings.contains("guessed"), "{settings}");
}

#[test]
fn a_rule_that_an_example_breaks_is_dropped_and_admitted() {
    assert_drafts(
        &english("Sum.", "a = [0,3]", "2 <= a.length <= 9\n1 <= a[i] <= 50"),
        &["not_understood\"\nline = \"1 <= a[i] <= 50", "range = [0, 50]"],
    );
}

#[test]
fn the_examples_narrow_only_what_is_in_doubt() {
    let bounds = "1 <= p.length <= 9\n1 <= p[i] <= 9";
    assert_drafts(
        &english("Sum.", "p = [2,3,1]", &format!("{bounds}\nEach seat of p is taken once.")),
        &[
            "not_understood\"\nline = \"Each seat",
            "rule = \"p is a permutation",
            "range = [1, \"len(p)\"]\ndistinct = true",
        ],
    );
    let settings = read(&english("Sum.", "p = [2,3,1]", bounds), &Sources::default(), Depth::Rules)
        .unwrap()
        .settings;
    assert!(!settings.contains("distinct") && !settings.contains("guessed"), "{settings}");
}

#[test]
fn links_in_doubt_keep_the_form_that_the_examples_have() {
    assert_drafts(
        &english(
            "Towns are connected by roads.",
            "roads = [[1,1,0],[1,1,0],[0,0,1]]",
            "1 <= roads.length <= 9\nroads tells which towns are neighbours.",
        ),
        &[
            "not_understood\"\nline = \"roads",
            "roads is symmetric",
            "roads[i][i] is 1",
            "range = [0, 1]",
        ],
    );
    assert_drafts(
        &english(
            "A matrix of games.",
            "n = 4, wins = [[3,1],[1,2],[4,2]]",
            "2 <= n <= 9\n1 <= wins.length <= 9\nThe games don't contradict each other.",
        ),
        &["not_understood\"\nline = \"The games", "kind = \"dag\""],
    );
    assert_drafts(&english("Sum.", "words = [\"ab\"]", "1 <= word[i].length <= 7"), &["[1, 7]"]);
}

#[test]
fn a_number_that_may_be_no_power_leaves_the_rule_of_the_plain_number() {
    for (input, lines, rule) in [
        ("a = [1,2]", "1 <= a[i] <= 109", "all(a[i] <= 109 for i in range(len(a)))"),
        ("g = [[1],[2]]", "1 <= g.length * g[0].length <= 104", "len(g) * len(g[0]) <= 104"),
        ("q = [[1,2]]", "q[i] = [l, r]\n0 <= l < r <= 105", "input = \"q\"\nassume = \"r <= 105\""),
    ] {
        assert_drafts(&english("Sum.", input, lines), &["kind = \"power\"", rule]);
    }
}

#[test]
fn letters_that_only_the_examples_give_are_admitted_as_a_guess() {
    assert_drafts(
        &english("Count.", "s = \"ab\"", "1 <= s.length <= 9"),
        &["s has only such letters"],
    );
}

#[test]
fn a_table_whose_numbers_no_line_bounds_is_in_doubt() {
    let statement = english("Cut.", "n = 4, cuts = [[1,3]]", "1 <= n, cuts.length <= 9");
    assert_drafts(&statement, &["kind = \"unbounded\"", "input = \"cuts\""]);
}

#[test]
fn relations_that_an_input_must_keep_are_read() {
    let sizes = "1 <= a.length, b.length <= 9\n1 <= a[i], b[i] <= 50";
    for (input, line, rule) in [
        ("a = [7,3], b = [1]", "a is sorted in non-increasing order.", "sorted = \"descending\""),
        ("a = [7,3,5], b = [1]", "a is sorted and rotated.", "sorted = \"rotated\""),
        (
            "a = [2,1,3], b = [3,2,1]",
            "b is a permutation of a.",
            "size = [[1, 9]]\nrange = [1, 50]",
        ),
        ("a = [7,3], b = [3]", "b is a subsequence of a.", "subsequence(b, a)"),
        ("a = [7,3], b = [4]", "a[i] is a prime number.", "prime("),
        ("a = [7,7], b = [4]", "Each value in a appears at most twice.", "<= 2"),
    ] {
        assert_drafts(&english("Lists.", input, &format!("{sizes}\n{line}")), &[rule]);
    }
}

#[test]
fn a_list_of_properties_in_the_description_has_lines_to_understand() {
    let with = |property: &str| {
        let prose =
            format!("You are given a matrix g with these properties:\n\n- {property}\n\nReturn 1.");
        english(&prose, "g = [[1,4],[2,8]]", "1 <= g.length, g[i].length <= 9\n0 <= g[i][j] <= 9")
    };
    assert_drafts(&with("Each row is sorted in ascending order."), &["assume"]);
    assert_drafts(&with("Each diagonal sings."), &["not_understood"]);
}

#[test]
fn a_factor_with_decimals_gives_its_exact_bound() {
    assert_drafts(&english("Count.", "n = 3", "1 <= n <= 1.2346 * 10^5"), &["range = [1, 123460]"]);
}
