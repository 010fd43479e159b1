//! Limits only where a process writes, with any version of Landlock. This guards against mistakes, not attacks.

use std::io;
use std::path::PathBuf;

use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    path_beneath_rules,
};

use super::filter;

/// Keeps the calling thread and its later children from writing outside these folders.
pub(in crate::exec) fn limit_writes(writable: &[PathBuf]) -> io::Result<()> {
    // The variable lets the tests take the paths of older kernels, and with 0 that of other systems.
    let newest = std::env::var("JUDGE_TEST_LANDLOCK").ok().and_then(|text| text.parse().ok());
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    // Version 2 allows renames from one folder to another, and version 3 covers truncation.
    let mut versions = [ABI::V3, ABI::V2, ABI::V1].into_iter();
    let (version, ruleset) = versions
        .find_map(|version| {
            let ruleset = strict().handle_access(AccessFs::from_write(version)).ok()?;
            newest.is_none_or(|own: u32| version as u32 <= own).then_some((version, ruleset))
        })
        .ok_or_else(|| io::Error::other("it has no Landlock"))?;
    let rules = path_beneath_rules(writable, AccessFs::from_write(version));
    let restricted = ruleset.create().and_then(|own| own.add_rules(rules)?.restrict_self());
    restricted.map_err(io::Error::other)?;
    if version == ABI::V3 { Ok(()) } else { filter::refuse_truncation_by_path() }
}
