//! Unpacks a zip file, within limits and never outside its folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use super::copies::{cached_copy, hash};
use crate::model::units::show_bytes;
use crate::model::{Error, Result, text};

const MOST_BYTES: u64 = 8 << 30;
const MOST_ENTRIES: usize = 100_000;

type Archive = ZipArchive<BufReader<File>>;

fn open(path: &Path) -> Result<Archive> {
    let file = File::open(path).map_err(Error::on("read it", path))?;
    ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(path, error))
}

fn damaged(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::new(format!("can't unpack it: {error}"), "download it again, or unpack it yourself")
        .at(path)
}

/// None for a file that is no zip file.
pub(crate) fn names_in(path: &Path) -> Vec<String> {
    let names = |archive: Archive| {
        archive.file_names().flatten().map(|name| name.replace('\\', "/")).collect()
    };
    open(path).map_or(Vec::new(), names)
}

/// Gives the folder, in the cache.
pub(crate) fn unpack(path: &Path) -> Result<PathBuf> {
    let name = path.file_stem().filter(|stem| !stem.as_encoded_bytes().starts_with(b"."));
    let name = name.unwrap_or("package".as_ref());
    let key = blake3::hash(&[hash(path)?.as_bytes(), name.as_encoded_bytes()].concat());
    let fill = |folder: &Path| {
        extract(&mut open(path)?, &folder.join(name)).map_err(|error| damaged(path, error))
    };
    Ok(cached_copy(key, fill)?.join(name))
}

fn extract(archive: &mut Archive, top: &Path) -> io::Result<()> {
    if archive.len() > MOST_ENTRIES {
        return Err(io::Error::other(format!("it has more than {MOST_ENTRIES} entries")));
    }
    fs::create_dir(top)?;
    let (mut room, mut links) = (MOST_BYTES, Vec::new());
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        // Some tools on Windows write backslashes.
        let name = entry.name()?.replace('\\', "/");
        let path = top.join(inside(Path::new(&name)).ok_or_else(|| leads_outside(&name))?);
        fs::create_dir_all(if name.ends_with('/') { &path } else { path.parent().unwrap_or(top) })?;
        if entry.is_symlink() {
            let mut target = String::new();
            entry.take(4096).read_to_string(&mut target)?;
            links.push((name, path, target));
        } else if !name.ends_with('/') {
            // Read-only, since the copy is used again.
            let mode = 0o444 | entry.unix_mode().unwrap_or(0) & 0o111;
            let mut file = File::options().write(true).create_new(true).mode(mode).open(&path)?;
            let written = io::copy(&mut entry.by_ref().take(room + 1), &mut file)?;
            let too_large =
                || io::Error::other(format!("it holds more than {}", show_bytes(MOST_BYTES)));
            room = room.checked_sub(written).ok_or_else(too_large)?;
        }
    }
    // Links come last, and their folders exist already, so nothing is written through one.
    links.iter().try_for_each(|(_, path, target)| std::os::unix::fs::symlink(target, path))?;
    let real_top = top.canonicalize()?;
    let escapes = |path: &Path| path.canonicalize().is_ok_and(|real| !real.starts_with(&real_top));
    let is_astray = |(name, path, target): &&(String, PathBuf, String)| {
        escapes(path) || inside(&Path::new(name).with_file_name("").join(target)).is_none()
    };
    links.iter().find(is_astray).map_or(Ok(()), |(name, ..)| Err(leads_outside(name)))
}

/// Without `.` and `..`, unless it leads above its start.
fn inside(relative: &Path) -> Option<PathBuf> {
    relative.components().try_fold(PathBuf::new(), |mut path, part| match part {
        Component::Normal(name) => Some(path.join(name)),
        Component::CurDir => Some(path),
        Component::ParentDir => path.pop().then_some(path),
        _ => None,
    })
}

fn leads_outside(name: &str) -> io::Error {
    io::Error::other(format!("its entry `{}` leads outside it", text::brief(name, 200)))
}
