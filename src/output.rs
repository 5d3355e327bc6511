//! Results go to standard output and everything else to standard error. Both are escaped.

/// Prints a line of progress. Standard error may be closed, which is no reason to stop.
macro_rules! progress {
    ($($argument:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), "{}", $crate::text::printable_lines(&format!($($argument)*)));
    }};
}

/// Prints a line of results, and gives an `io::Result`.
macro_rules! result {
    ($($argument:tt)*) => {
        $crate::output::write(&($crate::text::printable_lines(&format!($($argument)*)) + "\n"))
    };
}

use std::io::{self, ErrorKind, Write};

/// A reader that has gone away must not change what a command does, nor its exit status.
pub fn write(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub fn json(value: &impl serde::Serialize) -> io::Result<()> {
    write(&(serde_json::to_string_pretty(value)? + "\n"))
}
