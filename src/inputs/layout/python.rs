//! Writes the Python statements that read plain text into the declared variables, for a checker.

use super::{Gap, Layout, Spot, single};
use crate::base::text::regex;
use crate::inputs::shape::{Extent, Field, List, Row, Shape};
use crate::inputs::{Base, Schema};

/// Python's keywords, and the names that the checker needs.
const TAKEN: &str = "False None True and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try while \
    with yield int float len max min range sum abs print re sys read until text at output answer reject word";

const READS_WORDS: &str = "read = iter(open(sys.argv[1]).read().split()).__next__\n";

const READS_LINES: &str = r#"text, at = "\n" + open(sys.argv[1]).read() + "\n", 0
WORD, LETTER = r"\s*(\S+)", r"\s*(\S)"
LINE, ANY_LINE = r"(?:\s*\n| ?)(.*)", r"(?: *\n| ?)(.*)"


def read(pattern=WORD):
    global at
    found = re.compile(pattern).match(text, at)
    at = found.end()
    return found[1]
"#;

const READS_TO_AN_END: &str = r#"

def until(line):
    end = re.compile(r"(\s*)" + (re.escape(line) + r" *\n" if line else r"\Z"))
    while not end.match(text, at):
        yield
    read(end)
"#;

pub(crate) struct PythonReader {
    /// Defines what the statements call. It needs `sys`, and may need `re`.
    pub helpers: String,
    pub statements: String,
    /// The indent of the last statement, which is in a loop if the input ends in tests.
    pub indent: String,
}

impl Schema {
    pub(crate) fn python_reader(&self) -> PythonReader {
        let (mut statements, mut indent) = (String::new(), String::new());
        let writer = CodeWriter { layout: &self.layout };
        let mut row = Some(self.row_of_inputs()).filter(|_| self.class().is_none());
        while let Some(own) = row.take() {
            for (index, Field { name, shape, .. }) in own.fields.iter().enumerate() {
                let tests = shape
                    .list()
                    .filter(|list| list.item.is_block() && index + 1 == own.fields.len());
                statements += &match tests {
                    Some(list) => format!("{indent}{}:\n", writer.each(list)),
                    None => format!("{indent}{} = {}\n", variable(name), writer.field(own, index)),
                };
                row = tests.map(|list| list.item.rows()[0]);
            }
            indent += if row.is_some() { "    " } else { "" };
        }
        if self.class().is_some() {
            statements = "names, arguments = read(LINE), read(LINE)  # as JSON\n".into();
        }
        let helpers = match statements.contains(" until(") {
            true => [READS_LINES, READS_TO_AN_END].concat(),
            false if regex(r"read\([^)]").is_match(&statements) => READS_LINES.into(),
            false => READS_WORDS.into(),
        };
        PythonReader { helpers, statements, indent }
    }
}

fn variable(name: &str) -> String {
    let is_taken = TAKEN.split_whitespace().any(|taken| taken == name);
    format!("{name}{}", if is_taken { "_" } else { "" })
}

/// A size in Python's spelling.
fn formula(text: &str) -> String {
    let renamed =
        regex(r"\w+\(?").replace_all(text, |found: &regex_lite::Captures| match &found[0] {
            keyword @ ("for" | "in" | "and" | "or" | "not")
                if text.contains(&format!(" {keyword} ")) =>
            {
                keyword.to_string()
            }
            name => variable(name),
        });
    renamed
        .replace('^', "**")
        .replace("//", "/")
        .replace('/', "//")
        .replace('×', "*")
        .replace('−', "-")
}

fn converted(base: Base, word: &str) -> String {
    match base {
        Base::Int | Base::Long | Base::BigInt => format!("int({word})"),
        Base::Float => format!("float({word})"),
        Base::Bool => format!("{word}.lower() in (\"1\", \"true\")"),
        _ => word.into(),
    }
}

struct CodeWriter<'a> {
    layout: &'a Layout,
}

impl CodeWriter<'_> {
    fn field(&self, row: &Row, index: usize) -> String {
        let next = row.fields.get(index + 1).and_then(|next| next.shape.id());
        let shares_its_line = row.is_one_line()
            || next.is_some_and(|id| self.layout.gap(id, Spot::Before) == Some(Gap::Blank));
        match &row.fields[index].shape {
            Shape::List(list) if row.is_one_line() => self.items(list, Gap::Blank, "\"(.*)\""),
            shape => self.value(shape, shares_its_line),
        }
    }

    fn value(&self, shape: &Shape, is_word: bool) -> String {
        match (shape, single(shape), shape.list()) {
            (_, Some((base, id)), _) if is_word || self.layout.is_word(id) => {
                converted(base, "read()")
            }
            (_, Some((_, id)), _) if self.layout.maybe_empty.contains(&id) => {
                "read(ANY_LINE)".into()
            }
            (_, Some(_), _) => "read(LINE)".into(),
            (.., Some(list)) if shape.packing().is_some() => match list.is_uncounted {
                true => "read(ANY_LINE).split()".into(),
                false => "[read() for _ in range(int(read()))]".into(),
            },
            (.., Some(list)) => self.items(list, self.layout.between(list), "ANY_LINE"),
            (Shape::Row(row), ..) => {
                // A later size may name an earlier field.
                let has_lists = row.fields.iter().any(|field| field.ty.depth > 0);
                let field = |(index, Field { name, .. }): (usize, &Field)| match has_lists
                    && !name.is_empty()
                {
                    true => format!("({} := {})", variable(name), self.field(row, index)),
                    false => self.field(row, index),
                };
                format!("[{}]", Vec::from_iter(row.fields.iter().enumerate().map(field)).join(", "))
            }
            _ => "read(LINE).split()".into(),
        }
    }

    /// `line` is the pattern of the line that the items fill, if nothing else tells their number.
    fn items(&self, list: &List, between: Gap, line: &str) -> String {
        let is_open = list.is_uncounted
            && list.terminator.is_none()
            && !matches!(list.size, Extent::Exactly(_));
        let item = match (single(&list.item), between) {
            (Some((base, _)), Gap::Blank | Gap::Nothing) if is_open => {
                let split = if between == Gap::Blank { ".split()" } else { "" };
                return format!("[{} for word in read({line}){split}]", converted(base, "word"));
            }
            (Some((base, _)), Gap::Nothing) => converted(base, "read(LETTER)"),
            _ => self.value(&list.item, between == Gap::Blank),
        };
        format!("[{item} {}]", self.each(list))
    }

    /// The head of a loop over the items.
    fn each(&self, list: &List) -> String {
        let names_index = |shape: &Shape| matches!(shape.list().map(|list| &list.size), Some(Extent::Exactly(size)) if size.text.contains("index"));
        let turns = match (&list.terminator, &list.size) {
            (Some(terminator), _) => {
                format!("until({})", serde_json::json!(terminator.to_string()))
            }
            (_, Extent::Exactly(size)) => format!("range({})", formula(&size.text)),
            _ if list.is_counted() => "range(int(read()))".into(),
            _ => "until(\"\")".into(),
        };
        match list.item.any(&names_index) {
            true => format!("for index, _ in enumerate({turns})"),
            false => format!("for _ in {turns}"),
        }
    }
}
