//! Times commands in a scratch folder, and holds figures against targets.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Bench {
    folder: tempfile::TempDir,
    pub missed: usize,
}

pub struct Usage {
    pub seconds: f64,
    /// With that of its children.
    pub cpu_seconds: f64,
    pub peak_mib: f64,
    pub stdout: String,
}

impl Bench {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), missed: 0 }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    /// `line` is split as a shell would; `judge` is the binary under test.
    pub fn command(&self, line: &str) -> Command {
        let words = shell_words::split(line).unwrap();
        let mut command =
            Command::new(if words[0] == "judge" { env!("CARGO_BIN_EXE_judge") } else { &words[0] });
        command
            .args(&words[1..])
            .current_dir(self.folder.path())
            .env("XDG_CACHE_HOME", self.path("cache"));
        // Cargo's library path would slow down every program's start.
        command.env_remove("LD_LIBRARY_PATH").stdin(Stdio::null());
        command
    }

    /// Panics on another exit status, since a quick failure is no result.
    #[expect(clippy::zombie_processes, reason = "wait4 reaps it")]
    pub fn run(&self, line: &str, status: i32) -> Usage {
        let [stdout, stderr] =
            [".stdout", ".stderr"].map(|name| std::fs::File::create(self.path(name)).unwrap());
        let started = Instant::now();
        let child = self.command(line).stdout(stdout).stderr(stderr).spawn().unwrap();
        let mut ended = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers are to live values.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(child.id() as i32, &mut ended, 0, &mut usage);
            usage
        };
        let seconds = started.elapsed().as_secs_f64();
        let [stdout, stderr] = [".stdout", ".stderr"].map(|name| {
            String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()).into_owned()
        });
        assert_eq!(ended, status << 8, "{line}\n{stdout}{stderr}");
        let kib = if cfg!(target_os = "macos") { usage.ru_maxrss / 1024 } else { usage.ru_maxrss };
        let cpu = [usage.ru_utime, usage.ru_stime]
            .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6);
        Usage { seconds, cpu_seconds: cpu[0] + cpu[1], peak_mib: kib as f64 / 1024.0, stdout }
    }

    pub fn json(&self, line: &str, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --format json"), status).stdout).unwrap()
    }

    pub fn at_most(&mut self, what: &str, figure: f64, target: f64) {
        self.hold(what, figure, figure <= target, &format!("at most {target}"));
    }

    pub fn at_least(&mut self, what: &str, figure: f64, target: f64) {
        self.hold(what, figure, figure >= target, &format!("at least {target}"));
    }

    fn hold(&mut self, what: &str, figure: f64, is_met: bool, target: &str) {
        println!(
            "  {what:<52}{figure:>10.2}   {target}: {}",
            if is_met { "met" } else { "MISSED" }
        );
        self.missed += usize::from(!is_met);
    }
}

pub fn show(what: &str, figure: f64) {
    println!("  {what:<52}{figure:>10.2}");
}

/// Says so if a baseline isn't installed.
pub fn has(tool: &str) -> bool {
    let is_there = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .any(|folder| Path::exists(&folder.join(tool)));
    if !is_there {
        println!("  not measured: `{tool}` isn't on PATH");
    }
    is_there
}

/// The median of each contender. They take turns, so a slow moment of the machine hits them all.
pub fn medians<const N: usize>(rounds: usize, contenders: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let mut figures: [Vec<f64>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..rounds {
        for (figures, contender) in figures.iter_mut().zip(contenders) {
            figures.push(contender());
        }
    }
    figures.map(|mut figures| {
        figures.sort_by(f64::total_cmp);
        figures[rounds / 2]
    })
}
