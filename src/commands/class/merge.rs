//! Joins the JSON reports of a class's shards into the result that one run would have given.

use std::path::PathBuf;

use crate::base::{Class, Result, Shard};
use crate::commands::shards::{self, Report};

impl Report for Class {
    const NAME: &str = "class";

    fn shard(&self) -> Option<&Shard> {
        self.shard.as_ref()
    }

    fn len(&self) -> usize {
        self.submissions.len()
    }
}

pub(crate) fn merge(paths: &[PathBuf]) -> Class {
    join(paths).unwrap_or_else(|error| Class::failed(&error))
}

fn join(paths: &[PathBuf]) -> Result<Class> {
    let mut classes: Vec<Class> = shards::read_all(paths)?;
    let shares = classes.iter_mut().map(|class| std::mem::take(&mut class.submissions));
    let mut submissions = shards::interleave(shares);
    if classes[0].shard.is_some() {
        super::set_up::withdraw_zeros_if_all_fail(&mut submissions);
    }
    Ok(Class {
        notes: classes[0].notes.clone(),
        inferences: classes[0].inferences.clone(),
        wall_ms: classes.iter().map(|class| class.wall_ms).fold(0.0, f64::max),
        ..Class::new(submissions)
    })
}
