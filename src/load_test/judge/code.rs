//! Reads the number back out of a code, so that codes are judged as values are.

use regex::Regex;

#[derive(Clone, Debug)]
pub struct CodeFormat(Regex);

impl CodeFormat {
    /// `None` for a format with no number in it.
    pub fn new(format: &str, key: &str) -> Option<Self> {
        let pieces = Regex::new(r"(?s)\{\{|\}\}|\{[^{}]*\}|.").expect("a valid pattern");
        let pattern = pieces.replace_all(format, |piece: &regex::Captures| match &piece[0] {
            "{{" | "}}" => regex::escape(&piece[0][1..]),
            "{key}" => regex::escape(key),
            "{yyyy}" => "[0-9]{4}".into(),
            "{yy}" => "[0-9]{2}".into(),
            "{mm}" => "(?:0[1-9]|1[0-2])".into(),
            "{dd}" => "(?:0[1-9]|[12][0-9]|3[01])".into(),
            "{n}" => number(1),
            other => {
                let width = other.strip_prefix("{n:").and_then(|rest| rest.trim_end_matches('}').parse().ok());
                width.map_or_else(|| regex::escape(other), number)
            }
        });
        Regex::new(&format!("^{pattern}$")).ok().filter(|pattern| pattern.captures_len() > 1).map(Self)
    }

    pub fn number_in(&self, code: &str) -> Option<i64> {
        self.0.captures(code)?[1].parse().ok()
    }
}

/// Padded to the width, and with no padding beyond it.
fn number(width: u8) -> String {
    format!("(-?(?:[0-9]{{{width}}}|[1-9][0-9]{{{width},}}))")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(format: &str, code: &str) -> Option<i64> {
        CodeFormat::new(format, "a.b").unwrap().number_in(code)
    }

    #[test]
    fn the_number_is_found_between_text_dates_and_keys() {
        assert_eq!(read("MAC{n:8}PCS", "MAC00000106PCS"), Some(106));
        assert_eq!(read("{yyyy}{mm}{dd}{n}{yy}", "2027010412327"), Some(123));
        assert_eq!(read("{{{key}}}-{n:2}", "{a.b}--1234"), Some(-1234));
    }

    #[test]
    fn a_code_that_breaks_its_format_has_no_number() {
        for code in ["a.b-012", "a.b-00012", "axb-0012", "a.b-0012 ", ""] {
            assert_eq!(read("{key}-{n:4}", code), None, "{code}");
        }
    }
}
