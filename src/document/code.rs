//! Reads a code back into its key, period and value.

use time::Date;

use super::calendar::{self, Calendar, Period};
use super::format::{Field, Format, Year};

const MONTHS: [&str; 12] = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];
const LONGEST_BIGINT: usize = 19;

/// What one code says.
#[derive(Default)]
pub struct Code<'a> {
    pub key: Option<&'a str>,
    pub value: i64,
    /// By `Year`, with the count of their digits.
    years: [Option<(i32, usize)>; 4],
    month: Option<u8>,
    day: Option<u8>,
    week: Option<u8>,
}

impl Format {
    /// Every way to read the text as a code of this format. Letter case and trailing spaces are
    /// ignored, as the usual column ignores them.
    pub fn readings<'a>(&self, text: &'a str, is_signed: bool) -> impl Iterator<Item = Code<'a>> {
        let text = if self.fields.last() == Some(&Field::Key) { text } else { text.trim_end_matches(' ') };
        let fields = &self.fields[..self.fields.iter().rposition(|&it| it != Field::Text(' ')).map_or(0, |at| at + 1)];
        let spare = text.len().saturating_sub(fields.iter().map(|field| field.length()).sum());
        let number_lengths = match self.position(Field::Key) {
            Some(_) => self.width.max(1)..=spare.saturating_sub(1).min(self.width.max(LONGEST_BIGINT) + 1),
            None => spare..=spare,
        };
        number_lengths
            .filter_map(move |length| read(fields, self.width, text, length, spare - length))
            .filter(move |code| is_signed || code.value >= 0)
    }
}

fn read<'a>(
    fields: &[Field],
    width: usize,
    text: &'a str,
    number_length: usize,
    key_length: usize,
) -> Option<Code<'a>> {
    let (mut code, mut at) = (Code::default(), 0);
    for &field in fields {
        let length = match field {
            Field::Number => number_length,
            Field::Key => key_length,
            _ => field.length(),
        };
        let (before, part) = (&text[..at], text.get(at..at + length)?);
        let within = |last: u8| digits(part).filter(|number| (1..=last.into()).contains(number)).map(|it| it as u8);
        match field {
            Field::Text(expected) => {
                let is_expected = |it: char| it == expected || it.to_lowercase().eq(expected.to_lowercase());
                part.chars().all(is_expected).then_some(())?;
            }
            Field::Number => code.value = padded_number(part, width)?,
            Field::Key => code.key = Some(part),
            Field::Year(kind, count) => {
                let year = Some((digits(part)?, count));
                let known = &mut code.years[kind as usize];
                *known = if count == 4 { year } else { known.or(year) };
            }
            Field::Month => code.month = Some(within(12)?),
            Field::MonthName => {
                code.month = Some(MONTHS.iter().position(|it| it.eq_ignore_ascii_case(part))? as u8 + 1)
            }
            Field::Day => code.day = Some(within(31)?),
            Field::Week => code.week = Some(within(53)?),
            Field::Luhn => (digits(part)? == luhn(before)).then_some(())?,
            Field::Mod97 => (digits(part)? == mod97(before)).then_some(())?,
        }
        at += length;
    }
    Some(code)
}

impl Code<'_> {
    /// The period that it names, if it names one. A two-digit year is the last one up to `latest_year`.
    pub fn period(&self, calendar: Calendar, latest_year: i32) -> Option<Period> {
        let year = |kind: Year| {
            let (year, digits) = self.years[kind as usize]?;
            Some(if digits == 4 { year } else { latest_year - (latest_year - year).rem_euclid(100) })
        };
        let spans_two_years = matches!(calendar, Calendar::Fiscal(month, day) if (month, day) != (1, 1));
        let fiscal_year = year(Year::FiscalStart).or(year(Year::FiscalEnd).map(|end| end - i32::from(spans_two_years)));
        let year_begun = if spans_two_years { fiscal_year } else { year(Year::Calendar).or(fiscal_year) };
        let first_day: Option<Date> = match calendar {
            Calendar::Unbroken => return Some(None),
            Calendar::Daily => calendar::day(year_begun?, self.month?, self.day?),
            Calendar::Weekly => calendar::week(year(Year::Iso)?, self.week?),
            Calendar::Monthly => calendar::day(year_begun?, self.month?, 1),
            Calendar::Yearly => calendar::day(year_begun?, 1, 1),
            Calendar::Fiscal(month, day) => calendar::day(year_begun?, month, day),
        };
        first_day.map(Some)
    }
}

fn digits(text: &str) -> Option<i32> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

fn padded_number(text: &str, width: usize) -> Option<i64> {
    let (unsigned, width) = (text.strip_prefix('-').unwrap_or(text), width.max(1));
    let is_padded = unsigned.len() == width || unsigned.len() > width && !unsigned.starts_with('0');
    (is_padded && unsigned.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
}

fn digits_among(text: &str) -> impl DoubleEndedIterator<Item = i32> {
    text.bytes().filter(u8::is_ascii_digit).map(|byte| i32::from(byte - b'0'))
}

fn luhn(text: &str) -> i32 {
    let weighted = digits_among(text).rev().zip([2, 1].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    (10 - weighted.map(|product| product / 10 + product % 10).sum::<i32>() % 10) % 10
}

fn mod97(text: &str) -> i32 {
    98 - digits_among(text).fold(0, |rest, digit| (rest * 10 + digit) % 97) * 100 % 97
}
