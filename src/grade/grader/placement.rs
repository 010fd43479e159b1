//! Builds a program, and decides in which folder it runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Grader;
use crate::base::{Event, ProgramSpec, Result, Style, files, text};
use crate::exec::{self, Contents, Folder, Role, Runner};
use crate::load::FILE_NAME;
use crate::toolchain::{Built, Program};

impl Grader<'_> {
    pub(super) fn build(
        &self,
        spec: &ProgramSpec,
        role: Role,
        style: Option<Style>,
        runner: &mut dyn Runner,
    ) -> Built {
        let mut spec = self.problem.staged(spec, role.solves())?;
        spec.hints.is_submission = role == Role::Solution && self.problem.policy.is_marking();
        spec.hints.site = self.problem.site_choice.site.filter(|_| role.solves());
        spec.hints.is_under_test = role == Role::Solution;
        let is_confined = role.solves() && self.is_confining();
        if !is_confined {
            self.guard.save_before(spec.path().is_none())?;
        }
        let is_isolated = is_confined || spec.hints.is_submission;
        let (spec, aliases) = if is_isolated { self.own_copy(&spec)? } else { (spec, Vec::new()) };
        let lock = |is_hidden| self.hidden_lock.as_ref().map(|lock| lock.acquire(is_hidden));
        let built = {
            // A student sees the compiler's messages, so no hidden case may run during the build.
            let _permit = lock(false);
            self.problem.builder.build(&spec, &self.jury.schema, style, runner)
        };
        let program =
            built.map_err(|failure| failure.reworded(|said| text::replacing(said, &aliases)))?;
        program.note.iter().for_each(|note| (self.listener)(Event::Note(&format!("note: {note}"))));
        let folder = if spec.path().is_none() && spec.own_files.is_none() {
            Folder::Real(spec.folder.clone())
        } else {
            let mut contents = self.contents_for(&spec, &program, is_isolated)?;
            contents.hidden = role.solves().then(|| Arc::clone(&self.guard.files));
            let layout = Arc::new(exec::plan(contents));
            // A solution and its reference never run at once, so they can share a folder that is
            // costly to make.
            let shared = (role.solves() && !is_isolated)
                .then(|| self.first_layout.get_or_init(|| Arc::clone(&layout)));
            Folder::Private(
                shared.filter(|other| other.holds_the_same_as(&layout)).cloned().unwrap_or(layout),
            )
        };
        let mut program = program.with_aliases(&aliases).placed(role, folder);
        let is_compared =
            self.problem.programs.checkers.is_empty() && self.problem.programs.interactor.is_none();
        if role.solves()
            && is_compared
            && !program.calling.is_function
            && self.rulebook.may_allow_prompts()
        {
            let _permit = lock(true);
            program.prompts =
                self.jury.learn_prompts(&program, self.cases, self.rulebook, runner)?.into();
        }
        Ok(program)
    }

    /// The files that the settings provide from outside the problem's folder.
    pub(crate) fn provided_files(&self) -> Vec<PathBuf> {
        let paths = self.provided_paths().unwrap_or_default().into_iter().map(|(_, path)| path);
        let outside = paths.filter(|path| !path.starts_with(&self.problem.folder));
        outside
            .flat_map(|path| files::files_under(path).into_iter().map(|(_, path)| path))
            .collect()
    }

    /// What the program's private folder holds. The copy of an isolated program already has all
    /// that it may see.
    fn contents_for(
        &self,
        spec: &ProgramSpec,
        program: &Program,
        is_isolated: bool,
    ) -> Result<Contents> {
        let folder_of = |path: &Path| -> PathBuf {
            path.parent().filter(|_| !path.is_dir()).unwrap_or(path).into()
        };
        let mut contents = Contents {
            program: program.file_to_run.clone(),
            settings_name: FILE_NAME,
            ..Contents::default()
        };
        if !is_isolated && (contents.program.is_some() || !program.is_built_in) {
            contents.required = self.problem.builder.needed_to_run(spec);
        }
        contents.required.extend(program.resources.clone());
        if let Some(own) = program.built_files.as_ref().or(spec.own_files.as_ref()) {
            contents.required.push(own.clone());
            contents.start = folder_of(own);
        } else {
            contents.start.clone_from(&spec.folder);
            contents.neighbourhoods.push(spec.folder.clone());
            let real = spec.path().and_then(|path| path.canonicalize().ok());
            contents
                .neighbourhoods
                .extend(spec.path().into_iter().chain(real.as_deref()).map(folder_of));
            let own = spec.path().filter(|path| path.is_dir()).map(files::list).unwrap_or_default();
            let by_name =
                |path: PathBuf| (spec.folder.join(path.file_name().unwrap_or_default()), path);
            contents.aliases.extend(own.into_iter().map(by_name));
        }
        if !is_isolated {
            for (name, path) in self.provided_paths()? {
                let beside = spec.path().map(folder_of).into_iter().chain([contents.start.clone()]);
                contents.aliases.extend(beside.map(|folder| (folder.join(name), path.into())));
                contents.required.push(path.into());
            }
        }
        Ok(contents)
    }
}
