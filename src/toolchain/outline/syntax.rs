//! The rows of `syntax.toml`: what the lexer and the reader need to know of each language.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

/// One language's row of the table. A phrase is written with spaces between its tokens.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Syntax {
    pub form: Form,
    pub line_comments: Vec<String>,
    pub nested_comments: bool,
    /// The kinds of string literal. The first whose opening fits is taken.
    pub strings: Vec<Quoted>,
    pub raw_strings: Option<RawStrings>,
    /// Whether a line that starts with `#` is for a preprocessor.
    pub directives: bool,
    /// Whether a `'` may start a name instead of a character, as in Rust's `'a`.
    pub lifetimes: bool,

    /// The keyword that starts a function.
    pub function: Option<String>,
    /// The name or keyword of a constructor, unless that is named after its class.
    pub constructor: Option<String>,
    /// The name of the function in which a program starts.
    pub main: String,
    /// A word that must stand before `main`, such as `static`.
    pub before_main: Option<String>,
    /// The name of a method's first parameter, where the object is passed as one.
    pub receiver: Option<String>,
    /// Whether lists and classes are written as `c_style` describes.
    pub has_c_conventions: bool,
    /// Whether a call names its arguments, as in Swift.
    pub labels: bool,
    /// Keywords that define a type, add methods to one, open a namespace, and give a type another name.
    pub classes: Vec<String>,
    pub extensions: Vec<String>,
    pub namespaces: Vec<String>,
    pub aliases: Vec<String>,
    /// The keywords in `classes` whose members are private unless they say otherwise.
    pub private_by_default: Vec<String>,
    /// Words that may stand before a function.
    pub modifiers: Vec<String>,

    /// Whether a file's top level runs, so that a program needs no `main`.
    pub is_script: bool,
    /// Phrases that start a statement outside any class, where that can take the place of `main`.
    pub statements: Vec<String>,
    pub reads_stdin: Vec<String>,
    /// Phrases which show that the top level is a program.
    pub prints: Vec<String>,
    /// Phrases that start a top-level statement which doesn't run when a driver loads the file.
    pub dormant: Vec<String>,

    /// Whether the compiler holds a function to its types.
    pub has_checked_types: bool,
    /// The spellings of each declared type, with commas between them.
    pub types: BTreeMap<String, String>,
    /// Generic types that are lists of their argument.
    pub lists: Vec<String>,
    /// Words in a type that make no difference to its values.
    pub ignored: Vec<String>,
    /// The return types of a function without a result.
    pub nothing: Vec<String>,
    /// Types that say nothing of a value.
    pub unstated: Vec<String>,
}

/// How functions are defined.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    /// `int f(int n) {`
    TypesFirst,
    /// `fn f(n: i32) -> i32 {`
    Keyword,
    /// `def f(n: int) -> int:`
    Indented,
    /// `func (t *T) f(a, b int) int {`
    Go,
    /// A function has a keyword, is assigned as a value, or is a method. There are regex literals too.
    Javascript,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Quoted {
    pub prefix: String,
    pub quote: String,
    pub multiline: bool,
    /// Whether a backslash is an ordinary character.
    pub raw: bool,
    /// The text that opens code inside the string, such as `${`. Its last character is a bracket.
    pub hole: Option<String>,
}

/// Strings whose opening says how they end.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawStrings {
    pub prefixes: Vec<String>,
    pub fence: Fence,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fence {
    /// `r##"text"##`
    Hashes,
    /// `R"tag(text)tag"`
    Parentheses,
}

impl Default for Syntax {
    fn default() -> Self {
        let quoted = |quote: &str| Quoted { quote: quote.into(), ..Quoted::default() };
        Self {
            form: Form::Keyword,
            line_comments: vec!["//".into()],
            nested_comments: false,
            strings: vec![quoted("\""), quoted("'")],
            raw_strings: None,
            directives: false,
            lifetimes: false,
            function: None,
            constructor: None,
            main: "main".into(),
            before_main: None,
            receiver: None,
            has_c_conventions: false,
            labels: false,
            classes: Vec::new(),
            extensions: Vec::new(),
            namespaces: Vec::new(),
            aliases: Vec::new(),
            private_by_default: Vec::new(),
            modifiers: Vec::new(),
            is_script: false,
            statements: Vec::new(),
            reads_stdin: Vec::new(),
            prints: Vec::new(),
            dormant: Vec::new(),
            has_checked_types: false,
            types: BTreeMap::new(),
            lists: Vec::new(),
            ignored: Vec::new(),
            nothing: Vec::new(),
            unstated: Vec::new(),
        }
    }
}

impl Syntax {
    pub(super) fn of(language: &str) -> &'static Self {
        static ROWS: LazyLock<BTreeMap<String, Syntax>> =
            LazyLock::new(|| rows().expect("the embedded table is valid"));
        ROWS.get(language).unwrap_or(&ROWS["other"])
    }
}

/// Reads the table. A row with `like = "other"` takes the keys that it lacks from that other row.
fn rows() -> Result<BTreeMap<String, Syntax>, toml::de::Error> {
    let rows: BTreeMap<String, toml::Table> = toml::from_str(include_str!("syntax.toml"))?;
    let whole = |(name, table): (&String, &toml::Table)| {
        let like = table.get("like").and_then(toml::Value::as_str);
        let mut row = like.map(|other| rows[other].clone()).unwrap_or_default();
        row.extend(table.clone().into_iter().filter(|(key, _)| key != "like"));
        Ok((name.clone(), row.try_into()?))
    };
    rows.iter().map(whole).collect()
}

pub(super) fn has(words: &[String], word: &str) -> bool {
    words.iter().any(|known| known == word)
}
