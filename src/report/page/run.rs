//! The page of a run. The result is embedded as JSON, and the page's script shows it as text only.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::markup;
use crate::base::text::count;
use crate::base::units::show_millis;
use crate::base::{Run, Status, Summary, Verdict};
use crate::report::{human, json};

/// What the script would otherwise have to word a second time.
#[derive(Serialize)]
struct Wording<'a> {
    outcome: String,
    colour: &'static str,
    facts: String,
    /// The whole score, and then each group's.
    points: Vec<String>,
    /// The files of failing cases that a shell wouldn't take as they are.
    quoted: BTreeMap<&'a str, String>,
}

pub(in crate::report) fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let page = include_str!("run.html")
        .replace("/* style */", concat!(include_str!("base.css"), include_str!("run.css")))
        .replace("/* script */", include_str!("run.js"));
    let (start, rest) = page.split_once("/* result */").expect("the page has the mark");
    let (middle, end) = rest.split_once("/* wording */").expect("the page has the mark");
    out.write_all(start.as_bytes())?;
    json(run, out)?;
    out.write_all(middle.as_bytes())?;
    json(&wording(run), out)?;
    out.write_all(end.as_bytes())
}

fn wording(run: &Run) -> Wording<'_> {
    let mut facts = vec![
        run.summary.to_string(),
        human::title(&run.setup),
        format!("total {}", show_millis(run.wall_ms)),
    ];
    facts.extend(run.baseline.iter().map(ToString::to_string));
    let groups = run.score.iter().flat_map(|score| &score.groups).map(|group| group.earned);
    let quoted = run.failures().map(|case| (&*case.file, case.file_as_argument()));
    Wording {
        outcome: outcome(run),
        colour: markup::headline_colour(run.status()),
        facts: if run.setup.solution.is_empty() { String::new() } else { facts.join(" · ") },
        points: run
            .score
            .iter()
            .map(|score| score.total)
            .chain(groups)
            .map(|earned| earned.to_string())
            .collect(),
        quoted: quoted.filter(|(file, word)| file != word).collect(),
    }
}

fn outcome(run: &Run) -> String {
    let Summary { total, passed, failed, skipped, known_failures } = run.summary;
    let (cases, unjudged) =
        (count(total, "case"), run.failures().filter(|case| case.verdict == Verdict::Je).count());
    let mut outcome = match total {
        _ if run.error.is_some() => return "The run couldn't be judged".into(),
        _ if run.build_error.is_some() => return "The solution doesn't build".into(),
        _ if run.interrupted => format!("Interrupted after {} of {cases}", passed + failed),
        0 => "There was no case to run".into(),
        _ if unjudged > 0 => format!("{unjudged} of {cases} couldn't be judged"),
        _ if skipped > 0 => format!("{failed} of {cases} failed, so {skipped} didn't run"),
        _ if failed > 0 => format!("{failed} of {cases} failed"),
        _ if run.status() == Status::Failed => "The solution has become slower".into(),
        _ if known_failures > 0 => {
            format!("{passed} of {cases} passed, with {}", count(known_failures, "known failure"))
        }
        1 => "The one case passed".into(),
        _ => format!("All {cases} passed"),
    };
    if let Some(shard) = run.shard.as_ref().filter(|shard| shard.count > 1) {
        outcome +=
            &format!(" in shard {} of {}; the suite has {}", shard.index, shard.count, shard.cases);
    }
    outcome
}
