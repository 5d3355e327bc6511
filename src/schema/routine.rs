//! One stored routine, and the statements that install it.

use super::checksum;
use super::layout::tidy;

/// Starts the comment of every routine that seqdb has made.
pub const STAMP_PREFIX: &str = "seqdb version ";

const NOT_INSTALLED: &str =
    "SIGNAL SQLSTATE '55000' SET MYSQL_ERRNO = 30005, MESSAGE_TEXT = 'seqdb is not fully installed: run seqdb migrate'";

/// MariaDB alone has this. It keeps the grants, which its DROP takes even if it then times out.
pub fn or_replace(create: &str) -> String {
    create.replacen("CREATE", "CREATE OR REPLACE", 1)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What users call and are granted. It stays the same from release to release.
    Public,
    /// The body of a public function, replaced through a standby.
    Inner,
    /// Takes an inner function's calls while that is replaced.
    Standby,
    /// A routine that others call, and that has no standby.
    Admin,
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub role: Role,
    /// `FUNCTION` or `PROCEDURE`.
    pub kind: &'static str,
    pub name: String,
    /// From the parameters to the characteristics.
    pub signature: String,
    pub body: String,
}

impl Routine {
    pub(super) fn parse(role: Role, sql: &str) -> Self {
        let sql = tidy(sql);
        let kind = if sql.starts_with("CREATE FUNCTION ") { "FUNCTION" } else { "PROCEDURE" };
        let name_at = format!("CREATE {kind} ").len();
        let signature_at = sql.find('(').expect("a parameter list");
        let body_at = sql.find("\nBEGIN").expect("a body that starts its line");
        Self {
            role,
            kind,
            name: sql[name_at..signature_at].into(),
            signature: sql[signature_at..body_at].into(),
            body: sql[body_at + 1..].into(),
        }
    }

    pub fn is_function(&self) -> bool {
        self.kind == "FUNCTION"
    }

    pub fn runs_as_definer(&self) -> bool {
        self.signature.contains("SQL SECURITY DEFINER")
    }

    /// Keeps the grants, which a replacement would take.
    pub fn alter_security(&self, version: u32) -> String {
        let security = if self.runs_as_definer() { "DEFINER" } else { "INVOKER" };
        format!("ALTER {} {} SQL SECURITY {security} COMMENT '{}'", self.kind, self.name, self.stamp(version))
    }

    pub fn checksum(&self) -> String {
        checksum([&self.signature, &self.body])
    }

    /// The routine's comment, which is written in the same step as the routine.
    pub fn stamp(&self, version: u32) -> String {
        format!("{STAMP_PREFIX}{version} checksum {}", self.checksum())
    }

    /// A call that draws nothing.
    pub fn call_with_nulls(&self) -> String {
        format!("SELECT {}({})", self.name, vec!["NULL"; self.signature.matches("p_").count()].join(", "))
    }

    pub fn create(&self, version: u32) -> String {
        self.create_as(&self.name, version)
    }

    pub fn create_if_missing(&self, version: u32) -> String {
        self.create_as(&format!("/*!80029 IF NOT EXISTS */ /*M! IF NOT EXISTS */ {}", self.name), version)
    }

    fn create_as(&self, name: &str, version: u32) -> String {
        let Self { kind, signature, body, .. } = self;
        let line_break = if body.contains('\n') { "\n" } else { " " };
        format!("CREATE {kind} {name}{signature} COMMENT '{}'{line_break}{body}", self.stamp(version))
    }

    pub fn drop(&self) -> String {
        format!("DROP {} IF EXISTS {}", self.kind, self.name)
    }

    pub fn standby(&self, body: &str) -> Self {
        Self { role: Role::Standby, name: format!("{}_standby", self.name), body: body.into(), ..self.clone() }
    }

    /// The standby at rest. It is empty because the server opens every table that a call can reach.
    pub fn empty_standby(&self) -> Self {
        self.standby(if self.is_function() { "RETURN NULL" } else { NOT_INSTALLED })
    }
}
