//! Where a job runs.
//!
//! `planner` decides the `layout` of a temporary working folder, with the help of `mentions`. `mirror` makes
//! it on disk and keeps it so, and `stand_in` carries what a command leaves there back to the user's folder.

mod layout;
mod mentions;
mod mirror;
mod planner;
mod stand_in;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use layout::Layout;
pub(crate) use mentions::Mentions;
pub(super) use mirror::{COPYING, Mirror};
pub(crate) use planner::{Origin, Purpose, plan};
pub(crate) use stand_in::StandIn;

#[derive(Debug, Clone)]
pub(crate) enum Folder {
    /// One of the user's folders, which all runs share.
    Real(PathBuf),
    /// All runs share it like a real folder, but a write to a case file there never reaches the
    /// real file.
    StandIn(Arc<StandIn>),
    /// Each runner has its own copy of this layout, and restores the copy before every run.
    Private(Arc<Layout>),
}
