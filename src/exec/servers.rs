//! A runner's servers, and when it is worth starting one again.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

use super::Role;
use super::scratch::Place;
use super::server::Server;
use crate::base::Result;

/// A server that has made this many runs has paid for its start.
const WORTHWHILE_RUNS: u64 = 4;

/// A runner's servers, keyed by the role, the command and the folder of their jobs.
#[derive(Default)]
pub(super) struct Servers(HashMap<(Role, Vec<OsString>, PathBuf), Slot>);

/// One program's server, if it is running, and how well its servers have paid off so far.
#[derive(Default)]
pub(super) struct Slot {
    server: Option<Server>,
    /// The environment that the present server was started with. `runs` counts that server's runs.
    env: Vec<(String, OsString)>,
    runs: u64,
    /// How many servers in a row didn't pay for their start.
    wasted: u32,
    /// How many runs are left to fresh processes before another server is started.
    pause: u64,
}

impl Servers {
    /// A server that was started with other variables than the job's is ended.
    pub(super) fn slot(&mut self, place: &Place) -> &mut Slot {
        let job = place.job;
        let slot = self.0.entry((job.role, job.words.clone(), place.folder.clone())).or_default();
        if slot.env != job.env {
            (slot.server, slot.env) = (None, job.env.clone());
        }
        slot
    }
}

impl Slot {
    /// Has the server make a run, and `start`s one if need be. Either closure gives `None` for a server
    /// that has failed. Pauses grow fourfold, so a program that can't run warm costs only a few starts.
    pub(super) fn serve<T>(
        &mut self,
        start: impl FnOnce() -> Result<Option<Server>>,
        run: impl FnOnce(&mut Server) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if self.pause > 0 {
            self.pause -= 1;
            return Ok(None);
        }
        let mut server = self.server.take();
        if server.is_none() {
            (server, self.runs) = (start()?, 0);
        }
        let result = server.as_mut().map(run).transpose()?.flatten();
        if result.is_some() {
            (self.server, self.runs) = (server, self.runs + 1);
            if self.runs >= WORTHWHILE_RUNS {
                self.wasted = 0;
            }
        } else if self.runs < WORTHWHILE_RUNS {
            self.wasted += 1;
            self.pause = 4u64.saturating_pow(self.wasted);
        }
        Ok(result)
    }
}
