//! How each course system names the files of a download.

use regex_lite::Captures;

use crate::base::Reading;
use crate::base::text::regex;

/// How a download names its files.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Names {
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
    /// Each file or folder at the top has its student's name
    Plain,
}

/// One form of name. Its groups are the student's `name` and `id`, whether the work is `late`, the `time` or the
/// number of the upload, and the `file`'s own name, which a folder lacks.
struct Form {
    system: Names,
    pattern: &'static str,
    /// Whether such a name proves the system, since no teacher would choose it.
    is_distinctive: bool,
}

const FORMS: [Form; 7] = [
    // A team's number is that of its group, and the default group has none.
    Form {
        system: Names::Moodle,
        pattern: r"(?<name>.*?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+(?:_(?<file>.*))?",
        is_distinctive: true,
    },
    Form {
        system: Names::Blackboard,
        pattern: r"(?<name>.+_.+)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)",
        is_distinctive: true,
    },
    Form {
        system: Names::Brightspace,
        pattern: r"(?<id>\d+)-\d+ - (?<name>.+?) ?- (?<time>[^-]*\d{4}[^-]*?)(?: - (?<file>.+))?",
        is_distinctive: true,
    },
    Form {
        system: Names::Canvas,
        pattern: r"(?<late>(?i:late)_)?(?<name>anon)_(?<id>[A-Za-z0-9]{5})_(?:(?<time>\d+)_(?<file>.+)|(?:link|text)\.html)",
        is_distinctive: true,
    },
    Form {
        system: Names::Canvas,
        pattern: r"(?<name>anon)_(?<late>(?i:late)_)(?<id>[A-Za-z0-9]{5})_(?:(?<time>\d+)_(?<file>.+)|(?:link|text)\.html)",
        is_distinctive: true,
    },
    // A group's files have the group's name, and the number of one member.
    Form {
        system: Names::Canvas,
        pattern: r"(?<name>.*?)_(?<late>(?i:late)_)?(?<id>\d+)_(?:(?<time>\d+)_(?<file>.+)|(?:link|text)\.html)",
        is_distinctive: false,
    },
    // Blackboard translates the word "attempt".
    Form {
        system: Names::Blackboard,
        pattern: r"(?<name>.+_.+)_[^_]+_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)",
        is_distinctive: false,
    },
];

/// What a course system has written into a name.
pub(super) struct Named<'a> {
    pub system: Names,
    pub is_distinctive: bool,
    pub name: &'a str,
    pub id: Option<&'a str>,
    pub late: bool,
    /// A number that rises from upload to upload.
    pub time: Option<u128>,
    /// `None` for a folder, and for a file that the system itself has written, such as a receipt.
    pub file: Option<&'a str>,
}

impl<'a> Named<'a> {
    /// Parses a name by the first form that fits, among those of the `system` if one is given.
    pub(super) fn read(name: &'a str, system: Option<Names>) -> Option<Self> {
        let mut forms = FORMS.iter().filter(|form| system.is_none_or(|names| names == form.system));
        let fitting = |form: &'static Form| {
            Some((form, regex(&format!(r"(?s)\A{}\z", form.pattern)).captures(name)?))
        };
        let (form, found): (_, Captures) = forms.find_map(fitting)?;
        let part =
            |group| found.name(group).map(|found| found.as_str()).filter(|text| !text.is_empty());
        Some(Self {
            system: form.system,
            is_distinctive: form.is_distinctive || part("late") == Some("LATE_"),
            name: part("name").unwrap_or_default(),
            id: part("id"),
            late: part("late").is_some(),
            time: part("time").and_then(|text| {
                text.replace('-', "").parse().ok().or_else(|| sortable_time(text))
            }),
            file: part("file"),
        })
    }
}

/// A number for a time such as `Mar 2, 2026 1015 AM` or `2 March 2026 22_15`.
fn sortable_time(text: &str) -> Option<u128> {
    let text = text.to_lowercase();
    let months =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let month = months.iter().position(|month| text.contains(month))? as u128;
    let found = regex(r"\A\D*(\d\d?)\D+(\d{4})\D+(\d\d?)\D?(\d\d)\W*([ap]m)?\z").captures(&text)?;
    let number = |group: usize| found[group].parse::<u128>().ok();
    let hour = match found.get(5).map(|found| found.as_str()) {
        Some(half) => number(3)? % 12 + if half == "pm" { 12 } else { 0 },
        None => number(3)?,
    };
    Some(
        [month, number(1)?, hour, number(4)?].iter().fold(number(2)?, |all, part| all * 100 + part),
    )
}

impl Reading for Names {
    fn what(&self) -> String {
        match self {
            Self::Plain => "a file or a folder for each student".into(),
            system => format!("a download from {system:?}"),
        }
    }

    fn how_to_state(&self) -> String {
        let value = clap::ValueEnum::to_possible_value(self).unwrap_or_default();
        format!("pass --names {}", value.get_name())
    }
}

#[test]
fn fuzzed_names_keep_their_parts_inside_them() {
    use crate::base::fuzz::{survives, texts};
    let samples = [
        "Kim Minji_12345_assignsubmission_file_main.py",
        "kimminji_LATE_4711_99_main-1.py",
        "HW 2_mkim_attempt_2026-03-02-10-15-00_main.py",
        "17-42 - Minji Kim - Mar 2, 2026 1015 AM - main.py",
        "17-42 - Minji Kim - 2 March 2026 22_15",
    ];
    let words = "_ - . / 7 2026 PM AM Dec LATE_ anon_ _attempt_ _assignsubmission_ file onlinetext";
    let is_read = |name: &str| {
        let Some(named) = Named::read(name, None) else { return false };
        assert!(
            [Some(named.name), named.id, named.file]
                .into_iter()
                .flatten()
                .all(|part| name.contains(part))
        );
        true
    };
    assert!(survives(texts(&samples, words, 1500), is_read) > 0.2);
}
