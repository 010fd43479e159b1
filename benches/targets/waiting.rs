//! How long a user waits for the build of an edited source.

use std::cell::Cell;
use std::time::Duration;

use crate::measure::{Bench, medians, show};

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
        let alone = || after_saving("g++ -O2 -std=gnu++20 -DONLINE_JUDGE -pthread -MD a.cpp");
        let [first, alone] = medians(7, [&first, &alone]);
        after_saving("judge test -s a.cpp");
        // The user's time to think, in which the judge prepares.
        std::thread::sleep(Duration::from_secs(10));
        let [later, plain] = medians(
            7,
            [&|| after_saving("judge test -s a.cpp"), &|| after_saving("g++ -O2 a.cpp")],
        );
        show("plain g++ -O2 (s)", plain);
        [first / alone, later / plain]
    };
    bench.at_most("first edit / the compiler alone, with the same flags", ratios[0], 1.05);
    bench.at_most("third and later edits / plain g++ -O2", ratios[1], 0.5);
}
