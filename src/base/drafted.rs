//! The doubts about a declaration of inputs that was drafted from a statement: the constraints that
//! its `[[input]]` tables may miss or get wrong.

use serde::{Deserialize, Serialize};

use super::{Inference, Reading};

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub(crate) struct Drafted {
    pub doubts: Vec<Doubt>,
}

/// A `[[doubt]]`. Delete it once the inputs' rules say what the statement means.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Doubt {
    /// A line that the declaration doesn't keep, or keeps only in part. Any new input may break it.
    NotUnderstood { line: String, evidence: String },
    /// A table whose numbers no line bounds. They tend to be positions or edges, with rules in the prose.
    Unbounded { input: String, evidence: String },
    /// The order and the sizes of the inputs fit the samples, but others would too. Any new input may be misshapen.
    Layout { evidence: String },
    /// A rule that the statement doesn't give, but that holds in its examples. It may hide a fault.
    Guessed {
        rule: String,
        evidence: String,
        /// If nothing in the text supports the rule, the inputs' tables without it. A part of a search uses those.
        #[serde(default)]
        otherwise: Vec<serde_json::Value>,
    },
    /// A line that promises one right answer. It isn't kept either, but the reference may show that an input breaks it.
    UniqueAnswer { line: String, evidence: String },
    /// A line in which a number such as 105 was read as a power. An input is valid under the plain
    /// number too if it keeps `assume`, which is a rule for the table named `input`.
    Power { line: String, evidence: String, input: Option<String>, assume: Option<String> },
    /// A line that bounds the answer. An input on which the reference goes beyond ±`most` is invalid.
    AnswerBound { line: String, evidence: String, most: f64 },
}

impl Drafted {
    pub(crate) fn inferences(&self) -> Vec<Inference> {
        let mut all: Vec<Inference> = self.doubts.iter().map(Doubt::listed).collect();
        // A line with several powers has a doubt for each.
        all.dedup();
        all
    }
}

impl Doubt {
    pub(crate) fn listed(&self) -> Inference {
        let (Self::NotUnderstood { evidence, .. }
        | Self::Unbounded { evidence, .. }
        | Self::UniqueAnswer { evidence, .. }
        | Self::Layout { evidence }
        | Self::Guessed { evidence, .. }
        | Self::Power { evidence, .. }
        | Self::AnswerBound { evidence, .. }) = self;
        let sure = matches!(self, Self::AnswerBound { .. });
        Inference { what: self.what(), evidence: evidence.clone(), sure }
    }
}

impl Reading for Doubt {
    fn what(&self) -> String {
        match self {
            Self::NotUnderstood { line, .. } => {
                format!("the input keeps this line, which wasn't understood: {line}")
            }
            Self::UniqueAnswer { line, .. } => {
                format!("the input has only one right answer: {line}")
            }
            Self::Unbounded { input, .. } => {
                format!("the numbers in {input}, which no constraint bounds, fit the description")
            }
            Self::Layout { .. } => "the input has the simplest layout that fits the samples".into(),
            Self::Guessed { rule, .. } => rule.clone(),
            Self::Power { line, .. } => format!("an exponent was lost in copying: {line}"),
            Self::AnswerBound { most, .. } => format!("no answer is beyond ±{most}"),
        }
    }

    fn how_to_state(&self) -> String {
        let in_settings = "correct the rules in judge.toml, which `judge init --from STATEMENT` writes, and delete the [[doubt]]";
        match self {
            Self::Power { .. } => {
                format!("write the power with ^ in the statement, or {in_settings}")
            }
            _ => format!("pass --validator FILE, or {in_settings}"),
        }
    }
}
