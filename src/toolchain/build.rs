//! Carries out a recipe, or finds its result in the cache.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::SystemTime;

use super::cache::{Cache, Entry};
use super::compiler_cache::CompilerCache;
use super::language::{Language, Languages};
use super::permissions::Permissions;
use super::precompiled::{Header, Occasion};
use super::recipe::Recipe;
use super::source::Source;
use super::tools::Tools;
use super::{
    Built, Program, Unbuilt, classes, compiler_cache, dependencies, diagnosis, step, too_old,
};
use crate::base::files::Stamp;
use crate::base::units::MIB;
use crate::base::{Error, Limits, text};
use crate::exec::{Folder, Job, Role, Runner};

const BUILD_MEMORY: u64 = 4096 * MIB;
const BUILD_DISK: u64 = 512 * MIB;

/// Where builds take place.
pub(super) struct Context<'a> {
    /// The folder in which the program was named. Build tools are looked up from there, and run there.
    pub folder: &'a Path,
    pub tools: &'a Tools,
    pub languages: &'a Languages,
    /// Present for a build in the sandbox.
    pub permissions: Option<Permissions>,
    /// Many others are being built too.
    pub is_one_of_many: bool,
}

impl<'a> Context<'a> {
    /// A context without the sandbox, for the judge's own code.
    pub(super) fn plain(folder: &'a Path, tools: &'a Tools, languages: &'a Languages) -> Self {
        Self { folder, tools, languages, permissions: None, is_one_of_many: false }
    }

    pub(super) fn build(&self, mut recipe: Recipe, runner: &mut dyn Runner) -> Built {
        let (toolchain, cache) = (self.toolchain(&recipe, runner)?, Cache::open());
        let runtime = self.locate(&recipe.language.run, &recipe, runner)?;
        let find = |recipe: &Recipe| cache.find(&self.key(recipe, &toolchain)?);
        // A Java file gets its neighbours only if it doesn't build alone, so that one named like a class
        // of the JDK never takes its place.
        let mut found = find(&recipe);
        let mut with_neighbours = found.is_none().then(|| with_neighbours(&recipe)).flatten();
        if let Some(entry) = with_neighbours.as_ref().and_then(find) {
            (recipe, found) = (with_neighbours.take().unwrap_or(recipe), Some(entry));
        }
        let entry = loop {
            let is_last_try = with_neighbours.is_none();
            let mut compile = |cache: &Cache| {
                self.compile_and_keep(&recipe, &toolchain, cache, is_last_try, runner)
            };
            match (found.take().map_or_else(|| compile(&cache), Ok), with_neighbours.take()) {
                (Err(Unbuilt::Rejected(_)), Some(larger)) => recipe = larger,
                // The fault may lie in the cache: a full disk, or a damaged header.
                (Err(Unbuilt::Error(_)), _) if cache.is_usable() => break compile(&Cache::none())?,
                (other, _) => break other?,
            }
        };
        let language = &recipe.language;
        let mut values = recipe.values_in(&entry.folder);
        if self.permissions.is_some() {
            // The JVM doesn't heed TMPDIR.
            values.set("more_jvm_options", "-Djava.io.tmpdir=.");
        }
        Ok(Program {
            permissions: self
                .permissions
                .clone()
                .map(|permissions| permissions.with([entry.folder.clone()])),
            executable: runtime.unwrap_or_else(|| values.fill(&language.run[0]).into()),
            aliases: recipe.aliases(&entry.folder),
            server: language.whole_server(),
            ignores_hash_seed: !language.heeds_hash_seed,
            built_files: language.runs_among_built_files.then(|| entry.folder.clone()),
            run: recipe.language.run,
            env: recipe.language.env,
            values,
            is_from_source: true,
            _build: Some(entry),
            ..Program::default()
        })
    }

    /// `None` for a command that runs what the build has made.
    fn locate(
        &self,
        command: &[String],
        recipe: &Recipe,
        runner: &mut dyn Runner,
    ) -> Result<Option<PathBuf>, Unbuilt> {
        let name = Some(&command[0]).filter(|name| !name.contains('{'));
        let real = self
            .permissions
            .as_ref()
            .zip(name)
            .and_then(|(permissions, name)| permissions.real_tool(name));
        let locate = |name: &String| self.tools.locate(name, &recipe.language, self.folder, runner);
        real.map(Ok).or_else(|| name.map(locate)).transpose()
    }

    fn compilers(
        &self,
        recipe: &Recipe,
        runner: &mut dyn Runner,
    ) -> Result<Vec<Option<PathBuf>>, Unbuilt> {
        recipe.steps.iter().map(|step| self.locate(step, recipe, runner)).collect()
    }

    /// Stands for the compilers and their environment.
    fn toolchain(&self, recipe: &Recipe, runner: &mut dyn Runner) -> Result<String, Unbuilt> {
        let compilers = self.compilers(recipe, runner)?;
        let version = match &recipe.language.version[..] {
            [] => String::new(),
            command => self.tools.ask(command, &recipe.language, self.folder, runner)?,
        };
        let identity = |path: &PathBuf| {
            let metadata = path.metadata().ok();
            (
                path.canonicalize().ok(),
                metadata.map(|metadata| (metadata.len(), metadata.modified().ok())),
            )
        };
        let compilers: Vec<_> = compilers.iter().flatten().map(identity).collect();
        let env: Vec<_> = recipe.language.depends_on_env.iter().map(std::env::var_os).collect();
        Ok(format!(
            "{:?}",
            (compilers, version, env, dependencies::folders_in_env(recipe, self.folder))
        ))
    }

    /// Covers all that affects a build, except for the other files that the compiler turns out to read.
    /// `None` where that is too much to keep track of.
    fn key(&self, recipe: &Recipe, toolchain: &str) -> Option<blake3::Hash> {
        let sources: Vec<_> = recipe
            .sources
            .iter()
            .map(|source| (&source.path, blake3::hash(&source.bytes)))
            .collect();
        let (within_reach, variables) =
            dependencies::of_custom_build(recipe, self.folder, self.languages)?;
        let within_reach: Vec<_> = within_reach
            .iter()
            .map(|path| (path, Stamp::at(path).filter(|_| path.is_file())))
            .collect();
        let Recipe { steps, inputs, files, depends_on, values, .. } = recipe;
        let parts =
            (steps, inputs, files, depends_on, values, sources, within_reach, variables, toolchain);
        // A build with more rights or more time may have done what this one can't.
        let limits = (self.permissions.is_some(), recipe.language.build_time());
        Some(blake3::hash(format!("{parts:?}{limits:?}").as_bytes()))
    }

    fn compile_and_keep(
        &self,
        recipe: &Recipe,
        toolchain: &str,
        cache: &Cache,
        diagnoses: bool,
        runner: &mut dyn Runner,
    ) -> Result<Entry, Unbuilt> {
        let (started, key) = (SystemTime::now(), self.key(recipe, toolchain));
        let compiler = self.compilers(recipe, runner)?.into_iter().flatten().next();
        let header = compiler.filter(|_| cache.is_usable()).and_then(|compiler| {
            let (is_confined, is_urgent) = (self.permissions.is_some(), self.is_one_of_many);
            Header::of(recipe, &compiler, toolchain, Occasion { is_confined, is_urgent })
        });
        let mut whole = recipe.clone();
        if let Some(header) = &header {
            whole.steps[0].extend(header.flags());
        }
        let entry = match self.compile(&whole, header.as_ref(), cache, runner) {
            Err(Unbuilt::Rejected(rejection)) if diagnoses => {
                let ask = |command: &[String]| {
                    self.tools.ask(command, &recipe.language, self.folder, runner).ok()
                };
                if let Some(unbuilt) = too_old::explain(&rejection.message, recipe, ask) {
                    return Err(unbuilt);
                }
                let unbuilt =
                    diagnosis::diagnose(rejection, recipe, self.permissions.is_some(), |sample| {
                        self.compile(sample, None, cache, runner).map(drop)
                    });
                header
                    .iter()
                    .filter(|_| matches!(unbuilt, Unbuilt::Error(_)))
                    .for_each(Header::discard);
                return Err(unbuilt);
            }
            other => other?,
        };
        if has_no_main(recipe) {
            let file = text::path(&recipe.sources[0].path);
            return Err(Unbuilt::rejected(format!("{file}: there is no `main` to start")));
        }

        let listed =
            fs::read_to_string(whole.values_in(&entry.folder).fill("{deps}")).unwrap_or_default();
        let mut read = dependencies::of(recipe, &listed, self.folder, self.languages);
        read.retain(|path| {
            !path.starts_with(&entry.folder)
                && header.as_ref().is_none_or(|header| !header.owns(path))
        });
        let is_unchanged = |source: &Source| {
            source.is_sample() || fs::read(&source.path).is_ok_and(|bytes| bytes == source.bytes)
        };
        Ok(match key {
            Some(key)
                if whole.sources.iter().all(is_unchanged)
                    && self.key(recipe, toolchain) == Some(key) =>
            {
                cache.keep(entry, &key, &read, started)
            }
            _ => entry,
        })
    }

    fn compile(
        &self,
        recipe: &Recipe,
        header: Option<&Header>,
        cache: &Cache,
        runner: &mut dyn Runner,
    ) -> Result<Entry, Unbuilt> {
        let (language, entry) = (&recipe.language, cache.begin()?);
        let dir = &entry.folder;
        for (path, content) in recipe.files.iter().map(|(name, content)| (dir.join(name), content))
        {
            let written = fs::create_dir_all(path.parent().unwrap_or(dir))
                .and_then(|()| fs::write(&path, content));
            written.map_err(Error::on("write it", &path))?;
        }
        let limits =
            Limits { time: language.build_time(), memory: BUILD_MEMORY, ..Limits::default() };
        let values = recipe.values_in(dir).with_limits(&limits);
        let mut env: Vec<(&str, OsString)> =
            language.env.iter().map(|(name, value)| (name.as_str(), values.fill(value))).collect();
        let mut permissions =
            self.permissions.clone().map(|own| own.with(header.map(Header::folder)));
        let (mut writable, mut _own_cache) = (vec![dir.clone()], None);
        match (&mut permissions, &language.compiler_cache) {
            (None, _) => env.extend(usual_folders(dir)),
            (Some(permissions), Some(cache)) => {
                let seed = self.seed(language, cache, runner)?;
                let own = _own_cache.insert(compiler_cache::linked_to(&seed)?).path();
                env.push((&cache.variable, own.into()));
                writable.push(own.into());
                *permissions = permissions.clone().with([seed]);
            }
            (Some(_), None) => {}
        }
        // A command from the settings may name files beside them. Compilers that need a copy need
        // nothing else, and may be wrappers that see little more than their working folder.
        let folder = if language.file_name.is_some() && language.install.is_some() {
            dir
        } else {
            self.folder
        };
        for (number, (command, compiler)) in
            recipe.steps.iter().zip(self.compilers(recipe, runner)?).enumerate()
        {
            let mut words = values.words(command);
            if let Some(compiler) = compiler {
                words[0] = compiler.into();
            }
            let mut job = Job::new(Role::Build, words, Folder::Real(folder.into()), limits)
                .with_env(env.clone());
            if let Some(permissions) = &permissions {
                job = permissions.confine(job, writable.clone(), BUILD_DISK);
            }
            match number {
                0 => step::run_with_retries(job, recipe, &values, dir, runner)?,
                _ => step::run_step(&job, recipe, dir, runner)?,
            }
        }
        Ok(entry)
    }

    /// The folder from which each build's cache starts. It is built once, from the judge's own sample.
    fn seed(
        &self,
        language: &Language,
        cache: &CompilerCache,
        runner: &mut dyn Runner,
    ) -> Result<PathBuf, Unbuilt> {
        let mut seeds = self.tools.seeds.lock().unwrap_or_else(PoisonError::into_inner);
        if !seeds.contains_key(&language.name) {
            let source = Source::sample(&cache.sample, &language.extensions[0]);
            let mut recipe = Recipe::new(language, vec![source]);
            recipe
                .language
                .env
                .insert(cache.variable.clone(), format!("{{dir}}/{}", compiler_cache::FOLDER));
            let built =
                Self::plain(self.folder, self.tools, self.languages).build(recipe, runner)?;
            seeds.insert(language.name.clone(), built);
        }
        Ok(Path::new(&seeds[&language.name].values.fill("{dir}")).join(compiler_cache::FOLDER))
    }
}

/// The variables that give a build outside the sandbox its temporary folder and its home.
fn usual_folders(dir: &Path) -> Vec<(&'static str, OsString)> {
    // A compiler that is killed leaves its temporary files where they go with the build.
    let mut env = vec![("TMPDIR", dir.into())];
    if std::env::var_os("HOME").is_none_or(|home| home.is_empty()) {
        let home = std::env::home_dir().filter(|home| home.is_dir());
        env.push(("HOME", home.unwrap_or(dir.into()).into()));
    }
    env
}

fn with_neighbours(recipe: &Recipe) -> Option<Recipe> {
    let neighbours = recipe.language.finds_classes.then(|| classes::used_by(&recipe.sources))?;
    let mut larger = (!neighbours.is_empty()).then(|| recipe.clone())?;
    neighbours.into_iter().for_each(|source| larger.add(source));
    Some(larger)
}

/// javac accepts a source without `main`, and the JVM's error would look like a crash.
fn has_no_main(recipe: &Recipe) -> bool {
    let needs_one = !recipe.has_driver && recipe.language.run.iter().any(|word| word == "{main}");
    let can_start = |source: &Source| source.outline(&recipe.language.name).can_start();
    needs_one && !recipe.sources.iter().any(can_start)
}
