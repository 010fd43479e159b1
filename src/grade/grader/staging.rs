//! Gives a package's programs their constants and included files, in a copy.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::units::MIB;
use crate::base::{Error, ProgramKind, ProgramSpec, Result};
use crate::load::{Additions, Problem};

const LARGEST_FILE: u64 = 256 * MIB;

/// The content of each file, and whether it is executable, by its path in the program.
type Contents = BTreeMap<PathBuf, (Vec<u8>, bool)>;

impl Problem {
    /// Gives the spec of the copy, or the same spec if the package changes nothing in the program.
    pub(super) fn staged(&self, spec: &ProgramSpec, is_submission: bool) -> Result<ProgramSpec> {
        let mut spec = spec.clone();
        let (Some(package), Some(path)) = (self.package(), spec.path().map(Path::to_path_buf))
        else {
            return Ok(spec);
        };
        let additions = &package.additions;
        spec.hints.build_time = additions.build_time.filter(|_| is_submission);
        let language = || self.builder.language_of(&spec).filter(|_| is_submission);
        let included = additions
            .has_included_files()
            .then(language)
            .flatten()
            .and_then(|own| additions.included(&own));
        // A solution from elsewhere doesn't know of the constants.
        let takes_constants = spec.own_files.is_some() && additions.has_constants();
        if included.is_none() && !takes_constants {
            return Ok(spec);
        }
        let own = spec.own_files.clone().unwrap_or(path.clone());
        let original = read(&own, &Additions::default())?;
        let mut contents = if takes_constants { read(&own, additions)? } else { original.clone() };
        contents.extend(
            included.map(|folder| read(folder, additions)).transpose()?.unwrap_or_default(),
        );
        // A program that can't be read must fail as such, and not as the included files alone.
        if contents == original || original.is_empty() {
            return Ok(spec);
        }
        // Among several programs in a folder, the one that has the folder's name is started.
        let name = if own.is_dir() { own.file_name() } else { own.file_stem() }.unwrap_or_default();
        let top = write(name.as_ref(), &contents)?;
        let start = match path.strip_prefix(&own) {
            Ok(entry) if path != own => top.join(entry),
            _ if included.is_none() && own.is_file() => {
                top.join(own.file_name().unwrap_or_default())
            }
            _ => top.clone(),
        };
        Ok(ProgramSpec { kind: ProgramKind::File(start), own_files: Some(top), ..spec })
    }
}

fn read(top: &Path, additions: &Additions) -> Result<Contents> {
    let file = |(name, path): (PathBuf, PathBuf)| {
        Ok((
            name,
            (
                additions.with_constants(files::read(&path, LARGEST_FILE)?),
                files::is_executable(&path),
            ),
        ))
    };
    files::files_under(top).into_iter().map(file).collect()
}

fn write(name: &Path, contents: &Contents) -> Result<PathBuf> {
    let mut key = blake3::Hasher::new();
    for (path, (bytes, is_executable)) in contents {
        key.update(format!("{name:?}{path:?}{is_executable}{}", blake3::hash(bytes)).as_bytes());
    }
    let fill = |folder: &Path| {
        contents.iter().try_for_each(|(path, (bytes, is_executable))| {
            let path = folder.join(name).join(path);
            files::create(&path, &bytes[..])?;
            let mode = Permissions::from_mode(if *is_executable { 0o555 } else { 0o444 });
            fs::set_permissions(&path, mode).map_err(Error::on("write it", &path))
        })
    };
    Ok(files::cached_copy(key.finalize(), fill)?.join(name))
}
