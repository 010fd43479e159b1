//! The downloads of course systems: whose each file is, and unpacking within limits.

use crate::class::{RIGHT, UNSIGNED, brief, sums};
use crate::sandbox::{needs, zipped};

#[test]
#[ignore = "slow"]
fn names_in_hangul_come_out_right() {
    needs!(confinement, "python3");
    let sandbox = sums();
    let decomposed = "\u{110b}\u{1175}\u{1109}\u{1165}";
    let names = [
        "@@@@@@_1_assignsubmission_file/a.py".into(),
        format!("{decomposed}_2_assignsubmission_file_a.py"),
    ];
    let mut zip = zipped(names.map(|name| (name, RIGHT)));
    while let Some(at) = zip.windows(6).position(|bytes| bytes == b"@@@@@@") {
        zip[at..at + 6].copy_from_slice(b"\xb1\xe8\xb9\xce\xc1\xf6");
    }
    sandbox.write("class.zip", zip).write(&format!("class/{decomposed}/a.py"), RIGHT);
    assert_eq!(brief(&sandbox.json("class class.zip")), "%B1%E8%B9%CE%C1%F6:4 이서:4");
    assert_eq!(brief(&sandbox.json("class class")), "이서:4");
}

#[test]
#[ignore = "slow"]
fn canvas_files_get_their_own_names_back_and_the_latest_counts() {
    needs!(confinement, "python3 javac");
    let sandbox = sums();
    let java = "public class Sum { public static void main(String[] v) { System.out.println(Integer.parseInt(v[0]) + Integer.parseInt(v[1])); } }";
    let files = [
        ("kimal_11_901_sum.py", UNSIGNED),
        ("kimal_11_905_sum-1.py", RIGHT),
        ("leebo_LATE_12_902_main.py", "import my_sum"),
        ("leebo_LATE_12_903_my_sum-2.py", RIGHT),
        ("parkcy_13_904_Sum-1.java", java),
    ];
    let report = sandbox.write("submissions.zip", zipped(files)).json("class submissions.zip");
    assert_eq!(brief(&report), "kimal:4 leebo:4 parkcy:4");
    let [al, bo] = [0, 1].map(|index| &report["submissions"][index]);
    assert_eq!((&al["id"], &bo["late"]), (&"11".into(), &true.into()));
    assert_eq!(al["notes"][0], "sum.py is left out for the later sum-1.py");
}

#[test]
#[ignore = "slow"]
fn namesakes_stay_apart_and_the_teachers_files_are_nobodys() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox.write("hw/Kim Al_1_assignsubmission_file_/a.py", RIGHT);
    sandbox.write("hw/Kim Al_2_assignsubmission_file_/a.py", UNSIGNED);
    sandbox.write("hw/Kim Al_2_assignsubmission_onlinetext_/onlinetext.html", "Sorry!");
    sandbox.write("hw/grades.csv", "").write("hw/.DS_Store", "");
    for _ in 0..2 {
        let said = sandbox.judge("class hw --report hw/all.html --feedback hw/pages").exits(0);
        said.says("Kim Al (1)  4 of 4")
            .says("Kim Al (2)  2 of 4")
            .says("2 of 2")
            .says("grades.csv");
    }
    assert_eq!(sandbox.list("hw/pages"), ["Kim Al_1.html", "Kim Al_2.html"]);
}

#[test]
#[ignore = "slow"]
fn zip_files_are_unpacked_within_limits_and_inside_their_folder() {
    needs!(confinement, "python3");
    let sandbox = sums();
    let right = || zipped([("a.py", RIGHT)]);
    let nested = |depth| (1..depth).fold(right(), |inner, _| zipped([("more.zip", inner)]));
    let outside = sandbox.path("escaped.py").display().to_string();
    let students = [
        ("climbs.zip", zipped([("../../../../work/escaped.py", RIGHT)])),
        ("cut.zip", right()[..40].into()),
        ("deep.zip", nested(3)),
        ("deeper.zip", nested(4)),
        ("huge.zip", zipped([("a.py", RIGHT.into()), ("zeros.txt", vec![b'0'; 129 << 20])])),
        ("many.zip", zipped((0..2001).map(|number| (format!("{number}.txt"), "")))),
        // It counts as empty, since the test's folder is a hidden one.
        ("rooted.zip", zipped([(&outside, RIGHT)])),
    ];
    let said = sandbox
        .write("class.zip", zipped(students))
        .judge("class class.zip --format json")
        .exits(2);
    assert_eq!(
        brief(&said.json()),
        "climbs:null cut:null deep:4 deeper:null huge:null many:null rooted:0"
    );
    said.says("leads outside").says("more than 3 deep").says("128 MiB").says("2000 files");
    assert!(!sandbox.path("escaped.py").exists());
    sandbox.assert_tidy();
}

#[test]
fn a_students_link_leads_to_no_case_and_to_nobodys_work() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox.write("class/al/a.py", RIGHT).link("class/bo/a.py", "../al/a.py");
    sandbox
        .write("class/cy/a.py", "print(open('answer').read())")
        .link("class/cy/answer", "../../cases/1.out");
    let said = sandbox.judge("class class --format json").exits(0);
    assert_eq!(brief(&said.json()), "al:4 bo:0 cy:0");
    said.says("answer is a link, and is left out");
}

#[test]
fn a_download_without_submissions_is_refused() {
    let sandbox = sums();
    sandbox.write("none/.keep", "").write("notes.txt", "text").write("cut.zip", "PK");
    sandbox.judge("class none").exits(2).says("none: no submissions found");
    sandbox.judge("class notes.txt").exits(2).says("neither a folder nor a zip file");
    sandbox.judge("class cut.zip").exits(2).says("cut.zip");
    sandbox.judge("class absent").exits(2).says("absent: can't open it");
}

#[test]
fn names_that_may_be_canvas_or_plain_are_undecided_until_the_teacher_says() {
    let sandbox = crate::sandbox::Sandbox::new();
    sandbox.case("1", "1\n", "1\n");
    for number in [2024001, 2024002] {
        sandbox.write(&format!("work/CS_3_{number}_main.md"), "");
    }
    let class = "class work --no-sandbox";
    sandbox.judge(class).exits(2).says("undecided").says("pass --names plain");
    assert_eq!(
        sandbox.json(&format!("{class} --names plain"))["submissions"].as_array().unwrap().len(),
        2
    );
    sandbox.write("canvas/lee_77_900_main.md", "").write("canvas/kim_78_901_main.md", "");
    let inference = &sandbox.json("class canvas --no-sandbox")["inferences"][0];
    assert_eq!(
        (&inference["what"], &inference["sure"]),
        (&"a download from Canvas".into(), &true.into())
    );
}

#[test]
#[ignore = "slow"]
fn each_system_gives_its_students_their_latest_files() {
    needs!(confinement, "python3");
    let uuid = "3f2b8c1e-7a4d-4e59-9b10-5c6d7e8f9a0b";
    let [attempt, upload] = ["Lab_3_{}_attempt_2026-03-0", "1{}-77 - Kim-Lee Al - "];
    let [al, bo] = ["a_kim", "b_kim"].map(|user| attempt.replace("{}", user));
    let downloads = [
        (
            "a_kim:4 b_kim:null",
            vec![
                format!("{al}1-10-15-30_part.py"),
                format!("{al}2-09-00-00_main.py"),
                format!("{al}2-09-00-00_part.py"),
                format!("{bo}2-09-00-00.txt"),
            ],
        ),
        (
            "Kim-Lee Al:4",
            [
                "Dec 9, 2025 1159 PM - part.py",
                "Jan 2, 2026 900 AM - main.py",
                "Jan 2, 2026 1205 AM/part.py",
            ]
            .map(|text| upload.replace("{}", "001") + text)
            .into(),
        ),
        (
            "anon:4",
            vec![
                "anon_aB3dE_1_part.py".into(),
                format!("LATE_anon_aB3dE_2_main-{uuid}.py"),
                "anon_aB3dE_3_part-1.py".into(),
            ],
        ),
    ];
    for (marks, names) in downloads {
        let sandbox = sums();
        for (name, source) in names.iter().zip([UNSIGNED, "import part", RIGHT, "My receipt"]) {
            sandbox.write(&format!("class/{name}"), source);
        }
        assert_eq!(brief(&sandbox.json("class class")), marks);
    }
}

#[test]
#[ignore = "slow"]
fn tar_archives_text_files_and_notebooks_are_graded() {
    needs!(confinement, "python3");
    let sandbox = sums();
    sandbox
        .write("hw/a.py", RIGHT)
        .write("class/text.py.txt", RIGHT)
        .write("class/cut.tgz", "\x1f");
    let pack = "import tarfile\nfor kind in ['', 'gz', 'xz', 'bz2']:\n    \
        with tarfile.open(f'class/t{kind}.tar.{kind}'.rstrip('.'), 'w:' + kind) as own: own.add('hw')";
    sandbox.feed("python3", pack).exits(0);
    let notebook = |cells: &[&str]| {
        let cell = |code: &&str| serde_json::json!({"cell_type": "code", "source": [code]});
        serde_json::json!({"cells": Vec::from_iter(cells.iter().map(cell))}).to_string()
    };
    sandbox.write("class/book.ipynb", notebook(&["!pip install x", RIGHT]));
    sandbox.write("class/scratch.ipynb", notebook(&["print(0)", RIGHT]));
    assert_eq!(
        brief(&sandbox.json("class class")),
        "book:4 cut:null scratch:null t:4 tbz2:4 text:4 tgz:4 txz:4"
    );
}

#[test]
fn a_receipt_tells_the_user_name_of_a_single_late_upload() {
    needs!(confinement, "python3");
    let (sandbox, start) = (sums(), "late/Lab_3_j_kim_attempt_2026-03-02-10-15-30");
    sandbox
        .write(&format!("{start}_a.py"), RIGHT)
        .write(&format!("{start}.txt"), "Name: Jo Kim (j_kim)\r\n");
    assert_eq!(brief(&sandbox.json("class late")), "j_kim:4");
}

#[test]
#[ignore = "slow"]
fn no_later_upload_is_passed_over_in_silence() {
    needs!(confinement, "python3 tar");
    let sandbox = sums();
    sandbox.write("right/main.py", RIGHT).write("wrong/main.py", UNSIGNED);
    sandbox.write("class/cy_3_30_main.py", UNSIGNED).write("class/cy_3_31_fixed.rar", "Rar!");
    sandbox.write("class/di_4_40_main.py", RIGHT).write("class/di_4_41_old.7z", "7z");
    sandbox.write("class/ed_5_50_main.py", format!("{UNSIGNED}DATA = 'table.gz'"));
    sandbox.write("class/ed_5_51_table.gz", "data");
    sandbox.write("class/flo_6_60_main.py", RIGHT).write("class/flo_6_61_sum.py", UNSIGNED);
    for (name, folder) in [
        ("al_1_10_hw.tar.gz", "wrong"),
        ("al_1_11_hw.tar-1.gz", "right"),
        ("bo_2_20_hw.tar.gz", "right"),
        ("bo_2_21_hw-1.tar.gz", "wrong"),
    ] {
        sandbox.run(&format!("tar -czf class/{name} -C {folder} main.py")).exits(0);
    }
    let said = sandbox.judge("class class --names canvas --format json").exits(2);
    assert_eq!(brief(&said.json()), "al:4 bo:2 cy:null di:4 ed:2 flo:4");
    said.says("fixed.rar may hold another version")
        .says("old.7z may hold another version")
        .says("main.py is taken for the program, not sum.py");
}
