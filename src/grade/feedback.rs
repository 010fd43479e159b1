//! What a checker or an interactor in the Kattis protocol leaves in its feedback folder.

use std::path::Path;

use super::Jury;
use crate::base::files;
use crate::base::units::MIB;
use crate::base::{Credit, Result, text};

const MESSAGE_FILES: [&str; 3] = ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"];
/// How much of `judgemessage.txt` is searched for an awaited message.
const LONGEST_MESSAGE: u64 = 16 * MIB;

pub(super) struct Feedback {
    /// The contents of the message files, cut to size.
    pub messages: Vec<String>,
    pub team_message: Option<String>,
    /// Those of [`Jury::expected_messages`] that the checker has written.
    pub messages_found: Vec<String>,
    /// The score that the checker wrote. An error is the rest of a sentence that starts with "the
    /// checker".
    pub credit: std::result::Result<Option<Credit>, String>,
}

impl Jury {
    pub(super) fn feedback_in(&self, folder: &Path) -> Result<Feedback> {
        let open = |name: &str| files::open(&folder.join(name), u64::MAX).ok();
        let start = |name: &str, bytes: u64| -> Result<Option<String>> {
            let start = open(name).map(|file| file.slice(0, bytes)).transpose()?;
            Ok(start.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
        };
        let messages = MESSAGE_FILES.into_iter().filter_map(open);
        let mut messages_found = self.expected_messages.clone();
        if !messages_found.is_empty() {
            let said = start(MESSAGE_FILES[0], LONGEST_MESSAGE)?.unwrap_or_default();
            messages_found.retain(|awaited| said.contains(awaited));
        }
        Ok(Feedback {
            messages: messages.map(|file| Ok(file.excerpt((20, 10))?)).collect::<Result<_>>()?,
            team_message: open(MESSAGE_FILES[2]).map(|file| file.excerpt((20, 10))).transpose()?,
            messages_found,
            credit: match self.crediting.is_scored {
                true => credit(start("score.txt", 200)?, start("score_multiplier.txt", 200)?),
                false => Ok(None),
            },
        })
    }
}

fn credit(
    score: Option<String>,
    multiplier: Option<String>,
) -> std::result::Result<Option<Credit>, String> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let refuse =
        |text: &str, file: &str| format!("wrote \"{}\" to {file}", text::brief(text.trim(), 50));
    match (score, multiplier) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
        (Some(text), _) => number(&text)
            .map(|points| Some(Credit::Points(points)))
            .ok_or_else(|| refuse(&text, "score.txt, which is no number")),
        (_, Some(text)) => number(&text)
            .filter(|share| (0.0..=1.0).contains(share))
            .map(|share| Some(Credit::Share(share)))
            .ok_or_else(|| refuse(&text, "score_multiplier.txt, which is no number from 0 to 1")),
    }
}
