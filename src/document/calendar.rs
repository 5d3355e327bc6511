//! Which period a date belongs to, as `templates/parts/document.sql` decides it.

use time::{Date, Month, Weekday};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calendar {
    /// One period for ever.
    Unbroken,
    Daily,
    Weekly,
    Monthly,
    Yearly,
    /// With the month and day on which a year begins.
    Fiscal(u8, u8),
}

/// A period's first day, or nothing where there is no reset.
pub type Period = Option<Date>;

impl Calendar {
    pub fn new(reset: Option<&str>, fiscal_start: Option<&str>) -> Option<Self> {
        Some(match (reset, fiscal_start) {
            (None, _) => Self::Unbroken,
            (Some("daily"), _) => Self::Daily,
            (Some("weekly"), _) => Self::Weekly,
            (Some("monthly"), _) => Self::Monthly,
            (Some("yearly"), None) => Self::Yearly,
            (Some("yearly"), Some(start)) => {
                let (month, day) = start.split_once('-')?;
                Self::Fiscal(month.parse().ok()?, day.parse().ok()?)
            }
            _ => return None,
        })
    }

    pub fn period_of(self, date: Date) -> Period {
        let (year, month, day) = (date.year(), u8::from(date.month()), date.day());
        match self {
            Self::Unbroken => None,
            Self::Daily => Some(date),
            Self::Weekly => week(date.to_iso_week_date().0, date.iso_week()),
            Self::Monthly => self::day(year, month, 1),
            Self::Yearly => self::day(year, 1, 1),
            Self::Fiscal(first_month, first_day) => {
                self::day(year - i32::from((month, day) < (first_month, first_day)), first_month, first_day)
            }
        }
    }

    /// As `seq_counters` shows it.
    pub fn label(self, period: Period) -> String {
        let Some(date) = period else { return String::new() };
        match self {
            Self::Unbroken | Self::Daily => date.to_string(),
            Self::Weekly => format!("{:04}-W{:02}", date.to_iso_week_date().0, date.iso_week()),
            Self::Monthly => format!("{:04}-{:02}", date.year(), u8::from(date.month())),
            Self::Yearly => format!("{:04}", date.year()),
            Self::Fiscal(..) => format!("FY{}", date.year()),
        }
    }

    /// Nothing, if the label is left over from another `reset`.
    pub fn period_labelled(self, label: &str) -> Option<Period> {
        let mut numbers = label.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse::<u16>().ok());
        let year = i32::from(numbers.next().unwrap_or_default());
        let [second, third] = [numbers.next(), numbers.next()].map(|number| number.unwrap_or(1) as u8);
        let period = match self {
            Self::Unbroken => None,
            Self::Weekly => Some(week(year, second)?),
            Self::Fiscal(month, first_day) => Some(day(year, month, first_day)?),
            _ => Some(day(year, second, third)?),
        };
        (self.label(period) == label).then_some(period)
    }
}

pub fn day(year: i32, month: u8, day: u8) -> Option<Date> {
    Date::from_calendar_date(year, Month::try_from(month).ok()?, day).ok()
}

/// The Monday of an ISO week.
pub fn week(year: i32, week: u8) -> Option<Date> {
    Date::from_iso_week_date(year, week, Weekday::Monday).ok()
}
