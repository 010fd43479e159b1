//! The cost of the sandbox, and of grading a class.

use crate::grading::sums;
use crate::measure::{Bench, medians, show};

pub fn sandbox(bench: &mut Bench) {
    sums(bench, "test", 1000);
    let time = |flags: &str| bench.run(&format!("judge test -s sum.c {flags}"), 0).seconds;
    let lines = ["-j 1", "-j 1 --sandbox", "-j 2", "-j 2 --sandbox"];
    lines.iter().for_each(|flags| _ = time(flags));
    let [a, b, c, d] = lines.map(|flags| move || time(flags));
    let [one, one_confined, two, two_confined] = medians(15, [&a, &b, &c, &d]);
    show("1,000 cases without the sandbox, -j 1 (s)", one);
    bench.at_most("with it / without it, -j 1", one_confined / one, 1.15);
    bench.at_most("with it / without it, -j 2", two_confined / two, 1.15);
}

/// By their endings. `WHO` makes each build a new one, and `FAULT` is 1 in every third program.
const PROGRAMS: [(&str, &str); 2] = [
    (
        "c",
        "#include <stdio.h>\nint WHO;\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + FAULT * (a > 9)); }",
    ),
    (
        "cpp",
        "#include <iostream>\nint WHO;\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b + FAULT * (a > 9); }",
    ),
];

pub fn marking(bench: &mut Bench) {
    sums(bench, "cases", 50);
    let python =
        ("py", "WHO = 0\na, b = map(int, input().split())\nprint(a + b + FAULT * (a > 9))");
    for (class, kinds, target) in
        [("compiled", &PROGRAMS[..], 0.6), ("mixed", &[PROGRAMS[0], PROGRAMS[1], python], 0.75)]
    {
        for student in 0..300 {
            let (ending, source) = kinds[student % kinds.len()];
            let fault = u8::from(student / kinds.len() % 3 == 0).to_string();
            let source =
                source.replace("WHO", &format!("student{student}")).replace("FAULT", &fault);
            bench.write(&format!("{class}/{student}.{ending}"), source);
        }
        let cold = |line: &str| {
            let _ = std::fs::remove_dir_all(bench.path("cache"));
            bench.run(line, 0)
        };
        let judge = env!("CARGO_BIN_EXE_judge");
        let each =
            format!("for own in {class}/*; do \"$0\" -q -s $own; [ $? -le 1 ] || exit; done");
        let shell = cold(&shell_words::join(["bash", "-c", &each, judge]));
        let whole = cold(&format!(
            "judge class {class} --report marks.csv --report class.html --feedback pages"
        ));
        assert!(whole.stdout.contains("300 of 300 submissions graded"), "{}", whole.stdout);
        show(&format!("{class}: a shell loop, 300 by 50 cases (s)"), shell.seconds);
        bench.at_most("  judge class / the loop", whole.seconds / shell.seconds, target);
        show("  cores that the loop keeps busy", shell.cpu_seconds / shell.seconds);
        show("  cores kept busy", whole.cpu_seconds / whole.seconds);
        bench.at_most("  peak memory of any one process (MiB)", whole.peak_mib, 300.0);
    }
}
