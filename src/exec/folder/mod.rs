//! Where a job runs.
//!
//! `layout` decides what a temporary working folder holds, `mirror` makes it on disk and keeps it so,
//! and `stand_in` carries what a command leaves there back to the user's folder.

mod layout;
mod mirror;
mod stand_in;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use layout::{Layout, Sources};
pub(super) use mirror::{COPYING, Mirror};
pub(crate) use stand_in::StandIn;

#[derive(Debug, Clone)]
pub(crate) enum Folder {
    /// One of the user's, which all runs share.
    Real(PathBuf),
    /// Shared like a real one, but with copies of the case files.
    StandIn(Arc<StandIn>),
    /// Each runner has its own, and puts it back as it was before every run.
    Private(Arc<Layout>),
}

impl Default for Folder {
    fn default() -> Self {
        Self::Real(PathBuf::new())
    }
}
