//! Finds state that outlives a case, for a site that runs all cases in one process.

use super::{Attempt, Batch, Failure, Input, Invocation};
use crate::base::files::Blob;
use crate::base::{Result, Rules, Verdict};
use crate::exec::Runner;
use crate::inputs::wire;
use crate::load::cases::Case;

/// Such state shows at once, so only this many of the first cases pay for a second run.
const CHECKED_CASES: usize = 8;

impl Batch<'_> {
    /// Calls the function once more on a case that it has passed, right after the case before it and in the
    /// same process. The first case follows the last. Gives that attempt if the earlier call makes it fail.
    pub(crate) fn after_another(
        &self,
        case: &Case,
        input: &Input,
        expected: &Blob,
        rules: &Rules,
        runner: &mut dyn Runner,
    ) -> Result<Option<Attempt>> {
        let (jury, program) = (self.jury, self.solution);
        let applies = self.rulebook.shares_process()
            && program.calling.is_function
            && jury.schema.function.is_some();
        let checked = &self.cases[..self.cases.len().min(CHECKED_CASES)];
        let Some(at) = checked.iter().position(|other| applies && other.name == case.name) else {
            return Ok(None);
        };
        let other = &checked[at.checked_sub(1).unwrap_or(checked.len() - 1)];
        // What the function prints of a hidden case would show with this one's failure.
        if self.policy.is_marking() && self.rulebook.is_hidden(&other.name) {
            return Ok(None);
        }
        let Ok(earlier) = jury.case_input(other, rules, runner) else { return Ok(None) };
        let job = program.job(rules.limits).with_hash_seed(rules.hash_seed);
        let path = runner.files_for(job.role)?.join("earlier");
        let both = (job.with_env([("JUDGE_EARLIER", &path)]))
            .reading(path, wire::encode(&jury.schema, &earlier.values).into());
        let attempt = jury.call(program, both, input, runner)?;
        let mut attempt = jury.assess(attempt, input, expected, rules, runner)?;
        // The limits are for one call, and the earlier one may fail by itself.
        let Some(Failure { verdict: Verdict::Wa | Verdict::Re, message }) = &mut attempt.failure
        else {
            return Ok(None);
        };
        let alone = Invocation::new(&earlier, &rules.arguments, rules.limits);
        if jury.fresh_attempt(program, &alone, None, runner)?.failure.is_some() {
            return Ok(None);
        }
        *message += &format!(
            "; it passes alone, but not after {} in the same process, as the site runs it. \
            Reset each global, static or class attribute at the start of a call",
            other.name
        );
        Ok(Some(attempt))
    }
}
