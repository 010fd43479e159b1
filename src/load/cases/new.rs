//! Writes a new case, never outside the cases folder and never over an existing file.

use std::path::{Component, Path, PathBuf};

use crate::base::files::{self, Blob};
use crate::base::{Error, Result, text};

pub(crate) struct NewCase {
    pub name: String,
    pub input: PathBuf,
    pub expected: PathBuf,
}

impl NewCase {
    /// The name may also be a path that leads into the cases folder, as a shell completes it.
    pub(crate) fn named(folder: &Path, name: &Path) -> Result<Self> {
        let starts = [files::absolute(Path::new(".")), folder.parent().unwrap_or(folder).into()];
        let mut paths = starts
            .iter()
            .filter(|start| name.is_absolute() || !start.starts_with(folder))
            .map(|start| files::absolute(&start.join(name)));
        let inner = paths.find_map(|path| Some(path.strip_prefix(folder).ok()?.to_path_buf()));
        let is_folder = name.as_os_str().as_encoded_bytes().ends_with(b"/");
        let case = Self::placed(folder, inner.as_deref().filter(|_| !is_folder).unwrap_or(name))?;
        match case.files_in_the_way().next() {
            Some(taken) => Err(files::exists_already(&taken)),
            None => Ok(case),
        }
    }

    /// The existing files that already make a case of this name.
    pub(crate) fn files_in_the_way(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let all = [self.input.clone(), self.expected.clone(), self.input.with_extension("ans")];
        all.into_iter().filter(|path| path.symlink_metadata().is_ok())
    }

    /// Checks the name and works out the paths. Unlike `named`, this allows the files to exist.
    pub(crate) fn placed(folder: &Path, name: &Path) -> Result<Self> {
        let refuse = |cause: &str| {
            Err(Error::new(
                format!("the name {name:?} {cause}"),
                "use one such as gravity/two-gaps",
            ))
        };
        let Some(given) = name
            .to_str()
            .filter(|name| !name.is_empty() && !name.ends_with('/') && text::escape(name) == *name)
        else {
            return refuse("is empty, ends with a slash or holds a control character");
        };
        if !name.components().all(|part| matches!(part, Component::Normal(_))) {
            return refuse("leads outside the cases folder");
        }
        if name.iter().any(|part| files::is_clutter(Path::new(part))) {
            return refuse("is hidden or looks like a backup, so the case would never run");
        }
        let name = given.strip_suffix(".in").unwrap_or(given).to_string();
        let [input, expected] = ["in", "out"].map(|ending| folder.join(format!("{name}.{ending}")));
        let real = input
            .ancestors()
            .skip(1)
            .take_while(|above| above.starts_with(folder))
            .find_map(|above| above.canonicalize().ok());
        if real
            .zip(folder.canonicalize().ok())
            .is_some_and(|(real, folder)| !real.starts_with(folder))
        {
            return refuse("leads outside the cases folder, through a link");
        }
        Ok(Self { name, input, expected })
    }

    /// Writes both files, or neither.
    pub(crate) fn write(&self, input: &Blob, expected: &Blob) -> Result<()> {
        files::create(&self.expected, expected.reader(0))?;
        files::create(&self.input, input.reader(0))
            .inspect_err(|_| drop(std::fs::remove_file(&self.expected)))
    }
}
