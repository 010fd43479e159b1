//! Reads the passages as sentences about the slots, in the words that a function's statement would use.

use super::mentions::Mentions;
use super::sections::{Passage, Sections};
use super::slots::Inputs;
use crate::base::text::regex;
use crate::inputs::Base;
use crate::load::statement::draft::lines::{Pronouns, Purpose, Sentence, rewritten};
use crate::load::statement::wording::{RuleList, Wording};

struct Reader<'a> {
    inputs: &'a Inputs,
    mentions: &'a Mentions,
    wording: &'a Wording,
    is_flattened: bool,
    /// Each variable's name, and whether it is a string.
    variables: Vec<(&'a str, bool)>,
    /// The variables of the latest passage that named any. A pronoun refers to them.
    topic: Vec<&'a str>,
    /// The command of a sentence that goes on in the next lines.
    open_command: Option<usize>,
}

pub(super) fn read(
    sections: &Sections,
    inputs: &Inputs,
    mentions: &Mentions,
    is_flattened: bool,
    wording: &Wording,
) -> Vec<Sentence> {
    let has_no_columns = |at: &usize| inputs.columns.iter().all(|column| column.1.slot != *at);
    let slots = (0..inputs.slots.len()).filter(has_no_columns).map(|at| &inputs.slots[at]);
    let slots = slots.map(|slot| (slot.name.as_str(), slot.ty.base == Base::String));
    let variables =
        slots.chain(inputs.columns.iter().map(|column| (column.0.as_str(), false))).collect();
    let mut reader = Reader {
        inputs,
        mentions,
        wording,
        is_flattened,
        variables,
        topic: Vec::new(),
        open_command: None,
    };
    let of_description = |passage: &Passage| match passage.has("pledge", wording)
        && !passage.has("consequence", wording)
        || sections.constraints.is_empty() && passage.has("given", wording)
    {
        true => Purpose::Constraint,
        false => Purpose::Description,
    };
    let of_input = |passage: &Passage| match passage.has("layout", wording) {
        true => Purpose::Layout,
        false => Purpose::Constraint,
    };
    let all = (sections.constraints.iter().map(|passage| (passage, Purpose::Constraint)))
        .chain(sections.input.iter().map(|passage| (passage, of_input(passage))))
        .chain(sections.description.iter().map(|passage| (passage, of_description(passage))));
    all.map(|(passage, purpose)| reader.sentence(passage, purpose)).collect()
}

impl Reader<'_> {
    fn sentence(&mut self, passage: &Passage, purpose: Purpose) -> Sentence {
        let mut text = self.renamed(&passage.text);
        if passage.text.contains("[i]") || passage.text.contains("[j]") {
            text = rewritten(&text, RuleList::Quantifiers, self.wording).trim().into();
        }
        let words = Vec::from_iter(text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
        let named =
            self.variables.iter().map(|variable| variable.0).filter(|text| words.contains(text));
        self.topic = Some(Vec::from_iter(named))
            .filter(|words| !words.is_empty())
            .unwrap_or(self.topic.clone());
        let (mut pronouns, method) = (self.pronouns(), self.command(passage).or(self.open_command));
        self.open_command = method.filter(|_| passage.text.trim_end_matches(" and").ends_with(','));
        pronouns.push(("KIND", Vec::from_iter(method.map(|at| self.inputs.commands[at].clone()))));
        let read = |text: &str| Sentence::read(text, purpose, &pronouns, self.wording);
        let (written, place) = (passage.written.clone(), passage.evidence.place.clone());
        let sentence = Sentence::with_powers(&text, self.is_flattened, self.wording, read);
        let sentence = Sentence { written, place, method, ..sentence };
        match passage.is_cut && purpose != Purpose::Description {
            true => sentence.with_unread_rest(),
            false => sentence,
        }
    }

    /// The one command that the passage speaks of.
    fn command(&self, passage: &Passage) -> Option<usize> {
        let lower = [passage.text.to_lowercase()];
        let found = self.wording.find("command", &lower)?;
        let word = found.iter().skip(1).flatten().next()?.as_str();
        let ordinal = ["first", "second", "third", "fourth"].iter().position(|text| *text == word);
        let name = ordinal.map_or(word.into(), |at| (at + 1).to_string());
        self.inputs.commands.iter().position(|command| *command == name)
    }

    /// What the rules mean by a subject that the sentence doesn't name.
    fn pronouns(&self) -> Pronouns {
        let among = |are_strings: bool, is_it: &dyn Fn(&str) -> bool| {
            let matching = self
                .variables
                .iter()
                .filter(|variable| variable.1 == are_strings && is_it(variable.0));
            Some(Vec::from_iter(matching.map(|pair| pair.0.to_string())))
                .filter(|words| !words.is_empty())
        };
        let is_topic = |name: &str| self.topic.contains(&name);
        let lacks_bounds = |name: &str| {
            self.mentions
                .names
                .iter()
                .all(|candidate| candidate.name != name || !candidate.is_described)
        };
        let slots = || self.inputs.slots.iter();
        let each = |name: String| match slots().find(|slot| slot.name == name) {
            Some(slot) => {
                name + &"[i][j]"
                    [..3 * (slot.ty.depth + usize::from(slot.subscripts.starts_with_row)).min(2)]
            }
            None => name,
        };
        let strings = among(true, &is_topic).or_else(|| among(true, &|_| true));
        let numbers = among(false, &lacks_bounds).or_else(|| among(false, &is_topic));
        let lists = slots().filter(|slot| slot.ty.depth > 0 && slot.ty.base != Base::String);
        let (near, others): (Vec<_>, Vec<_>) = lists.clone().partition(|slot| is_topic(&slot.name));
        let list = near.last().or(others.first().filter(|_| others.len() == 1));
        let edges = lists.clone().find(|slot| slot.ty.depth == 2);
        vec![
            ("TEXT", strings.into_iter().flatten().map(each).collect()),
            ("NUMBER", numbers.unwrap_or_default()),
            ("LIST", list.iter().map(|slot| slot.name.clone()).collect()),
            ("EDGES", edges.iter().map(|slot| slot.name.clone()).collect()),
        ]
    }

    /// Writes `x[i], y[i]` for `x[1], y[1], x[2], y[2]`. If the lists have more items, the rule only gets narrower.
    fn with_items_gathered(&self, text: &str) -> String {
        let items =
            regex(r"\b[A-Za-z]\[1\](?:(?:,? and |, )[A-Za-z]\[\d\])+($|[^,\[]|, [^…A-Za-z])");
        let gathered = items.replace_all(text, |found: &regex_lite::Captures| {
            let named =
                Vec::from_iter(found[0].match_indices('[').map(|(at, _)| &found[0][at - 1..at]));
            let mut lists = Vec::from_iter(self.variables.iter().map(|variable| variable.0));
            lists.retain(|list| named.iter().filter(|text| *text == list).count() > 1);
            match named.iter().all(|text| lists.contains(text)) {
                true => format!("{}[i]{}", lists.join("[i], "), &found[1]),
                false => found[0].into(),
            }
        });
        gathered.into()
    }

    /// Rewrites `|x|` as a length or an absolute value, and `x[i]` as the variables that it stands
    /// for.
    fn renamed(&self, text: &str) -> String {
        let text = self.with_items_gathered(text);
        let text = regex(r"\b([A-Za-z]\w*)\[(\w+)\](?:\[(\w)\])?").replace_all(
            &text,
            |found: &regex_lite::Captures| {
                // Values such as `x[1]` and `x[2]` on one line are variables of their own.
                let parts =
                    Vec::from_iter(found.iter().skip(1).flatten().map(|found| found.as_str()));
                let is_meant = |name: &&str| {
                    let pieces = Vec::from_iter(name.split('_'));
                    pieces.len() == parts.len()
                        && pieces[0] == parts[0]
                        && pieces
                            .iter()
                            .zip(&parts)
                            .all(|(text, part)| text == part || ["i", "j"].contains(part))
                };
                let meant = Vec::from_iter(
                    self.variables.iter().map(|variable| variable.0).filter(is_meant),
                );
                if meant.is_empty() { found[0].into() } else { meant.join(", ") }
            },
        );
        let bars = regex(r"\| ?(([A-Za-z]\w*)(?:\[\w+\])*) ?\|");
        let measured = bars.replace_all(&text, |found: &regex_lite::Captures| {
            match self.variables.contains(&(&found[2], false)) {
                true => format!("±{}", &found[1]),
                false => format!("{}.length", &found[1]),
            }
        });
        measured.into()
    }
}
