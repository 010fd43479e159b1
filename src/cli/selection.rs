//! Which of the cases a run takes: by name, by their last result, or by shard.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::last_failures::LastFailures;
use crate::config::{Filter, Settings};
use crate::files;
use crate::model::{Error, ProgramKind, Result, Shard, text};
use crate::suite::{Case, LARGEST_CASE_FILE};

#[derive(clap::Args)]
#[command(next_help_heading = "Which cases")]
pub(super) struct SelectionFlags {
    /// Only the cases whose name or group matches; may repeat
    #[arg(long, value_name = "GLOB")]
    filter: Vec<Filter>,
    /// Only the cases that failed when they last ran
    #[arg(long, conflicts_with = "shard")]
    failed: bool,
    /// Only every Nth case, from the Kth on; `judge merge` joins the reports
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
}

fn shard(text: &str) -> std::result::Result<(usize, usize), String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or_else(|| "expected K/N with K from 1 to N, such as 2/3".into())
}

impl SelectionFlags {
    /// Only a shard may come out empty.
    pub(super) fn select(&self, context: &Context) -> Result<(Vec<Case>, Option<Shard>)> {
        let mut cases = context.cases()?;
        if let Some(idle) =
            self.filter.iter().find(|filter| !cases.iter().any(|case| filter.matches(&case.name)))
        {
            let cause = format!(
                "the filter `{idle}` matches none of the {}",
                text::count(cases.len(), "case")
            );
            return Err(Error::new(
                cause,
                format!("names look like `{}`, and `*` stands for any text", cases[0].name),
            ));
        }
        cases.retain(|case| {
            self.filter.is_empty() || self.filter.iter().any(|filter| filter.matches(&case.name))
        });
        if self.failed {
            let failed = LastFailures::of(context).files;
            cases.retain(|case| failed.contains(&*case.file().to_string_lossy()));
            if cases.is_empty() {
                return Err(Error::new(
                    "no failures to rerun: none of these cases failed when it last ran",
                    "run without --failed",
                ));
            }
        }
        let Some((index, count)) = self.shard else { return Ok((cases, None)) };
        let shard = Shard { index, count, cases: cases.len(), suite: fingerprint(&cases, context) };
        Ok((cases.into_iter().skip(index - 1).step_by(count).collect(), Some(shard)))
    }
}

/// The same on any machine that has the same cases, rules and solution.
fn fingerprint(cases: &[Case], context: &Context) -> String {
    let mut hasher = blake3::Hasher::new();
    let content = |path: &Path| {
        let blob = files::open(path, LARGEST_CASE_FILE).ok()?;
        Some(blake3::Hasher::new().update_reader(blob.reader(0)).ok()?.finalize())
    };
    for case in cases {
        let parts = (
            &case.name,
            content(case.file()),
            case.expected_file().map(content),
            context.settings.rules_for(&case.name),
        );
        hasher.update(format!("{parts:?}").as_bytes());
    }
    for spec in context.settings.judging_programs() {
        let is_source = |path: &&PathBuf| !files::is_compiled(path);
        let source = if let ProgramKind::File(path) = &spec.kind {
            Some(path).filter(is_source).and_then(|path| content(path))
        } else {
            None
        };
        hasher.update(format!("{}{source:?}", spec.name()).as_bytes());
    }
    let Settings { schema, style, protocol, .. } = &context.settings;
    hasher.update(format!("{schema:?}{style:?}{protocol:?}").as_bytes());
    hasher.finalize().to_hex()[..32].into()
}
