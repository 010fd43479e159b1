//! Reads zip and tar archives. It unpacks them within size limits, and never writes outside the
//! target folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::copies::cached_copy;
use super::hash;
use crate::base::units::show_bytes;
use crate::base::{Error, Result, text};

const MOST_BYTES: u64 = 8 << 30;
const MOST_ENTRIES: usize = 100_000;

/// A browser or Canvas numbers a repeated file before its last dot, as in `hw.tar-1.gz`.
const TAR: &str = r"\.(?:tar(?: ?\(\d+\)|-\d+|-[\da-f-]{36})?(?:\.(gz|xz|bz2))?|t(gz|xz|bz2?))\z";

/// The file name without its extension, or `None` if the extension is not that of an archive.
pub(crate) fn archive_stem(name: &str) -> Option<&str> {
    Some(&name[..text::regex(&format!(r"(?i){TAR}|\.zip\z")).find(name)?.start()])
}

fn too_much(most_bytes: u64) -> io::Error {
    io::Error::other(format!("it holds more than {}", show_bytes(most_bytes)))
}

pub(crate) struct Zip {
    archive: ZipArchive<BufReader<File>>,
    /// The name of each entry, with `/` between its folders. A folder's own name ends in `/`.
    pub names: Vec<String>,
}

impl Zip {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        File::open(path).map_err(Error::on("read it", path))?;
        Self::of_any_kind(path, MOST_BYTES).map_err(|error| damaged(path, error))
    }

    fn of(file: File) -> io::Result<Self> {
        let archive = ZipArchive::new(BufReader::new(file))?;
        if archive.len() > MOST_ENTRIES {
            return Err(io::Error::other(format!("it has more than {MOST_ENTRIES} entries")));
        }
        // Some tools on Windows write backslashes.
        let decode = |name: &[u8]| text::of_name(name).replace('\\', "/");
        Ok(Self { names: archive.file_names_raw().map(decode).collect(), archive })
    }

    /// Opens a tar archive if the name has one of tar's usual extensions, and otherwise a zip file.
    /// A tar archive may hold at most `most_bytes`.
    pub(crate) fn of_any_kind(path: &Path, most_bytes: u64) -> io::Result<Self> {
        let (file, name) = (File::open(path)?, path.to_string_lossy().to_lowercase());
        let Some(found) = text::regex(TAR).captures(&name) else { return Self::of(file) };
        let file = BufReader::new(file);
        let content: Box<dyn Read> = match found.get(1).or(found.get(2)).map(|found| found.as_str())
        {
            Some("gz") => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            Some("xz") => Box::new(lzma_rust2::XzReader::new(file, true)),
            Some(_) => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
            None => Box::new(file),
        };
        // A tar archive can be read only from its start, so it is copied into a zip file.
        let (mut archive, mut zip) = (
            tar::Archive::new(content.take(2 * most_bytes)),
            ZipWriter::new(tempfile::tempfile()?),
        );
        let (stored, mut bytes) =
            (SimpleFileOptions::default().compression_method(CompressionMethod::Stored), 0u64);
        for entry in archive.entries()?.take(MOST_ENTRIES + 1) {
            let mut entry = entry?;
            let (name, kind) = (text::of_name(&entry.path_bytes()), entry.header().entry_type());
            bytes = bytes.saturating_add(entry.size());
            if bytes > most_bytes {
                return Err(too_much(most_bytes));
            } else if kind.is_file() {
                zip.start_file(name, stored)?;
                io::copy(&mut entry, &mut zip)?;
            } else if kind.is_dir() {
                zip.add_directory(name, stored)?;
            } else if kind.is_symlink() || kind.is_hard_link() {
                zip.add_symlink(name, "", stored)?;
            }
        }
        Self::of(zip.finish()?)
    }

    /// The content of an entry. `None` for a link.
    pub(crate) fn file(&mut self, index: usize) -> io::Result<Option<impl Read + '_>> {
        Ok(Some(self.archive.by_index(index)?).filter(|entry| !entry.is_symlink()))
    }
}

/// Writes an archive's files below a folder, up to a total size.
pub(crate) struct Extractor {
    top: PathBuf,
    most_bytes: u64,
    bytes: u64,
}

impl Extractor {
    pub(crate) fn new(top: PathBuf, most_bytes: u64) -> io::Result<Self> {
        fs::create_dir(&top).map(|()| Self { top, most_bytes, bytes: 0 })
    }

    /// Returns the path to which the entry of this name is written, and creates its parent folders.
    pub(crate) fn place(&self, name: &Path) -> io::Result<PathBuf> {
        let path = self.top.join(resolve_inside(name).ok_or_else(|| leads_outside(name))?);
        fs::create_dir_all(path.parent().unwrap_or(&self.top)).map(|()| path)
    }

    /// Writes a new file, and returns its size.
    pub(crate) fn write(&mut self, path: &Path, content: impl Read, mode: u32) -> io::Result<u64> {
        let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
        let written = io::copy(&mut content.take(self.most_bytes - self.bytes + 1), &mut file)?;
        self.bytes += written;
        match self.bytes > self.most_bytes {
            true => Err(too_much(self.most_bytes)),
            false => Ok(written),
        }
    }
}

fn damaged(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::new(format!("can't unpack it: {error}"), "download it again, or unpack it yourself")
        .at(path)
}

/// The names of a zip file's entries. The list is empty for any other file.
pub(crate) fn names_in(path: &Path) -> Vec<String> {
    Zip::open(path).map_or(Vec::new(), |zip| zip.names)
}

/// Unpacks a zip file into the cache, and returns the folder there.
pub(crate) fn unpack(path: &Path) -> Result<PathBuf> {
    let name = path.file_stem().filter(|stem| !stem.as_encoded_bytes().starts_with(b"."));
    let name = name.unwrap_or("package".as_ref());
    let key = blake3::hash(&[hash(path)?.as_bytes(), name.as_encoded_bytes()].concat());
    let fill = |folder: &Path| {
        extract(Zip::open(path)?, &folder.join(name)).map_err(|error| damaged(path, error))
    };
    Ok(cached_copy(key, fill)?.join(name))
}

fn extract(Zip { mut archive, names }: Zip, top: &Path) -> io::Result<()> {
    let (mut extractor, mut links) = (Extractor::new(top.into(), MOST_BYTES)?, Vec::new());
    for (index, name) in names.into_iter().enumerate() {
        let (entry, path) = (archive.by_index(index)?, extractor.place(Path::new(&name))?);
        if name.ends_with('/') {
            fs::create_dir_all(path)?;
        } else if entry.is_symlink() {
            links.push((name, path, io::read_to_string(entry.take(4096))?));
        } else {
            // Read-only, since the copy is used again.
            let mode = 0o444 | entry.unix_mode().unwrap_or(0) & 0o111;
            extractor.write(&path, entry, mode)?;
        }
    }
    // Links come last, and their folders exist already, so nothing is written through one.
    links.iter().try_for_each(|(_, path, target)| std::os::unix::fs::symlink(target, path))?;
    let real_top = top.canonicalize()?;
    let escapes = |path: &Path| path.canonicalize().is_ok_and(|real| !real.starts_with(&real_top));
    let is_outside = |(name, path, target): &&(String, PathBuf, String)| {
        escapes(path) || resolve_inside(&Path::new(name).with_file_name("").join(target)).is_none()
    };
    links.iter().find(is_outside).map_or(Ok(()), |(name, ..)| Err(leads_outside(Path::new(name))))
}

/// Resolves `.` and `..` in a relative path. Returns `None` if the path leads above its start.
fn resolve_inside(relative: &Path) -> Option<PathBuf> {
    relative.components().try_fold(PathBuf::new(), |mut path, part| match part {
        Component::Normal(name) => Some(path.join(name)),
        Component::CurDir => Some(path),
        Component::ParentDir => path.pop().then_some(path),
        _ => None,
    })
}

fn leads_outside(name: &Path) -> io::Error {
    io::Error::other(format!(
        "its entry `{}` leads outside it",
        text::brief(name.as_os_str().as_encoded_bytes(), 200)
    ))
}
