//! Drafts the declaration of a program that reads stdin. `statement` calls [`draft`].
//!
//! `sections` finds what the statement says of the input. The input's `format` is read from a
//! format `block`, or else found by a `search` that the prose's `mentions` guide. `slots` turns the
//! format into slots like a function's parameters, and `sentences` rewords the constraints to name
//! those slots. From there on, the draft is made as for a function.

mod block;
mod format;
mod mentions;
mod search;
mod sections;
mod sentences;
mod slots;
#[cfg(test)]
mod tests;

use format::{Format, Sample};
use mentions::Mentions;
use sections::Sections;

use super::names::Names;
use super::{Draft, lines};
use crate::base::{Doubt, Error, Evidence, Inference, text};
use crate::inputs::{Base, Schema};
use crate::load::statement::markup::Page;
use crate::load::statement::problem::Problem;
use crate::load::statement::prose::Prose;
use crate::load::statement::{Example, Statement};

/// Every rule is tried on all samples, so there is no draft if they have more bytes than this.
const LARGEST_SAMPLES: usize = 100_000;

/// A format that reads all samples, with the line that shows it.
struct Found {
    format: Format,
    evidence: Evidence,
    /// Whether the statement and the samples leave no other reading.
    is_sure: bool,
}

/// The line that stops a draft, and why.
type Obstacle = (Evidence, String);

struct Reader<'a> {
    page: &'a Page,
    prose: Prose<'a>,
    sections: Sections,
    mentions: Mentions,
    examples: &'a [Example],
    samples: Vec<Sample<'a>>,
}

/// `tables` is the text of the problem's `[limits]` and `[compare]`. Where there is no draft, the settings
/// end in a skeleton.
pub(in crate::load::statement) fn draft(
    page: &Page,
    prose: &Prose,
    examples: &[Example],
    tables: &str,
) -> Statement {
    let wording = prose.wording.for_stdin();
    let sections = Sections::of(page, wording);
    let reader = Reader {
        page,
        prose: Prose { wording, ..*prose },
        mentions: Mentions::of(&sections, wording),
        sections,
        examples,
        samples: examples.iter().map(|example| words(&example.input)).collect(),
    };
    let drafted = reader.format().and_then(|found| {
        let cause = "no declaration writes the samples back as they are";
        reader.declare(&found, tables).ok_or((found.evidence, cause.into()))
    });
    drafted.unwrap_or_else(|(at, cause)| Statement {
        settings: format!("{tables}{}", skeleton(&reader.mentions, &at, &cause)).trim_start().into(),
        undrafted: Some(Error::new(
            format!("the inputs can't be drafted from {at}: {cause}"),
            "finish the skeleton that `judge init --from STATEMENT` writes into judge.toml, or pass --generator FILE",
        )),
        ..Statement::default()
    })
}

fn words(text: &str) -> Sample<'_> {
    let lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    lines.filter(|line| !line.is_empty()).collect()
}

impl Reader<'_> {
    fn format(&self) -> Result<Found, Obstacle> {
        let first = self.sections.input.first();
        let start =
            first.map_or(Evidence::file(&self.page.name), |passage| passage.evidence.clone());
        if self.examples.iter().map(|example| example.input.len()).sum::<usize>() > LARGEST_SAMPLES
        {
            return Err((
                start,
                format!("the samples have more than {} bytes", text::grouped(LARGEST_SAMPLES)),
            ));
        }
        let searched = |may_be_sure: bool| {
            let (format, is_alone) = search::find(&self.samples, &self.mentions)?;
            Some(Found { format, evidence: start.clone(), is_sure: is_alone && may_be_sure })
        };
        let Some(block) = block::read(&self.sections.input, self.prose.wording) else {
            let cause = "no layout of lines and lists fits all the samples";
            return searched(first.is_some()).ok_or_else(|| (start.clone(), cause.into()));
        };
        let pictured = match block {
            Err(line) => Err((line.clone(), "this line of the format wasn't understood".into())),
            Ok((format, evidence)) => match format.read(&self.samples) {
                Ok(_) => Ok(Found { format, evidence: evidence.clone(), is_sure: true }),
                Err(at) => {
                    Err((evidence.clone(), format!("sample {} doesn't have this format", at + 1)))
                }
            },
        };
        pictured.or_else(|obstacle| searched(false).ok_or(obstacle))
    }

    fn declare(
        &self,
        Found { format, evidence, is_sure }: &Found,
        tables: &str,
    ) -> Option<Statement> {
        let Self { page, prose, sections, .. } = self;
        let (wording, passages) = (prose.wording, sections.rules().chain(&sections.description));
        let text: String = passages.map(|passage| format!("{}\n", passage.text)).collect();
        let strings = mentions::strings(sections, wording);
        let inputs = slots::of(format, &format.read(&self.samples).ok()?, &strings, &text)?;
        let sentences =
            sentences::read(sections, &inputs, &self.mentions, lines::is_flattened(page), wording);
        let slots::Inputs { slots, columns, facts, tables: layout, .. } = inputs;
        let problem =
            Problem { slots, layout, examples: self.examples.into(), ..Problem::default() };
        let names = Names { slots: &problem.slots, columns, ..Names::default() };
        let draft = Draft { problem: &problem, names: &names, wording, facts, tries: 0 };
        let mut declaration = draft.finish(&sentences, &page.name, prose);
        let schema = declaration.schema()?;
        let has_floats = problem.slots.iter().any(|slot| slot.ty.base == Base::Float);
        self.examples
            .iter()
            .all(|example| writes_back(&schema, &example.input, has_floats))
            .then_some(())?;
        let names = Vec::from_iter(schema.inputs.iter().map(|parameter| parameter.name.as_str()))
            .join(", ");
        let (what, evidence) = (format!("the input is {names}"), evidence.place.clone());
        match is_sure {
            true => declaration.inferences.insert(0, Inference { what, evidence, sure: true }),
            false => declaration.drafted.doubts.insert(0, Doubt::Layout { evidence }),
        }
        Some(Statement {
            settings: declaration.around(tables),
            ..Statement::declared(&declaration)?
        })
    }
}

/// Whether the declaration writes the values of a sample in the same words and lines. A float may get
/// other zeros at its end.
fn writes_back(schema: &Schema, sample: &str, has_floats: bool) -> bool {
    let Ok(read) = schema.read(sample.as_bytes()) else { return false };
    let (_, written) = schema.finish(schema.draft(&read.values));
    let is_same = |(text, other): (&&str, &&str)| {
        text == other
            || has_floats && text.parse::<f64>().is_ok_and(|number| other.parse() == Ok(number))
    };
    let [before, after] = [sample, &written].map(words);
    before.iter().map(Vec::len).eq(after.iter().map(Vec::len))
        && before.iter().flatten().zip(after.iter().flatten()).all(is_same)
}

/// A commented-out `[[input]]` table for each name that the statement mentions, for the user to
/// finish.
fn skeleton(mentions: &Mentions, at: &Evidence, cause: &str) -> String {
    let mut text = format!(
        "\n# No inputs could be drafted: {cause}.\n# See {}.\n\
         # To search for failing inputs, finish these tables in the input's order, and remove each \"# \".\n\
         # Their sizes and ranges are only examples.\n",
        text::escape(at.to_string())
    );
    let named =
        mentions.names.iter().filter(|candidate| candidate.is_described || candidate.is_indexed);
    let mut all = Vec::from_iter(
        named.map(|candidate| (candidate.name.as_str(), candidate.is_text, candidate.is_indexed)),
    );
    all.extend(all.is_empty().then_some(("n", false, false)));
    for (name, is_text, is_indexed) in all {
        let keys = match (is_text, is_indexed) {
            (true, _) => "type = \"string\"\n# size = [[1, 10]]\n# alphabet = \"a-z\"",
            (_, true) => "type = \"int[]\"\n# size = [[1, 10]]\n# range = [1, 10]",
            _ => "type = \"int\"\n# range = [1, 10]",
        };
        text += &format!("\n# [[input]]\n# name = \"{name}\"\n# {keys}\n");
    }
    text
}
