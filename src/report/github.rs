//! GitHub Actions: annotations on the files of failing cases.

use std::io::{self, Write};
use std::path::Path;

use super::Reported;
use super::actions::defuse;
use super::test_list::{Test, TestList};
use crate::base::text::{boundary, escape, escape_lines};
use crate::base::{Status, Verification};

/// GitHub shows this many of each kind for a step, and this much of each.
const MOST_SHOWN: usize = 10;
const LONGEST: usize = 4000;

pub(super) fn write(reported: Reported, out: &mut dyn Write) -> io::Result<()> {
    let list = TestList::of(reported);
    let is_explained = |test: &Test| {
        list.trouble.as_ref().is_some_and(|trouble| test.body.trim_end() == trouble.trim_end())
    };
    let mut text = list
        .trouble
        .as_ref()
        .map_or(String::new(), |trouble| command("error", None, "judge", trouble));
    let failures = list
        .failures()
        .filter(|test| !is_explained(test))
        .take(MOST_SHOWN - usize::from(!text.is_empty()));
    text.extend(failures.map(|test| {
        command(
            "error",
            test.file.as_deref(),
            &format!("{} {}", test.label, test.whole_name()),
            &test.body,
        )
    }));
    let warnings = list
        .tests()
        .filter(|test| test.status == Status::Passed && !test.message.is_empty())
        .take(MOST_SHOWN);
    text.extend(
        warnings.map(|test| {
            command("warning", test.file.as_deref(), &test.whole_name(), &test.message)
        }),
    );
    if let Reported::Verification(Verification { mutants: Some(mutants), .. }) = reported {
        for (kind, is_wrong) in [("error", true), ("notice", false)] {
            let survivors =
                mutants.survivors.iter().filter(|survivor| survivor.input.is_some() == is_wrong);
            text.extend(survivors.take(MOST_SHOWN).map(|survivor| {
                let body = defuse(&escape_lines(&format!(
                    "This mutant {}.\n{}",
                    survivor.finding(),
                    survivor.diff()
                )));
                annotation(
                    kind,
                    Some((&escape(&survivor.change.file), Some(survivor.change.line))),
                    "surviving mutant",
                    &body,
                )
            }));
        }
    }
    if let [(_, total), groups @ ..] = &list.points()[..] {
        let lines: String =
            groups.iter().map(|(name, points)| format!("\n{name}: {points}")).collect();
        text += &command("notice", None, "score", &format!("{total}{lines}"));
    }
    out.write_all(text.as_bytes())
}

fn command(kind: &str, file: Option<&str>, title: &str, message: &str) -> String {
    annotation(kind, file.map(|file| (file, None)), title, message)
}

/// `place` is a file, and perhaps a line in it.
fn annotation(
    kind: &str,
    place: Option<(&str, Option<usize>)>,
    title: &str,
    message: &str,
) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let file = place.map_or(String::new(), |(file, line)| {
        let line = line.map_or(String::new(), |line| format!("line={line},"));
        format!("file={},{line}", property(&in_repository(file)))
    });
    let mut end = message.trim_end().len();
    while data(&message[..end]).len() > LONGEST {
        end = boundary(message.as_bytes(), end * 9 / 10);
    }
    let cut = if end < message.trim_end().len() { "%0A… cut" } else { "" };
    format!("::{kind} {file}title={}::{}{cut}\n", property(title), data(&message[..end]))
}

/// An annotation's path starts at the repository, wherever the step runs.
fn in_repository(file: &str) -> String {
    let absolute = crate::base::files::absolute(Path::new(file));
    let relative =
        std::env::var_os("GITHUB_WORKSPACE").and_then(|root| absolute.strip_prefix(root).ok());
    relative.map_or(file.into(), |path| path.to_string_lossy().into_owned())
}
