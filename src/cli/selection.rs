//! The flags that choose among the cases.

use crate::commands::run::Selection;
use crate::load::{Filter, Request, repository};

#[derive(clap::Args)]
#[command(next_help_heading = "Which cases")]
pub(super) struct SelectionFlags {
    /// Only the cases whose name or group matches; may repeat
    #[arg(long, value_name = "GLOB")]
    filter: Vec<Filter>,
    /// Leave out the problems, solutions and cases that match; may repeat
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Filter>,
    /// Only the problems that a change since this git revision can affect
    #[arg(long, value_name = "REV")]
    changed: Option<String>,
    /// Only the cases that failed when they last ran
    #[arg(long, conflicts_with = "shard")]
    failed: bool,
    /// Only every Nth case or problem, from the Kth on; `judge merge` joins them
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
}

pub(super) fn shard(text: &str) -> Result<(usize, usize), String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or_else(|| "expected K/N with K from 1 to N, such as 2/3".into())
}

impl SelectionFlags {
    pub(super) fn selection(&self, request: &Request) -> Selection {
        Selection {
            filters: self.filter.clone(),
            excluded: repository::exclusions(request, &self.exclude),
            only_failed: self.failed,
            changed_since: self.changed.clone(),
            shard: self.shard,
        }
    }
}
