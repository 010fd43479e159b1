//! HTML's character references, as far as statements use them.

const NAMED: &str = "lt< gt> amp& quot\" apos' nbsp\u{a0} ensp\u{a0} emsp\u{a0} thinsp\u{a0} le≤ ge≥ leq≤ geq≥ ne≠ minus− \
    times× middot· sdot· divide÷ plusmn± ndash– mdash— lsquo‘ rsquo’ ldquo“ rdquo” hellip… rarr→ larr← uarr↑ darr↓ \
    harr↔ sup2² sup3³ deg° infin∞ radic√ sum∑ lfloor⌊ rfloor⌋ lceil⌈ rceil⌉ bull• laquo« raquo» frasl/ oplus⊕ \
    lbrack[ rbrack] vert| ast* grave`";

/// The character that the text starts with a reference to, unless it is invisible, and the text after it.
pub(super) fn read(text: &str) -> Option<(Option<char>, &str)> {
    let inner = text.strip_prefix('&')?;
    let end = inner.bytes().take(10).position(|byte| byte == b';')?;
    let (name, after) = (&inner[..end], &inner[end + 1..]);
    let letter = match name.strip_prefix('#') {
        Some(number) => char::from_u32(match number.strip_prefix(['x', 'X']) {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => number.parse().ok()?,
        })?,
        None if ["zwj", "zwnj", "shy"].contains(&name) => '\u{200b}',
        None => NAMED.split(' ').find_map(|entry| entry.strip_prefix(name)?.parse().ok())?,
    };
    Some((Some(letter).filter(|letter| *letter != '\u{200b}'), after))
}
