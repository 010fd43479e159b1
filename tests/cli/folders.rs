//! Other people's case folders.

use crate::sandbox::{JUDGE, Sandbox};

/// Input, expected and name, with `#` for the case's number.
const LAYOUTS: &[[&str; 3]] = &[
    ["#.in", "#.out", "#"],
    ["#.in", "#.ans", "#"],
    ["task.g1-#.in", "task.g1-#.sol", "task.g1-#"],
    ["tests/0#", "tests/0#.a", "tests/0#"],
    ["in/random_0#.in", "out/random_0#.out", "random_0#"],
    ["in/sample_#.txt", "out/sample_#.txt", "sample_#"],
    ["in/no-answer-#", "out/no-answer-#", "no-answer-#"],
    ["input/input#.txt", "output/output#.txt", "#"],
    ["in#.txt", "ans#.txt", "#"],
    ["name.in#", "name.ans#", "name.#"],
    ["task.in.#a", "task.out.#a", "task.#a"],
    ["x#/input.txt", "x#/output.txt", "x#"],
    ["x#/input.txt", "x#/expected.txt", "x#"],
    ["x#/input.txt", "x#/expected_output.txt", "x#"],
    ["x#/in", "x#/out", "x#"],
    ["#.in.txt", "#.out", "#"],
    ["#_in.txt", "#_out.txt", "#"],
    ["input_#.txt", "answer_#.txt", "#"],
    ["inputs/g/#.txt", "expected/g/#.txt", "g/#"],
    ["time-out-#.in", "time-out-#.out", "time-out-#"],
    ["out/in-place-#.in", "out/in-place-#.out", "out/in-place-#"],
    ["input#.in", "output#.out", "#"],
    ["sample_input/#.txt", "sample_output/#.txt", "sample/#"],
    ["#.stdin", "#.stdout", "#"],
    ["testin#.txt", "testout#.txt", "test#"],
    ["#.in.html", "#.out.html", "#.html"],
    ["#.txt", "#.out", "#"],
    ["#.dat", "#.ans", "#"],
    ["한 글#.in", "한 글#.out", "한 글#"],
];

const STRAYS: &[&str] = &[
    "nohup.out",
    "1.out.new",
    "1.in:Zone.Identifier",
    "1.out:Zone.Identifier",
    "my_output.txt",
    "out/production/x.kotlin_module",
    "notes-in-progress.txt",
    "README.md",
    "README",
    "notes.txt",
    "sol.cpp",
    "input.py",
    "1.in~",
    "1.in.bak",
    ".1.in.swp",
    "#1.in#",
    ".DS_Store",
    "__MACOSX/._1.in",
    "Makefile.in",
    "config.h.in",
    ".git/1.in",
];

#[test]
#[ignore = "slow"]
fn every_layout_pairs_in_any_letter_case_among_strays() {
    for layout in LAYOUTS {
        for spell in [str::to_string, str::to_uppercase] {
            let sandbox = Sandbox::new();
            let [input, expected, name] =
                layout.map(|pattern| move |number: &str| spell(&pattern.replace('#', number)));
            for (number, answer) in [("1", "1"), ("2", "wrong")] {
                sandbox
                    .write(&format!("d/{}", input(number)), number)
                    .write(&format!("d/{}", expected(number)), answer);
            }
            let beside =
                input("1").rsplit_once('/').map_or(String::new(), |(folder, _)| folder.into());
            for stray in STRAYS {
                sandbox.write(&format!("d/{stray}"), "stray");
            }
            sandbox.write(&format!("d/{beside}/README.md"), "").link("d/a.out", JUDGE);
            assert_eq!(
                sandbox.verdicts("d -c cat"),
                format!("{}:AC {}:WA", name("1"), name("2")),
                "{layout:?}"
            );
            for file in [input("2"), expected("2")] {
                sandbox.judge(&format!("'d/{file}' -c cat")).exits(1).says("0 passed, 1 failed");
            }
            for half in [input("3"), expected("3")].map(|half| format!("d/{half}")) {
                sandbox.write(&half, "3").judge("d -c cat").exits(2).says(&half);
                std::fs::remove_file(sandbox.path(&half)).unwrap();
            }
        }
    }
}

#[test]
fn an_answer_wins_over_an_output_and_true_rivals_are_named() {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "a", "example")
        .write("cases/1.ans", "a")
        .case("a", "a", "a")
        .write("cases/Mixed.IN", "a")
        .write("cases/mixed.out", "a");
    sandbox.case("time-in", "1", "1").case("time-out", "2", "2");
    assert_eq!(sandbox.verdicts("-c cat"), "1:AC Mixed:AC a:AC time-in:AC time-out:AC");
    sandbox.case("2", "a", "a").write("cases/2.out.txt", "b");
    sandbox.judge("-c cat").exits(2).says("ambiguous: both cases/2.out and cases/2.out.txt");
}

#[test]
fn expected_wins_over_output_however_it_is_marked() {
    for [input, output, expected] in [
        ["input1.txt", "output1.txt", "expected_output1.txt"],
        ["1.in", "1.out", "1.expected.out"],
        ["1.in", "1.out", "expected/1.out"],
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(input, "a").write(output, "b").write(expected, "a");
        assert_eq!(sandbox.verdicts(". -c cat"), "1:AC", "{expected}");
    }
}

#[test]
fn letters_may_number_cases_and_named_halves_count() {
    let sandbox = Sandbox::new();
    for letter in ["a", "b", "c"] {
        sandbox.write(&format!("t.in.{letter}"), "a").write(&format!("t.out.{letter}"), "a");
    }
    sandbox
        .write("big_input.txt", "")
        .write("d/x.dat", "a")
        .write("d/x.ans", "a")
        .write("d/y.dat", "");
    assert_eq!(sandbox.verdicts(". -c cat"), "big:JE d/x:AC d/y:JE t.a:AC t.b:AC t.c:AC");
}

#[test]
#[ignore = "slow"]
fn bless_writes_a_partner_in_every_layout() {
    for [input, expected, _] in LAYOUTS {
        let sandbox = Sandbox::new();
        sandbox
            .write(&input.replace('#', "1"), "a")
            .write(&expected.replace('#', "1"), "a")
            .write(&input.replace('#', "2"), "b");
        sandbox.judge("bless . --reference /bin/cat").exits(0).says("1 written");
        sandbox.judge(". -c cat").says("2 passed, 0 failed");
    }
}

#[test]
fn cases_from_two_folders_keep_distinct_names() {
    let sandbox = Sandbox::new();
    sandbox.case("x/1", "a", "a").case("y/1", "a", "b");
    assert_eq!(sandbox.verdicts("cases/x cases/y -c cat"), "cases/x/1:AC cases/y/1:WA");
}

#[test]
fn links_are_followed_and_loops_are_not() {
    let sandbox = Sandbox::new();
    sandbox
        .case("g/1", "a", "a")
        .write("elsewhere/2.in", "a")
        .write("elsewhere/2.out", "a")
        .write("outside.in", "");
    sandbox
        .link("cases/far", "../elsewhere")
        .link("cases/3.in", "g/1.in")
        .link("cases/3.out", "g/1.out");
    sandbox
        .link("cases/g/loop", "..")
        .link("cases/up", "..")
        .link("cases/self", "self")
        .link("alias", "cases");
    assert_eq!(sandbox.verdicts("alias -c cat"), "3:AC far/2:AC g/1:AC");
    sandbox.judge("-c cat").exits(0).says("cases/self is a broken link");
}

#[test]
fn files_saved_on_windows_give_the_same_result() {
    let crlf = |text: &str| text.replace('\n', "\r\n");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", crlf(text)).encode_utf16().flat_map(bytes).collect()
    };
    type Save<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let ways: [Save; 4] = [
        &|text| crlf(text).into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for (i, save) in ways.iter().enumerate() {
        let (sandbox, txt) = (Sandbox::new(), [".txt", ""][i % 2]);
        sandbox.write(
            &format!("judge.toml{txt}"),
            save("# 한\nsolution = ['wc', '-c']\ncompare.mode = 'tokens'\n"),
        );
        sandbox
            .write(&format!("cases/1.in{txt}"), save("한\nb\n"))
            .write(&format!("cases/1.out{txt}"), save("6\n"));
        assert_eq!(sandbox.verdicts(""), "1:AC", "way {i}");
        assert_eq!(sandbox.verdicts("--compare exact"), "1:WA", "way {i}");
    }
}

#[test]
fn a_run_changes_no_case_file() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "a\r\n", "b\r\n").judge("-c cat").exits(1);
    sandbox.judge("--compare exact -c 'sh -c \"echo x >/dev/stdin\"'").exits(1);
    assert_eq!(sandbox.list(""), ["cases/1.in", "cases/1.out"]);
    assert_eq!([sandbox.read("cases/1.in"), sandbox.read("cases/1.out")], ["a\r\n", "b\r\n"]);
}

#[test]
fn an_initial_letter_pairs_numbered_files() {
    let sandbox = Sandbox::new();
    for name in ["I.1", "O.1", "g/i02.txt", "g/o02.txt", "i3.in", "i3.out", "I.4"] {
        sandbox.write(&format!("cases/{name}"), "a");
    }
    assert_eq!(sandbox.verdicts("-c cat"), "1:AC 4:JE g/02:AC i3:AC");
    sandbox.judge("bless --reference /bin/cat").exits(0).says("wrote cases/O.4");
}
