//! What a drafted declaration admits about itself. `judge.toml` keeps it as comments.

use serde::Serialize;

use super::text;

const UNREAD: &str = "# not understood: ";
const GUESSED: &str = "# guessed from the examples: ";

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Drafted {
    /// Lines of the statement that the declaration doesn't keep, or keeps only in part.
    pub not_understood: Vec<String>,
    /// Rules that the statement's constraints don't give, but that hold in all its examples.
    pub guessed: Vec<String>,
}

impl Drafted {
    pub(crate) fn mentions_32_bits(&self) -> bool {
        self.not_understood
            .iter()
            .any(|line| ["32-bit", "32 bit", "2^31"].iter().any(|sign| line.contains(sign)))
    }

    pub(crate) fn comments(&self) -> String {
        let lines = [(UNREAD, &self.not_understood), (GUESSED, &self.guessed)];
        let lines = lines.into_iter().flat_map(|(label, lines)| {
            lines.iter().map(move |line| format!("{label}{}\n", text::escape(line)))
        });
        lines.collect()
    }

    pub(crate) fn from_comments(settings: &str) -> Self {
        let lines = |label: &str| {
            settings.lines().filter_map(|line| line.strip_prefix(label)).map(Into::into).collect()
        };
        Self { not_understood: lines(UNREAD), guessed: lines(GUESSED) }
    }
}
