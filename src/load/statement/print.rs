//! Writes settings as the tables of a `judge.toml`, in which a guess stays a guess.

use super::draft::quoted;
use crate::base::{Evidence, Inferred, Setting};

/// The tables `[limits]`, `[compare]` and `[[compare.guess]]`, each after an empty line.
pub(crate) fn tables(settings: &[Inferred<Setting>]) -> String {
    let mut text = String::new();
    for (name, of_limits) in [("limits", true), ("compare", false)] {
        let sure =
            settings.iter().filter(|guess| guess.is_sure() && guess.value.is_limit() == of_limits);
        let keys: String = sure.map(|guess| assignment(&guess.value) + "\n").collect();
        if !keys.is_empty() {
            text += &format!("\n[{name}]\n{keys}");
        }
    }
    for guess in settings.iter().filter(|guess| !guess.is_sure()) {
        let Evidence { place, quote } = &guess.evidence;
        let readings = guess.readings().map(|setting| format!("{{ {} }}", assignment(setting)));
        text += &format!(
            "\n# A case is JE where these readings disagree. To settle it, put the right one in [compare].\n\
             [[compare.guess]]\nevidence = {}\nquote = {}\nreadings = [{}]\n",
            quoted(place),
            quoted(quote),
            Vec::from_iter(readings).join(", ")
        );
    }
    text
}

fn assignment(setting: &Setting) -> String {
    let (key, value) = setting.spelling();
    let is_bare = value.parse::<bool>().is_ok() || value.parse::<f64>().is_ok();
    format!("{key} = {}", if is_bare { value } else { quoted(&value) })
}
