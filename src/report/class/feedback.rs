//! A page for each student.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::record::warning;
use super::visible::{self, Visible};
use crate::base::files;
use crate::base::text::{boundary, first_line, regex};
use crate::base::{Class, Error, Result, Student, Submission};
use crate::report::is_report;
use crate::report::page::markup::{self, text};

const LONGEST_NAME: usize = 180;

/// This tells a student's page from the judge's other pages without a script.
const SCORE_TABLE: &str = "<table id=\"score\">";

pub(super) fn write_all(class: &Class, folder: &Path) -> Result<()> {
    // Two students' names may give one file, also on a disk that ignores letter case.
    let (mut written, identity) = (HashSet::new(), |path: &Path| Some(path.metadata().ok()?.ino()));
    let write = |submission: &Submission| {
        let path = folder.join(file_name(&submission.student));
        if identity(&path).is_some_and(|inode| written.contains(&inode)) {
            let cause =
                format!("this is another student's page, so {} has none", submission.student.name);
            return Err(Error::new(cause, "rename one of the two submissions").at(&path));
        }
        if class.interrupted && submission.score.is_none() && path.exists() {
            return Ok(());
        }
        if path.exists() && !is_report(&path) {
            return Err(files::exists_already(&path));
        }
        files::replace(&path, |out| out.write_all(page(submission).as_bytes()))?;
        written.extend(identity(&path));
        Ok(())
    };
    class.submissions.iter().map(write).fold(Ok(()), Result::and)
}

/// Removes the pages of earlier runs that show a case which students may no longer see, and names them.
pub(super) fn remove_outdated(class: &Class, folder: &Path) -> Result<Option<String>> {
    let Some(first) = class.submissions.first() else { return Ok(None) };
    let shown = first.cases.iter().filter(|case| !case.is_hidden());
    let shown: HashSet<String> = shown.map(|case| text(&case.name)).collect();
    let listed_case = regex(r#"<tr><td class="[A-Z]+">[A-Z]+</td><td>([^<]*)</td>"#);
    let mut removed = Vec::new();
    for page in files::list(folder).into_iter().filter(|path| is_report(path)) {
        let html = files::read_text(&page, u64::MAX)?;
        let mut names = listed_case.captures_iter(&html);
        if html.contains(SCORE_TABLE) && names.any(|found| !shown.contains(&found[1])) {
            std::fs::remove_file(&page).map_err(Error::on("remove it", &page))?;
            removed.push(page.file_name().unwrap_or_default().to_string_lossy().into_owned());
        }
    }
    Ok(warning(
        folder,
        "had these earlier pages, which showed cases that are hidden now and are removed",
        &removed,
    ))
}

/// The name of the student's page. It depends on the student alone, so that all shards agree.
pub(super) fn file_name(student: &Student) -> String {
    let whole =
        student.id.as_ref().map_or(student.name.clone(), |id| format!("{}_{id}", student.name));
    let is_unfit = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    let fit = whole.replace(is_unfit, "_");
    let fit = &fit[..boundary(fit.as_bytes(), LONGEST_NAME)];
    match fit == whole {
        true => format!("{fit}.html"),
        false => format!("{fit}-{}.html", &blake3::hash(whole.as_bytes()).to_hex()[..8]),
    }
}

fn page(submission: &Submission) -> String {
    let name = &submission.student.name;
    let Some(result) = Visible::of(submission) else {
        return markup::page(name, &format!("<h1>{}</h1><p>{}</p>", text(name), visible::UNGRADED));
    };
    let mut html = format!("<h1>{}: {}</h1>\n", text(name), result.score.total);
    let parts = result
        .parts
        .iter()
        .map(|(name, earned)| format!("<tr><td>{}</td><td>{earned}</td></tr>\n", text(name)));
    html += &format!("{SCORE_TABLE}{}</table>\n", parts.collect::<String>());
    html.extend(
        result.reasons.iter().map(|reason| format!("<p class=\"warning\">{}</p>\n", text(reason))),
    );
    if let Some(error) = result.build_error {
        return markup::page(
            name,
            &format!("{html}<h2>There was nothing to run</h2><pre>{}</pre>", text(error)),
        );
    }
    for case in result.detailed() {
        html += &format!(
            "<div class=\"failure\">{}</div>\n",
            markup::failure(
                case.verdict,
                &case.name,
                visible::message(case),
                visible::detail(case).as_ref()
            )
        );
    }
    if !result.cases.is_empty() {
        html += "<h2>Cases</h2><div class=\"wide\"><table class=\"list\">\n";
        for case in &result.cases {
            let (verdict, message) = (case.verdict, text(first_line(visible::message(case))));
            html += &format!(
                "<tr><td class=\"{verdict}\">{verdict}</td><td>{}</td><td>{message}</td></tr>\n",
                text(&case.name)
            );
        }
        html += "</table></div>";
    }
    markup::page(name, &html)
}
