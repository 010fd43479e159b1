//! The judging sites in `sites.toml`: how each one judges, and how to recognise its statements.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, de};

use super::units::Time;
use super::{Allowances, Mode, text};

static SITES: LazyLock<Vec<Site>> = LazyLock::new(|| {
    let rows: BTreeMap<String, Site> =
        toml::from_str(include_str!("sites.toml")).expect("the embedded table is valid");
    rows.into_iter().map(|(name, row)| Site { name, ..row }).collect()
});

/// Strings by which a site's page is recognised. The page must contain all of them.
pub(crate) type Sign = Vec<String>;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Site {
    #[serde(skip)]
    pub name: String,
    /// `None` for the row that stands for no site.
    pub title: Option<String>,
    pub hosts: Vec<String>,
    /// Its problems are functions, and not programs that read stdin.
    pub takes_functions: bool,
    /// What only its pages have. That counts for more than a link to one of the `hosts`.
    pub signs: Vec<Sign>,
    /// What counts only where nothing else shows a site.
    pub weak_signs: Vec<Sign>,
    /// How it may compare, with the likeliest first.
    pub compare: Vec<Mode>,
    pub any_case: Option<AnyCase>,
    /// The time limit of a problem that gives none.
    pub time: Option<Time>,
    pub allowance: Allowances,
    /// With these words, a page takes the allowances away.
    pub no_extra_time: Option<String>,
    pub no_extra_memory: Option<String>,
    /// What a page calls each language where it gives that a limit of its own, as in `Java 11: 2 초`.
    pub page_names: BTreeMap<String, Vec<String>>,
    /// It calls a function on all cases in one process.
    pub shares_process: bool,
    pub has_pypy: bool,
    pub language: BTreeMap<String, SiteLanguage>,
    /// By language, under the names that a source imports.
    pub libraries: BTreeMap<String, Vec<String>>,
}

/// The words whose letters may be in either case.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum AnyCase {
    All,
    YesNo,
}

/// What a site adds to a row of the table of languages.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SiteLanguage {
    /// For the compiler.
    pub flags: Vec<String>,
    /// For the runtime.
    pub options: Vec<String>,
    /// It builds with the language's `checks`.
    pub is_sanitized: bool,
}

impl Site {
    pub(crate) fn all() -> &'static [Self] {
        &SITES
    }

    pub(crate) fn named(name: &str) -> Result<&'static Self, String> {
        SITES.iter().find(|site| site.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Vec::from_iter(SITES.iter().map(|site| site.name.as_str()));
            format!("`{}` is no known site; use one of {}", text::brief(name, 60), names.join(", "))
        })
    }

    pub(crate) fn of_url(url: &str) -> Option<&'static Self> {
        let host = format!(".{}", url.split_once("://")?.1.split(['/', ':', '?']).next()?);
        SITES.iter().find(|site| site.hosts.iter().any(|text| host.ends_with(&format!(".{text}"))))
    }

    /// The line of a `judge.toml` that selects this site.
    pub(crate) fn assignment(&self) -> String {
        format!("site = \"{}\"\n", self.name)
    }
}

impl<'de> Deserialize<'de> for &'static Site {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Site::named(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
