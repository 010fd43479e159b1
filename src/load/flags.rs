//! What the command line says about the settings. It wins over any file.

use super::{Adjustment, Settings};
use crate::base::{NamedFiles, ProgramSpec, Protocol, Style};

#[derive(Debug, Clone, Default)]
pub(crate) struct Flags {
    pub solution: Option<ProgramSpec>,
    pub style: Option<Style>,
    pub reference: Option<ProgramSpec>,
    pub generator: Option<ProgramSpec>,
    pub checker: Option<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    pub validator: Option<ProgramSpec>,
    pub protocol: Option<Protocol>,
    pub named_files: NamedFiles,
    pub rules: Adjustment,
    pub sandbox: Option<bool>,
    /// Whether to use the sandbox where neither a flag nor the settings say.
    pub prefers_sandbox: bool,
    /// A folder with `data/` and `solutions/` is a package even without `problem.yaml`. To grade one
    /// solution, it stays a plain folder of cases.
    pub takes_bare_archives: bool,
}

impl Flags {
    pub(super) fn apply(self, settings: Settings) -> Settings {
        Settings {
            solution: self.solution.or(settings.solution),
            style: self.style,
            reference: self.reference.or(settings.reference),
            generator: self.generator.or(settings.generator),
            checkers: self.checker.map_or(settings.checkers, |checker| vec![checker]),
            interactor: self.interactor.or(settings.interactor),
            validates_on_use: settings.validates_on_use || self.validator.is_some(),
            validators: self.validator.map_or(settings.validators, |validator| vec![validator]),
            protocol: self.protocol.unwrap_or(settings.protocol),
            named_files: NamedFiles {
                input: self.named_files.input.or(settings.named_files.input),
                output: self.named_files.output.or(settings.named_files.output),
                allow_stdio: self.named_files.allow_stdio || settings.named_files.allow_stdio,
            },
            sandbox: self.sandbox.or(settings.sandbox).or(Some(self.prefers_sandbox)),
            flags: self.rules,
            ..settings
        }
    }
}
