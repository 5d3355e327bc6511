//! What an application's own set-up needs: a script with its sequences, a reset, and a database for seqdb alone.

use crate::common::*;

const RENDER: [&str; 3] = ["render", "--config", "seqdb.toml"];

#[test]
fn a_script_holds_the_files_sequences_and_can_be_applied_again() {
    let database = empty_database();
    let many: String = (1..=9).map(|n| format!("[sequences.id{n}]\nstart = {n}\n")).collect();
    let odd = r#"[sequences."订单'; -- \\ ?"]
        gapless = true
        format = "%s // $1 ' \\ {n};""#;
    database.write_file("seqdb.toml", format!("\u{feff}{many}{odd}"));
    let script = database.seqdb(&RENDER).ok().stdout;
    let mut client = database.connect();
    for round in 1..=2 {
        database.source(shared_server(), &script).ok();
        assert_eq!(client.next("id9"), 8 + round);
        assert_eq!(client.next_code(r"订单''; -- \\ ?"), format!(r"%s // $1 ' \ {round};"));
    }
    database.seqdb(&["migrate", "--check"]).ok();

    // A fault late in the file stops the script before it changes an earlier sequence.
    let with_changes = |more: &str| {
        database.write_file("seqdb.toml", format!("{many}increment = 10\n{more}"));
        database.source(shared_server(), &database.seqdb(&RENDER).ok().stdout)
    };
    assert!(with_changes("[sequences.bad]\nsparse = true\nmin = 2\nmax = 1").exits(1).stderr.contains("'bad'"));
    assert_eq!(client.next("id9"), 11);
    with_changes("").ok();
    assert_eq!(client.next("id9"), 21);
}

#[test]
fn a_file_that_no_script_could_apply_is_refused() {
    let database = empty_database();
    let many = |count| String::from_iter((0..count).map(|n| format!("[sequences.id{n}]\n")));
    database.seqdb(&RENDER).refuses("cannot read seqdb.toml");
    database.write_file("seqdb.toml", "[sequences.\"étÉ\"]\n[sequences.\"ÉTé\"]");
    database.seqdb(&RENDER).refuses("line 2: 'ÉTé' and 'étÉ' are one sequence");
    database.write_file("seqdb.toml", many(257));
    database.seqdb(&RENDER).refuses("past the limit of 256");
    database.write_file("seqdb.toml", many(5));
    Outcome::of(database.command(&RENDER).args(["--pool-size", "4"])).refuses("--pool-size 5");
}

#[test]
fn a_reset_starts_every_sequence_key_and_period_afresh() {
    let database = database();
    let mut client = database.connect();
    let kinds = client.create_kinds();
    client.create("down", r#"{"increment": -1, "start": -5}"#);
    client.create("daily", r#"{"gapless": true, "reset": "daily"}"#);
    for _ in 0..2 {
        assert_eq!(kinds.map(|kind| client.next(kind)), [1; 4]);
        assert_eq!([client.next("down"), client.next_for("gapless", "acme")], [-5, 1]);
        client.run("SET timestamp = UNIX_TIMESTAMP() + 3 * 86400");
        assert_eq!(client.next_for("daily", "acme"), 1);
        client.run("SET timestamp = DEFAULT");
        database.connect().run("CALL seq_reset_for_tests()");
    }
    database.seqdb(&["doctor"]).ok();
}

#[test]
fn a_reset_refuses_a_database_that_is_not_for_tests() {
    let mut client = database().connect();
    client.run("CREATE DATABASE latest_contests");
    let live = Database::at(shared_server(), "latest_contests");
    live.seqdb(&["migrate"]).ok();
    live.connect().create("invoice", r#"{"gapless": true}"#);
    assert_eq!(live.connect().next("invoice"), 1);
    client.is_refused("CALL latest_contests.seq_reset_for_tests()", UNSAFE, "the word test");
    assert_eq!(live.connect().next("invoice"), 2);
}

#[test]
fn seqdb_serves_an_application_from_a_database_of_its_own() {
    let (home, shop) = (database(), empty_database());
    let (seqs, (user, url)) = (&home.name, shop.account("app"));
    let kinds = home.connect().create_kinds();
    home.seqdb(&["grant", &format!("{user}@%")]).ok();
    shop.connect().run(&format!(
        "GRANT ALL ON {}.* TO {user};
         CREATE TABLE invoices (id BIGINT, number BIGINT);
         CREATE TRIGGER numbers BEFORE INSERT ON invoices FOR EACH ROW SET NEW.number = {seqs}.seq_nextval('gapless')",
        shop.name
    ));
    let mut app = Client::connect(&url);
    let insert = format!("INSERT INTO invoices (id) VALUES ({seqs}.seq_nextval('standard'))");
    app.run(&format!("START TRANSACTION; {insert}; ROLLBACK; {insert}"));
    assert_eq!(app.rows::<(i64, i64)>("SELECT id, number FROM invoices"), [(2, 1)]);
    assert_eq!(app.number(&format!("SELECT {seqs}.seq_currval('standard')")), 2);
    assert_eq!(shop.objects(), ["invoices"]);

    app.run(&format!("DROP DATABASE {}", shop.name));
    assert_eq!(kinds.map(|kind| app.number(&format!("SELECT {seqs}.seq_nextval('{kind}')"))), [3, 1, 1, 2]);
}

#[test]
fn one_connection_keeps_each_tenants_database_apart() {
    let tenants = [database(), database()];
    for (tenant, start) in tenants.iter().zip([100, 200]) {
        tenant.connect().create("id", &format!(r#"{{"cache": 10, "start": {start}}}"#));
    }
    let mut client = shared_server().connect();
    for (call, expected) in [("nextval", [100, 200]), ("nextval", [101, 201]), ("currval", [101, 201])] {
        let draw = |tenant: &Database| client.number(&format!("SELECT {}.seq_{call}('id')", tenant.name));
        assert_eq!(tenants.each_ref().map(draw), expected);
    }
}
