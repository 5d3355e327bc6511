//! Keeps users' text from acting as anything but text, in the terminal and in SQL.

use std::sync::LazyLock;

use regex::Regex;

/// Escapes what a terminal would obey: control characters and changes of direction.
pub fn printable(text: &str) -> String {
    let is_obeyed = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_obeyed(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// As [`printable`], for a message of several lines.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// Hides passwords in text that may echo a URL, such as one given in the wrong place.
pub fn without_passwords(text: &str) -> String {
    // A password may hold any character, so each pattern runs as far as it can.
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?i)(password=).*").expect("a valid pattern"));
    static CREDENTIALS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(://[^:/\s]*:).*@|('[^:/'\s]+:)[^:/'\s]+@").expect("a valid pattern"));
    CREDENTIALS.replace_all(&PARAMETER.replace_all(text, "$1***"), "$1$2***@").into_owned()
}

pub fn sql_identifier(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

/// Quotes `user@host`. A MariaDB role has no host.
pub fn sql_account(account: &str) -> String {
    match account.rsplit_once('@').unwrap_or((account, "")) {
        (role, "") => sql_identifier(role),
        (user, host) => format!("{}@{}", sql_identifier(user), sql_identifier(host)),
    }
}

/// For statements that cannot take parameters. Hex means the same in every SQL mode.
pub fn sql_string(text: &str) -> String {
    format!("_utf8mb4 X'{}'", hex::encode(text))
}

/// One word of a command that is to be pasted into a shell.
pub fn shell_word(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// "1 table", "2 tables".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Drops the byte-order mark that some editors put first.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_escapes_are_shown_and_not_sent() {
        assert_eq!(printable("a\u{1b}[2J\n订单"), "a\\u{1b}[2J\\n订单");
    }

    #[test]
    fn passwords_are_hidden() {
        assert!(!without_passwords("'jdbc:mysql://app:se cret@db/x?user=a@b'").contains("cret"));
        assert!(!without_passwords("'jdbc:mysql://db/x?password=se@cret'").contains("cret"));
        assert_eq!(without_passwords("bad 'mysql://app:p@ss/w rd@db/x'"), "bad 'mysql://app:***@db/x'");
        assert_eq!(without_passwords("'jdbc:mysql://db/x?Password=a&b 'c'"), "'jdbc:mysql://db/x?Password=***");
        assert!(!without_passwords("'mysql://db:3306/x?password=se@cret'").contains("cret"));
        assert_eq!(without_passwords("bad 'app:secret@tcp(db:3306)/x'"), "bad 'app:***@tcp(db:3306)/x'");
    }
}
