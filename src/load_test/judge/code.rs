//! Reads the number back out of a code, so that codes are judged as values are.

use regex::{Captures, Regex};
use time::Date;

#[derive(Clone, Debug)]
pub struct CodeFormat(Regex);

impl CodeFormat {
    /// Without a date, any date fits.
    pub fn new(format: &str, key: &str, date: Option<Date>, fiscal_start: Option<&str>) -> Self {
        let pieces = Regex::new(r"(?s)\{\{|\}\}|\{n(?::([0-9]+))?\}|\{[^{}]*\}|.").expect("a valid pattern");
        let pattern = pieces.replace_all(format, |piece: &Captures| match &piece[0] {
            "{{" | "}}" => regex::escape(&piece[0][1..]),
            "{key}" => regex::escape(key),
            "{luhn}" => "(?<check>[0-9])".into(),
            "{mod97}" => "(?<check>[0-9]{2})".into(),
            // Padded to the width, and with no padding beyond it.
            number if number == "{n}" || piece.get(1).is_some() => {
                let width = piece.get(1).and_then(|width| width.as_str().parse().ok()).unwrap_or(1).max(1);
                format!("(?<n>-?(?:[0-9]{{{width}}}|[1-9][0-9]{{{width},}}))")
            }
            other => date_field(other, date, fiscal_start).unwrap_or_else(|| regex::escape(other)),
        });
        // The server takes no format with two numbers or two check digits, and no code fits one here.
        Self(Regex::new(&format!("^{pattern}$")).or_else(|_| Regex::new("$.")).expect("a valid pattern"))
    }

    pub fn number_in(&self, code: &str) -> Option<i64> {
        let parts = self.0.captures(code)?;
        let is_checked = parts.name("check").is_none_or(|check| {
            let digits = code[..check.end()].chars().filter_map(|digit| digit.to_digit(10));
            match check.len() {
                1 => {
                    digits.rev().zip([1, 2].into_iter().cycle()).map(|(d, by)| d * by % 10 + d * by / 10).sum::<u32>()
                        % 10
                        == 0
                }
                _ => digits.fold(0, |rest, digit| (rest * 10 + digit) % 97) == 1,
            }
        });
        parts.name("n").filter(|_| is_checked)?.as_str().parse().ok()
    }
}

/// The pattern of what a field prints for the date, or for any date.
fn date_field(field: &str, date: Option<Date>, fiscal_start: Option<&str>) -> Option<String> {
    let day = date.unwrap_or(Date::MAX);
    let (month, (iso_year, week, _)) = (u8::from(day.month()), day.to_iso_week_date());
    let fiscal_year =
        day.year() - i32::from(format!("{month:02}-{:02}", day.day()).as_str() < fiscal_start.unwrap_or("01-01"));
    let fiscal_end = fiscal_year + i32::from(fiscal_start.is_some_and(|start| start != "01-01"));
    let (printed, any) = match field {
        "{yyyy}" => (format!("{:04}", day.year()), "[0-9]{4}"),
        "{yy}" => (format!("{:02}", day.year() % 100), "[0-9]{2}"),
        "{mm}" => (format!("{month:02}"), "(?:0[1-9]|1[0-2])"),
        "{mon}" => (day.month().to_string()[..3].to_uppercase(), "[A-Z]{3}"),
        "{dd}" => (format!("{:02}", day.day()), "(?:0[1-9]|[12][0-9]|3[01])"),
        "{iso_year}" => (format!("{iso_year:04}"), "[0-9]{4}"),
        "{ww}" => (format!("{week:02}"), "(?:0[1-9]|[1-4][0-9]|5[0-3])"),
        "{fy}" => (format!("{fiscal_year:04}"), "[0-9]{4}"),
        "{fy:2}" => (format!("{:02}", fiscal_year % 100), "[0-9]{2}"),
        "{fy_end}" => (format!("{fiscal_end:04}"), "[0-9]{4}"),
        "{fy_end:2}" => (format!("{:02}", fiscal_end % 100), "[0-9]{2}"),
        _ => return None,
    };
    Some(date.map_or(any.into(), |_| printed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_code_that_fits_its_format_key_date_and_check_digit_has_a_number() {
        let (any, friday) = (None, Date::from_ordinal_date(2027, 1).ok());
        for (format, date, code, number, wrong) in [
            ("{yyyy}{mm}{dd}{n}{yy}", any, "2027010412327", 123, &["2027130412327"][..]),
            ("{{{key}}}-{n:2}", any, "{a.b}--1234", -1234, &["{axb}-12"]),
            ("{key}-{n:4}", any, "a.b-0012", 12, &["a.b-012", "a.b-00012", "a.b-0012 ", ""]),
            ("{fy}-{fy_end:2}{mon}{n}", friday, "2026-27JAN5", 5, &["2027-28JAN5", "2026-27FEB5"]),
            ("{iso_year}W{ww}-{n}", friday, "2026W53-5", 5, &["2027W53-5", "2026W52-5"]),
            ("7992-{n}{luhn}", any, "7992-7398713", 739871, &["7992-7398714"]),
            ("A{n}/{mod97}", any, "A794/44", 794, &["A794/45"]),
        ] {
            let format = CodeFormat::new(format, "a.b", date, Some("04-01"));
            assert_eq!(format.number_in(code), Some(number), "{code}");
            wrong.iter().for_each(|code| assert_eq!(format.number_in(code), None, "{code}"));
        }
    }
}
