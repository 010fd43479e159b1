//! Puts cases into the cases folder and takes them out, with the record kept in step.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::make::Made;
use super::plan::Planned;
use super::record::{Entry, Owner, Record, digest};
use crate::base::files;
use crate::base::{Error, Generated, Result};
use crate::load::cases::{self, Case, NewCase};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Change {
    Written,
    Rewritten,
    Removed,
}

pub(super) struct CaseFolder<'a> {
    pub folder: PathBuf,
    pub record: Record,
    pub changed: &'a dyn Fn(Change, &str),
    pub done: Generated,
}

impl CaseFolder<'_> {
    /// All the cases in the folder, whoever wrote them.
    pub(super) fn cases(&self) -> Result<Vec<Case>> {
        let folders = Vec::from_iter(self.folder.exists().then(|| self.folder.clone()));
        Ok(cases::discover(&folders, Some(&self.folder), true)?.cases)
    }

    pub(super) fn may_write(&self, planned: &Planned) -> bool {
        self.record.owner(&planned.case) == Owner::Judge
    }

    pub(super) fn keep(&mut self, name: &str) {
        self.done.up_to_date += usize::from(self.record.cases[name].files.is_some());
    }

    pub(super) fn leave(&mut self, name: &str, owner: Owner) {
        let why = if owner == Owner::EditedByUser {
            "was edited"
        } else {
            "wasn't written by `judge generate`"
        };
        self.done
            .notes
            .push(format!("{name} {why}, and stays as it is; remove its files to have it made"));
    }

    /// Writes a case, whose files must be the judge's to overwrite. The case is left out if it has
    /// the same input as one of the cases named in `alike`.
    pub(super) fn put(
        &mut self,
        planned: &Planned,
        answers: &str,
        made: Made,
        alike: &[&str],
    ) -> Result<()> {
        let Planned { case, recipe, .. } = planned;
        let mut entry = Entry { recipe: recipe.clone(), reference: answers.into(), files: None };
        self.record.announce(made.digests().map(|both| (&*case.name, both)).into_iter())?;
        let input_of = |name: &&str| Some(&self.record.cases.get(*name)?.files.as_ref()?[0]);
        match made {
            Made::Nothing(reason) => {
                self.done.notes.push(format!("{} couldn't be made: {reason}", case.name));
                return self.remove(case);
            }
            Made::Files([(_, input), _])
                if alike.iter().filter_map(input_of).any(|digest| *digest == input) =>
            {
                self.remove(case)?
            }
            Made::Files(made) => {
                let (was_there, mut has_changed) = (case.input.exists(), false);
                for (path, (staged, new)) in [&case.input, &case.expected].into_iter().zip(&made) {
                    if files::hash(path).ok().map(digest).as_ref() != Some(new) {
                        files::replace(path, |out| {
                            std::io::copy(&mut File::open(staged)?, out).map(drop)
                        })?;
                        has_changed = true;
                    }
                }
                match (has_changed, was_there) {
                    (false, _) => self.done.up_to_date += 1,
                    (_, true) => self.tell(Change::Rewritten, &case.name),
                    _ => self.tell(Change::Written, &case.name),
                }
                entry.files = Some(made.map(|(_, digest)| digest));
            }
        }
        self.record.cases.insert(case.name.clone(), entry);
        self.record.pending.remove(&case.name);
        Ok(())
    }

    /// An edited case that is no longer asked for becomes the user's own.
    pub(super) fn remove_all_but(&mut self, wanted: &HashSet<&str>) -> Result<()> {
        let others = self.record.cases.keys().filter(|name| !wanted.contains(name.as_str()));
        for name in others.cloned().collect::<Vec<_>>() {
            let case = NewCase::placed(&self.folder, Path::new(&name))?;
            match self.record.owner(&case) {
                Owner::Judge => self.remove(&case)?,
                Owner::EditedByUser => self
                    .done
                    .notes
                    .push(format!("{name} is no longer asked for, but was edited, and stays")),
                Owner::User => {}
            }
            self.record.cases.remove(&name);
        }
        Ok(())
    }

    fn remove(&mut self, case: &NewCase) -> Result<()> {
        let paths: Vec<PathBuf> = case.files_in_the_way().collect();
        paths
            .iter()
            .try_for_each(|path| fs::remove_file(path).map_err(Error::on("remove it", path)))?;
        if !paths.is_empty() {
            self.tell(Change::Removed, &case.name);
        }
        self.record.cases.remove(&case.name);
        Ok(())
    }

    fn tell(&mut self, change: Change, name: &str) {
        *match change {
            Change::Written => &mut self.done.written,
            Change::Rewritten => &mut self.done.rewritten,
            Change::Removed => &mut self.done.removed,
        } += 1;
        (self.changed)(change, name);
    }
}
