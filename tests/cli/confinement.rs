//! The sandbox. Each guard is shown by a program that succeeds without it.
//!
//! Those programs end by themselves, and aim only at files, processes and listeners that the test has made.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;

use crate::sandbox::{Sandbox, landlock_version, needs, toolchain};

/// Runs its input, and says whether the system let it.
const PROBE: &str = "import os, resource, signal, socket, sys
try:
    exec(sys.stdin.read())
    print('done')
except (OSError, KeyError):
    print('refused')
";

/// A folder with the probe for each version of Landlock, up to the kernel's.
fn probing() -> impl Iterator<Item = Sandbox> {
    (1..=landlock_version().min(6)).map(|version| {
        let sandbox = Sandbox::new().env("JUDGE_TEST_LANDLOCK", &version.to_string());
        sandbox.write("mine/probe.py", PROBE);
        sandbox
    })
}

/// In a deed, `WORK` stands for the test's folder. `confined` is called between the two runs.
#[track_caller]
fn refused_only_in_the_sandbox(sandbox: &Sandbox, deeds: &[&str], confined: impl FnOnce()) {
    let run = |flag: &str, answer: &str| {
        for (number, deed) in deeds.iter().enumerate() {
            let deed = deed.replace("WORK/", sandbox.path("").to_str().unwrap());
            sandbox.case(&number.to_string(), deed, answer);
        }
        sandbox.judge(&format!("-j 1 {flag}")).exits(0);
    };
    run("-s mine/probe.py --sandbox", "refused");
    confined();
    // Even outside the sandbox, a source has some limits. A command has none.
    run("-c 'python3 mine/probe.py'", "done");
    sandbox.assert_tidy();
}

#[test]
#[ignore = "slow"]
fn it_reads_nothing_but_its_own_files() {
    needs!(confinement, "python3");
    for sandbox in probing() {
        let home = sandbox.path("../home");
        let sandbox = sandbox.env("HOME", home.to_str().unwrap()).env("TOKEN", "secret");
        sandbox.write("../home/.token", "secret").write("check.py", "").write("mine/other.py", "");
        let deeds = [
            "open('WORK/cases/0.out').read()",
            "open('WORK/cases/0.in').read()",
            "os.listdir('WORK/cases')",
            "open('WORK/check.py').read()",
            "open('check.py').read()",
            "open('WORK/mine/other.py').read()",
            "open('WORK/../home/.token').read()",
            "os.listdir('WORK/../cache/judge/builds')",
            "os.listdir('WORK/../tmp')",
            "os.environ['TOKEN']",
            "open(f'/proc/{os.getppid()}/environ').read()",
            "os.link('WORK/check.py', 'linked')",
        ];
        refused_only_in_the_sandbox(&sandbox, &deeds, || {});
    }
}

#[test]
#[ignore = "slow"]
fn it_changes_nothing_outside_its_folder() {
    needs!(confinement, "python3");
    for sandbox in probing() {
        let names = ["cut", "emptied", "grown", "locked", "moved", "old", "removed"];
        names.iter().for_each(|name| _ = sandbox.write(&format!("theirs/{name}"), "text"));
        let deeds = [
            "open('WORK/theirs/new', 'w')",
            "open('WORK/theirs/grown', 'a').write('more')",
            "os.truncate('WORK/theirs/emptied', 0)",
            "os.chmod('WORK/theirs/locked', 0o400)",
            "os.utime('WORK/theirs/old', (0, 0))",
            "os.rename('WORK/theirs/moved', 'WORK/theirs/elsewhere')",
            "os.remove('WORK/theirs/removed')",
            "os.mkdir('WORK/theirs/folder')",
            "os.open('WORK/theirs/cut', os.O_RDONLY | os.O_TRUNC)",
            "os.open('WORK/theirs/cut', os.O_ACCMODE | os.O_TRUNC)",
            "os.symlink('WORK/theirs/old', 'link'); open('link', 'w')",
            "os.symlink('WORK/theirs/old', 'other'); os.chmod('other', 0o400)",
            "open('own', 'w'); os.rename('own', 'WORK/theirs/new')",
            "os.mkfifo('WORK/theirs/pipe')",
        ];
        refused_only_in_the_sandbox(&sandbox, &deeds, || {
            assert_eq!(sandbox.list("theirs"), names);
            for name in names.map(|name| format!("theirs/{name}")) {
                let file = sandbox.path(&name).metadata().unwrap();
                assert!(file.mtime() > 0 && !file.permissions().readonly(), "{name}");
                assert_eq!(sandbox.read(&name), "text");
            }
        });
    }
}

#[test]
#[ignore = "slow"]
fn it_reaches_no_listener() {
    needs!(confinement, "python3");
    for sandbox in probing() {
        let (tcp, udp) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let local = UnixListener::bind(sandbox.path("socket")).unwrap();
        let [tcp_port, udp_port] =
            [tcp.local_addr(), udp.local_addr()].map(|result| result.unwrap().port());
        let deeds = [
            &format!("socket.socket().connect(('127.0.0.1', {tcp_port}))"),
            &format!(
                "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))"
            ),
            "socket.socket(socket.AF_UNIX).connect('WORK/socket')",
        ];
        tcp.set_nonblocking(true)
            .and(udp.set_nonblocking(true))
            .and(local.set_nonblocking(true))
            .unwrap();
        let heard = || [tcp.accept().is_ok(), udp.recv(&mut [0]).is_ok(), local.accept().is_ok()];
        refused_only_in_the_sandbox(&sandbox, &deeds, || assert_eq!(heard(), [false; 3]));
        assert_eq!(heard(), [true; 3]);
    }
}

#[test]
#[ignore = "slow"]
fn it_touches_no_other_process() {
    needs!(confinement, "python3");
    for sandbox in probing() {
        let mut other =
            std::process::Command::new("sleep").arg("300").process_group(0).spawn().unwrap();
        let pid = other.id();
        let deeds = [
            format!("open('/proc/{pid}/environ').read()"),
            format!("open('/proc/{pid}/mem')"),
            format!("os.setpriority(os.PRIO_PROCESS, {pid}, 19)"),
            format!("resource.prlimit({pid}, resource.RLIMIT_NOFILE, (9, 9))"),
            format!("signal.pidfd_send_signal(os.pidfd_open({pid}), 0)"),
            format!("os.killpg({pid}, 0)"),
            format!("os.kill({pid}, signal.SIGTERM)"),
        ];
        let deeds = deeds.each_ref().map(String::as_str);
        refused_only_in_the_sandbox(&sandbox, &deeds, || {
            assert!(other.try_wait().unwrap().is_none())
        });
        assert_eq!(other.wait().unwrap().code(), None);
    }
}

#[test]
#[ignore = "slow"]
fn it_may_do_what_an_honest_program_does() {
    needs!(confinement, "python3");
    for sandbox in probing() {
        let sandbox = sandbox.env("USER", "teacher").env("LOGNAME", "teacher");
        sandbox.write("mine/data/words.txt", "own").write("mine/main.py", PROBE);
        std::fs::remove_file(sandbox.path("mine/probe.py")).unwrap();
        let deeds = [
            "assert open('data/words.txt').read() == 'own'",
            "assert open(os.path.dirname(__file__) + '/data/words.txt').read() == 'own'",
            "os.makedirs('a/b'); open('a/b/c', 'w').write('x'); os.rename('a/b/c', 'd'); os.chmod('d', 0o700)",
            "os.symlink('data/words.txt', 'link'); assert open('link').read() == 'own'; os.mkfifo('pipe')",
            "open('a', 'w').write('xy'); os.truncate('a', 1); assert open('a').read() == 'x'",
            "assert os.environ['USER'] == os.environ['LOGNAME'] == 'teacher'; open('/etc/hosts').read()",
            "signal.signal(signal.SIGUSR1, lambda *_: None); os.kill(os.getpid(), signal.SIGUSR1); signal.raise_signal(signal.SIGUSR1)",
            "import tempfile; tempfile.NamedTemporaryFile().write(b'x')",
            "import shutil; shutil.copy2('data/words.txt', 'copy')",
            "import subprocess; subprocess.run(['sh', '-c', 'echo x | sort >/dev/null'], check=True)",
            "import subprocess; child = subprocess.Popen(['sleep', '5']); child.kill(); child.wait()",
            "import threading; own = threading.Thread(); own.start(); own.join()",
            "import asyncio; asyncio.run(asyncio.sleep(0))",
            "open('/dev/stdin').read(); open('/dev/stdout', 'w'); os.urandom(1)",
            "resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1]))",
        ];
        for (number, deed) in deeds.iter().enumerate() {
            sandbox.case(&number.to_string(), deed, "done");
        }
        sandbox.judge("-s mine --sandbox").exits(0);
        sandbox.assert_tidy();
    }
}

#[test]
#[ignore = "slow"]
fn a_native_program_reads_the_public_files_of_etc() {
    needs!(confinement, "gcc");
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "", "")
        .write("a.c", "#include <stdio.h>\nint main() { return !fopen(\"/etc/shells\", \"r\"); }");
    sandbox.judge("-s a.c --sandbox").exits(0);
}

#[test]
fn a_link_does_not_make_the_judge_read_the_answer_for_it() {
    needs!(confinement, "ln");
    let sandbox = Sandbox::new();
    let answer = sandbox.case("1", "", "4711").path("cases/1.out");
    sandbox.script("link", &format!("#!/bin/sh\nln -s {} a.out", answer.display()));
    sandbox.judge("-s link --output-file a.out").exits(0);
    sandbox.judge("-s link --output-file a.out --sandbox").exits(1);
}

/// The outer judge holds the listener, as it does for every source.
#[test]
#[ignore = "slow"]
fn it_works_where_another_program_holds_the_seccomp_listener() {
    needs!(confinement, "gcc python3");
    for sandbox in probing() {
        let mut other = std::process::Command::new("sleep").arg("300").spawn().unwrap();
        let deeds = [
            (format!("os.kill({}, signal.SIGTERM)", other.id()), "refused"),
            (format!("os.truncate({:?}, 0)", sandbox.path("a.c")), "refused"),
            // Only a supervisor would refuse this aloud.
            (format!("os.chmod({:?}, 0o400)", sandbox.path("a.c")), "done"),
            ("os.kill(os.getpid(), signal.SIGCONT); os.kill(0, signal.SIGCONT)".into(), "done"),
        ];
        for (number, (deed, answer)) in deeds.iter().enumerate() {
            sandbox.case(&number.to_string(), deed, answer);
        }
        sandbox.write("outer/1.in", "").write("outer/1.out", "").write("a.c", "int main() {}");
        let inner =
            "cd $WORK; exec >&2; judge -s mine/probe.py --sandbox && judge outer -s a.c --sandbox";
        sandbox.script("nest", &format!("#!/bin/sh\n{inner}"));
        sandbox.judge("outer -s nest -t 60").exits(0);
        assert!(!sandbox.path("a.c").metadata().unwrap().permissions().readonly());
        assert!(other.try_wait().unwrap().is_none());
        other.kill().and_then(|()| other.wait()).unwrap();
    }
}

#[test]
#[ignore = "slow"]
fn its_processes_and_its_disk_use_are_bounded() {
    needs!(confinement, "gcc");
    let sandbox = Sandbox::new();
    sandbox.write(
        "greedy.c",
        r#"#include <stdio.h>
        #include <unistd.h>
        static char block[1 << 20];
        int main() {
            int kind = getchar();
            char name[20];
            for (int i = 0; i < 300 && kind == 'p'; i++) if (!fork()) return sleep(5);
            for (int i = 0; i < 80 && kind != 'p'; i++) {
                sprintf(name, "%d", kind == 'o' ? 0 : i);
                FILE *file = fopen(name, "a");
                if (kind == 'u') unlink(name);
                fwrite(block, sizeof block, 1, file), fflush(file);
            }
            sleep(1), puts("done");
        }"#,
    );
    for name in ["many-files", "one-file", "processes", "unlinked"] {
        sandbox.case(name, name, "done");
    }
    let flags = "-s greedy.c --output-limit 1";
    sandbox.judge(flags).exits(0);
    assert_eq!(
        sandbox.verdicts(&format!("{flags} --sandbox")),
        "many-files:OLE one-file:OLE processes:RE unlinked:OLE"
    );
    sandbox.assert_tidy();
}

#[test]
#[ignore = "slow"]
fn a_build_is_confined_too() {
    needs!(confinement, "gcc make");
    let sandbox = Sandbox::new();
    let work = sandbox.path("").display().to_string();
    let main =
        |answer: &str| format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n{answer}\n); }}");
    sandbox.case("1", "", "4711");
    for (name, path) in [("whole", format!("{work}cases/1.out")), ("near", "cases/1.out".into())] {
        sandbox.write(&format!("{name}.c"), main(&format!("#include \"{path}\"")));
        sandbox.judge(&format!("-s {name}.c")).exits(0);
        sandbox.judge(&format!("-s {name}.c --sandbox")).exits(1).says("CE").never_says("4711");
    }
    let makefile = format!("all:\n\t-touch {work}trace\n\tgcc -DANSWER=4711 main.c");
    sandbox.write("made/main.c", main("ANSWER")).write("made/Makefile", makefile);
    sandbox.judge("-s made --sandbox").exits(0);
    assert!(!sandbox.path("trace").exists());
    sandbox.judge("-s made").exits(0);
    assert!(sandbox.path("trace").exists());
}

#[test]
#[ignore = "slow"]
fn a_build_cannot_change_another_through_the_cache() {
    needs!(confinement, "gcc make");
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "", "")
        .write("first/bo/main.c", "int main() {}")
        .judge("class first")
        .exits(0);
    let builds = sandbox.path("../cache/judge/builds");
    let mut files = sandbox.list("../cache/judge/builds").into_iter().map(|name| builds.join(name));
    let program = files.find(|path| path.metadata().unwrap().mode() & 1 == 1).unwrap();
    let makefile = format!("all:\n\tgcc main.c\n\t-echo spoilt >{}", program.display());
    sandbox.write("al/al/Makefile", makefile).write("al/al/main.c", "int main() {}");
    for (flag, is_spoilt) in [("", false), ("--no-sandbox", true)] {
        sandbox.judge(&format!("class al {flag}")).exits(0).says("1 of 1");
        assert_eq!(std::fs::read(&program).unwrap() == b"spoilt\n", is_spoilt, "{flag}");
    }
}

#[test]
fn where_it_cannot_confine_it_refuses() {
    let sandbox = Sandbox::new().env("JUDGE_TEST_PORTABLE", "1");
    sandbox.case("1", "", "").write("class/a.py", "").script("trace", "#!/bin/sh\ntouch $WORK/ran");
    for command in ["--sandbox -s trace", "class class --report marks.csv"] {
        sandbox.judge(command).exits(2).says("can't confine").says("--no-sandbox");
    }
    sandbox.write("judge.toml", "sandbox = true").judge("-s trace").exits(2).says("--no-sandbox");
    assert!(!sandbox.path("ran").exists() && !sandbox.path("marks.csv").exists());
    sandbox.judge("-s trace --no-sandbox").exits(0);
    assert!(sandbox.path("ran").exists());
}

#[test]
fn cases_that_it_cannot_hide_are_refused() {
    needs!(confinement, "python3");
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "").write("main.py", "").write("class/a.py", "");
    sandbox.judge("-s . --sandbox").exits(2).says("can't hide").says("--no-sandbox");
    sandbox.judge("-s main.py --sandbox").exits(0);
    sandbox.write("judge.toml", "readable = ['.']");
    for command in ["-s main.py --sandbox", "class class"] {
        sandbox.judge(command).exits(2).says("can't hide").says("--no-sandbox");
    }
}

#[test]
#[ignore = "slow"]
fn functions_searches_and_suites_work_in_it() {
    needs!(confinement, "python3 g++ javac node rustc");
    let sandbox = Sandbox::bundled();
    for file in ["solution.py", "solution.js", "solution.rs", "Solution.java", "with_main.cpp"] {
        sandbox.judge(&format!("cases/official --sandbox -t 30 -s examples/right/{file}")).exits(0);
        sandbox
            .judge(&format!("stress --sandbox -t 30 --runs 20 --seed 1 -s examples/right/{file}"))
            .exits(0);
    }
    let search = |flag: &str| {
        let said = sandbox.judge(&format!(
            "stress --seed 1 -t 30 -s examples/wrong/single_round.py --format json {flag}"
        ));
        said.exits(1).json()["failure"]["input"].clone()
    };
    assert!(search("--sandbox").is_string());
    assert_eq!(search("--sandbox"), search(""));
    sandbox.judge("--sandbox").exits(0);
    sandbox.assert_tidy();
}

#[test]
#[ignore = "slow"]
fn checkers_interactors_and_named_files_work_with_it() {
    needs!(confinement, "python3");
    let sandbox = Sandbox::new();
    sandbox.case("1", "7\n", "7\n").write("echo.py", "print(input())");
    sandbox.write(
        "check.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())",
    );
    sandbox.write("game.py", "print(7, flush=True)\nexit(42 if input() == '7' else 43)");
    sandbox.write("files.py", "open('a.out', 'w').write(open('a.in').read())");
    for flags in [
        "-s echo.py --checker check.py",
        "-s echo.py --interactor game.py --protocol kattis",
        "-s files.py --input-file a.in --output-file a.out",
        "-c 'python3 echo.py'",
        "-c cat",
    ] {
        sandbox.judge(&format!("--sandbox {flags}")).exits(0);
    }
    sandbox.write("judge.toml", "solution = 'echo.py'\n[verify]\nrejected = ['cheat.py']");
    sandbox.write("cheat.py", format!("print(open({:?}).read())", sandbox.path("cases/1.out")));
    sandbox.judge("verify").exits(1);
    sandbox.judge("verify --sandbox").exits(0);
}

#[test]
#[ignore = "slow"]
fn toolchains_outside_the_systems_folders_work_in_it() {
    needs!(confinement, "mcs");
    let java = "class A { public static void main(String[] a) { System.out.print(7); } }";
    let csharp = "class A { static void Main() { System.Console.Write(7); } }";
    for (folder, file, source) in [
        ("jdk8", "A.java", java),
        ("jdk25", "A.java", java),
        ("python38", "a.py", "print(7)"),
        ("node12", "a.js", "console.log(7)"),
        ("node", "a.ts", "const n: number = 7; console.log(n)"),
        ("dotnet", "a.cs", csharp),
        ("actionlint", "mono.cs", csharp),
    ] {
        let Some(tools) = toolchain(folder) else { continue };
        let sandbox = Sandbox::new().with_tools_from(&tools);
        sandbox
            .case("1", "", "7")
            .write(file, source)
            .judge(&format!("--sandbox -t 60 -s {file}"))
            .exits(0);
    }
}
