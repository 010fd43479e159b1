//! The Landlock rules of a job: which files it may read and write, and that it signals only its own processes.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, make_bitflags,
    path_beneath_rules,
};

use crate::exec::Access;

const WRITING: BitFlags<AccessFs> = make_bitflags!(AccessFs::{
    WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
});

/// These are allowed only in a solution's working folder. In the other folders the judge reads and writes by
/// name, and a link would make it do so elsewhere on the job's behalf.
const LINKS_AND_PIPES: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ MakeSym | MakeFifo });

const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// The newest version of Landlock that works here, up to 6. Each is tried, since some kernels report one that
/// they then refuse.
pub(super) fn version() -> io::Result<u32> {
    static VERSION: LazyLock<Option<u32>> = LazyLock::new(|| {
        // The variable lets the tests take the paths of older kernels, and with 0 that of other systems.
        let newest = std::env::var("JUDGE_TEST_LANDLOCK").ok().and_then(|text| text.parse().ok());
        (1..=newest.unwrap_or(6)).rev().find(|&version| forbidding_all(version).is_ok())
    });
    VERSION.ok_or_else(|| io::Error::other("its kernel has no Landlock"))
}

fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

fn forbidding_all(version: u32) -> Result<RulesetCreated, RulesetError> {
    let abi = ABI::from(version as i32);
    let files = strict().handle_access(AccessFs::from_all(abi))?;
    if version < 6 { files.create() } else { files.scope(Scope::from_all(abi))?.create() }
}

pub(super) fn ruleset(access: &Access) -> io::Result<OwnedFd> {
    let version = version()?;
    let abi = ABI::from(version as i32);
    let reading = AccessFs::from_read(abi);
    let rules = DEVICES
        .iter()
        .map(|path| (Path::new(path), AccessFs::ReadFile | AccessFs::WriteFile))
        .chain(access.readable.iter().map(|path| (path.as_path(), reading)))
        .chain(access.writable.iter().map(|path| (path.as_path(), reading | WRITING)))
        .chain(access.working_folder.iter().map(|path| (path.as_path(), LINKS_AND_PIPES)))
        .filter_map(|(path, rights)| {
            let known =
                if path.is_dir() { AccessFs::from_all(abi) } else { AccessFs::from_file(abi) };
            Some(Ok::<_, RulesetError>(PathBeneath::new(PathFd::new(path).ok()?, rights & known)))
        });
    let filled = forbidding_all(version).and_then(|ruleset| ruleset.add_rules(rules));
    Option::from(filled.map_err(io::Error::other)?).ok_or(io::ErrorKind::Unsupported.into())
}

/// Keeps the calling thread and its later children from writing outside these folders.
pub(in crate::exec) fn write_only_in(writable: &[PathBuf]) -> io::Result<()> {
    // Later versions count the control of devices as writing.
    let writing = AccessFs::from_write(ABI::from(version()?.min(3) as i32));
    let ruleset = strict().handle_access(writing).and_then(Ruleset::create);
    let filled =
        ruleset.and_then(|ruleset| ruleset.add_rules(path_beneath_rules(writable, writing)));
    filled.and_then(RulesetCreated::restrict_self).map(drop).map_err(io::Error::other)
}
