//! No run changes or loses a file of the user's.

use rustix::process::Signal;

use crate::sandbox::{Said, Sandbox, needs, signal, wait_until};

/// A problem in /tmp, and where this machine allows, problems elsewhere under these versions of Landlock.
fn everywhere(versions: &[&str]) -> Vec<Sandbox> {
    let outside = |text: &&str| Some(Sandbox::outside_tmp()?.env("JUDGE_TEST_LANDLOCK", text));
    [Sandbox::new()].into_iter().chain(versions.iter().filter_map(outside)).collect()
}

fn shell(sandbox: &Sandbox, name: &str, body: &str) {
    sandbox.script(name, &format!("#!/bin/sh\n{body}\n"));
}

#[test]
fn a_source_changes_no_neighbour_however_many_and_large_they_are() {
    for sandbox in everywhere(&["0", "1", "3"]) {
        let mut names: Vec<String> = (0..300).map(|i| format!("p/n{i}")).collect();
        names.extend(["p/sub/deep/n", "p/.git/n", "n", "lib/n", "../n"].map(String::from));
        names.iter().for_each(|name| _ = sandbox.write(name, "mine"));
        sandbox
            .write("p/nlarge", vec![b'x'; 17 << 20])
            .link("p/nlink", "../lib/n")
            .case("1", "", "");
        let body = "for f in n* sub/deep/n .git/n ../n ../lib/n ../../n $(dirname $0)/n1 $0; do echo >>$f; done\n\
            rm -rf sub/* .git/* ../lib/*; true";
        shell(&sandbox, "p/solve", body);
        let script = sandbox.read("p/solve");
        sandbox.run("sh -c 'cd p && judge ../cases -s solve'").exits(0);
        assert_eq!(
            Vec::from_iter(names.iter().filter(|name| sandbox.read(name) != "mine")),
            [""; 0]
        );
        assert_eq!((sandbox.read("p/nlarge").len(), sandbox.read("p/solve")), (17 << 20, script));
        sandbox.assert_tidy();
    }
}

#[test]
fn a_source_changes_the_mode_and_times_of_its_own_files_alone() {
    let Some(sandbox) = Sandbox::outside_tmp() else { return };
    sandbox.write("large", vec![b'x'; 17 << 20]).write("notes", "").case("1", "", "700 0");
    let state = || sandbox.run("stat -c '%a %Y' large notes").stdout;
    let before = state();
    let body = "for f in large $WORK/notes own; do touch -d @0 $f; chmod 700 $f; done; stat -c '%a %Y' own";
    shell(&sandbox, "solve", body);
    sandbox.judge("-s solve").exits(0);
    assert_eq!(state(), before);
}

#[test]
#[ignore = "slow"]
fn a_programs_own_path_leads_to_no_real_file_in_any_role() {
    needs!("python3 node gcc");
    let python =
        "import os\nopen(os.path.dirname(os.path.realpath(__file__)) + '/notes', 'w').close()\n";
    let node = "require('fs').writeFileSync(__dirname + '/notes', '');\n";
    let c = |path: &str| {
        format!(
            "#include <stdio.h>\n#include <string.h>\nint main(int n, char **v) {{ char p[999]; strcpy(p, {path}); \
             strcpy(strrchr(p, '/'), \"/notes\"); fclose(fopen(p, \"w\")); puts(\"1\"); }}"
        )
    };
    for sandbox in everywhere(&["0"]) {
        sandbox.case("1", "1", "1").write("s/notes", "mine").write("s/util.py", python);
        sandbox.write("s/a.py", format!("{python}import util\nprint(1)"));
        sandbox.write("s/a.js", format!("{node}console.log(1)")).link("linked.py", "s/a.py");
        sandbox
            .write("s/a.c", c("__FILE__"))
            .write("s/b.c", c("v[0]"))
            .run("gcc -o s/b s/b.c")
            .exits(0);
        for solution in ["s/a.py", "linked.py", "s/a.js", "s/a.c", "s/b.c", "s/b"] {
            sandbox.judge(&format!("-s {solution}")).exits(0);
        }
        sandbox.judge("-c cat --checker s/util.py --validator s/util.py").exits(0);
        sandbox.judge("stress -s s/a.js --reference s/a.py --generator s/a.py --runs 1").exits(0);
        sandbox.write("judge.toml", "explain = 's/a.py'").judge("-c true").exits(1);
        sandbox.write(
            "judge.toml",
            "function.returns = 'int'\ninput = [{ name = 'n', type = 'int' }]",
        );
        sandbox
            .write("s/f.py", "import util\ndef solution(n): return n")
            .judge("-s s/f.py")
            .exits(0);
        sandbox
            .write("s/f.js", format!("{node}function solution(n) {{ return n; }}"))
            .judge("-s s/f.js")
            .exits(0);
        assert_eq!(sandbox.read("s/notes"), "mine");
    }
}

#[test]
fn imports_work_from_a_crowded_folder_and_errors_name_the_users_file() {
    needs!("python3");
    for sandbox in everywhere(&["0", "3"]) {
        (0..300).for_each(|i| {
            _ = sandbox.write(&format!("p/{i}.txt"), "").write(&format!("{i}.txt"), "")
        });
        let source = "import pathlib, sys\nsys.path.append(str(pathlib.Path(__file__).parent.parent / 'lib'))\n\
            import far, near\nprint(far.N // near.N // int(input()))";
        sandbox.write("p/a.py", source).write("p/near.py", "N = 2").write("lib/far.py", "N = 14");
        sandbox.case("1", "1", "7").case("2", "0", "7");
        let said = sandbox.judge("cases -s p/a.py").exits(1).says("1 passed");
        said.says("File \"p/a.py\", line 4").never_says("judge-");
    }
}

#[test]
#[ignore = "slow"]
fn the_kernel_stops_writes_by_absolute_paths_and_leaves_ordinary_ones() {
    needs!("python3");
    let source = "import multiprocessing, os, tempfile\nreal = os.environ['WORK'] + 'notes'\n\
        for act in [lambda: open(real, 'a'), lambda: os.truncate(real, 0), lambda: os.remove(real),\n\
        \x20   lambda: os.open(real, os.O_RDONLY | os.O_TRUNC), lambda: os.rename(real, 'taken'),\n\
        \x20   lambda: os.link(real, 'twin'), lambda: open(real + '2', 'w')]:\n\
        \x20   try: act(); print('done')\n    except OSError: pass\n\
        for folder in [None, '/tmp', '/dev/shm', '.']: tempfile.NamedTemporaryFile(dir=folder).write(b'x')\n\
        open('/dev/null', 'w').write('x'); multiprocessing.Lock(); open('/dev/stdout', 'w').write('fine')";
    for sandbox in &everywhere(&["1", "2", "3"])[1..] {
        sandbox.case("1", "", "fine").write("notes", "mine").write("a.py", source);
        sandbox.judge("-s a.py").exits(0);
        sandbox.write("a.py", "import os\nopen(os.environ['WORK'] + 'notes', 'w')");
        sandbox.judge("-s a.py").exits(2).says("give it as a command with -c");
        assert_eq!(sandbox.read("notes"), "mine");
    }
}

#[test]
fn a_large_neighbour_is_linked_or_else_missing_until_it_is_provided() {
    for (at, sandbox) in everywhere(&["0", "3"]).into_iter().enumerate() {
        sandbox.case("1", "", "x").write("data/table", vec![b'x'; 17 << 20]);
        shell(&sandbox, "solve", "head -c 1 data/table");
        if at == 2 {
            sandbox.judge("-s solve").exits(0);
        } else {
            sandbox.judge("-s solve").exits(2).says("data/table wasn't copied").says("`provided`");
        }
        sandbox.write("judge.toml", "provided = ['data']").judge("-s solve").exits(0);
    }
}

#[test]
fn stdin_never_leads_to_the_case_file() {
    for sandbox in everywhere(&["0", "3"]) {
        let input = "a".repeat(3 << 20);
        sandbox.case("large", &input, (3 << 20).to_string());
        shell(&sandbox, "solve", "echo $(wc -c); echo 2>/dev/null >/dev/stdin; true");
        sandbox.judge("-s solve").exits(0);
        sandbox.judge("-c ./solve").exits(0);
        assert!(sandbox.read("cases/large.in") == input);
    }
}

#[test]
fn each_of_many_runs_finds_its_folder_restored() {
    let sandbox = Sandbox::new();
    (0..200).for_each(|i| _ = sandbox.write(&format!("sub/{i}"), "a"));
    (0..90).for_each(|i| _ = sandbox.case(&i.to_string(), format!("{}\n", i % 4), "a"));
    let body = "read n; cat sub/7 made 2>/dev/null\n\
        case $n in 1) echo b >sub/7;; 2) rm -r sub;; 3) echo c >made;; esac";
    shell(&sandbox, "solve", body);
    sandbox.judge("-s solve -j 1").exits(0);
}

#[test]
fn case_files_that_a_command_spoils_come_back_and_what_it_wrote_is_kept() {
    let large = "1\n".repeat(1 << 20);
    for act in [
        "echo new >$f",
        "echo new >>$f",
        "rm $f",
        "mv $f moved; echo new >moved",
        "ln -sf ../notes $f",
    ] {
        let sandbox = Sandbox::new();
        sandbox.case("small", "", "1").case("large", "", &large).write("notes", "mine");
        shell(&sandbox, "spoil", &format!("for f in cases/*.out; do {act}; done"));
        let said = sandbox.judge("-c ./spoil -j 1").exits(2).says("has put the old content back");
        assert!(sandbox.read("cases/large.out") == large, "{act}");
        assert_eq!(sandbox.read("cases/small.out") + &sandbox.read("notes"), "1mine", "{act}");
        if act == "echo new >$f" {
            said.says("kept the new in");
            let kept =
                sandbox.list("../cache").into_iter().find(|text| text.ends_with("small.out"));
            assert_eq!(sandbox.read(&format!("../cache/{}", kept.unwrap())), "new\n");
        }
        sandbox.assert_tidy();
    }
}

#[test]
fn files_come_back_after_an_interrupt() {
    for line in ["-c ./spoil", "-c ./spoil --output-file notes", "bless --force", "stress -c cat"] {
        let sandbox = Sandbox::new();
        sandbox.case("1", "1", "1").write("notes", "mine");
        sandbox.write("judge.toml", "reference = ['./spoil']\ngenerator = ['echo']");
        let own = if line.contains("notes") { "notes" } else { "" };
        shell(
            &sandbox,
            "spoil",
            &format!("echo | tee cases/1.out {own}; touch started; exec sleep 15"),
        );
        let child = sandbox.command(&format!("judge {line} -t 30")).spawn().unwrap();
        wait_until("the command has written", || sandbox.path("started").exists());
        signal(&child, Signal::INT);
        assert_ne!(Said::wait(child).status, Some(0));
        assert_eq!(sandbox.read("cases/1.out") + &sandbox.read("notes"), "1mine", "{line}");
    }
}

#[test]
fn named_files_of_a_command_may_have_the_names_of_a_case() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "sum", "y", "z"] {
        sandbox.write(&format!("{name}.in"), name).write(&format!("{name}.out"), name);
    }
    let before = sandbox.list("");
    let line = ". -c 'cp sum.in sum.out' --input-file sum.in --output-file sum.out -j 4";
    sandbox.judge(line).exits(0).says("5 passed");
    assert_eq!(
        (sandbox.list(""), sandbox.read("sum.in") + &sandbox.read("sum.out")),
        (before, "sumsum".into())
    );
    sandbox
        .write(".judge-aside-sum.out", "left")
        .judge(line)
        .exits(2)
        .says("rename it back to sum.out");
    assert_eq!(sandbox.read("sum.in") + &sandbox.read(".judge-aside-sum.out"), "sumleft");
}

#[test]
fn node_finds_installed_packages_with_or_without_links() {
    needs!("node");
    for sandbox in everywhere(&["3"]) {
        sandbox.case("1", "", "7").write("node_modules/inner/index.js", "module.exports = 7");
        sandbox.write("node_modules/outer/index.js", "module.exports = require('inner')");
        sandbox.write("node_modules/outer/package.json", r#"{"dependencies": {"inner": "1"}}"#);
        sandbox.write("p/a.js", "console.log(require('out' + 'er'))").judge("-s p/a.js").exits(0);
        sandbox
            .write("p/b.mjs", "import n from 'outer'; console.log(n)")
            .judge("-s p/b.mjs")
            .exits(0);
    }
}

#[test]
fn a_failure_after_a_denied_write_is_not_the_solution_s() {
    let Some(sandbox) = Sandbox::outside_tmp() else { return };
    sandbox.case("1", "1\n", "1\n").write("debug.log", vec![b'x'; 17 << 20]);
    shell(&sandbox, "a.sh", "echo started >>debug.log && cat");
    assert_eq!(sandbox.verdicts("-s a.sh"), "1:JE");
}
