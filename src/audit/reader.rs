//! Says which counter a row belongs to, and which value it has.

use time::Date;

use crate::document::{self, Calendar, Format, Period};
use crate::positions::Sequence;

const LONGEST_KEY: usize = 128;

/// One row of the user's table. What is NULL, or has no column, is `None`.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub value: &'a [u8],
    pub key: Option<&'a [u8]>,
    pub date: Option<&'a [u8]>,
}

pub struct Entry<'a> {
    pub key: &'a str,
    pub period: Period,
    pub value: i64,
}

/// Why a row belongs to no counter.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    NoFormat,
    BadKey,
    NoDate,
    PastEnd,
}

impl Fault {
    pub fn summary(self) -> &'static str {
        match self {
            Self::NoFormat => "fits no format",
            Self::BadKey => "has a key that the sequence cannot have",
            Self::NoDate => "has no date that can be drawn for",
            Self::PastEnd => "lies past the sequence's end",
        }
    }
}

pub struct Reader<'a> {
    sequence: &'a Sequence,
    /// The newest first, each with whether its values could be negative.
    formats: Vec<(Format, bool)>,
    /// The last date that may be drawn for.
    latest: Date,
}

impl<'a> Reader<'a> {
    pub fn new(sequence: &'a Sequence, formats: Vec<(Format, bool)>, latest: Date) -> Self {
        Self { sequence, formats, latest }
    }

    pub fn as_number<'row>(&self, cells: Cells<'row>) -> Result<Entry<'row>, Fault> {
        let text = str::from_utf8(cells.value).map_err(|_| Fault::NoFormat)?.trim_end_matches(' ');
        let whole = text.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
        let value = whole.map_or(text, |(whole, _)| whole).parse().map_err(|_| Fault::NoFormat)?;
        self.complete(cells, value, None, None)
    }

    pub fn as_code<'row>(&self, cells: Cells<'row>) -> Result<Entry<'row>, Fault> {
        let text = str::from_utf8(cells.value).map_err(|_| Fault::NoFormat)?;
        let readings = || self.formats.iter().flat_map(|(format, is_signed)| format.readings(text, *is_signed));
        let first = readings().next().ok_or(Fault::NoFormat)?;
        // Where a code can be read in two ways, the key column decides.
        let code = match (first.key, cells.key) {
            (Some(read), Some(key)) if read.len() != key.len() => readings()
                .find(|code| code.key.is_some_and(|it| it.as_bytes().eq_ignore_ascii_case(key)))
                .unwrap_or(first),
            _ => first,
        };
        self.complete(cells, code.value, code.key, code.period(self.sequence.calendar, self.latest.year()))
    }

    /// The other columns supply what the value's own text does not.
    fn complete<'row>(
        &self,
        cells: Cells<'row>,
        value: i64,
        key: Option<&'row str>,
        period: Option<Period>,
    ) -> Result<Entry<'row>, Fault> {
        let Sequence { min, max, increment, calendar, .. } = *self.sequence;
        if if increment > 0 { value > max } else { value < min } {
            return Err(Fault::PastEnd);
        }
        let key = key.or_else(|| str::from_utf8(cells.key.unwrap_or_default()).ok());
        let key = key.filter(|key| key.len() <= LONGEST_KEY || key.chars().count() <= LONGEST_KEY);
        let period = match (period, calendar) {
            (Some(period), _) => period,
            (None, Calendar::Unbroken) => None,
            (None, _) => Some(cells.date.and_then(date).and_then(|it| calendar.period_of(it)).ok_or(Fault::NoDate)?),
        };
        if period.is_some_and(|first_day| first_day.year() < 1000 || first_day > self.latest) {
            return Err(Fault::NoDate);
        }
        Ok(Entry { key: key.ok_or(Fault::BadKey)?, period, value })
    }
}

/// `2027-01-31`, with or without a time after it.
pub fn date(cell: &[u8]) -> Option<Date> {
    let mut parts = str::from_utf8(cell.get(..10)?).ok()?.split('-');
    document::day(parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?)
}
