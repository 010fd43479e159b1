//! Carries out a recipe, or finds its result in the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::cache::{Cache, Entry};
use super::recipe::Recipe;
use super::tools::Tools;
use super::{Built, Program, Rejection, Unbuilt};
use crate::exec::{Exit, Finished, Folder, Job, Log, Role, Runner, Stop};
use crate::files::Blob;
use crate::model::units::{MIB, show_bytes, show_time};
use crate::model::{Error, Limits};

const BUILD_MEMORY: u64 = 4096 * MIB;

/// `folder` is where the program will run, and where its tools are looked up.
pub(super) fn build(recipe: Recipe, folder: &Path, tools: &Tools, runner: &mut Runner) -> Built {
    let language = &recipe.language;
    let mut locate = |command: &[String]| match &command[0] {
        built if built.contains('{') => Ok(None),
        name => tools.locate(name, language, folder, runner).map(Some),
    };
    let compilers = recipe.steps.iter().map(|step| locate(step)).collect::<Result<Vec<_>, _>>()?;
    let runtime = locate(&language.run)?;
    let version = match &language.version[..] {
        [] => String::new(),
        command => tools.ask(command, language, folder, runner)?,
    };

    let key = key(&recipe, compilers.iter().flatten(), &version, folder);
    let cache = Cache::open();
    let entry = match cache.find(&key) {
        Some(entry) => entry,
        None => compile(&recipe, &compilers, &cache, &key, folder, runner)?,
    };
    let values = recipe.values_in(&entry.folder);
    Ok(Program {
        executable: runtime.unwrap_or_else(|| values.fill(&language.run[0]).into()),
        aliases: recipe.aliases(&entry.folder),
        server: language.server_command(),
        run: recipe.language.run,
        env: recipe.language.env,
        values,
        is_from_source: true,
        built_files: recipe.language.runs_among_built_files.then(|| entry.folder.clone()),
        _build: Some(entry),
        ..Program::default()
    })
}

/// Covers all that affects a build, except for the other files that the compiler turns out to read.
fn key<'a>(
    recipe: &Recipe,
    compilers: impl Iterator<Item = &'a PathBuf>,
    version: &str,
    folder: &Path,
) -> blake3::Hash {
    let identity = |path: &PathBuf| {
        let metadata = path.metadata().ok();
        (
            path.canonicalize().ok(),
            metadata.map(|metadata| (metadata.len(), metadata.modified().ok())),
        )
    };
    let compilers: Vec<_> = compilers.map(identity).collect();
    let env: Vec<_> = recipe.language.depends_on_env.iter().map(std::env::var_os).collect();
    let sources: Vec<_> =
        recipe.sources.iter().map(|source| (&source.path, blake3::hash(&source.bytes))).collect();
    let parts = (
        &recipe.steps,
        &recipe.inputs,
        &recipe.files,
        &recipe.depends_on,
        &recipe.values,
        sources,
        compilers,
        version,
        env,
        folder,
    );
    blake3::hash(format!("{parts:?}").as_bytes())
}

fn compile(
    recipe: &Recipe,
    compilers: &[Option<PathBuf>],
    cache: &Cache,
    key: &blake3::Hash,
    folder: &Path,
    runner: &mut Runner,
) -> Result<Entry, Unbuilt> {
    let started = SystemTime::now();
    let entry = cache.begin()?;
    let dir = &entry.folder;
    for (name, content) in &recipe.files {
        fs::write(dir.join(name), content).map_err(Error::on("write it", &dir.join(name)))?;
    }
    let limits =
        Limits { time: recipe.language.build_time(), memory: BUILD_MEMORY, ..Limits::default() };
    let values = recipe.values_in(dir).with_limits(&limits);
    for (number, (step, compiler)) in recipe.steps.iter().zip(compilers).enumerate() {
        let mut words = values.words(step);
        if let Some(compiler) = compiler {
            words[0] = compiler.into();
        }
        let mut env: Vec<_> = recipe
            .language
            .env
            .iter()
            .map(|(name, value)| (name.clone(), values.fill(value)))
            .collect();
        // A compiler that is killed leaves its temporary files where they go with the build.
        env.push(("TMPDIR".into(), dir.into()));
        // A command from the settings may name files beside them. Compilers that need a copy need
        // nothing else, and may be wrappers that see little more than their working folder.
        let folder = if recipe.language.file_name.is_some() && recipe.language.install.is_some() {
            dir
        } else {
            folder
        };
        let mut job =
            Job::new(Role::Build, words, Folder::Real(folder.into()), limits).with_env(env);
        let mut retries: Vec<_> = recipe.language.retries.iter().filter(|_| number == 0).collect();
        let mut last = run_step(&job, recipe, dir, runner);
        while let Err(Unbuilt::Rejected(Rejection { message, .. })) = &last
            && let Some(fitting) =
                retries.iter().position(|retry| super::source::regex(&retry.when).is_match(message))
        {
            job.words.extend(values.words(&retries.remove(fitting).flags));
            last = run_step(&job, recipe, dir, runner);
        }
        last?;
    }

    let listed = fs::read_to_string(values.fill("{deps}")).unwrap_or_default();
    let mut dependencies = super::dependencies::of(recipe, &listed, folder);
    dependencies.retain(|path| !path.starts_with(dir));
    let is_unchanged = |source: &super::source::Source| {
        fs::read(&source.path).is_ok_and(|bytes| bytes == source.bytes)
    };
    Ok(if recipe.sources.iter().all(is_unchanged) {
        cache.keep(entry, key, &dependencies, started)
    } else {
        entry
    })
}

fn run_step(job: &Job, recipe: &Recipe, dir: &Path, runner: &mut Runner) -> Result<(), Unbuilt> {
    let mut stdout = Log::default();
    let Finished { outcome, stderr, .. } = runner.run(job, &Blob::default(), &mut stdout)?;
    let ending = match (outcome.stopped, outcome.exit) {
        (None, Exit::SUCCESS) => return Ok(()),
        // A shell's way to say that a wrapper script found no compiler behind it.
        (None, Exit::Code(126 | 127)) => {
            let fault = format!("doesn't work: {}", stderr.excerpt((3, 0)));
            return Err(super::tools::missing(
                &job.words[0].to_string_lossy(),
                &fault,
                &recipe.language,
            ));
        }
        (Some(Stop::Cancelled), _) => return Err(Unbuilt::Cancelled),
        (Some(Stop::Memory), _) => {
            format!("the build passed its memory limit of {}", show_bytes(job.limits.memory))
        }
        (Some(_), _) => {
            format!("the build passed its time limit of {}", show_time(job.limits.time))
        }
        (None, exit) => format!("the build failed: {exit}"),
    };
    let mut aliases = recipe.aliases(dir);
    aliases.push((format!("{}/", dir.display()), String::new()));
    // Some compilers name a file relative to their working folder.
    aliases.extend(recipe.copies.iter().flat_map(|(name, original)| {
        ["./", ""].map(|start| {
            (format!("{start}{name}:"), format!("{}:", crate::model::text::path(original)))
        })
    }));
    let mut parts = [stdout, stderr].map(|log| log.replacing(&aliases).excerpt((30, 4))).to_vec();
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() || outcome.stopped.is_some() {
        parts.push(ending);
    }
    Err(Unbuilt::rejected(parts.join("\n")))
}
