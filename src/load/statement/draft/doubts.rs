//! Says what a draft leaves in doubt: lines that it doesn't enforce, and numbers such as 105 that
//! it has read as powers.

use super::facts::Fact;
use super::keys::TableWriter;
use super::lines::{Purpose, Sentence};
use super::names::{Names, Scope};
use crate::base::{Doubt, Evidence};
use crate::load::statement::problem::Problem;
use crate::load::statement::wording::Wording;

impl Doubt {
    /// Reads the doubts that a settings file gives as comments, such as `# not understood: ...`,
    /// instead of `[[doubt]]` tables. `name` is the file's name.
    pub(crate) fn in_comments(settings: &str, name: &str) -> Vec<Self> {
        let doubt = |(line, number): (&str, usize)| {
            let place = Evidence::line(name, number, line).place;
            if let Some(rule) = line.strip_prefix("# guessed from the examples: ") {
                return Some(Self::Guessed {
                    rule: rule.into(),
                    evidence: place,
                    otherwise: Vec::new(),
                });
            }
            let (line, wording) = (line.strip_prefix("# not understood: ")?, Wording::of(line));
            Some(
                Sentence {
                    place,
                    ..Sentence::read(line, Purpose::Description, &Vec::new(), wording)
                }
                .doubt_if_unenforced(wording),
            )
        };
        settings.lines().zip(1..).filter_map(doubt).collect()
    }
}

impl Sentence {
    /// The doubt that the sentence leaves if no rule keeps it.
    pub(super) fn doubt_if_unenforced(&self, wording: &Wording) -> Doubt {
        let (line, evidence) = (self.written.clone(), self.place.clone());
        match self.answer_bound(wording) {
            Some(most) => Doubt::AnswerBound { line, evidence, most },
            None if self.has("unique_answer", wording) => Doubt::UniqueAnswer { line, evidence },
            None => Doubt::NotUnderstood { line, evidence },
        }
    }

    /// The greatest answer, if that is all that the sentence gives.
    fn answer_bound(&self, wording: &Wording) -> Option<f64> {
        let lower = [self.text.to_lowercase()];
        let found = wording.find("answer_bound", &lower)?;
        let Some(bits) = found.name("bits") else {
            return Names::default()
                .formula(found.name("most")?.as_str(), Scope::default())?
                .real();
        };
        let sign = i32::from(!lower[0].contains("unsigned"));
        Some(2f64.powi(bits.as_str().parse::<i32>().ok()? - sign) - 1.0)
    }

    /// A doubt for each of the facts that the sentence gives if its numbers are no powers.
    pub(super) fn powers(
        &self,
        facts: &[Fact],
        writer: &TableWriter,
        problem: &Problem,
    ) -> Vec<Doubt> {
        let rule = |fact: &Fact| match fact {
            Fact::Relation(relation) => {
                writer.rule(relation).map(|(slot, rule)| (problem.slots[slot].name.clone(), rule))
            }
            Fact::MostCalls(most) => {
                let calls = problem.name_of_calls();
                Some((calls.into(), format!("len({calls}) <= {most}")))
            }
            _ => None,
        };
        let stated = facts
            .iter()
            .filter(|fact| !matches!(fact, Fact::Relation(relation) if relation.is_implied));
        let doubt = |fact: &Fact| {
            let (input, assume) = rule(fact).unzip();
            Doubt::Power { line: self.written.clone(), evidence: self.place.clone(), input, assume }
        };
        stated.map(doubt).collect()
    }
}
