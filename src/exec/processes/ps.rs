//! A job's processes, as the POSIX `ps` command shows them.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::Sample;

/// Remembers the processes that it has seen, because a process whose parent has ended can't be
/// traced back to the job.
#[derive(Default)]
pub(in crate::exec) struct Tracker {
    seen: Vec<i32>,
}

struct Row {
    pid: i32,
    parent: i32,
    group: i32,
    resident_bytes: u64,
    cpu: Duration,
    is_runnable: bool,
    is_stopped: bool,
}

impl Tracker {
    /// A job in a dialogue can't go on while the judge is stopped. It then counts as runnable, so
    /// that the wait isn't charged as wall time.
    pub(super) fn sample(&mut self, leader: i32, is_in_dialogue: bool) -> Sample {
        let (table, judge) = (table(), std::os::unix::process::parent_id() as i32);
        let is_held_up =
            is_in_dialogue && table.iter().any(|row| row.pid == judge && row.is_stopped);
        let rows = self.members(leader, table);
        Sample {
            cpu: rows.iter().map(|row| row.cpu).sum(),
            cpu_seen: Duration::ZERO,
            memory: rows.iter().map(|row| row.resident_bytes).sum(),
            largest: rows.iter().map(|row| row.resident_bytes).max().unwrap_or(0),
            is_runnable: is_held_up || rows.iter().any(|row| row.is_runnable),
        }
    }

    pub(super) fn take_survivors(&mut self, leader: i32) -> Vec<i32> {
        if self.seen.iter().any(|&pid| pid != leader) {
            self.members(leader, table());
        } else {
            self.seen.clear();
        }
        std::mem::take(&mut self.seen)
    }

    fn members(&mut self, leader: i32, mut others: Vec<Row>) -> Vec<Row> {
        let mut members: Vec<Row> = Vec::new();
        loop {
            let belongs = |row: &mut Row| {
                [row.pid, row.group].contains(&leader)
                    || self.seen.contains(&row.pid)
                    || members.iter().any(|member| member.pid == row.parent)
            };
            let found: Vec<Row> = others.extract_if(.., belongs).collect();
            if found.is_empty() {
                self.seen = members.iter().map(|row| row.pid).collect();
                return members;
            }
            members.extend(found);
        }
    }
}

fn table() -> Vec<Row> {
    let columns = ["pid=", "ppid=", "pgid=", "rss=", "time=", "state="]
        .into_iter()
        .flat_map(|column| ["-o", column]);
    let output = Command::new("/bin/ps").arg("-A").args(columns).stdin(Stdio::null()).output();
    let text = output.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&text).lines().filter_map(parse_row).collect()
}

fn parse_row(line: &str) -> Option<Row> {
    let &[pid, parent, group, kib, time, state] = &line.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    // `[days-][hours:]minutes:seconds`; macOS adds hundredths.
    let parts = time.rsplit([':', '-']).zip([1.0, 60.0, 3600.0, 86_400.0]);
    let seconds: Option<f64> =
        parts.map(|(part, unit)| Some(part.replace(',', ".").parse::<f64>().ok()? * unit)).sum();
    Some(Row {
        pid: pid.parse().ok()?,
        parent: parent.parse().ok()?,
        group: group.parse().ok()?,
        resident_bytes: kib.parse::<u64>().ok()? * 1024,
        cpu: Duration::try_from_secs_f64(seconds?).ok()?,
        is_runnable: state.starts_with('R'),
        is_stopped: state.starts_with('T'),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_times_of_macos_and_linux() {
        assert_eq!(parse_row(" 7 1 7 1024 1:02.50 R+").unwrap().cpu, Duration::from_millis(62_500));
        assert_eq!(parse_row("7 1 7 1024 1-01:00:01 S").unwrap().cpu, Duration::from_secs(90_001));
    }
}
