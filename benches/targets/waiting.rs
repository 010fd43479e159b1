//! The builds that a user waits for: of an edited source, and of the judge itself.

use std::cell::Cell;
use std::time::Duration;

use crate::measure::{Bench, has, medians, show};
use crate::release::RELEASE;

/// Each call saves another version.
fn edits(bench: &Bench) -> impl Fn() + '_ {
    let count = Cell::new(0);
    move || {
        let body = "int n; cin >> n; vector<int> v(n); for (int &x : v) cin >> x; sort(v.begin(), v.end()); cout << v[0];";
        let edit = count.replace(count.get() + 1);
        bench.write(
            "a.cpp",
            format!(
                "#include <bits/stdc++.h>\nusing namespace std;\nint main() {{ {body} }} // {edit}"
            ),
        );
    }
}

pub fn edit(bench: &mut Bench) {
    bench.write("test/1.in", "3\n2 1 3\n");
    bench.write("test/1.out", "1\n");
    let ratios = {
        let save = edits(bench);
        let after_saving = |line: &str| {
            save();
            bench.run(line, 0).seconds
        };
        let first = || {
            let _ = std::fs::remove_dir_all(bench.path("cache"));
            after_saving("judge test -s a.cpp")
        };
        // The release ran this command, and did nothing else of note.
        let as_released =
            || after_saving("g++ -O2 -std=gnu++20 -DONLINE_JUDGE -pthread -MMD a.cpp");
        let [first, as_released] = medians(7, [&first, &as_released]);
        after_saving("judge test -s a.cpp");
        // The user's time to think, in which the judge prepares.
        std::thread::sleep(Duration::from_secs(10));
        let [later, plain] = medians(
            7,
            [&|| after_saving("judge test -s a.cpp"), &|| after_saving("g++ -O2 a.cpp")],
        );
        show("plain g++ -O2 (s)", plain);
        [first / as_released, later / plain]
    };
    bench.at_most("first edit / the compiler alone, with the same flags", ratios[0], 1.05);
    bench.at_most("third and later edits / plain g++ -O2", ratios[1], 0.5);
}

/// Of what is committed, since it clones the repository.
pub fn clone(bench: &mut Bench) {
    if !has("git") {
        return;
    }
    for (folder, commit) in [("old", RELEASE), ("new", "HEAD")] {
        bench.run(
            &format!("git clone -q {} {folder}", shell_words::quote(env!("CARGO_MANIFEST_DIR"))),
            0,
        );
        bench.run(&format!("git -C {folder} checkout -q {commit}"), 0);
        bench.run(&format!("cargo fetch -q --manifest-path {folder}/Cargo.toml"), 0);
    }
    let run = |folder: &str| {
        bench
            .run(
                &format!("sh -c 'cd {folder} && unset CARGO_TARGET_DIR && cargo run -q -- cases/'"),
                0,
            )
            .seconds
    };
    let [old_first, new_first] = ["old", "new"].map(run);
    let [old, new] = medians(31, [&|| run("old"), &|| run("new")]);
    show("the first `cargo run -- cases/` (s)", new_first);
    bench.at_most("the first run / the release's", new_first / old_first, 0.5);
    bench.at_most("a later run / the release's", new / old, 1.0);
}
