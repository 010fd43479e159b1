//! One self-contained page. The result is embedded as JSON, and the page's script shows it as text only.

use std::io::{self, Write};

use crate::model::Run;

pub(super) fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let page = include_str!("page/page.html").replace("/* style */", include_str!("page/page.css"));
    let page = page.replace("/* script */", include_str!("page/page.js"));
    let (before, after) = page.split_once("/* result */").unwrap_or((&page, ""));
    out.write_all(before.as_bytes())?;
    super::json(run, out)?;
    out.write_all(after.as_bytes())
}
