//! The flags that choose among the cases.

use crate::commands::run::Selection;
use crate::load::Filter;

#[derive(clap::Args)]
#[command(next_help_heading = "Which cases")]
pub(super) struct SelectionFlags {
    /// Only the cases whose name or group matches; may repeat
    #[arg(long, value_name = "GLOB")]
    filter: Vec<Filter>,
    /// Only the cases that failed when they last ran
    #[arg(long, conflicts_with = "shard")]
    failed: bool,
    /// Only every Nth case, from the Kth on; `judge merge` joins them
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
    pub(super) fn selection(&self) -> Selection {
        Selection { filters: self.filter.clone(), only_failed: self.failed, shard: self.shard }
    }
}
