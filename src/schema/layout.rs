//! The layout of rendered SQL.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

static OPENS_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(BEGIN .*[:;] |\w+: )?(BEGIN|REPEAT|CASE)$|^(IF |WHILE |CASE [^W]|WHEN \d+ THEN CASE$)")
        .expect("a valid pattern")
});
static CLOSES_BLOCK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(END( IF| WHILE| CASE|; END)?;?$|UNTIL )").expect("a valid pattern"));

/// Indents by nesting, because a macro does not know the depth at which it is used, and askama cannot
/// apply a filter to a macro call. This is only for readers: no checksum depends on it.
pub fn tidy(sql: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut depth: usize = 0;
    let mut in_statement = false;
    for line in sql.trim().lines().map(str::trim) {
        if line.is_empty() {
            if lines.last().is_some_and(|last| !last.is_empty()) {
                lines.push(String::new());
            }
            continue;
        }
        let opens =
            (!in_statement || line.starts_with("BEGIN")) && OPENS_BLOCK.is_match(line) && !line.ends_with(" END IF;");
        let is_branch = !in_statement && (line == "ELSE" || line.starts_with("ELSEIF "));
        if !in_statement && CLOSES_BLOCK.is_match(line) {
            depth = depth.saturating_sub(1);
        }
        let indent = (depth + usize::from(in_statement && !opens)).saturating_sub(usize::from(is_branch));
        lines.push(format!("{}{line}", "  ".repeat(indent)));
        depth += usize::from(opens);

        let code = line.split("-- ").next().unwrap_or_default().trim_end();
        let is_whole =
            code.is_empty() || [";", " THEN", " DO", "ELSE", " FOR */"].iter().any(|end| code.ends_with(end));
        in_statement = !is_whole && (!opens || code.starts_with("IF "));
    }
    lines.join("\n")
}

/// Leaves each comment in the first routine that has it, since macros bring theirs to every user.
pub fn without_repeated_comments<'a>(bodies: impl Iterator<Item = &'a mut String>) {
    let mut seen = HashSet::new();
    for body in bodies {
        let is_new = |line: &&str| !line.trim_start().starts_with("-- ") || seen.insert(line.trim().to_owned());
        *body = Vec::from_iter(body.lines().filter(is_new)).join("\n");
    }
}

/// Splits text that holds no compound statement, at the semicolons that end a line.
pub fn split_statements(sql: &str) -> impl Iterator<Item = &str> {
    sql.split(";\n").map(|part| part.trim().trim_end_matches(';')).filter(|part| !part.is_empty())
}
