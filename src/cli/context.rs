//! What every command that runs programs starts from: settings, cases and workers.

use std::path::{Path, PathBuf};

use super::options::{Common, JudgingFlags};
use crate::config::{FILE_NAME, Settings};
use crate::engine::pool::Pool;
use crate::exec::Cancel;
use crate::files;
use crate::model::{Error, ProgramSpec, Result, Setup};
use crate::program::Builder;
use crate::report::{self, Verbosity};
use crate::suite::{self, Case};

pub(super) struct Context {
    pub settings: Settings,
    /// Absolute, and never empty.
    pub paths: Vec<PathBuf>,
    pub pool: Pool,
    pub builder: Builder,
    pub verbosity: Verbosity,
}

impl Context {
    pub(super) fn new(
        paths: &[PathBuf],
        common: &Common,
        flags: &JudgingFlags,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut paths: Vec<PathBuf> = paths.iter().map(|path| files::absolute(path)).collect();
        let here = files::absolute(Path::new("."));
        let mut settings =
            Settings::load(common.config.as_deref(), paths.first().unwrap_or(&here))?;
        flags.apply(&mut settings);
        if paths.is_empty() {
            paths.push(settings.cases_folder());
        }
        let builder = Builder::new(&settings.languages)
            .map_err(|error| error.at(settings.file.as_ref().unwrap_or(&here)))?;
        Ok(Self {
            settings,
            paths,
            pool: Pool::new(flags.jobs(), cancel),
            builder,
            verbosity: common.verbosity(),
        })
    }

    /// Where the names of cases start, if the settings say.
    fn home(&self) -> Option<PathBuf> {
        self.settings.file.as_ref().map(|_| self.settings.cases_folder())
    }

    /// At least one for each path.
    pub(super) fn cases(&self) -> Result<Vec<Case>> {
        let usual = self.settings.cases_folder();
        if self.paths == [usual.clone()] && usual.symlink_metadata().is_err() {
            let next_step = "name the folder that holds the cases, or start one with `judge init`";
            return Err(Error::new("no cases: there is no such folder", next_step).at(&usual));
        }
        let packages = self
            .paths
            .iter()
            .filter(|_| self.settings.package.is_none())
            .flat_map(|path| crate::config::packages_under(path));
        if let Some(package) = packages.into_iter().next() {
            return Err(Error::new("this ICPC package has rules of its own", "grade it by itself")
                .at(&package));
        }
        let suite = if self.settings.package.is_some() {
            suite::discover_package(&usual, &self.paths)
        } else {
            suite::discover(&self.paths, self.home().as_deref(), false)
        }?;
        suite.warnings.iter().take(10).for_each(|warning| report::warn(warning));
        if self.paths == [usual] {
            let is_idle = |filter: &&crate::config::Filter| {
                !suite.cases.iter().any(|case| filter.matches(&case.name))
            };
            let mut idle: Vec<String> =
                self.settings.override_filters().filter(is_idle).map(ToString::to_string).collect();
            idle.dedup();
            idle.iter().for_each(|filter| {
                report::warn(&format!("the [[override]] for `{filter}` matches no case"))
            });
        }
        Ok(suite.cases)
    }

    /// For a search, which can do without. `is_named` if the user gave the path.
    pub(super) fn cases_if_any(&self, is_named: bool) -> Result<Vec<Case>> {
        if !is_named && !self.paths[0].exists() {
            return Ok(Vec::new());
        }
        if self.settings.package.is_some() {
            self.cases()
        } else {
            Ok(suite::discover(&self.paths, self.home().as_deref(), true)?.cases)
        }
    }

    pub(super) fn setup(&self) -> Result<Setup> {
        Ok(Setup {
            settings: self.settings.file.as_deref().map(crate::model::text::path),
            solution: self.solution()?.label(),
            limits: self.settings.rules().limits.into(),
            ..Setup::default()
        })
    }

    pub(super) fn solution(&self) -> Result<ProgramSpec> {
        let next_step = format!("pass -s FILE or -c 'CMD', or set `solution` in {FILE_NAME}");
        self.settings.solution.clone().ok_or_else(|| Error::new("no solution to grade", next_step))
    }

    /// A file written outside a package's layout would never be run.
    pub(super) fn refuse_packages(&self) -> Result<()> {
        let error = Error::new(
            "the judge doesn't write cases into an ICPC package",
            "put X.in and X.ans under data/secret yourself",
        );
        self.settings.package.as_ref().map_or(Ok(()), |_| Err(error.at(&self.settings.folder)))
    }
}
