//! The teacher's page: students by cases, with those who fail in the same way together.

use std::path::Path;

use super::patterns::{self, Alike, Suspect};
use super::{feedback, table};
use crate::base::text::{brief, count, first_line};
use crate::base::{CaseResult, Class, Submission, Verdict};
use crate::report::page::markup::{self, text};

/// `feedback` is the relative path from this page to the folder of the students' pages.
pub(super) fn page(class: &Class, feedback: Option<&Path>) -> String {
    if let Some(error) = &class.error {
        return markup::page(
            "judge class",
            &format!("<h1>Nobody was graded</h1><pre>{}</pre>", text(error)),
        );
    }
    let (suspects, groups) = (patterns::suspects(class), patterns::alike(class));
    let mut html = format!("<h1>{}</h1>\n", text(&table::summary(class)));
    let warnings = suspects.iter().map(Suspect::to_string).chain(class.notes.clone());
    html.extend(warnings.map(|warning| format!("<p class=\"warning\">{}</p>\n", text(&warning))));

    let names = &Names { class, feedback };
    let those = |is_one: &dyn Fn(&Submission) -> bool| {
        Vec::from_iter(class.submissions.iter().filter(|submission| is_one(submission)))
    };
    let ungraded = those(&|submission| submission.score.is_none());
    let without_program =
        those(&|submission| submission.score.is_some() && submission.cause.is_some());

    html += &causes("Not graded: these need a look", &ungraded, names);
    html += &causes("Nothing to run", &without_program, names);

    html += "<h2>Students by cases</h2>\n<div class=\"wide\"><table id=\"grid\" class=\"grid\">\n";
    html += &heads(class, &suspects);
    html += &rows(
        "Not graded",
        &those(&|submission| submission.score.is_none() && !submission.has_run()),
        names,
    );
    html += &rows("Nothing to run", &without_program, names);
    for (group, number) in groups.iter().zip(1..) {
        let title =
            format!("<a href=\"#group-{number}\">Group {number}</a>: {}", text(&cause(group)));
        html += &rows(&title, &group.members, names);
    }
    html += &rows(
        "No failing case",
        &those(&|submission| submission.has_run() && submission.summary.failed == 0),
        names,
    );
    html += "</table></div>\n";

    for (group, number) in groups.iter().zip(1..) {
        let members =
            Vec::from_iter(group.members.iter().map(|submission| names.linked(submission)))
                .join(", ");
        let (students, failed) =
            (count(group.members.len(), "student"), count(group.members[0].summary.failed, "case"));
        html += &format!(
            "<section id=\"group-{number}\"><h2>Group {number}: {students} with {failed} failed, {}</h2>\n",
            text(&cause(group))
        );
        html += &format!("<p>{members}</p><p class=\"dim\">The smallest of those cases:</p>\n");
        let CaseResult { verdict, name, message, detail, .. } = group.smallest;
        let failure = markup::failure(
            *verdict,
            name,
            message.as_deref().unwrap_or_default(),
            detail.as_deref(),
        );
        html += &format!("<div class=\"failure\">{failure}</div></section>\n");
    }

    html += &causes(
        "Other remarks",
        &those(&|submission| {
            submission.cause.is_none() && (submission.late || !submission.notes.is_empty())
        }),
        names,
    );
    markup::page("judge class", &html)
}

struct Names<'a> {
    class: &'a Class,
    feedback: Option<&'a Path>,
}

impl Names<'_> {
    /// The student's name as markup, with a link to their page if they have one.
    fn linked(&self, submission: &Submission) -> String {
        let name = text(&table::name(submission, self.class));
        let Some(folder) = self.feedback else { return name };
        let encoded = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        let page = folder.join(feedback::file_name(&submission.student));
        let address = String::from_iter(page.as_os_str().as_encoded_bytes().iter().map(encoded));
        format!("<a href=\"{address}\">{name}</a>")
    }
}

fn cause(Alike { smallest, .. }: &Alike) -> String {
    let what = match (smallest.cause(), smallest.answer()) {
        (Some(cause), _) => cause.into(),
        (_, Some("")) => "no answer".into(),
        (_, Some(answer)) => format!("the answer {}", brief(answer, 30)),
        _ => smallest.verdict.to_string(),
    };
    format!("{what} on {}", smallest.name)
}

fn causes(title: &str, members: &[&Submission], names: &Names) -> String {
    let entry = |submission: &&Submission| {
        let (name, remarks) =
            (names.linked(submission), text(&table::remarks(submission).join("; ")));
        let whole = submission.build_error.as_ref().filter(|whole| whole.contains('\n'));
        let whole = whole.map(|whole| {
            format!("<details><summary>All of it</summary><pre>{}</pre></details>", text(whole))
        });
        format!("<p><b>{name}</b>: {remarks}</p>{}\n", whole.unwrap_or_default())
    };
    let entries: String = members.iter().map(entry).collect();
    if members.is_empty() {
        entries
    } else {
        format!("<section><h2>{title}</h2>\n{entries}</section>\n")
    }
}

fn heads(class: &Class, suspects: &[Suspect]) -> String {
    let head = |case: &CaseResult| {
        let is_suspect = suspects.iter().any(|suspect| suspect.case.name == case.name);
        let (name, style) = (text(&case.name), if is_suspect { " class=\"close\"" } else { "" });
        format!("<th{style} title=\"{name}\"><span>{name}</span></th>")
    };
    let cases: String = class
        .submissions
        .iter()
        .take(1)
        .flat_map(|submission| &submission.cases)
        .map(head)
        .collect();
    format!("<thead><tr><th>student</th><th>score</th>{cases}</tr></thead>\n")
}

/// `title` is markup.
fn rows(title: &str, members: &[&Submission], names: &Names) -> String {
    let Some(first) = members.first() else { return String::new() };
    let cell = |case: &CaseResult| match case.verdict {
        Verdict::Ac => "<td class=\"AC\">✓</td>".into(),
        Verdict::Skip => "<td class=\"SKIP\">–</td>".into(),
        verdict => {
            let tip =
                text(&format!("{}: {}", case.name, case.message.as_deref().unwrap_or_default()));
            format!("<td class=\"{verdict}\" title=\"{tip}\">{verdict}</td>")
        }
    };
    let row = |submission: &&Submission| {
        let name = names.linked(submission);
        let cells = match submission.cause.as_ref().filter(|_| submission.score.is_some()) {
            // There was nothing to run, so no case has a verdict of its own.
            Some(cause) => format!(
                "<td class=\"CE cause\" colspan=\"{}\">{}</td>",
                submission.cases.len(),
                text(&brief(first_line(cause), 80))
            ),
            None => submission.cases.iter().map(cell).collect(),
        };
        format!("<tr><th>{name}</th><td>{}</td>{cells}</tr>\n", table::score(submission))
    };
    let (span, rows) = (first.cases.len() + 2, members.iter().map(row).collect::<String>());
    format!(
        "<tbody><tr><th colspan=\"{span}\"><span>{title} ({})</span></th></tr>\n{rows}</tbody>\n",
        members.len()
    )
}
