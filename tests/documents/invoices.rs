//! The jobs of docs/invoices.md, with what the page cannot show: other accounts, replicas and live traffic.

use crate::common::*;

const AUDIT: [&str; 5] = ["audit", "invoice", "--table=invoices", "--column=code", "--key-column=tenant"];

/// The statement of the page that begins so.
fn statement(beginning: &str) -> String {
    let page = std::fs::read_to_string(repository("docs/invoices.md")).unwrap();
    page[page.find(beginning).expect(beginning)..].split(';').next().unwrap().into()
}

fn invoicing(database: &Database) -> Client {
    let mut client = database.connect();
    client.set_clock("2027-01-15");
    for beginning in ["CREATE TABLE invoices", "CREATE TABLE plans", "CALL seq_create('invoice'"] {
        client.run(&statement(beginning));
    }
    client
}

fn issue(tenant: &str, date: &str) -> String {
    format!(
        "BEGIN; SET @code = seq_nextcode_on('invoice', '{tenant}', '{date}');
         INSERT INTO invoices (tenant, issued_on, code) VALUES ('{tenant}', '{date}', @code); COMMIT"
    )
}

#[test]
fn after_moving_in_no_draw_repeats_a_code_of_the_table() {
    let database = database();
    let mut client = invoicing(&database);
    client.run(&format!(
        "ALTER TABLE invoices ADD UNIQUE (tenant, code);
         INSERT INTO invoices (tenant, code)
         SELECT CONCAT(IF(n % 7, 't', 'T'), n % 20), CONCAT('INV-', 2025 + n % 3, '-', LPAD((n + 59) DIV 60, 6, '0'))
         FROM {}",
        many_rows(600)
    ));
    database.seqdb(&[&AUDIT[..], &["--catch-up", "--dry-run"]].concat()).exits(1).says("'t19' in 2025 from - to 10");
    assert_eq!(client.number("SELECT COUNT(last_issued) FROM seq_counters"), 0);
    database.seqdb(&[&AUDIT[..], &["--catch-up"]].concat()).ok();
    for (tenant, year) in (0..20).flat_map(|tenant| (2025..=2027).map(move |year| (tenant, year))) {
        client.run(&issue(&format!("t{tenant}"), &format!("{year}-06-01")));
    }
    database.seqdb(&AUDIT).ok().says("660 rows, 0 drafts, 60 counters");
}

#[test]
fn the_application_peeks_beside_an_open_invoice_and_in_a_read_only_transaction() {
    let database = database();
    let mut clerk = invoicing(&database);
    let (user, url) = database.account("app");
    database.seqdb(&["grant", &format!("{user}@%")]).ok();
    let mut form = Client::connect(&url).never_wait();
    let peek = "SELECT seq_peek('invoice', 'acme', '2027-02-01')";
    for (level, next) in [("REPEATABLE READ", 1), ("READ COMMITTED", 2)] {
        let code = |number| format!("INV-2027-00000{number}");
        form.run(&format!("SET SESSION TRANSACTION ISOLATION LEVEL {level}"));
        clerk.run("BEGIN; SELECT seq_nextcode_on('invoice', 'acme', '2027-02-01')");
        assert_eq!([form.text(peek), clerk.text(peek)], [code(next), code(next + 1)]);
        form.run("START TRANSACTION READ ONLY");
        assert_eq!(form.text(peek), code(next));
        clerk.run("COMMIT");
        form.run("COMMIT");
        assert_eq!(form.text(peek), code(next + 1));
    }
    form.run(&format!("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ; BEGIN; {peek} INTO @next"));
    clerk.never_wait().run(&issue("acme", "2027-02-01"));
}

#[test]
fn a_replica_answers_a_peek_and_an_audit() {
    let pair = Pair::start("ROW");
    let database = pair.primary().database();
    invoicing(&database).run(&issue("acme", "2027-02-01"));
    pair.catch_up();
    let replica = Database::at(pair.replica(), &database.name);
    let mut client = replica.connect();
    assert_eq!(client.text("SELECT seq_peek('invoice', 'acme', '2027-02-01')"), "INV-2027-000002");
    assert_eq!(client.text("SELECT seq_format('invoice', 'acme', '2027-02-01', 9)"), "INV-2027-000009");
    replica.seqdb(&AUDIT).ok();
}

#[test]
fn a_monthly_run_leaves_no_gap_and_audit_finds_none_while_others_draw() {
    let database = database();
    let mut client = invoicing(&database);
    client.run(&format!("INSERT INTO plans SELECT n, CONCAT('t', n % 70) FROM {}", many_rows(2100)));
    client.run(&statement("SET SESSION TRANSACTION"));
    let clerk = |_, clerk: &mut Client| {
        let invoice = issue(&format!("t{}", fastrand::u8(..70)), "2027-01-20");
        clerk.try_run(&invoice.replace("COMMIT", ["COMMIT", "ROLLBACK"][fastrand::usize(..2)])).map(|()| 0)
    };
    let run = || {
        client.run(&statement("INSERT INTO invoices (tenant, issued_on, plan_id)"));
        for numbered in [1000, 1000, 100, 0] {
            client.run(&statement("UPDATE invoices"));
            assert_eq!(client.number("SELECT ROW_COUNT()"), numbered);
            database.seqdb(&AUDIT).ok();
        }
    };
    while_calling(&database.url, 3, clerk, run).all_succeeded();
    let drawn = client.number("SELECT SUM(last_issued) FROM seq_counters");
    assert_eq!(client.number("SELECT COUNT(DISTINCT tenant, code) FROM invoices"), drawn);
}

#[test]
fn a_draw_outside_a_derived_table_is_made_once_for_each_row_stored() {
    let database = database();
    let mut client = invoicing(&database);
    client.run(&format!("INSERT INTO plans SELECT n, CONCAT('t', FLOOR(SQRT(n))) FROM {}", many_rows(99)));
    client.run(&statement("INSERT INTO invoices (tenant, issued_on, code)\nSELECT"));
    database.seqdb(&AUDIT).ok().says("(9 rows");
    assert_eq!(client.number("SELECT SUM(last_issued) FROM seq_counters"), 9);
    client.run("DELETE FROM plans WHERE id IN (2, 3)");
    client.run(&statement("INSERT INTO invoices (tenant, issued_on, code)\nSELECT"));
    assert_eq!(client.number("SELECT SUM(last_issued) FROM seq_counters"), 17);
}

#[test]
fn audit_finds_a_counter_that_was_put_behind_and_waits_for_nobody() {
    let database = database();
    let mut client = invoicing(&database);
    (0..5).for_each(|_| client.run(&issue("acme", "2027-02-01")));
    client.run("UPDATE seq_counter SET counter_value = 2 WHERE counter_key = 'acme'");
    client.run("BEGIN; SELECT seq_nextcode_on('invoice', 'acme', '2027-02-01'); DELETE FROM invoices");
    database.seqdb(&AUDIT).exits(1).says("beyond: 3 to 5 for the counter of key 'acme' in 2027, which stands at 2");
    client.run("ROLLBACK");
    database.seqdb(&[&AUDIT[..], &["--catch-up"]].concat()).ok().says("from 2 to 5");
    assert_eq!(client.text("SELECT seq_peek('invoice', 'acme', '2027-02-01')"), "INV-2027-000006");
}
