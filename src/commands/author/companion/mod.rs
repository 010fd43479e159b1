//! Takes problems from the Competitive Companion browser extension, into a folder for each.
//!
//! `cli` calls this for `judge init --listen`. `server` takes the connections, `request` decides
//! which posts count, and `task` writes the files.

mod request;
mod server;
mod task;

use std::collections::HashMap;

use server::Server;
use task::Task;

use crate::base::{Error, Result, text};
use crate::report;

/// The extension posts to all of these ports. The ports of the least common tools come first, so
/// that an editor which starts later still finds its own port free.
const KNOWN_PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];
/// Port 0 lets the system choose. It is tried several times, because a port that is free for IPv4
/// may be taken for IPv6.
const ANY_PORTS: [u16; 8] = [0; 8];

/// Returns once a problem, or every problem of a contest, is written.
pub(crate) fn listen(port: Option<u16>, print: impl Fn(&str)) -> Result<()> {
    let server = Server::start(match &port {
        None => &KNOWN_PORTS,
        Some(0) => &ANY_PORTS,
        Some(port) => std::slice::from_ref(port),
    })?;
    let port = server.port;
    let setup = match KNOWN_PORTS.contains(&port) {
        true => String::new(),
        false => {
            format!("add {port} to the custom ports in Competitive Companion's options, then ")
        }
    };
    print(&format!(
        "listening on localhost:{port}\n{setup}open a problem or a contest, and click the extension's green plus\n"
    ));

    // The folders that each batch has so far.
    let mut batches: HashMap<String, Vec<String>> = HashMap::new();
    let mut last_refusal = String::new();
    for post in server.posts {
        let (task, client) = match post {
            Ok(post) => post,
            // A web page may try again and again.
            Err(cause) if cause == last_refusal => continue,
            Err(cause) => {
                report::warn(&format!("refused a request: {cause}"));
                last_refusal = cause;
                continue;
            }
        };
        let written = task.write();
        client.answer(written.is_ok());
        let written = written?;
        let folders = batches.entry(task.batch.id.clone()).or_default();
        folders.push(written.folder.clone());
        print(&summary(&task, &written, folders.len()));
        if folders.len() >= task.batch.size {
            print(&format!("next: cd {}, then run `judge -s FILE`\n", folders[0]));
            return Ok(());
        }
    }
    Err(Error::new("the judge can take no more connections", "run it again"))
}

fn summary(task: &Task, written: &task::Written, number: usize) -> String {
    let progress = match task.batch.size {
        ..=1 => String::new(),
        size => format!(" ({number} of {size})"),
    };
    let notes: String = written.notes.iter().map(|note| format!("  {note}\n")).collect();
    let cases = text::count(task.tests.len(), "case");
    format!("wrote {}/ with {cases}{progress}\n{notes}", written.folder)
}
