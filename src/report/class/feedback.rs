//! A page for each student.

use std::collections::HashSet;
use std::path::Path;

use super::visible::{self, Visible};
use crate::base::files;
use crate::base::text::{boundary, brief, first_line, path};
use crate::base::{Class, Result, Student, Submission};
use crate::report::page::markup::{self, text};

const LONGEST_NAME: usize = 180;

pub(super) fn write_all(class: &Class, folder: &Path) -> Result<()> {
    let write = |own: &Submission| {
        let path = folder.join(file_name(&own.student));
        if class.interrupted && own.score.is_none() && path.exists() {
            return Ok(());
        }
        files::replace(&path, |out| out.write_all(page(own).as_bytes()))
    };
    class.submissions.iter().map(write).fold(Ok(()), Result::and)
}

/// Names the pages that this class has no student for. They may show a case that is hidden by now.
pub(super) fn leftovers(class: &Class, folder: &Path) -> Option<String> {
    let own: HashSet<String> =
        class.submissions.iter().map(|own| file_name(&own.student)).collect();
    let names = files::list(folder)
        .into_iter()
        .filter_map(|page| Some(page.file_name()?.to_string_lossy().into_owned()));
    let others =
        Vec::from_iter(names.filter(|name| name.ends_with(".html") && !own.contains(name)));
    (class.shard.is_none() && !own.is_empty() && !others.is_empty()).then(|| {
        let (folder, others) = (path(folder), brief(others.join(", "), 300));
        format!("{folder} has pages that this run didn't write, so check them before you hand them out: {others}")
    })
}

/// No two students get the same, whichever shard writes it.
fn file_name(student: &Student) -> String {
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

fn page(own: &Submission) -> String {
    let name = &own.student.name;
    let Some(result) = Visible::of(own) else {
        return markup::page(name, &format!("<h1>{}</h1><p>{}</p>", text(name), visible::UNGRADED));
    };
    let mut html = format!("<h1>{}: {}</h1>\n", text(name), result.score.total);
    let parts = result
        .parts
        .iter()
        .map(|(name, earned)| format!("<tr><td>{}</td><td>{earned}</td></tr>\n", text(name)));
    html += &format!("<table id=\"score\">{}</table>\n", parts.collect::<String>());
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
                case.message.as_deref().unwrap_or_default(),
                visible::detail(case).as_ref()
            )
        );
    }
    if !result.cases.is_empty() {
        html += "<h2>Cases</h2><div class=\"wide\"><table class=\"list\">\n";
        for case in &result.cases {
            let (verdict, message) =
                (case.verdict, text(first_line(case.message.as_deref().unwrap_or_default())));
            html += &format!(
                "<tr><td class=\"{verdict}\">{verdict}</td><td>{}</td><td>{message}</td></tr>\n",
                text(&case.name)
            );
        }
        html += "</table></div>";
    }
    markup::page(name, &html)
}
