//! Keeps users' text from being read as workflow commands by the runner of GitHub Actions.

pub(crate) fn in_actions() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// The runner takes `::` after any indentation, and `##[` anywhere, for the start of a command.
pub(super) fn defuse(text: &str) -> String {
    let uncoloured = |text: &str| anstream::adapter::strip_str(text).to_string();
    let line = |line: &str| match uncoloured(line).trim_start().starts_with("::") {
        true => line.replacen(':', "\\x3a", 1),
        false => line.into(),
    };
    let text = if text.contains(':') {
        text.split_inclusive('\n').map(line).collect()
    } else {
        text.to_string()
    };
    // Colour codes may stand between the characters, and be removed later.
    match uncoloured(&text).contains("##[") {
        true => uncoloured(&text).replace("##[", "##\\x5b"),
        false => text,
    }
}
