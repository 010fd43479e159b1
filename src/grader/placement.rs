//! Builds a program, and decides in which folder it runs.

use std::sync::{Arc, PoisonError};

use super::Grader;
use crate::exec::{Folder, Layout, Role, Runner, Sources, StandIn};
use crate::model::{ProgramSpec, Result, Style};
use crate::program::{Built, Program};

/// What a program is for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Duty {
    Solution,
    Reference,
    Checker,
    Interactor,
    Validator,
    Generator,
    Explainer,
}

impl Duty {
    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn role(self) -> Role {
        match self {
            Self::Solution => Role::Solution,
            Self::Reference => Role::Reference,
            _ => Role::Tool,
        }
    }
}

impl Grader<'_> {
    pub(super) fn build(
        &self,
        spec: &ProgramSpec,
        duty: Duty,
        style: Option<Style>,
        runner: &mut Runner,
    ) -> Built {
        let mut program =
            self.project.builder.build(spec, duty.role(), &self.problem.schema, style, runner)?;
        program.folder = self.folder_for(spec, &program, duty)?;
        Ok(program)
    }

    fn folder_for(&self, spec: &ProgramSpec, program: &Program, duty: Duty) -> Result<Folder> {
        let alone = program.built_files.as_deref().or(spec.own_files.as_deref());
        let sources = Sources {
            home: alone.is_none().then_some(&spec.folder),
            own: alone.or(spec.path().filter(|path| path.is_dir())),
            cases: &self.guard.files,
            code: &|| self.project.builder.files_of(spec),
        };
        let decides_no_verdict = matches!(duty, Duty::Generator | Duty::Explainer);
        let is_shared = alone.is_none() && (spec.path().is_none() || decides_no_verdict);
        Ok(match program.role {
            role if is_shared => {
                self.shared_folder(spec, role, Sources { own: None, ..sources })?
            }
            Role::Tool => Folder::Private(Arc::new(Layout::for_tool(&sources))),
            _ => Folder::Private(Arc::new(Layout::for_solution(&sources))),
        })
    }

    /// The real folder, unless a plain file name there could lead to a file that mustn't be written.
    fn shared_folder(&self, spec: &ProgramSpec, role: Role, sources: Sources) -> Result<Folder> {
        let mut stand_ins = self.stand_ins.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = stand_ins.get(&spec.folder) {
            return Ok(Folder::StandIn(Arc::clone(known)));
        }
        let mut entries = spec.folder.read_dir().into_iter().flatten().flatten();
        let uses_named_files = role != Role::Tool && self.problem.named_files.are_used();
        if !uses_named_files && !entries.any(|entry| sources.cases.contains(&entry.path())) {
            return Ok(Folder::Real(spec.folder.clone()));
        }
        let stand_in = Arc::new(StandIn::new(&sources)?);
        stand_ins.insert(spec.folder.clone(), Arc::clone(&stand_in));
        Ok(Folder::StandIn(stand_in))
    }
}
