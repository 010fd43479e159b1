//! What the teacher, the students and the course system get of a class's result.

use serde_json::json;

use crate::browser::Browser;
use crate::class::{RIGHT, UNSIGNED, sums};
use crate::sandbox::{Sandbox, needs};

/// Al has 4 points of 4, Bo has 2, and Cy isn't graded.
fn three(folder_of: impl Fn(&str, u32) -> String) -> Sandbox {
    let sandbox = sums();
    for (name, id, file, source) in
        [("al", 11, "a.py", RIGHT), ("bo", 12, "a.py", UNSIGNED), ("cy", 13, "a.hs", "1")]
    {
        sandbox.write(&format!("hw-submissions/{}{file}", folder_of(name, id)), source);
    }
    sandbox
}

fn filled(sandbox: &Sandbox, export: &str, flags: &str) -> (String, String) {
    let said = sandbox
        .write("export.csv", export)
        .judge(&format!("class hw-submissions --report export.csv {flags}"));
    (said.exits(2).stderr, sandbox.read("export.csv"))
}

#[test]
#[ignore = "slow"]
fn in_the_gradebook_a_name_stays_text() {
    needs!(confinement, "python3");
    let sandbox = sums();
    for name in ["007", "=1+1", "@al", "Kim, \"Bo\"", "김민지"] {
        sandbox.write(&format!("class/{name}.py"), if name == "007" { UNSIGNED } else { RIGHT });
    }
    sandbox.judge("class class --report marks.csv").exits(0);
    let rows = [
        "\u{feff}name,id,points,max,passed,cases,remarks",
        "'007,,2,4,2,4,WA on 4",
        "'=1+1,,4,4,4,4,",
        "'@al,,4,4,4,4,",
        "\"Kim, \"\"Bo\"\"\",,4,4,4,4,",
        "김민지,,4,4,4,4,\r\n",
    ];
    assert_eq!(sandbox.read("marks.csv"), rows.join("\r\n"));
    sandbox
        .write("mine.csv", "my,own\n1,2\n")
        .judge("class class --report mine.csv")
        .exits(2)
        .says("mine.csv");
    assert_eq!(sandbox.read("mine.csv"), "my,own\n1,2\n");
}

#[test]
#[ignore = "slow"]
fn moodles_worksheet_is_filled_in_whatever_its_language() {
    needs!(confinement, "python3");
    let sandbox = three(|name, id| format!("{name}_{id}_assignsubmission_file_/"));
    let english = |grades: [&str; 2]| {
        format!(
            "\u{feff}Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n\
             Participant 11,Al,Submitted,{},100.00,-,\"Good, Al\"\n\
             Participant 12,Bo,Submitted,{},100.00,-,\n\
             Participant 13,Cy,Submitted,7.00,100.00,-,\n\
             Participant 14,Di,No submission,,100.00,-,\n",
            grades[0], grades[1]
        )
    };
    let (said, export) = filled(&sandbox, &english(["", ""]), "");
    assert_eq!(export, english(["100", "50"]));
    for note in ["handed nothing in: Di (Participant 14)", "weren't graded: cy (13)", "are scaled"]
    {
        assert!(said.contains(note), "{said}");
    }

    let german = |grade: &str| {
        format!(
            "ID;Vollständiger Name;Status;Bewertung;Bestwertung\r\nTeilnehmer/in12;Bo;Abgegeben;{grade};5,00\r\n"
        )
    };
    let (said, export) = filled(&sandbox, &german(""), "");
    assert_eq!(export, german("2,5"));
    assert!(said.contains("for these submissions: al (11); cy (13)"), "{said}");
}

#[test]
#[ignore = "slow"]
fn canvass_gradebook_is_filled_in_the_column_that_is_named() {
    needs!(confinement, "python3");
    let sandbox = three(|name, id| format!("{name}_{id}_9{id}_"));
    let canvas = |al: &str, bo: &str| {
        format!(
            "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (501),HW 2 (502),Current Score\n    \
             Points Possible,,,,,10.00,20.00,(read only)\n\
             \"Kim, Al\",11,007,al,A,9.00,{al},90\n\
             \"Lee, Bo\",12,008,bo,A,8.00,{bo},80\n"
        )
    };
    let (said, export) = filled(&sandbox, &canvas("", ""), "");
    assert!(said.contains("`HW 1 (501)`, `HW 2 (502)`") && said.contains("--column"), "{said}");
    assert_eq!(export, canvas("", ""));
    assert_eq!(filled(&sandbox, &canvas("", ""), "--column 'HW 2'").1, canvas("20", "10"));
    let retyped =
        |al, bo| format!("student, id, hw (501)\npoints possible, , 8\nAl, 11,{al}\nBo, 12,{bo}\n");
    assert_eq!(filled(&sandbox, &retyped("", ""), "").1, retyped("8", "4"));
}

#[test]
fn github_classrooms_grades_are_filled_in() {
    needs!(confinement, "python3");
    let sandbox = three(|name, _| format!("hw-{name}/"));
    let grades = |al, bo| {
        format!(
            "github_username,roster_identifier,points_awarded,points_available\nal,Kim,{al},4\nbo,Lee,{bo},4\n"
        )
    };
    assert_eq!(filled(&sandbox, &grades(0, 0), "").1, grades(4, 2));
}

#[test]
#[ignore = "slow"]
fn the_teachers_page_groups_failures_and_doubts_an_expected_file() {
    needs!(confinement, "python3 chromium");
    let sandbox = sums();
    sandbox.case("typo", "1000000000 10\n", "21\n");
    for name in ["al", "bo", "cy"] {
        sandbox.write(&format!("class/{name}.py"), RIGHT);
    }
    sandbox.write("class/di.py", UNSIGNED).write("class/ed.py", UNSIGNED);
    sandbox.write("class/<img src=x>.py", "print('</pre><img src=y>')");
    let doubt =
        "the expected file of typo may be wrong: 5 students answer `1000000010`, and 0 pass";
    sandbox.judge("class class --report r.html").exits(0).says(doubt).never_says("file of 4");
    Browser::on(&sandbox, "r.html")
        .sees(
            "[all('img').length, all('#grid td').length, ...texts('.warning')]",
            json!([0, 36, doubt]),
        )
        .sees("texts('section > p:first-of-type')", json!(["al, bo, cy", "di, ed", "<img src=x>"]))
        .sees("texts('.failure > p > b:last-of-type')", json!(["typo", "4", "1"]));
}

/// Every secret of the hidden group has 777 in it, and the program prints them all.
fn with_hidden_group(points: [&str; 2]) -> Sandbox {
    let sandbox = Sandbox::new();
    let [open, secret] = points;
    sandbox.write(
        "judge.toml",
        format!(
            "[[group]]\nname = 'open'\n{open}\n[[group]]\nname = 'final'\nhidden = true\n{secret}"
        ),
    );
    sandbox.case("open/plain", "1 2\n", "3\n").case("open/negative", "-4 5\n", "1\n");
    sandbox.case("final/case-777", "-777 0\n", "-777\n").case(
        "final/other-777",
        "7770 7\n",
        "7777\n",
    );
    let telling = format!("{UNSIGNED}import sys\nprint('seen', a, file=sys.stderr)");
    sandbox.write("class/al/a.py", telling).write("class/bo/a.py", "raise SyntaxError(input())");
    sandbox.write("class/cy/a.py", "__import__('m' + input().split()[0])");
    sandbox
}

#[test]
#[ignore = "slow"]
fn of_a_hidden_group_a_student_sees_only_the_score() {
    needs!(confinement, "python3");
    let scored = ["points = 40\nscoring = 'each'", "points = 60\nscoring = 'each'"];
    for (points, row) in
        [(scored, "<td>final</td><td>30 of 60"), (["", ""], "<td>hidden cases</td><td>1 of 2")]
    {
        let sandbox = with_hidden_group(points);
        sandbox.judge("class class --feedback pages --report all.html").exits(2).says("777");
        assert!(sandbox.read("all.html").contains("case-777"));
        let page = sandbox.read("pages/al.html");
        assert!(
            [row, "open/negative", "-4 5", "seen -4"].iter().all(|text| page.contains(text)),
            "{page}"
        );
        for name in ["al", "bo", "cy"] {
            let page = sandbox.read(&format!("pages/{name}.html"));
            assert!(!page.contains("777") && !page.contains("final/"), "{page}");
            let results = sandbox.judge(&format!("class class/{name} --format gradescope")).stdout;
            assert!(!results.contains("777") && !results.contains("final/"), "{results}");
        }
    }
}

#[test]
fn gradescope_gets_one_submissions_results() {
    needs!(confinement, "python3");
    let sandbox = with_hidden_group(["points = 40", "points = 60\nscoring = 'each'"]);
    let results = sandbox.judge("class class/al --format gradescope").exits(0).json();
    assert_eq!(results["score"], 30);
    let tests = results["tests"].as_array().unwrap();
    let hidden = json!({"name": "final", "score": 30, "max_score": 60, "status": "failed", "visibility": "visible"});
    assert!(tests.contains(&hidden), "{tests:?}");
    let failed = tests.iter().find(|test| test["name"] == "open/negative").unwrap();
    assert!(failed["output"].as_str().unwrap().contains("expected 1, got 9"), "{failed}");
    assert_eq!(
        sandbox.judge("class class/cy --format gradescope").exits(2).json().get("score"),
        None
    );
}

#[test]
#[ignore = "slow"]
fn an_export_keeps_what_the_teacher_has_settled() {
    needs!(confinement, "python3");
    let sandbox = three(|name, id| format!("{name}_{id}_9{id}_"));
    let canvas = |al: &str| {
        format!(
            "Student,ID,HW (501),Total\nPoints Possible,,4,(read only)\nZoe Other,11,{al},\n\"Lee, Bo\",12,EX,\n"
        )
    };
    let (said, export) = filled(&sandbox, &canvas("3.5"), "");
    assert_eq!(export, canvas("3.5"));
    for note in ["locked: bo (12)", "al (11) has 3.5", "al (11) as Zoe Other"] {
        assert!(said.contains(note), "{said}");
    }
    let (said, export) = filled(&sandbox, &canvas(""), "--column Total");
    assert!(said.contains("`Total` takes no points") && export == canvas(""), "{said}");
    let (said, _) = filled(&sandbox, &canvas("").replace(",1", ",7"), "");
    assert!(said.contains("is it this assignment's export?"), "{said}");
}

#[test]
#[ignore = "slow"]
fn the_teacher_is_told_what_students_will_see_and_what_was_chosen() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox.write("class/al/main.py", UNSIGNED).write("class/al/fixed.py", RIGHT);
    sandbox.judge("class class").exits(2).says("not graded").says("fixed.py gets 4 of 4");
    sandbox.write("class/al/fixed.py", UNSIGNED);
    sandbox.write("class/bo.py", format!("{RIGHT}input('Press Enter')"));
    let said = sandbox.judge("class class --feedback pages").exits(0).says("with no settings");
    said.says("students see only their scores")
        .says("main.py is taken for the program, not fixed.py")
        .says("--allow-prompts may pass 4 more cases");
    assert!(!sandbox.read("pages/al.html").contains("-7 8"));
    sandbox
        .judge("class class --feedback pages --show-cases")
        .exits(0)
        .never_says("only their scores");
    assert!(sandbox.read("pages/al.html").contains("-7 8"));
    sandbox.run("mv class/bo.py class/cy.py");
    sandbox.judge("class class --feedback pages --show-cases").exits(0);
    assert_eq!(sandbox.list("pages"), ["al.html", "bo.html", "cy.html"]);
    sandbox.judge("class class --feedback pages").exits(0).says("are removed: bo.html");
    assert_eq!(sandbox.list("pages"), ["al.html", "cy.html"]);
    sandbox
        .judge("class class --feedback pages --report pages/all.html")
        .exits(2)
        .says("among the students' pages");
    sandbox.judge("class class --feedback class").exits(2).says("a folder of its own");
}

#[test]
fn a_student_with_nothing_to_run_has_the_cause_in_place_of_verdicts() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox.write("hw/al/a.py", RIGHT).write("hw/eve/hw.pdf", "%PDF");
    sandbox.judge("class hw --report c.html").exits(0);
    let page = sandbox.read("c.html");
    assert!(page.contains("no program, only hw.pdf</td>") && !page.contains(">CE<"), "{page}");
}

#[test]
fn a_suggested_name_reaches_the_teacher_and_no_student() {
    needs!(confinement, "python3");
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "1").write("hw/al.py", "print(1)").write("secret.txt", "");
    sandbox.write("judge.toml", "provided = ['secrte.txt']");
    sandbox.judge("class hw --feedback fb").exits(2).says("did you mean `secret.txt`?");
    for page in sandbox.path("fb").read_dir().into_iter().flatten().flatten() {
        assert!(!std::fs::read_to_string(page.path()).unwrap().contains("secret"));
    }
}

#[test]
#[ignore = "slow"]
fn a_run_changes_only_the_cells_that_the_judge_wrote() {
    needs!(confinement, "python3");
    let sandbox = sums();
    for name in ["al", "bo", "zoé"] {
        sandbox.write(&format!("class/{name}.py"), UNSIGNED);
    }
    sandbox.judge("class class --report marks.csv").exits(0);
    let saved = |al: &str, bo: &str, rest: &str| {
        let text = format!(
            "Week 1;;\r\n\r\nname;id;note;points;max;passed;cases;remarks\r\n\"al\";;\"a;b\";{al}\r\nbo;;;3,5;4;{bo}\r\nzo\u{e9};;;2;4;2;4;WA on 4\r\n{rest}"
        );
        Vec::from_iter(text.chars().map(|c| c as u8))
    };
    sandbox.write("marks.csv", saved("2;4;2;4;\"WA on 4; see m\u{e9}\"", "2;4;WA on 4", ""));
    sandbox
        .write("late/al.py", RIGHT)
        .write("late/bo.py", RIGHT)
        .write("late/cy.py", RIGHT)
        .write("late/zoé.py", UNSIGNED);
    sandbox
        .judge("class late --report marks.csv")
        .exits(0)
        .says("bo has 3,5 in `points`, not 4")
        .says("al had 2");
    let wanted = saved("4;4;4;4;see m\u{e9}", "4;4;", "cy;;;4;4;4;4;\r\n");
    assert_eq!(
        std::fs::read(sandbox.path("marks.csv")).unwrap().escape_ascii().to_string(),
        wanted.escape_ascii().to_string()
    );
}

#[test]
fn a_gradebook_of_the_first_version_is_brought_up_to_date() {
    needs!(confinement, "python3");
    let sandbox = sums();
    let first = include_str!("../stored/gradebook-v1.csv");
    sandbox.write("marks.csv", first).write("class/al.py", RIGHT).write("class/bo.py", RIGHT);
    sandbox.judge("class class --report marks.csv").exits(0).says("bo has 3 in `points`");
    let wanted = first
        .replace("al,,2,4,2,4,WA on 4", "al,,4,4,4,4,")
        .replace("bo,,3,4,2,4,WA on 4", "bo,,3,4,2,4,");
    assert_eq!(sandbox.read("marks.csv"), wanted);
}

#[test]
#[ignore = "slow"]
fn a_mark_goes_only_to_rows_that_are_surely_the_students() {
    needs!(confinement, "python3");
    let sandbox = three(|name, id| format!("Team {name}_{id}_assignsubmission_file/"));
    let worksheet = |[al, bo]: [&str; 2]| {
        format!(
            "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 11,A One,Team bo,{bo},4.00\nParticipant 12,B Two,Team al,{al},4.00\nParticipant 13,C Three,Team al,{al},4.00\n"
        )
    };
    let (said, export) = filled(&sandbox, &worksheet(["", ""]), "");
    assert_eq!(export, worksheet(["4", "2"]));
    assert!(said.contains("no row of their own for these submissions: Team cy (13)"), "{said}");
    let ungrouped = worksheet(["", ""]).replace("Team ", "");
    assert_eq!(filled(&sandbox, &ungrouped, "").1, ungrouped);
}

#[test]
#[ignore = "slow"]
fn any_roster_is_filled_in_the_column_that_is_named() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox.write("class/hw1_0101.py", RIGHT).write("class/hw1_Lee Bo.py", UNSIGNED);
    let roster = |al: &str, bo: &str| {
        format!(
            "sep=;\nCS 101, autumn\nNo;First;Last;HW0;hw1\n101.0;Al;Kim;;{al}\n102;Bo;Lee;101;{bo}\n\n103;Cy;Kim;;\n"
        )
    };
    let fill = "class class --report r.csv --column HW1";
    sandbox.write("r.csv", roster("", "")).judge(fill).exits(0).says("handed nothing in: 103 (Cy)");
    assert_eq!(sandbox.read("r.csv"), roster("4", "2"));
    sandbox
        .write("class/hw1_Lee Bo.py", RIGHT)
        .write("class/hw1_Kim.py", RIGHT)
        .judge(fill)
        .exits(2)
        .says("submissions: hw1_Kim");
    assert_eq!(sandbox.read("r.csv"), roster("4", "4"));
}

#[test]
fn a_student_sees_why_a_group_scores_nothing_and_no_message_for_the_judges() {
    needs!(confinement, "python3");
    let sandbox = Sandbox::new();
    let groups = "[[group]]\nname = 'final'\npoints = 10\nhidden = true\n[[group]]\nname = 'open'\npoints = 30\nrequires = ['final']";
    sandbox
        .write("judge.toml", groups)
        .case("open/1", "1 2", "3")
        .case("final/1", "-1 2", "1")
        .write("class/al.py", UNSIGNED);
    sandbox.judge("class class --feedback pages").exits(0);
    assert!(
        sandbox
            .read("pages/al.html")
            .contains("open scores 0, since it requires every case of final")
    );

    sandbox.script(
        "check",
        "#!/bin/sh\necho JURY | tee $3/judgemessage.txt; echo TEAM >$3/teammessage.txt; exit 43",
    );
    sandbox
        .judge("class class --feedback pages --report all.html --checker check --protocol kattis")
        .exits(0);
    let page = sandbox.read("pages/al.html");
    assert!(
        page.contains("TEAM")
            && !page.contains("JURY")
            && sandbox.read("all.html").contains("JURY")
    );
}

#[test]
#[ignore = "slow"]
fn on_a_phone_the_pages_show_each_cause_and_each_difference() {
    needs!(confinement, "python3 gcc chromium");
    let sandbox = Sandbox::new();
    let long = "word ".repeat(25);
    sandbox.case("a/rather/long/name/for/a/case/of/this/suite", "", format!("{long}4"));
    let sources = [
        ("value.py", "int('')"),
        ("name.py", "x"),
        ("index.py", "[][0]"),
        ("segv.c", "int main() { return *(volatile int *)0; }"),
        ("sleep.py", "import time\ntime.sleep(9)"),
        ("loop.py", "for _ in range(10**9): pass"),
        ("wrong #1.py", &format!("print('{long}16')")),
    ];
    sources.iter().for_each(|(name, source)| _ = sandbox.write(&format!("class/{name}"), source));
    (0..40).for_each(|at| {
        _ = sandbox.write(&format!("class/right{at}.py"), format!("print('{long}4')"))
    });
    sandbox
        .judge("class class -t 0.5 --report own/all.html --feedback pages --show-cases")
        .exits(0);
    let is_on_screen = "all('mark').every((own) => own.getBoundingClientRect().right < innerWidth)";
    let mut browser = Browser::on(&sandbox, "own/all.html");
    let titles = browser
        .resize(390)
        .get("texts('#grid tbody tr:first-child').filter((own) => own.startsWith('Group'))");
    assert_eq!(titles.as_array().unwrap().len(), 7);
    for cause in ["ValueError", "NameError", "IndexError", "SIGSEGV", "sleeping", "endless"] {
        assert!(titles.to_string().contains(cause), "{titles}");
    }
    browser
        .sees("one('.wide').scrollTop = 500; one('.wide').scrollTop > 0 && Math.abs(box('thead').top - box('.wide').top) < 2", true)
        .sees("one('.wide').scrollTop = 0", 0)
        .click("section a[href*=wrong]")
        .wait_for("document.title === 'wrong #1'")
        .sees(&format!("all('mark').length === 2 && {is_on_screen} && box('.list td:last-child').width > 250"), true);
}

#[test]
#[ignore = "slow"]
fn a_column_that_names_others_identifies_nobody() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox.write("class/Ann Lee.py", RIGHT).write("class/Bo Kim.py", UNSIGNED);
    ["park", "2", "zed_2026"]
        .iter()
        .for_each(|name| _ = sandbox.write(&format!("class/{name}.py"), RIGHT));
    let roster = |ann: &str, bo: &str| {
        format!(
            "Nr,Name,Team lead,Tutor name,Year,HW\n1,Ann M. Lee,Bo Kim,,,{ann}\n2,Cy,,Park,2026,\n3,\"Kim, Bo\",Ann Lee,,,{bo}\n"
        )
    };
    let said =
        sandbox.write("r.csv", roster("", "")).judge("class class --report r.csv --column HW");
    said.exits(2).says("submissions: 2; park; zed_2026");
    assert_eq!(sandbox.read("r.csv"), roster("4", "2"));
}

#[test]
fn no_page_replaces_that_of_another_student() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox.write("class/ann_123_assignsubmission_file/a.py", RIGHT);
    sandbox
        .write("class/bo_7_assignsubmission_file/a.py", RIGHT)
        .write("class/ann_123.py", UNSIGNED);
    sandbox.judge("class class --feedback pages").exits(2).says("another student's page");
}

#[test]
fn blackboards_placeholder_is_no_mark() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox.write("class/al.py", RIGHT).write("class/bo.py", RIGHT);
    let export =
        |mark: &str| format!("Username,HW [Total Pts: 4 Score] |7\nal,{mark}\nbo,See me\n");
    sandbox.write("r.csv", export("Needs Grading")).judge("class class --report r.csv").exits(0);
    assert_eq!(sandbox.read("r.csv"), export("4"));
}
