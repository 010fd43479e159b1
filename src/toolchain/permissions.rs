//! What a program in the sandbox needs of the machine: the system's files, its toolchain, and a few variables.

use std::ffi::{OsStr, OsString};
use std::fs::Metadata;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::BuildFailure;
use super::command_files::CommandPaths;
use super::language::{Language, Languages};
use super::tools::Tools;
use crate::base::files;
use crate::base::units::MIB;
use crate::base::{Confinement, Error, Result, text};
use crate::exec::{Access, Job, Runner};

/// Although /proc is listed, Landlock closes the memory, files and environment of other processes in it.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store /proc \
    /sys/devices/system /sys/fs/cgroup /sys/kernel/mm";

static PUBLIC_IN_ETC: LazyLock<Vec<PathBuf>> = LazyLock::new(|| public_parts(Path::new("/etc")));

/// The starts of the names in /etc that the loader and the usual C libraries read by themselves.
const READ_BY_LIBRARIES: &str = "ld.so. ld-musl localtime timezone locale. os-release nsswitch.conf passwd group \
    host resolv.conf services protocols terminfo inputrc ssl pki crypto-policies";

/// What a tool in PREFIX/bin may need of PREFIX. The rest may be anything, even the user's home.
const IN_PREFIX: &str = "bin lib lib64 libexec include conf jre pyvenv.cfg build.txt ssl/openssl.cnf \
    x86_64-conda-linux-gnu aarch64-conda-linux-gnu";

const VARIABLES: [&str; 8] =
    ["LANG", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME", "SHELL", "TERM"];

#[derive(Debug, Clone)]
pub(super) struct Permissions {
    readable: Vec<PathBuf>,
    env: Vec<(String, OsString)>,
    /// The folders of the real tools, which go before those of a version manager's shims.
    tool_folders: Vec<PathBuf>,
}

/// Works out a [`Permissions`].
pub(super) struct PermissionsBuilder<'a> {
    permissions: Permissions,
    secrets: &'a [PathBuf],
    /// Where tools are looked up.
    folder: &'a Path,
    tools: &'a Tools,
}

impl<'a> PermissionsBuilder<'a> {
    pub(super) fn new(confinement: &'a Confinement, folder: &'a Path, tools: &'a Tools) -> Self {
        let mut readable: Vec<PathBuf> = SYSTEM.split_whitespace().map(PathBuf::from).collect();
        readable.extend(PUBLIC_IN_ETC.iter().cloned());
        readable.extend(confinement.readable.iter().cloned());
        let env = VARIABLES.iter().filter_map(|&name| Some((name.into(), std::env::var_os(name)?)));
        let permissions = Permissions { readable, env: env.collect(), tool_folders: Vec::new() };
        let mut allowed = Self { permissions, secrets: &confinement.secrets, folder, tools };
        allowed.add_variable("LD_LIBRARY_PATH");
        allowed.allow_unless_private(super::libraries::folder());
        allowed
    }

    /// A language whose commands aren't the built-in ones may call on any other.
    pub(super) fn add_language(
        &mut self,
        language: &Language,
        all: &Languages,
        runner: &mut dyn Runner,
    ) -> std::result::Result<(), BuildFailure> {
        self.add_toolchain(language, runner)?;
        if language.is_built_in() {
            return Ok(());
        }
        let words = [&language.build[..], &language.run].concat();
        let CommandPaths { files, folders, .. } = CommandPaths::of(&words, self.folder, all);
        files.into_iter().chain(folders).for_each(|path| self.allow_unless_private(path));
        self.add_all_toolchains(all, runner);
        Ok(())
    }

    pub(super) fn add_all_toolchains(&mut self, all: &Languages, runner: &mut dyn Runner) {
        for language in all.rows() {
            // A toolchain that isn't installed, or is broken, is likely of no use to the program.
            let _ = self.add_toolchain(language, runner);
        }
    }

    fn add_toolchain(
        &mut self,
        language: &Language,
        runner: &mut dyn Runner,
    ) -> std::result::Result<(), BuildFailure> {
        let names = [&language.build, &language.run].map(|command| command.first());
        if language.toolchain.first().is_some_and(|first| names.contains(&Some(first))) {
            for line in self.tools.ask(&language.toolchain, language, self.folder, runner)?.lines()
            {
                match line.split_once('=').filter(|_| !line.starts_with('/')) {
                    Some((name, value)) => self.permissions.env.push((name.into(), value.into())),
                    None if Path::new(line).is_file() => self.add_tool(Path::new(line)),
                    None => {
                        self.permissions.readable.push(line.into());
                        self.add_tool(&Path::new(line).join("bin").join(&language.toolchain[0]));
                    }
                }
            }
        }
        for name in names.into_iter().flatten().filter(|name| !name.contains('{')) {
            let tool = match self.permissions.real_tool(name) {
                Some(known) => known,
                None => self.tools.locate(name, language, self.folder, runner)?,
            };
            self.add_tool(&tool);
        }
        language.depends_on_env.iter().for_each(|name| self.add_variable(name));
        Ok(())
    }

    /// Allows a tool and what was installed with it, both where it is and where its link leads.
    pub(super) fn add_tool(&mut self, tool: &Path) {
        let Ok(real) = tool.canonicalize() else { return };
        self.permissions.tool_folders.extend(tool.parent().map(Path::to_path_buf));
        for folder in [tool, &real].into_iter().filter_map(Path::parent) {
            self.allow_unless_private(folder.into());
            if let Some(prefix) = folder.parent().filter(|_| folder.ends_with("bin")) {
                IN_PREFIX
                    .split_whitespace()
                    .for_each(|part| self.allow_unless_private(prefix.join(part)));
            }
        }
        self.permissions.readable.push(real);
    }

    /// Passes a variable on, and allows the files and folders that it lists.
    fn add_variable(&mut self, name: &str) {
        let Some(value) = std::env::var_os(name) else { return };
        let listed = std::env::split_paths(&value).filter(|path| path.is_absolute());
        listed.for_each(|path| self.allow_unless_private(path));
        self.permissions.env.push((name.into(), value));
    }

    /// Allows a path that the program may well do without, unless it holds anything private.
    fn allow_unless_private(&mut self, path: PathBuf) {
        let Ok(real) = path.canonicalize() else { return };
        let is_home = std::env::home_dir().is_some_and(|home| home.starts_with(&real));
        if !is_home && !self.secrets.iter().any(|secret| secret.starts_with(&real)) {
            self.permissions.readable.push(real);
        }
    }

    pub(super) fn finish(self) -> Result<Permissions> {
        let Permissions { readable, mut env, mut tool_folders } = self.permissions;
        let mut readable: Vec<PathBuf> =
            readable.iter().flat_map(|path| path.canonicalize()).collect();
        readable.sort();
        readable.dedup_by(|inner, outer| inner.starts_with(outer));
        let holder = |path: &Path| readable.iter().find(|other| path.starts_with(other));
        if let Some((secret, holder)) =
            self.secrets.iter().find_map(|path| Some((path, holder(path)?)))
        {
            return Err(exposed(secret, holder));
        }

        // Put first, the system's folders would hide the user's other tools, and they are on any PATH anyway.
        tool_folders
            .retain(|folder| !["/usr/bin", "/bin"].map(Path::new).contains(&folder.as_path()));
        let inherited = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
        let mut search: Vec<PathBuf> = Vec::new();
        for folder in tool_folders.iter().cloned().chain(std::env::split_paths(&inherited)) {
            // A shell would stop at a program that it finds but may not start.
            let is_open = folder.canonicalize().is_ok_and(|real| holder(&real).is_some());
            search.extend(
                (is_open && folder.is_absolute() && !search.contains(&folder)).then_some(folder),
            );
        }
        env.extend(std::env::join_paths(search).map(|path| ("PATH".into(), path)));
        Ok(Permissions { readable, env, tool_folders })
    }
}

/// The fewest files and folders that cover all that any user may read there, and nothing else.
fn public_parts(folder: &Path) -> Vec<PathBuf> {
    let is_public = |result: io::Result<Metadata>| {
        result.is_ok_and(|metadata| {
            let needed = if metadata.is_dir() { 0o5 } else { 0o4 };
            metadata.permissions().mode() & needed == needed
        })
    };
    let walk = files::Walk::new(folder).keeping_links().with_clutter();
    let all = Vec::from_iter(walk.entries().map(|entry| entry.into_path()));
    let private = Vec::from_iter(all.iter().filter(|path| !is_public(path.symlink_metadata())));
    let holds_private = |path: &Path| private.iter().any(|other| other.starts_with(path));
    let is_part = |path: &&PathBuf| {
        let is_topmost =
            path.parent().is_some_and(|parent| parent == folder || holds_private(parent));
        // A link may lead anywhere.
        let is_safe = || !path.is_symlink() || path.is_file() && is_public(path.metadata());
        is_topmost
            && !holds_private(path)
            && !private.iter().any(|other| path.starts_with(other))
            && is_safe()
    };
    all.iter().filter(is_part).cloned().collect()
}

pub(crate) fn exposed(secret: &Path, holder: &Path) -> Error {
    let cause = format!(
        "the sandbox can't hide this, since it lies in {}, which a solution must be able to read",
        text::path(holder)
    );
    Error::new(cause, "move it out of there, or pass --no-sandbox if you trust the code").at(secret)
}

impl Permissions {
    /// The tool behind the shim of this name, if one was found.
    pub(super) fn real_tool(&self, name: impl AsRef<OsStr>) -> Option<PathBuf> {
        let name = Some(name.as_ref()).filter(|name| !name.as_encoded_bytes().contains(&b'/'))?;
        let mut tools = self.tool_folders.iter().map(|folder| folder.join(name));
        tools.find(|tool| files::is_executable(tool))
    }

    pub(super) fn with(mut self, readable: impl IntoIterator<Item = PathBuf>) -> Self {
        self.readable.extend(readable);
        self
    }

    /// Each rule slows every start, which shows in a small native program. So one that names no file in /etc
    /// gets only those that its libraries read.
    pub(super) fn for_native(mut self, executable: &Path) -> Self {
        let code = files::read(executable, 16 * MIB);
        if code.is_ok_and(|code| memchr::memmem::find(&code, b"/etc").is_none()) {
            let is_needed = |name: &Path| {
                READ_BY_LIBRARIES
                    .split_whitespace()
                    .any(|start| name.to_string_lossy().starts_with(start))
            };
            self.readable.retain(|path| path.strip_prefix("/etc").map_or(true, is_needed));
        }
        self
    }

    /// Puts the job in the sandbox. Variables that the job already sets keep their values.
    pub(super) fn confine(&self, mut job: Job, writable: Vec<PathBuf>, most_bytes: u64) -> Job {
        for (name, value) in &self.env {
            if job.env.iter().all(|(text, _)| text != name) {
                job.env.push((name.clone(), value.clone()));
            }
        }
        let readable = self.readable.clone();
        Job { access: Some(Access { readable, writable, working_folder: None, most_bytes }), ..job }
    }
}
