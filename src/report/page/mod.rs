//! The HTML pages, which `Reported::html` and `class` ask for. Each is one file that loads nothing
//! else.
//!
//! A run may have 100,000 cases, so its page has a script that filters them. The others are plain markup.

pub(super) mod markup;
pub(super) mod problems;
pub(super) mod run;
pub(super) mod search;
pub(super) mod verification;
