//! Where a job runs.
//!
//! `planner` decides the `layout` of a private folder when `grade` has built a program. `private`
//! makes that folder on disk for each runner, and restores it between runs.

mod layout;
mod planner;
mod private;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use layout::Layout;
pub(crate) use planner::{Contents, plan};
pub(super) use private::{COPYING, PrivateFolder};

#[derive(Debug, Clone)]
pub(crate) enum Folder {
    /// One of the user's folders, which all runs share. The job may write whatever the user may.
    Real(PathBuf),
    /// Each runner has its own copy of this layout, and restores the copy before every run. Where the
    /// kernel can see to it, the job writes only there and in other temporary folders.
    Private(Arc<Layout>),
}
