//! Checks an input against the constraints of each group that its case is in.

use super::Grader;
use crate::base::{Error, Result};
use crate::exec::Runner;
use crate::grade::Input;

impl Grader<'_> {
    /// Why the input is invalid for a case of this name, if it is. The input must already fit the
    /// problem's own declaration.
    pub(crate) fn violation(
        &self,
        case_name: &str,
        input: &Input,
        runner: &mut dyn Runner,
    ) -> Result<Option<Error>> {
        let mut rules = self.rulebook.rules_for(case_name);
        let mut was_validated = false;
        for group in self.problem.scoring.groups_with(case_name) {
            let mut violation =
                group.schema.as_ref().and_then(|schema| schema.violation(&input.values)).map(
                    |cause| Error::new(cause, "correct the input, or move it to another group"),
                );
            if let Some(arguments) =
                group.validator_arguments.clone().filter(|_| violation.is_none())
            {
                rules.validator_arguments.insert(String::new(), arguments);
                violation = self.jury.violation(input, &rules, runner)?;
                was_validated = true;
            }
            if let Some(violation) = violation {
                return Ok(Some(violation.prefixed(&format!("in the group `{}`, ", group.name))));
            }
        }
        if was_validated { Ok(None) } else { self.jury.violation(input, &rules, runner) }
    }
}
