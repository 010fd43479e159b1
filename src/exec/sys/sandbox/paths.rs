//! The Landlock rules of a job: which files it may read and write, and that it signals only its own processes.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetError, Scope, make_bitflags,
};

use crate::exec::Access;

/// The first version of Landlock that can keep signals inside the sandbox. It came with Linux 6.12.
const VERSION: ABI = ABI::V6;

/// A job may not make links, named pipes or devices. The judge reads and writes in these folders
/// too, and a link would make it do so elsewhere on the job's behalf.
const WRITING: BitFlags<AccessFs> = make_bitflags!(AccessFs::{
    WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
});

const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

pub(super) fn ruleset(access: &Access) -> io::Result<OwnedFd> {
    let lacking = || io::Error::other("its kernel has no Landlock, or one that is too old");
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let handling = strict.handle_access(AccessFs::from_all(VERSION));
    let empty = handling.and_then(|own| own.scope(Scope::from_all(VERSION))?.create());

    let reading = AccessFs::from_read(VERSION);
    let rules = DEVICES
        .iter()
        .map(|path| (Path::new(path), AccessFs::ReadFile | AccessFs::WriteFile))
        .chain(access.readable.iter().map(|path| (path.as_path(), reading)))
        .chain(access.writable.iter().map(|path| (path.as_path(), reading | WRITING)))
        .filter_map(|(path, rights)| {
            let rights = if path.is_dir() { rights } else { rights & AccessFs::from_file(VERSION) };
            Some(Ok::<_, RulesetError>(PathBeneath::new(PathFd::new(path).ok()?, rights)))
        });
    let filled = empty.map_err(|_| lacking())?.add_rules(rules).map_err(io::Error::other)?;
    Option::from(filled).ok_or_else(lacking)
}
