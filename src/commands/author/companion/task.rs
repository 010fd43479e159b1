//! A problem as the extension sends it, and the folder that is made of it.

use std::path::Path;
use std::{fs, io};

use serde::Deserialize;

use crate::base::files;
use crate::base::units::{AllowedError, Size, Time};
use crate::base::{Error, Evidence, FileName, Inferred, Result, Setting, Site, text};
use crate::load::FILE_NAME;
use crate::load::statement::{self, Example};

/// The longest folder name in characters, which leaves room under any file system's limit in bytes.
const LONGEST_NAME: usize = 50;

/// The other reading of a tolerance that is in doubt. Few problems allow a larger error.
const LARGEST_TOLERANCE: AllowedError = AllowedError { absolute: Some(1e-4), relative: Some(1e-4) };

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Task {
    name: String,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    #[serde(default)]
    input: Stream,
    #[serde(default)]
    output: Stream,
    pub tests: Vec<Sample>,
    /// Old versions of the extension send no batch.
    #[serde(default)]
    pub batch: Batch,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: String,
}

#[derive(Deserialize)]
pub(super) struct Sample {
    input: String,
    output: String,
}

/// The problems that one click sends.
#[derive(Default, Deserialize)]
pub(super) struct Batch {
    pub id: String,
    pub size: usize,
}

pub(super) struct Written {
    /// The folder's name, which is safe to print and needs no quotes in a shell.
    pub folder: String,
    /// What the user still has to see to.
    pub notes: Vec<String>,
}

impl Task {
    /// Writes the settings and the samples into a new folder inside the current one.
    pub(super) fn write(&self) -> Result<Written> {
        let mut notes = Vec::new();
        let settings = self.settings(&mut notes);
        let folder = create_folder(&folder_name(&self.name))?;
        let cases = Path::new(&folder).join("cases");
        fs::create_dir(&cases).map_err(Error::on("create it", &cases))?;
        files::create(&Path::new(&folder).join(FILE_NAME), settings.as_bytes())?;
        for (sample, number) in self.tests.iter().zip(1..) {
            files::create(&cases.join(format!("example-{number}.in")), sample.input.as_bytes())?;
            files::create(&cases.join(format!("example-{number}.out")), sample.output.as_bytes())?;
        }
        if self.tests.is_empty() {
            notes.push("the page has no samples: put 1.in and 1.out in its cases/".into());
        }
        Ok(Written { folder, notes })
    }

    fn settings(&self, notes: &mut Vec<String>) -> String {
        let about = [Some(&self.name), self.group.as_ref(), self.url.as_ref()];
        let about = about.into_iter().flatten().filter(|line| !line.is_empty());
        let mut settings: String =
            about.map(|line| format!("# {}\n", text::brief(line, 500))).collect();
        settings.extend(self.url.as_deref().and_then(Site::of_url).map(Site::assignment));
        if self.interactive == Some(true) {
            // Without the `interactor` key, a right solution would get WA against the sample
            // dialogue.
            settings += "\n# Write this program, which plays the judge's side, and give each case the input that it needs.\n\
                         interactor = \"interactor.py\"\n";
            notes.push(
                "it is interactive: write interactor.py there, to play the judge's side".into(),
            );
        }
        for part in [self.named_files(notes), self.rules(notes)] {
            if !part.is_empty() {
                settings += &format!("\n{part}");
            }
        }
        settings
    }

    fn named_files(&self, notes: &mut Vec<String>) -> String {
        // Such a site takes an output file that the user has made, in whatever way.
        if self.input.r#type == "regex" {
            notes.push("the site hands out its input as a file; here, use stdin and stdout".into());
            return String::new();
        }
        let mut keys = String::new();
        for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
            let name = &stream.file_name;
            if stream.r#type != "file" {
                continue;
            }
            if name.parse::<FileName>().is_ok() && text::escape(name) == *name {
                keys += &format!("{key} = {}\n", statement::quoted(name));
            } else {
                let name = text::brief(name, 100);
                notes.push(format!("`{name}` is no plain file name: set {key} in its {FILE_NAME}"));
            }
        }
        keys
    }

    fn rules(&self, notes: &mut Vec<String>) -> String {
        let time =
            self.time_limit.and_then(|ms| (ms.round() / 1000.0).to_string().parse::<Time>().ok());
        let memory =
            self.memory_limit.and_then(|size| size.round().to_string().parse::<Size>().ok());
        let limits = [
            ("time", time.map(|time| Setting::Time(time.0))),
            ("memory", memory.map(|size| Setting::Memory(size.0))),
        ];
        let mut settings = Vec::new();
        for (key, limit) in limits {
            match limit {
                Some(limit) => settings.push(Inferred::sure(limit, Evidence::default())),
                None => notes.push(format!("the page gave no {key} limit, so the default holds")),
            }
        }
        // The extension never sends a tolerance, so a fraction in a sample leaves it in doubt.
        let fraction = text::regex(r"(?m)^.*\d\.\d.*$");
        settings.extend(self.tests.iter().zip(1..).find_map(|(sample, number)| {
            let line = fraction.find(&sample.output)?;
            let at = 1 + sample.output[..line.start()].matches('\n').count();
            let evidence =
                Evidence::line(&format!("cases/example-{number}.out"), at, line.as_str());
            let [none, some] = [AllowedError::NONE, LARGEST_TOLERANCE].map(Setting::Tolerance);
            Some(Inferred::guess(none, some, evidence))
        }));
        let example = |sample: &Sample| Example {
            input: sample.input.clone(),
            expected: sample.output.clone(),
        };
        // The samples of an interactive problem are no inputs.
        let samples = self.tests.iter().filter(|_| self.interactive != Some(true)).map(example);
        statement::with_drafted_inputs(
            &statement::tables(&settings),
            &Vec::from_iter(samples),
            "cases/",
        )
    }
}

/// Makes a name of letters and digits, with hyphens between the words. No such name can lead out of
/// the current folder.
fn folder_name(title: &str) -> String {
    // Some letters are invisible.
    let is_kept = |c: char| c.is_alphanumeric() && text::escape(c.to_string()).starts_with(c);
    let title = title.to_lowercase();
    let words: Vec<&str> = title.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(LONGEST_NAME).collect();
    if name.is_empty() { "problem".into() } else { name.trim_end_matches('-').into() }
}

/// A name that is taken, even by a link, gets a number.
fn create_folder(name: &str) -> Result<String> {
    let (mut folder, mut number) = (name.to_string(), 1);
    loop {
        match fs::create_dir(&folder) {
            Ok(()) => return Ok(folder),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(Error::on("create it", Path::new(&folder))(error)),
        }
        folder = format!("{name}-{number}");
    }
}
