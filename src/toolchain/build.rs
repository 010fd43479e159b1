//! Carries out a recipe, or finds its result in the cache.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::SystemTime;

use blake3::Hash;

use super::compiler_cache::CompilerCache;
use super::language::{Language, Languages, PYPY, PYPY_NAME};
use super::permissions::Permissions;
use super::precompiled::{BuildConditions, PrecompiledHeader};
use super::recipe::Recipe;
use super::source::Source;
use super::tools::Tools;
use super::{
    BuildFailure, Built, Program, Rejection, cache, classes, compiler_cache, dependencies,
    diagnosis, libraries, step, too_old,
};
use crate::base::files::{self, Bucket, Entry, Stamp};
use crate::base::units::MIB;
use crate::base::{Limits, digest, text};
use crate::exec::{Folder, Job, Role, Runner};

const BUILD_MEMORY: u64 = 4096 * MIB;
const BUILD_DISK: u64 = 512 * MIB;

/// What a build needs besides its recipe.
pub(super) struct Context<'a> {
    /// The folder in which the program was named. Build tools are looked up from there, and run there.
    pub folder: &'a Path,
    pub tools: &'a Tools,
    pub languages: &'a Languages,
    /// Present for a build in the sandbox.
    pub permissions: Option<Permissions>,
    /// Whether many other programs are being built too, as for a class.
    pub is_one_of_many: bool,
}

impl<'a> Context<'a> {
    /// A context without the sandbox, for the judge's own code.
    pub(super) fn unconfined(folder: &'a Path, tools: &'a Tools, languages: &'a Languages) -> Self {
        Self { folder, tools, languages, permissions: None, is_one_of_many: false }
    }

    pub(super) fn build(&self, mut recipe: Recipe, runner: &mut dyn Runner) -> Built {
        let toolchain = self.toolchain(&recipe, runner)?;
        let runtime = self.locate(&recipe.language.run, &recipe, runner)?;
        libraries::provide(&mut recipe, runtime.as_deref());
        let find = |recipe: &Recipe| {
            let unknown = dependencies::why_uncacheable(recipe);
            unknown.inspect(|reason| log::debug!("no build is reused or kept: {reason}"));
            unknown.is_none().then(|| cache::find(&self.key(recipe, &toolchain)))?
        };
        // A Java file gets its neighbours only if it doesn't build alone, so that one named like a class
        // of the JDK never takes its place.
        let mut found = find(&recipe);
        let mut with_neighbours = found.is_none().then(|| with_neighbours(&recipe)).flatten();
        if let Some(entry) = with_neighbours.as_ref().and_then(find) {
            (recipe, found) = (with_neighbours.take().unwrap_or(recipe), Some(entry));
        }
        let entry = loop {
            let is_last_try = with_neighbours.is_none();
            let mut compile = |uses_cache| {
                self.compile_and_keep(&recipe, &toolchain, uses_cache, is_last_try, runner)
            };
            match (found.take().map_or_else(|| compile(true), Ok), with_neighbours.take()) {
                (Err(BuildFailure::Rejected(_)), Some(larger)) => recipe = larger,
                // The fault may lie in the cache: a full disk, or a damaged header.
                (Err(BuildFailure::Error(_)), _) if Bucket::BUILDS.folder().is_some() => {
                    break compile(false)?;
                }
                (other, _) => break other?,
            }
        };
        let language = &recipe.language;
        let mut values = recipe.values_to_run(&entry.folder);
        let first_word = recipe.values_in(&entry.folder).fill(&language.run[0]);
        if self.permissions.is_some() {
            // The JVM doesn't heed TMPDIR.
            values.set("more_jvm_options", "-Djava.io.tmpdir=.");
        }
        Ok(Program {
            permissions: self
                .permissions
                .clone()
                .map(|permissions| permissions.with([entry.folder.clone()])),
            executable: runtime.unwrap_or(first_word.into()),
            file_to_run: recipe.file_to_run(),
            resources: recipe.resources.clone(),
            language: Some(if language.run[0] == PYPY { PYPY_NAME } else { &language.name }.into()),
            is_built_in: language.is_built_in(),
            aliases: recipe.aliases(&entry.folder),
            server: language.whole_server(),
            ignores_hash_seed: !language.heeds_hash_seed,
            built_files: language.runs_among_built_files.then(|| entry.folder.clone()),
            libraries: recipe.language.libraries,
            run: recipe.language.run,
            env: recipe.language.env,
            values,
            is_from_source: true,
            build: Some(entry),
            ..Program::default()
        })
    }

    /// Finds the tool that a command starts with. Returns `None` if the command runs what the build has
    /// made.
    fn locate(
        &self,
        command: &[String],
        recipe: &Recipe,
        runner: &mut dyn Runner,
    ) -> Result<Option<PathBuf>, BuildFailure> {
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
    ) -> Result<Vec<Option<PathBuf>>, BuildFailure> {
        recipe.steps.iter().map(|step| self.locate(step, recipe, runner)).collect()
    }

    /// A hash of the compilers, their version and their environment, for the cache key.
    fn toolchain(&self, recipe: &Recipe, runner: &mut dyn Runner) -> Result<Hash, BuildFailure> {
        let compilers = self.compilers(recipe, runner)?;
        let version = match &recipe.language.version[..] {
            [] => String::new(),
            command => self.tools.ask(command, &recipe.language, self.folder, runner)?,
        };
        let compilers: Vec<_> = compilers.iter().flatten().map(|path| Stamp::at(path)).collect();
        let env: Vec<_> = recipe.language.depends_on_env.iter().map(std::env::var_os).collect();
        let searched = dependencies::folders_in_env(recipe, self.folder);
        Ok(digest(&(
            compilers,
            version,
            env,
            Vec::from_iter(searched.iter().map(|path| path.as_os_str())),
        )))
    }

    /// The cache key. It covers all that affects a build, except for the other files that the compiler
    /// turns out to read.
    fn key(&self, recipe: &Recipe, toolchain: &Hash) -> Hash {
        let hash = |bytes: &[u8]| *blake3::hash(bytes).as_bytes();
        let Recipe { steps, inputs, files, values, sources, language, .. } = recipe;
        digest(&(
            (steps, values, &language.env, toolchain.as_bytes()),
            Vec::from_iter(
                sources.iter().map(|source| (source.path.as_os_str(), hash(&source.bytes))),
            ),
            Vec::from_iter(files.iter().map(|(name, content)| (name, hash(content)))),
            Vec::from_iter(inputs.iter().map(|path| path.as_os_str())),
            // A build with more rights or more time may have done what this one can't.
            (self.permissions.is_some(), language.build_time()),
        ))
    }

    fn compile_and_keep(
        &self,
        recipe: &Recipe,
        toolchain: &Hash,
        uses_cache: bool,
        diagnoses: bool,
        runner: &mut dyn Runner,
    ) -> Result<Entry, BuildFailure> {
        let started = SystemTime::now();
        let compiler = self.compilers(recipe, runner)?.into_iter().flatten().next();
        let header = compiler.filter(|_| uses_cache).and_then(|compiler| {
            let (is_confined, is_urgent) = (self.permissions.is_some(), self.is_one_of_many);
            PrecompiledHeader::of(
                recipe,
                &compiler,
                toolchain,
                BuildConditions { is_confined, is_urgent },
            )
        });
        let mut whole = recipe.clone();
        if let Some(first) = whole.steps.first_mut() {
            first.extend(header.iter().flat_map(PrecompiledHeader::flags));
            let sources = || recipe.sources.iter();
            if !sources().all(Source::is_utf8) && sources().all(Source::is_ascii_outside_comments) {
                first.extend_from_slice(&recipe.language.any_encoding);
            }
        }
        let (entry, listed) = match self.compile(&whole, header.as_ref(), uses_cache, runner) {
            Err(BuildFailure::Rejected(rejection)) if diagnoses => {
                recipe
                    .sources
                    .iter()
                    .try_for_each(Source::refuse_utf16)
                    .map_err(BuildFailure::Unsupported)?;
                let ask = |command: &[String]| {
                    self.tools.ask(command, &recipe.language, self.folder, runner).ok()
                };
                if let Some(build_failure) = too_old::explain(&rejection.message, recipe, ask) {
                    return Err(build_failure);
                }
                if let Some(error) = recipe.language.libraries.missing_in(&rejection.message) {
                    return Err(BuildFailure::Unsupported(error));
                }
                let compile =
                    |sample: &Recipe| self.compile(sample, None, uses_cache, runner).map(drop);
                let build_failure =
                    diagnosis::diagnose(rejection, recipe, self.permissions.is_some(), compile);
                if let (Some(header), BuildFailure::Error(_)) = (header, &build_failure) {
                    header.entry.discard("a build with it has failed");
                }
                return Err(build_failure);
            }
            other => other?,
        };
        if has_no_main(recipe) {
            let message =
                format!("{}: there is no `main` to start", text::path(&recipe.sources[0].path));
            let rejection = Rejection { message, has_no_main: true, ..Rejection::default() };
            return Err(BuildFailure::Rejected(rejection));
        }
        let is_unchanged = |source: &Source| {
            source.is_sample || fs::read(&source.path).is_ok_and(|bytes| bytes == source.bytes)
        };
        if !uses_cache || dependencies::why_uncacheable(recipe).is_some() {
            return Ok(entry);
        }
        if !recipe.sources.iter().all(is_unchanged)
            || recipe.language.prints_inputs && listed.is_empty()
        {
            log::debug!(
                "the build isn't kept: a source has changed, or the compiler listed no files"
            );
            return Ok(entry);
        }
        let mut read = dependencies::listed_in(&listed, self.folder);
        let own_folders = [Some(&entry.folder), header.as_ref().map(|header| &header.entry.folder)];
        read.retain(|path| own_folders.iter().flatten().all(|folder| !path.starts_with(folder)));
        if dependencies::reads_unlisted_files(&read, recipe) {
            log::debug!(
                "the build isn't kept: a file asks for something that the compiler doesn't list"
            );
            return Ok(entry);
        }
        read.extend(header.into_iter().flat_map(|header| header.inputs));
        let inputs = dependencies::with_possible_includes(read, recipe, self.folder);
        Ok(cache::keep(entry, &self.key(recipe, toolchain), &inputs, started))
    }

    /// Gives the build, and the compiler's list of the files that it has read.
    fn compile(
        &self,
        recipe: &Recipe,
        header: Option<&PrecompiledHeader>,
        uses_cache: bool,
        runner: &mut dyn Runner,
    ) -> Result<(Entry, Vec<u8>), BuildFailure> {
        let entry = if uses_cache { Bucket::BUILDS.begin() } else { Entry::temporary() }?;
        let (language, dir) = (&recipe.language, &entry.folder);
        for (name, content) in &recipe.files {
            files::create(&dir.join(name), &content[..])?;
        }
        let limits =
            Limits { time: language.build_time(), memory: BUILD_MEMORY, ..Limits::default() };
        let values = recipe.values_in(dir).with_limits(&limits);
        let mut env: Vec<(&str, OsString)> =
            language.env.iter().map(|(name, value)| (name.as_str(), values.fill(value))).collect();
        let mut permissions = self
            .permissions
            .clone()
            .map(|permissions| permissions.with(header.map(|header| header.entry.folder.clone())));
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
        let mut listed = Vec::new();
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
                0 => listed = step::run_with_retries(job, recipe, &values, dir, runner)?,
                _ => drop(step::run_step(&job, recipe, dir, runner)?),
            }
        }
        listed.extend(fs::read(values.fill("{deps}")).unwrap_or_default());
        Ok((entry, listed))
    }

    /// Returns the seed of the compiler's cache, which `compiler_cache` describes. It is filled once,
    /// by building the judge's own sample.
    fn seed(
        &self,
        language: &Language,
        cache: &CompilerCache,
        runner: &mut dyn Runner,
    ) -> Result<PathBuf, BuildFailure> {
        let mut seeds = self.tools.seeds.lock().unwrap_or_else(PoisonError::into_inner);
        if !seeds.contains_key(&language.name) {
            let source = Source::sample(&cache.sample, &language.extensions[0]);
            let mut recipe = Recipe::new(language, vec![source]);
            recipe
                .language
                .env
                .insert(cache.variable.clone(), format!("{{dir}}/{}", compiler_cache::FOLDER));
            let built =
                Self::unconfined(self.folder, self.tools, self.languages).build(recipe, runner)?;
            seeds.insert(language.name.clone(), built);
        }
        Ok(Path::new(&seeds[&language.name].values.fill("{dir}")).join(compiler_cache::FOLDER))
    }
}

/// The variables that give a build outside the sandbox its temporary folder and its home.
fn usual_folders(dir: &Path) -> Vec<(&'static str, OsString)> {
    // With TMPDIR in the build's folder, the temporary files of a killed compiler are removed with the
    // build.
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
