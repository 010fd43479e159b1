//! Reads a problem package into a [`Problem`]: ICPC's legacy and 2025-09 formats, and Polygon's.
//! `request` calls [`read`], and `repository` asks which folders are packages.
//!
//! Real packages bend their specifications, so unknown keys and folders are ignored. An unsupported
//! feature that would change a verdict causes an error or a warning.

mod additions;
mod data;
mod find;
mod icpc;
mod ignored;
mod polygon;
mod programs;
mod scoring;
mod submissions;
mod yaml;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

pub(crate) use additions::Additions;
pub(crate) use find::is_archive;
pub(super) use find::{is_bare, is_manifest, is_package, is_zipped_package, package_of, unpacked};
pub(crate) use polygon::PolygonTest;

use super::{Expectation, Problem};
use crate::base::{Error, Result, Rules, Scheme, groups_of};

const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const ICPC_FILE: &str = "problem.yaml";
const POLYGON_FILE: &str = "problem.xml";

/// The solutions whose expected results are known, and then the names of the others, each with the
/// reason why it is passed over.
type KnownSolutions = (Vec<Expectation>, Vec<(String, String)>);

#[derive(Debug, Clone, Default)]
pub(crate) struct Package {
    /// What `judge verify` can't run, and why.
    pub unsupported: Vec<(String, String)>,
    pub warnings: Vec<String>,
    /// Remarks that only `judge verify` shows.
    pub notes: Vec<String>,
    /// It has an input validator in a language that the judge never runs.
    pub has_unrun_validator: bool,
    pub tests: Tests,
    pub additions: Additions,
    pub(super) submissions: Vec<Expectation>,
    /// The rules of each case or group, by its name. The empty name stands for the whole package.
    rules: BTreeMap<String, Rules>,
    scoring: SchemeSource,
    pub(super) is_scored: bool,
    pub(super) states_time_limit: bool,
    pub(super) margins: Margins,
    /// A submission still passes if it meets its requirements only when the time limit is stretched
    /// by the upper margin.
    pub(super) gives_extra_time: bool,
}

/// Where a package's cases are.
#[derive(Debug, Clone, Default)]
pub(crate) enum Tests {
    /// The cases are in `data/sample` and `data/secret`. `are_generated` says whether
    /// `generators.yaml` lists secret cases.
    Icpc {
        are_generated: bool,
    },
    /// The cases are anywhere in `data`, under any of the usual names.
    #[default]
    Loose,
    Polygon(Vec<PolygonTest>),
}

#[derive(Debug, Clone)]
enum SchemeSource {
    /// The groups follow from the folders that the cases turn out to be in.
    ByFolder(scoring::FolderScoring),
    Stated(Scheme),
}

impl Default for SchemeSource {
    fn default() -> Self {
        Self::Stated(Scheme::default())
    }
}

/// How far a time limit must stay from the times of the known solutions.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Margins {
    /// The limit is at least this many times the slowest time of a solution that must pass.
    pub below: f64,
    /// A solution that must time out takes at least this many times the limit.
    pub above: f64,
    /// The limit is a multiple of so many seconds.
    pub resolution: f64,
    /// Whether a limit that breaks these margins is a fault.
    pub are_binding: bool,
}

/// The default margins are those of the 2025-09 format.
impl Default for Margins {
    fn default() -> Self {
        Self { below: 2.0, above: 1.5, resolution: 1.0, are_binding: false }
    }
}

impl Margins {
    /// The smallest time limit that leaves a solution with this time the margin `below`.
    pub(crate) fn limit_for(&self, slowest_ms: f64) -> Duration {
        let steps = (slowest_ms / 1000.0 * self.below / self.resolution).ceil().max(1.0);
        Duration::from_secs_f64((steps * self.resolution).clamp(0.001, 86_400.0))
    }
}

impl Package {
    /// The rules of the case itself, or of the nearest group above it that has any.
    pub(super) fn rules_for(&self, case_name: &str) -> Option<&Rules> {
        let mut names = [case_name].into_iter().chain(groups_of(case_name).rev()).chain([""]);
        names.find_map(|name| self.rules.get(name))
    }

    pub(super) fn scheme(&self, case_names: &[&str]) -> Result<Scheme> {
        match &self.scoring {
            SchemeSource::ByFolder(folders) => folders.scheme(case_names, self.is_scored),
            SchemeSource::Stated(scheme) => Ok(scheme.clone()),
        }
    }
}

pub(super) fn read(root: &Path) -> Result<Problem> {
    if find::is_icpc(root) || !find::is_polygon(root) {
        icpc::read(root)
    } else {
        polygon::read(root)
    }
}

fn unsupported(what: &str, file: &Path) -> Error {
    let is_polygon = file.ends_with(POLYGON_FILE);
    Error::new(
        format!("{what} aren't supported, so this package can't be judged"),
        format!("use {} for it", if is_polygon { "Polygon" } else { "problemtools or BAPCtools" }),
    )
    .at(file)
}
