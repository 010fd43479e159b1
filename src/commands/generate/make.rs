//! Makes one case's input and expected output, in temporary files.

use std::path::Path;

use tempfile::TempPath;

use super::declared::{self, Kind};
use super::plan::{Planned, Source};
use super::record::digest;
use crate::base::files::{self, Blob};
use crate::base::{Error, Limits, Result, Rules, text};
use crate::commands::stress::Doubts;
use crate::exec::Runner;
use crate::grade::grader::{Generators, Grader};
use crate::grade::{Input, Start};
use crate::load::cases::LARGEST_CASE_FILE;
use crate::toolchain::Program;

/// How often a case is drawn when a validator or another group rejects its input.
const MOST_TRIES: u64 = 8;

pub(super) struct Maker<'a> {
    pub grader: &'a Grader<'a>,
    pub reference: &'a Program,
    pub generators: &'a Generators,
    pub doubts: &'a Doubts,
}

pub(super) enum Made {
    /// The input and the expected output, each with its digest. They wait on disk, because hundreds
    /// of large cases would fill the memory.
    Files([(TempPath, String); 2]),
    /// No case could be made, for this reason.
    Nothing(String),
}

impl Made {
    pub(super) fn files(&self) -> Option<&[(TempPath, String); 2]> {
        if let Self::Files(both) = self { Some(both) } else { None }
    }

    pub(super) fn digests(&self) -> Option<[String; 2]> {
        Some(self.files()?.each_ref().map(|(_, digest)| digest.clone()))
    }
}

impl Maker<'_> {
    /// With `keeps_input`, the input on disk is checked and answered again instead of being made
    /// anew.
    pub(super) fn make(
        &self,
        planned: &Planned,
        keeps_input: bool,
        runner: &mut dyn Runner,
    ) -> Result<Made> {
        let (jury, name) = (&self.grader.jury, &planned.case.name);
        let rules = self.grader.rulebook.rules_for(name);
        let content = match &planned.source {
            _ if keeps_input => files::open(&planned.case.input, LARGEST_CASE_FILE)?,
            Source::Generator(spec, words) => {
                let mut run = || jury.generate(self.generators.of(spec), words, &rules, runner);
                let (content, again) = (run()?, run()?);
                if content.hash()? != again.hash()? {
                    let cause = format!(
                        "the generator {} gave two different inputs for the same arguments",
                        spec.label()
                    );
                    return Err(Error::new(
                        cause,
                        "seed its random numbers from an argument, and pass it \"{seed}\"",
                    ));
                }
                content
            }
            Source::Declared(folder, kind, seed) => {
                match self.declared(name, folder, *kind, *seed, runner)? {
                    Ok(input) => jury.stored(&input)?,
                    Err(reason) => return Ok(Made::Nothing(reason)),
                }
            }
            Source::Catch => unreachable!("only a search makes its input"),
        };
        let text = if rules.compare.is_verbatim() {
            content.share()?
        } else {
            files::clean(content.share()?)?
        };
        let input = jury.input(text, Path::new("the generator's output"));
        let violation = match (&input, &planned.source) {
            (Err(error), _) => Some(error.clone()),
            (_, Source::Declared(..)) => None,
            (Ok(input), _) => self.grader.violation(name, input, runner)?,
        };
        let input = match (violation, &planned.source) {
            (Some(violation), Source::Catch) => return Ok(Made::Nothing(violation.cause().into())),
            (Some(violation), _) => return Err(violation),
            (None, _) => input?,
        };
        self.answered(name, &content, &input, !keeps_input, runner)
    }

    pub(super) fn answered(
        &self,
        name: &str,
        content: &Blob,
        input: &Input,
        is_new: bool,
        runner: &mut dyn Runner,
    ) -> Result<Made> {
        let (jury, rules) = (
            &self.grader.jury,
            self.grader.rulebook.for_language(self.reference.language.as_deref()).rules_for(name),
        );
        if !jury.schema.is_from_statement() || !is_new {
            let answer =
                jury.expected_of(self.reference, input, &rules.with_generous_limits(), runner)?;
            return Ok(Made::Files([staged(content)?, staged(&answer.output)?]));
        }
        // A draft may lack a rule, so a new input that a right solution barely copes with may be invalid.
        let limits = Limits { time: rules.limits.time / 2, ..rules.limits };
        let answer =
            jury.answer(self.reference, input, &Rules { limits, ..rules }, Start::Fresh, runner)?;
        match answer
            .complaint("reference", self.reference)
            .or(self.doubts.rules_out(&answer.output)?)
        {
            Some(_) if runner.is_cancelled() => Err(Error::interrupted()),
            Some(cause) => Ok(Made::Nothing(format!(
                "its input may be invalid, since {}",
                text::first_line(&cause)
            ))),
            None => Ok(Made::Files([staged(content)?, staged(&answer.output)?])),
        }
    }

    /// Draws a valid input from the declaration. The inner error says why none was found.
    fn declared(
        &self,
        name: &str,
        folder: &str,
        kind: Kind,
        seed: u64,
        runner: &mut dyn Runner,
    ) -> Result<std::result::Result<Input, String>> {
        let (whole, own) = (&self.grader.jury.schema, self.grader.declaration_for(folder));
        let own = self.doubts.sure_inputs(&own)?;
        let (rng, mut reason) = (&mut fastrand::Rng::with_seed(seed), String::new());
        for _ in 0..MOST_TRIES {
            let input = match declared::draft(own, kind, rng) {
                Ok(draft) => Input::of(whole, draft),
                Err(reason) => return Ok(Err(reason)),
            };
            if let Some(cause) = whole.violation(&input.values) {
                let cause = format!("its group is wider than the problem: {cause}");
                return Err(Error::new(cause, "nothing was written: correct the group's `input`"));
            }
            match self.grader.violation(name, &input, runner)? {
                None => return Ok(Ok(input)),
                Some(violation) => reason = violation.cause().into(),
            }
        }
        Ok(Err(reason))
    }
}

fn staged(content: &Blob) -> Result<(TempPath, String)> {
    Ok((content.to_temp_path()?, digest(content.hash()?)))
}
