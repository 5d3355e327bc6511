//! A format, as a list of its parts.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Text(char),
    Number,
    Key,
    /// The year of this kind, in so many digits.
    Year(Year, usize),
    Month,
    MonthName,
    Day,
    Week,
    Luhn,
    Mod97,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Year {
    Calendar,
    Iso,
    FiscalStart,
    FiscalEnd,
}

/// How a format spells each field, and how `seq_compile_format` does.
const FIELDS: [(&str, &str, Field); 18] = [
    ("{n}", "\x01", Field::Number),
    ("{key}", "\x02", Field::Key),
    ("{yyyy}", "%Y", Field::Year(Year::Calendar, 4)),
    ("{yy}", "%y", Field::Year(Year::Calendar, 2)),
    ("{iso_year}", "%x", Field::Year(Year::Iso, 4)),
    ("{fy}", "\x03", Field::Year(Year::FiscalStart, 4)),
    ("{fy:2}", "\x04", Field::Year(Year::FiscalStart, 2)),
    ("{fy_end}", "\x05", Field::Year(Year::FiscalEnd, 4)),
    ("{fy_end:2}", "\x06", Field::Year(Year::FiscalEnd, 2)),
    ("{mm}", "%m", Field::Month),
    ("{mon}", "\x07", Field::MonthName),
    ("{dd}", "%d", Field::Day),
    ("{ww}", "%v", Field::Week),
    ("{luhn}", "\x0e", Field::Luhn),
    ("{mod97}", "\x0f", Field::Mod97),
    ("{{", "{", Field::Text('{')),
    ("}}", "}", Field::Text('}')),
    ("%", "%%", Field::Text('%')),
];

#[derive(Clone, PartialEq)]
pub struct Format {
    pub fields: Vec<Field>,
    /// The number is padded to so many digits.
    pub width: usize,
}

impl Field {
    /// How many bytes it prints. The number and the key have no one length.
    pub fn length(self) -> usize {
        match self {
            Self::Number | Self::Key => 0,
            Self::Text(character) => character.len_utf8(),
            Self::Year(_, digits) => digits,
            Self::Luhn => 1,
            Self::Month | Self::Day | Self::Week | Self::Mod97 => 2,
            Self::MonthName => 3,
        }
    }

    fn is_digits(self) -> bool {
        !matches!(self, Self::MonthName) && !matches!(self, Self::Text(character) if !character.is_ascii_digit())
    }
}

impl Format {
    pub fn parse(format: &str) -> Self {
        let mut width = 0;
        let fields = split(format, |rest| {
            let padding = rest.strip_prefix("{n:").and_then(|rest| rest.split_once('}'));
            if let Some((digits, _)) = padding {
                width = digits.parse().unwrap_or_default();
                return Some(("{n:}".len() + digits.len(), Field::Number));
            }
            FIELDS.iter().find(|(name, ..)| rest.starts_with(name)).map(|&(name, _, field)| (name.len(), field))
        });
        Self { fields, width }
    }

    /// Reads a line of `past_patterns`: a sign, three digits of padding, and the compiled format.
    pub fn parse_past(line: &str) -> Option<Self> {
        let fields = split(line.get(4..)?, |rest| {
            FIELDS.iter().find(|(_, mark, _)| rest.starts_with(mark)).map(|&(_, mark, field)| (mark.len(), field))
        });
        Some(Self { fields, width: line.get(1..4)?.parse().ok()? })
    }

    pub fn position(&self, field: Field) -> Option<usize> {
        self.fields.iter().position(|&it| it == field)
    }

    /// Whether two keys can give one code, by the rule of `seq_check_codes`.
    pub fn confuses_keys(&self, min: i64, max: i64) -> bool {
        let (Some(key), Some(number)) = (self.position(Field::Key), self.position(Field::Number)) else { return false };
        let is_sign = |field| min < 0 && key < number && field == Field::Text('-');
        let between = &self.fields[key.min(number) + 1..key.max(number)];
        between.iter().all(|&field| field.is_digits() || is_sign(field))
            && (min < 0 || max.to_string().len() > self.width.max(1))
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.fields.iter().try_for_each(|&field| match (field, FIELDS.iter().find(|(.., it)| *it == field)) {
            (Field::Number, _) if self.width > 0 => write!(formatter, "{{n:{}}}", self.width),
            (_, Some((name, ..))) => formatter.write_str(name),
            (Field::Text(character), None) => write!(formatter, "{character}"),
            (_, None) => Err(std::fmt::Error),
        })
    }
}

/// `field_at` gives the length and meaning of a field that begins the text. The rest is plain text.
fn split(mut text: &str, mut field_at: impl FnMut(&str) -> Option<(usize, Field)>) -> Vec<Field> {
    let mut fields = Vec::new();
    while let Some(character) = text.chars().next() {
        let (length, field) = field_at(text).unwrap_or((character.len_utf8(), Field::Text(character)));
        fields.push(field);
        text = &text[length..];
    }
    fields
}
