//! The judge's side of a run: hands a job to a helper, and drains its output.

use std::ffi::OsString;
use std::fs::Metadata;
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use super::cancel::POLL_INTERVAL;
use super::handle::HelperHandle;
use super::link::Launch;
use super::scratch::{Scratch, Workspace, resolve};
use super::server::{Request, Server, Servers};
use super::sink::{Drain, HEAD_START};
use super::{
    Access, Cancel, Dialogue, Exit, Finished, Folder, Job, Log, Role, Runner, Sink, Stop, dialogue,
    sys, write_limit,
};
use crate::base::Result;
use crate::base::files::{self, Blob};

/// The [`Runner`] that starts real processes.
pub(crate) struct ProcessRunner {
    cancel: Cancel,
    helpers: Vec<HelperHandle>,
    drain: Drain,
    spare_input: Option<std::fs::File>,
    /// This field comes before `scratch`, so that the servers end before their folder is removed.
    servers: Servers,
    scratch: Scratch,
    /// The working folder of the last job, and when that job began.
    last_start: (PathBuf, SystemTime),
}

impl ProcessRunner {
    pub(crate) fn new(cancel: Cancel) -> Self {
        Self {
            cancel,
            helpers: Vec::new(),
            drain: Drain::default(),
            servers: Servers::default(),
            spare_input: None,

            scratch: Scratch::default(),
            last_start: (PathBuf::new(), SystemTime::UNIX_EPOCH),
        }
    }

    fn enter<'a>(&mut self, job: &'a Job) -> Result<Workspace<'a>> {
        let workspace = self.scratch.enter(job)?;
        self.last_start = (workspace.folder.clone(), sys::file_time());
        Ok(workspace)
    }

    /// Gets a job's folder ready, and a helper that may run it.
    fn prepare<'a>(&mut self, job: &'a Job) -> Result<(Launch, Workspace<'a>, HelperHandle)> {
        let fitting = self.helpers.iter().rposition(|helper| helper.can_run(job));
        let helper = fitting.map_or_else(HelperHandle::spawn, |at| Ok(self.helpers.remove(at)))?;
        let workspace = self.enter(job)?;
        Ok((launch(&workspace, &self.scratch), workspace, helper))
    }
}

impl Runner for ProcessRunner {
    fn files_for(&mut self, role: Role) -> Result<PathBuf> {
        Ok(self.scratch.files_for(role)?)
    }

    fn files_just_written(&self) -> Vec<OsString> {
        let (folder, started) = &self.last_start;
        let is_recent = |metadata: Metadata| {
            metadata.is_file() && metadata.modified().is_ok_and(|time| time >= *started)
        };
        let mut paths = files::list(folder);
        paths.retain(|path| {
            path.symlink_metadata().is_ok_and(is_recent) && !files::is_executable(path)
        });
        paths.iter().filter_map(|path| Some(path.file_name()?.into())).collect()
    }

    fn is_out_of_space(&self) -> bool {
        let disk = self.scratch.root.as_ref().and_then(|root| rustix::fs::statvfs(root).ok());
        disk.is_some_and(|disk| disk.f_blocks > 0 && disk.f_bavail == 0)
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_set()
    }

    fn cancel(&mut self) -> &mut Cancel {
        &mut self.cancel
    }

    fn run(&mut self, job: &Job, stdin: &Blob, stdout: &mut dyn Sink) -> Result<Finished> {
        // After an error the helper is dropped, which ends whatever it runs.
        let (launch, workspace, mut helper) = self.prepare(job)?;
        let stdin = match stdin {
            // A job may open its stdin again for writing, so that is a copy unless the kernel forbids it.
            Blob::Disk { file, .. }
                if launch.limits_writes && write_limit::is_read_only_file(file) =>
            {
                let mut file = file.try_clone()?;
                file.rewind().map(|()| file)?
            }
            // No job in the sandbox gets a file that an earlier one has had.
            _ if job.access.is_some() => stdin.to_file(&mut None)?,
            _ => stdin.to_file(&mut self.spare_input)?,
        };
        // The writing ends stay open here, so that the end of the job alone ends the loop.
        let ((out, out_writer), (err, err_writer)) = (io::pipe()?, io::pipe()?);
        helper.start(launch, [stdin.as_fd(), out_writer.as_fd(), err_writer.as_fd()])?;

        let mut stderr = Log::default();
        let (mut stopped, mut measured) = (None, Instant::now());
        let [mut has_ended] = sys::readable([helper.as_fd()], HEAD_START)?;
        while !has_ended {
            let (has_out, has_err);
            [has_out, has_err, has_ended] =
                sys::readable([out.as_fd(), err.as_fd(), helper.as_fd()], POLL_INTERVAL)?;
            let mut fits = true;
            if has_out {
                fits = self.drain.once(&out, stdout)?;
            }
            if has_err {
                self.drain.once(&err, &mut stderr)?;
            }
            if measured.elapsed() >= POLL_INTERVAL {
                (fits, measured) = (fits && !workspace.has_written_too_much(), Instant::now());
            }
            if stopped.is_none() && (!fits || (!has_ended && self.is_cancelled())) {
                helper.stop(*stopped.insert(if fits { Stop::Cancelled } else { Stop::Output }));
            }
        }
        let mut outcome = helper.outcome(job)?;
        job.access.iter().filter(|_| outcome.could_not_set_modes).for_each(Access::mark_programs);
        self.helpers.push(helper);
        // The last bytes may still be in the pipes.
        self.drain.all(&err, &mut stderr)?;
        if !self.drain.all(&out, stdout)?
            || stopped == Some(Stop::Output)
            || workspace.has_written_too_much()
        {
            outcome.stopped = Some(Stop::Output);
        }

        Ok(Finished { outcome, stderr, written: workspace.leave() })
    }

    fn converse(
        &mut self,
        solution: &Job,
        interactor: &Job,
        rejects: &dyn Fn(Exit, &Log) -> bool,
        has_crashed: &dyn Fn(&Log) -> bool,
    ) -> Result<Dialogue> {
        let sides = [self.prepare(solution)?, self.prepare(interactor)?];
        dialogue::run(sides, rejects, has_crashed, &self.cancel, &mut self.helpers)
    }

    fn run_warm(
        &mut self,
        job: &Job,
        request: &Request,
        stdout: &mut dyn Sink,
    ) -> Result<Option<Finished>> {
        let (pipes, mut workspace) = (self.files_for(job.role)?, self.enter(job)?);
        workspace.own_folders.push(pipes.clone());
        let mut stderr = Log::default();
        let outcome = self.servers.slot(&workspace).serve(
            || Server::start(launch(&workspace, &self.scratch), &pipes),
            |server| server.run(&workspace, request, stdout, &mut stderr),
        )?;
        let outcome = outcome.filter(|outcome| matches!(outcome.exit, Exit::Code(0..)));
        if log::log_enabled!(log::Level::Debug) {
            let ending =
                outcome.map_or("left to a fresh process".into(), |outcome| outcome.to_string());
            launch(&workspace, &self.scratch)
                .log(&format!("{}'s server", job.role.name()), &ending);
        }
        Ok(outcome.map(|outcome| Finished { outcome, stderr, written: workspace.leave() }))
    }
}

fn launch(workspace: &Workspace, scratch: &Scratch) -> Launch {
    let Job { words, env, limits, access, .. } = workspace.job;
    let resolved = |word: &OsString| resolve(word, &workspace.private_root);
    let mut env: Vec<_> = env.iter().map(|(name, value)| (name.clone(), resolved(value))).collect();
    if matches!(workspace.job.folder, Folder::Private(_)) {
        env.push(("PWD".into(), workspace.folder.clone().into()));
    }
    let mut access = access.clone();
    if let Some(Access { writable, working_folder, .. }) = &mut access {
        let is_own =
            workspace.job.role.solves() && workspace.own_folders.contains(&workspace.folder);
        *working_folder = is_own.then(|| workspace.folder.clone());
        writable.extend(workspace.own_folders.iter().cloned());
        let first_writable = writable.first().map(|folder| folder.as_os_str());
        env.extend(
            ["HOME", "TMPDIR"]
                .iter()
                .filter_map(|name| Some((name.to_string(), first_writable?.into()))),
        );
    }
    Launch {
        words: words.iter().map(resolved).collect(),
        limits_writes: workspace.job.limits_writes(),
        folder: workspace.folder.clone(),
        access,
        env,
        limits: *limits,
        partner: None,
        is_server: false,
        scratch: scratch.root.clone(),
    }
}
