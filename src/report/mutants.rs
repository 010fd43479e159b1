//! The mutants that survive a suite, each as a diff of its line, and the result of `judge generate`, for the terminal.

use super::style::{BAD, DIM, GOOD, WARN, paint};
use crate::base::text::{escape, escape_lines};
use crate::base::{ChangedLine, Generated, Mutants, Survivor};

/// The survivors. Those that an input proves wrong come last, next to the summary.
pub(super) fn human(mutants: &Mutants) -> String {
    let mut survivors = Vec::from_iter(&mutants.survivors);
    survivors.sort_by_key(|survivor| survivor.input.is_some());
    let shown = |survivor: &Survivor| {
        let ChangedLine { file, line, before, after, .. } = &survivor.change;
        let colour = if survivor.input.is_some() { BAD.bold() } else { WARN };
        let input = survivor
            .input
            .iter()
            .map(|text| format!("{}\n{}\n", paint(DIM, "input"), escape_lines(text.trim_end())));
        format!(
            "{} {}\n{}\n{}\n{}\n",
            paint(colour, format!("{}:{line}: a mutant", escape(file))),
            escape(survivor.finding()),
            paint(BAD, format!("- {}", escape(before))),
            paint(GOOD, format!("+ {}", escape(after))),
            input.collect::<String>()
        )
    };
    survivors.into_iter().map(shown).collect()
}

/// What follows the lines for the files that were written or removed.
pub(crate) fn generated(generated: &Generated) -> String {
    let Generated { written, rewritten, removed, up_to_date, notes, not_caught, mutants, .. } =
        generated;
    let mut text = String::from_iter(mutants.iter().map(human));
    for (label, lines) in [("note", notes), ("not caught", not_caught)] {
        text.extend(lines.iter().map(|line| format!("{label}: {}\n", escape(line))));
    }
    text.extend(mutants.iter().map(|mutants| mutants.summary() + "\n"));
    text + &format!(
        "{written} written, {rewritten} rewritten, {removed} removed, {up_to_date} up to date\n"
    )
}
