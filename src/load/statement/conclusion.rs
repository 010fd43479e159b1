//! What is concluded about a statement's examples, other than a setting. Each conclusion is sure: where
//! one would be a guess, the statement is refused, or the guess becomes a [`ReadAs`](crate::base::ReadAs).

use crate::base::{Evidence, Inference, Inferred, Reading, Style};
use crate::inputs::Type;

pub(super) enum Conclusion {
    Style(Style),
    /// The first column only numbers the examples.
    NumberColumn,
    /// The columns go to the parameters in this order.
    ColumnOrder(Vec<String>),
    /// The type of an input or of the answer, which no signature states.
    Type(String, Type),
    /// The answer is this argument after the call.
    Changes(String),
    /// The output of the sample with this number ends before an explanation that starts with this
    /// text.
    SampleEnd(usize, String),
}

impl Conclusion {
    pub(super) fn at(self, evidence: &Evidence) -> Inference {
        Inferred::sure(self, evidence.clone()).listed()
    }
}

impl Reading for Conclusion {
    fn what(&self) -> String {
        match self {
            Self::Style(Style::Function) => "the examples are calls".into(),
            Self::Style(Style::Stdin) => "the examples are stdin and stdout".into(),
            Self::NumberColumn => "the first column numbers the examples".into(),
            Self::ColumnOrder(names) => format!("the arguments are {}", names.join(", ")),
            Self::Type(name, ty) => format!("{name} has the type {ty}"),
            Self::Changes(name) => format!("the answer is `{name}` after the call"),
            Self::SampleEnd(number, start) => {
                format!("the output of sample {number} is taken to end before `{start}`")
            }
        }
    }

    fn how_to_state(&self) -> String {
        "run `judge init --from STATEMENT`, and edit what it writes".into()
    }
}
