//! Makes a source of a Jupyter notebook's code cells.

use serde_json::Value;

use crate::base::text::regex;

pub(super) struct Code {
    /// Such as `.py`.
    pub extension: String,
    pub cells: Vec<String>,
}

/// `None` if it is no notebook, or has no code.
pub(super) fn code(notebook: &[u8]) -> Option<Code> {
    let notebook: Value = serde_json::from_slice(notebook).ok()?;
    let source = |cell: &Value| match &cell["source"] {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        whole => whole.as_str().unwrap_or_default().to_string(),
    };
    // The notebook itself carries out lines such as `%time` and `!pip install`.
    let (magic, blank) = (regex(r"(?m)^([ \t]*)(?:%%?|!)[a-zA-Z].*"), regex(r"(?m)^\s*(?:#.*)?$"));
    let cells = notebook["cells"].as_array()?.iter().filter(|cell| cell["cell_type"] == "code");
    let cells = cells
        .map(source)
        .filter(|cell| !blank.replace_all(&magic.replace_all(cell, ""), "").trim().is_empty());
    let cells = Vec::from_iter(cells.map(|cell| magic.replace_all(&cell, "${1}pass").into_owned()));
    let extension = notebook["metadata"]["language_info"]["file_extension"].as_str();
    let extension = extension
        .filter(|extension| regex(r"\A\.\w+\z").is_match(extension))
        .unwrap_or(".py")
        .into();
    (!cells.is_empty()).then_some(Code { extension, cells })
}
