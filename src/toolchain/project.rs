//! Has Cargo, Go, CMake or Maven build a project. The judge asks the tool every time, since only the tool
//! knows what has changed, and then runs a copy of the program that it has made.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;

use super::language::{Language, Languages};
use super::recipe::Recipe;
use super::source::Source;
use super::{BuildFailure, Built, entry, makefile, step, tools};
use crate::base::files::{self, Bucket, Entry};
use crate::base::text::{self, regex};
use crate::base::units::MIB;
use crate::base::{Error, Limits, digest};
use crate::exec::{Folder, Job, Role, Runner};

/// A first build fetches and compiles the dependencies too.
const BUILD_TIME: Duration = Duration::from_secs(1800);
const BUILD_MEMORY: u64 = 16384 * MIB;

/// Each tool uses all cores, and two projects may share a folder for what they make.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

type Result<T> = std::result::Result<T, BuildFailure>;
type Steps = Vec<Vec<String>>;

struct Tool {
    manifest: &'static str,
    command: &'static str,
    /// The languages that it builds. The last one's row says how the program is run.
    languages: &'static [&'static str],
    /// Tells a failure that is the code's from one of the settings, the network or the machine.
    blames_code: &'static str,
    /// Finds in a manifest what may give a source other definitions or flags.
    changes_builds: Option<&'static str>,
    /// Builds the program, and gives the steps that copy it to the judge's build folder.
    build: fn(&mut Build) -> Result<Option<Steps>>,
}

const TOOLS: [Tool; 4] = [
    Tool {
        manifest: "Cargo.toml",
        command: "cargo",
        languages: &["rust"],
        blames_code: "could not compile",
        changes_builds: Some(""),
        build: cargo,
    },
    Tool {
        manifest: "go.mod",
        command: "go",
        languages: &["go"],
        blames_code: r"(?m)^# |\.go:\d+:\d+: (expected|import)",
        changes_builds: None,
        build: go,
    },
    Tool {
        manifest: "CMakeLists.txt",
        command: "cmake",
        languages: &["c", "cpp"],
        blames_code: r":\d+: (fatal )?error|undefined reference|linker command failed",
        changes_builds: Some(r"(?i)definitions|options|_flags|\binclude\s*\("),
        build: cmake,
    },
    Tool {
        manifest: "pom.xml",
        command: "mvn",
        languages: &["kotlin", "java"],
        blames_code: "COMPILATION ERROR|Compilation failure",
        changes_builds: None,
        build: maven,
    },
];

pub(super) struct Project {
    tool: &'static Tool,
    /// The folder of its manifest.
    pub root: PathBuf,
}

struct Build<'a> {
    project: &'a Project,
    /// The source file or the folder that the user named.
    path: &'a Path,
    language: &'a Language,
    /// For what the tool makes outside its own folders.
    scratch: Entry,
    runner: &'a mut dyn Runner,
}

/// One of a project's programs.
struct Target<T> {
    name: String,
    sources: Vec<PathBuf>,
    /// What the tool's build needs to know of it besides, such as its manifest or its output file.
    detail: T,
}

impl Project {
    /// The project that a folder is, or the nearest one that a source in its language lies in.
    pub(super) fn of(path: &Path, languages: &Languages) -> Option<Self> {
        let with_manifest = |tool: &'static Tool, root: &Path| {
            root.join(tool.manifest).is_file().then(|| Self { tool, root: root.into() })
        };
        if path.is_dir() {
            let own = TOOLS.iter().find_map(|tool| with_manifest(tool, path));
            // In Go, a program is a folder anywhere in the module.
            let is_go =
                |file: &PathBuf| file.extension().is_some_and(|extension| extension == "go");
            return own
                .or_else(|| Self::of(&files::list(path).into_iter().find(is_go)?, languages));
        }
        let language = languages.of(path).filter(|language| !language.has_custom_build)?;
        let tool = TOOLS.iter().find(|tool| tool.languages.contains(&&*language.name))?;
        files::upwards(path).find_map(|root| with_manifest(tool, root))
    }

    /// The folder of the outermost workspace or parent project, from which this one may take code.
    pub(super) fn outermost(&self) -> PathBuf {
        let above =
            files::upwards(&self.root).filter(|folder| folder.join(self.tool.manifest).is_file());
        above.last().unwrap_or(&self.root).into()
    }

    pub(super) fn is_in(&self, language: &Language) -> bool {
        self.tool.languages.contains(&&*language.name)
    }

    /// Whether its manifests may change what becomes of a source that also builds alone.
    pub(super) fn may_build_differently(&self, source: &Path) -> bool {
        let manifests = files::upwards(source).map(|folder| folder.join(self.tool.manifest));
        let mut texts = manifests.flat_map(|manifest| files::read_text(&manifest, 16 * MIB));
        self.tool
            .changes_builds
            .is_some_and(|pattern| texts.any(|text| regex(pattern).is_match(&text)))
    }

    /// `None` if `path` is a file, and none of its programs. `plain` is the judge's own recipe for `path`,
    /// which knows a JVM's main class.
    pub(super) fn build(
        &self,
        path: &Path,
        languages: &Languages,
        plain: impl FnOnce() -> Result<Recipe>,
        carry_out: impl FnOnce(Recipe, &mut dyn Runner) -> Built,
        runner: &mut dyn Runner,
    ) -> Result<Option<super::Program>> {
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let language = languages.named(self.tool.languages[self.tool.languages.len() - 1])?;
        let mut build =
            Build { project: self, path, language, scratch: Entry::temporary()?, runner };
        let Some(steps) = (self.tool.build)(&mut build)? else { return Ok(None) };
        let mut recipe = Recipe::of_files(language, &self.root);
        if let Some(class_path) =
            recipe.language.run.iter_mut().skip_while(|text| *text != "-cp").nth(1)
        {
            *class_path += ":{dir}/lib/*";
            (recipe.values, recipe.has_driver, recipe.language.server) =
                (plain()?.values, true, None);
        }
        recipe.language = Language {
            has_custom_build: true,
            finds_classes: false,
            version: Vec::new(),
            retries: Vec::new(),
            ..recipe.language
        };
        let program = carry_out(Recipe { steps, ..recipe }, build.runner)
            .map_err(|failure| self.blamed(failure))?;
        Ok(Some(super::Program { is_built_in: true, ..program }))
    }

    fn blamed(&self, build_failure: BuildFailure) -> BuildFailure {
        match build_failure {
            BuildFailure::Rejected(rejection)
                if !regex(self.tool.blames_code).is_match(&rejection.message) =>
            {
                let cause = format!(
                    "`{}` can't build the project:\n{}",
                    self.tool.command, rejection.message
                );
                Error::new(cause, "see that it builds without the judge")
                    .at(&self.root.join(self.tool.manifest))
                    .into()
            }
            other => other,
        }
    }
}

impl Build<'_> {
    /// Runs the tool in the project's folder. Its stdout is the result, unless it `talks` there.
    fn run(&mut self, arguments: &[&dyn AsRef<std::ffi::OsStr>], talks: bool) -> Result<Vec<u8>> {
        let Project { tool, root } = self.project;
        let language = Language { prints_inputs: !talks, ..Language::default() };
        let command = tools::find(tool.command, &language, root)?;
        let time = self.language.build_time.map_or(BUILD_TIME, |time| time.0);
        let limits = Limits { time, memory: BUILD_MEMORY, ..Limits::default() };
        let defining = |name: &'static str| {
            (
                name,
                OsString::from_iter([
                    std::env::var_os(name).unwrap_or_default(),
                    " -DONLINE_JUDGE".into(),
                ]),
            )
        };
        let job = Job::new(Role::Build, vec![command.into()], Folder::Real(root.clone()), limits)
            .with(arguments.iter().map(|argument| argument.as_ref()))
            .with_env(
                ["CFLAGS", "CXXFLAGS"]
                    .map(defining)
                    .into_iter()
                    .filter(|_| tool.command == "cmake"),
            );
        step::run_step(&job, &Recipe::of_files(&language, root), &self.scratch.folder, self.runner)
            .map_err(|failure| self.project.blamed(failure))
    }

    /// The program of the named file, or the only one in the named folder.
    fn choose<T>(&self, mut targets: Vec<Target<T>>) -> Result<Option<Target<T>>> {
        let named = self.path.canonicalize().map_err(Error::on("open it", self.path))?;
        let is_named =
            |source: &PathBuf| source.canonicalize().is_ok_and(|path| path.starts_with(&named));
        targets.retain(|target| target.sources.iter().any(is_named));
        entry::prefer(&mut targets, |target| !makefile::is_named_like_a_test(&target.name));
        let error = match &targets[..] {
            [] if named.is_dir() => {
                Error::new("the project has no program", "give it one that reads stdin")
            }
            [] | [_] => return Ok(targets.pop()),
            several => {
                let names =
                    Vec::from_iter(several.iter().map(|target| text::path(&target.sources[0])));
                let cause = format!(
                    "the project has {} programs: {}",
                    names.len(),
                    text::brief(names.join(", "), 1000)
                );
                Error::undecided(cause, "name one of them with -s")
            }
        };
        Err(error.at(self.path).into())
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

fn copying(from: &Path, to: &str) -> Vec<String> {
    ["cp", "-RL", &from.to_string_lossy(), to].map(String::from).into()
}

fn cargo(build: &mut Build) -> Result<Option<Steps>> {
    let metadata = build.run(&[&"metadata", &"--no-deps", &"--format-version=1"], false)?;
    let metadata: Value = serde_json::from_slice(&metadata).unwrap_or_default();
    let mut targets = Vec::new();
    for package in items(&metadata["packages"]) {
        let is_default = |target: &Value| {
            build.path.is_file()
                || [&Value::Null, &target["name"]].contains(&&package["default_run"])
        };
        let programs = items(&package["targets"])
            .iter()
            .filter(|value| value["kind"][0] == "bin" && is_default(value));
        targets.extend(programs.map(|target| Target {
            name: string(&target["name"]),
            sources: vec![string(&target["src_path"]).into()],
            detail: string(&package["manifest_path"]),
        }));
    }
    let Some(Target { name, detail: manifest, .. }) = build.choose(targets)? else {
        return Ok(None);
    };
    // In a folder that workspaces share, Cargo takes one's program for another's of the same name.
    let (workspace, mut output) =
        (string(&metadata["workspace_root"]), PathBuf::from(string(&metadata["target_directory"])));
    if !output.starts_with(&workspace) {
        output.push(format!("judge-{}", &digest(&workspace).to_hex()[..16]));
    }
    let messages = build.run(
        &[
            &"build",
            &"--release",
            &"--quiet",
            &"--message-format=json-render-diagnostics",
            &"--target-dir",
            &output,
            &"--manifest-path",
            &manifest,
            &"--bin",
            &name,
        ],
        false,
    )?;
    let mut messages =
        messages.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice::<Value>);
    let made = messages.rfind(|value| value["executable"].is_string()).unwrap_or_default();
    Ok(Some(vec![copying(string(&made["executable"]).as_ref(), "{exe}")]))
}

fn go(build: &mut Build) -> Result<Option<Steps>> {
    let can_start = |file: &PathBuf| {
        file.extension().is_some_and(|extension| extension == "go")
            && Source::read(file).is_ok_and(|source| source.outline("go").can_start())
    };
    let mains_in =
        |folder: &Path| files::list(folder).iter().filter(|path| can_start(path)).count();
    let package = match build.path.parent() {
        // Several programs may share a folder, and are then built one by one.
        Some(folder) if build.path.is_file() => {
            if mains_in(folder) > 1 { build.path } else { folder }.into()
        }
        _ if mains_in(build.path) > 0 => build.path.into(),
        _ => {
            let mains = files::Walk::new(build.path)
                .without(|entry| entry.file_name() == "vendor")
                .files()
                .filter(can_start);
            let target = |file: PathBuf| Target {
                name: String::new(),
                detail: file.with_file_name(""),
                sources: vec![file],
            };
            build
                .choose(mains.map(target).collect())?
                .map_or_else(PathBuf::new, |target| target.detail)
        }
    };
    let made = build.scratch.folder.join("main");
    build.run(&[&"build", &"-o", &made, &package], true)?;
    Ok(Some(vec![copying(&made, "{exe}")]))
}

/// CMake's file API says which targets are programs.
fn cmake(build: &mut Build) -> Result<Option<Steps>> {
    const QUERY: &str = ".cmake/api/v1/query/codemodel-v2";
    let root = &build.project.root;
    let entry = Bucket::PROJECTS.find_or_fill(&digest(&root.as_os_str()), |folder| {
        files::create(&folder.join(QUERY), &b""[..])
    })?;
    let folder = &entry.folder;
    // Shards on one machine share the folder.
    let lock = File::open(folder.join(QUERY)).map_err(Error::from)?;
    let _ = lock.lock();
    build.run(&[&"-S", root, &"-B", folder, &"-DCMAKE_BUILD_TYPE=Release"], false)?;
    let replies =
        files::list(&folder.join(".cmake/api/v1/reply")).into_iter().flat_map(std::fs::read);
    let replies = replies.flat_map(|reply| serde_json::from_slice::<Value>(&reply));
    let targets = replies.filter(|value| value["type"] == "EXECUTABLE").map(|target| Target {
        name: string(&target["name"]),
        sources: items(&target["sources"])
            .iter()
            .map(|value| root.join(string(&value["path"])))
            .collect(),
        detail: folder.join(string(&target["artifacts"][0]["path"])),
    });
    let Some(Target { name, detail: made, .. }) = build.choose(targets.collect())? else {
        return Ok(None);
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from).to_string();
    build.run(&[&"--build", folder, &"--target", &name, &"--parallel", &cores], true)?;
    let copy = build.scratch.folder.join("main");
    std::fs::copy(&made, &copy).map_err(Error::on("copy it", &made))?;
    Ok(Some(vec![copying(&copy, "{exe}")]))
}

fn maven(build: &mut Build) -> Result<Option<Steps>> {
    let (root, libraries) = (&build.project.root, build.scratch.folder.join("lib"));
    if build.path.is_file() && !build.path.starts_with(root.join("src/main")) {
        return Ok(None);
    }
    std::fs::create_dir(&libraries).map_err(Error::from)?;
    let to = format!("-DoutputDirectory={}", libraries.display());
    build.run(
        &[
            &"--quiet",
            &"--batch-mode",
            &"compile",
            &"dependency:copy-dependencies",
            &"-DincludeScope=runtime",
            &to,
        ],
        true,
    )?;
    Ok(Some(vec![copying(&root.join("target/classes/."), "{dir}"), copying(&libraries, "{dir}")]))
}
