//! The tables as a fresh install makes them. Their SQL is in `templates/tables`.

macro_rules! file {
    ($name:literal) => {
        include_str!(concat!("../../templates/tables/", $name, ".sql"))
    };
}

#[derive(Clone)]
pub struct Table {
    pub name: &'static str,
    /// The tables version that brought it. An upgrade creates it, so no migration has to.
    pub since: i32,
    /// Creates the table and its first rows. Every statement can be repeated.
    pub sql: &'static str,
    pub refill: Option<Refill>,
}

/// Rows that can be made again if someone deletes them.
#[derive(Clone)]
pub struct Refill {
    /// A condition, in SQL.
    pub is_needed: &'static str,
    pub sql: &'static str,
}

pub fn tables() -> Vec<Table> {
    let table = |name, since, sql| Table { name, since, sql, refill: None };
    vec![
        table("seq_migration", 1, file!("migration")),
        table("seq_install", 1, file!("install")).refilled(file!("install"), "NOT EXISTS (SELECT 1 FROM seq_install)"),
        table("seq_definition", 1, file!("definition")),
        table("seq_dropped", 1, file!("dropped")),
        table("seq_counter", 1, file!("counter")),
        table("seq_mark", 1, file!("mark")).refilled(
            file!("mark_refill"),
            "EXISTS (SELECT 1 FROM seq_counter LEFT JOIN seq_mark USING (sequence_id, period, counter_key)
             WHERE seq_mark.sequence_id IS NULL)",
        ),
        table("seq_gate", 2, file!("gate")).refilled(
            file!("gate_refill"),
            "EXISTS (SELECT 1 FROM (SELECT 0 AS id UNION ALL SELECT id FROM seq_definition WHERE slot IS NULL) AS owners
             WHERE NOT EXISTS (SELECT 1 FROM seq_gate WHERE sequence_id = id AND gate = 255 << 24))",
        ),
        table("seq_lane", 2, file!("lane"))
            .refilled(file!("lane"), "NOT EXISTS (SELECT 1 FROM seq_lane WHERE lane = 4095)"),
        table("seq_imported", 1, file!("imported")),
        table("seq_takeover", 1, file!("takeover")),
        table("seq_saved_grant", 1, file!("saved_grant")),
        table("seq_grant", 2, file!("grant")),
    ]
}

impl Table {
    fn refilled(self, sql: &'static str, is_needed: &'static str) -> Self {
        Self { refill: Some(Refill { is_needed, sql }), ..self }
    }
}

/// The layout of the ticket tables. There can be any number of them, so no migration can name them.
/// Instead each one's comment says how many of the changes it has had.
#[derive(Clone)]
pub struct Tickets {
    /// What follows the table's name in `CREATE TABLE`, after every change.
    pub definition: &'static str,
    /// Clauses of `ALTER TABLE` that run before the routines are switched, oldest first.
    pub expansions: Vec<&'static str>,
    /// Those that run afterwards.
    pub contractions: Vec<&'static str>,
}

impl Tickets {
    pub fn current() -> Self {
        Self { definition: file!("ticket"), expansions: Vec::new(), contractions: Vec::new() }
    }

    pub fn create(&self, table: &str) -> String {
        let comment = table_comment(self.expansions.len() + self.contractions.len());
        format!("CREATE TABLE IF NOT EXISTS {table} {} COMMENT = '{comment}'", self.definition.trim_end())
    }

    /// Makes the change with this index, if it is the table's next one.
    pub fn change(&self, table: &str, index: usize) -> [String; 3] {
        let clause = self.expansions.iter().chain(&self.contractions).nth(index).expect("a change that is declared");
        let (before, after) = (table_comment(index), table_comment(index + 1));
        let choice = format!(
            "SET @seq_statement = IF(EXISTS (SELECT 1 FROM information_schema.TABLES\n  \
             WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = '{table}' AND TABLE_COMMENT = '{before}'),\n  \
             \"ALTER TABLE {table} {clause}, COMMENT = '{after}'\", 'DO 0')"
        );
        [choice, "PREPARE seq_statement FROM @seq_statement".into(), "EXECUTE seq_statement".into()]
    }
}

fn table_comment(changes: usize) -> String {
    if changes == 0 { "seqdb".into() } else { format!("seqdb change {changes}") }
}

/// How many changes of layout a table has had, or `None` if seqdb did not make it.
pub fn changes_in(comment: &str) -> Option<usize> {
    if comment == "seqdb" { Some(0) } else { comment.strip_prefix("seqdb change ")?.parse().ok() }
}
