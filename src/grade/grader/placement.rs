//! Builds a program, and decides in which folder it runs.

use std::cell::LazyCell;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, PoisonError};

use super::Grader;
use crate::base::{ProgramKind, ProgramSpec, Result, Style, text};
use crate::exec::{self, Folder, Mentions, Origin, Purpose, Role, Runner, StandIn};
use crate::toolchain::Built;

impl Grader<'_> {
    pub(super) fn build(
        &self,
        spec: &ProgramSpec,
        role: Role,
        style: Option<Style>,
        runner: &mut dyn Runner,
    ) -> Built {
        let spec = &self.problem.staged(spec, role.solves())?;
        let needs_copy = role.solves() && (self.secrets.is_some() || spec.hints.is_handed_in);
        let copy = needs_copy.then(|| self.own_copy(spec)).transpose()?;
        let (spec, aliases) =
            copy.as_ref().map_or((spec, &[][..]), |own| (&own.spec, &own.aliases));
        let reword = |said: &str| text::replacing(said, aliases);
        let built = self.problem.builder.build(spec, &self.jury.schema, style, runner);
        let program = built.map_err(|unbuilt| unbuilt.reworded(reword))?;
        let folder = self.folder_for(spec, program.built_files.as_deref(), role)?;
        Ok(program.with_aliases(aliases).placed(role, folder))
    }

    fn folder_for(
        &self,
        spec: &ProgramSpec,
        built_files: Option<&Path>,
        role: Role,
    ) -> Result<Folder> {
        let words = if let ProgramKind::Command(words) = &spec.kind { &words[..] } else { &[] };
        let code = LazyCell::new(|| self.problem.builder.files_of(spec));
        let mentions = LazyCell::new(|| Mentions::of(words, &code));
        let alone = built_files.or(spec.own_files.as_deref());
        let origin = Origin {
            home: alone.is_none().then_some(&spec.folder),
            own: alone.or(spec.path().filter(|path| path.is_dir())),
            cases: &self.guard.files,
            mentions: &mentions,
        };
        let decides_no_verdict = matches!(role, Role::Generator | Role::Explainer);
        if alone.is_some() || (spec.path().is_some() && !decides_no_verdict) {
            let purpose = if role.solves() { Purpose::Solution } else { Purpose::Tool };
            return Ok(Folder::Private(Arc::new(exec::plan(&origin, purpose))));
        }

        // Programs write fixed names such as `output.txt`. They have no cause to write `7.out`, unless
        // their code hints at it; and of some commands no code is to be seen.
        let might_write = |name: &OsString| {
            let is_numbered = name.as_encoded_bytes().iter().any(u8::is_ascii_digit);
            !is_numbered || code.is_empty() || origin.mentions.has(name)
        };
        let entries = spec.folder.read_dir().into_iter().flatten().flatten();
        let mut cases_at_risk = entries.filter(|entry| {
            origin.cases.contains(&entry.path()) && might_write(&entry.file_name())
        });
        if !(role.solves() && self.jury.named_files.are_used()) && cases_at_risk.next().is_none() {
            return Ok(Folder::Real(spec.folder.clone()));
        }
        let mut stand_ins = self.stand_ins.lock().unwrap_or_else(PoisonError::into_inner);
        if !stand_ins.contains_key(&spec.folder) {
            stand_ins.insert(
                spec.folder.clone(),
                Arc::new(StandIn::new(&Origin { own: None, ..origin })?),
            );
        }
        Ok(Folder::StandIn(Arc::clone(&stand_ins[&spec.folder])))
    }
}
