//! A connection remembers its last value, and its cached block, for each sequence.

use crate::common::*;

#[test]
fn currval_belongs_to_the_connection() {
    let database = database();
    let (mut client, mut other) = (database.connect(), database.connect());
    for (kind, option) in KINDS {
        let currval = format!("SELECT seq_currval('{kind}')");
        client.is_refused(&currval, UNKNOWN, kind);
        client.create(kind, &format!("{{{option}}}"));
        client.is_refused(&currval, NO_VALUE_YET, kind);
        let value = client.next(kind);
        other.is_refused(&currval, NO_VALUE_YET, kind);
        other.next(kind);
        other.setval(kind, 100);
        assert_eq!(client.currval(&kind.to_uppercase()), value);

        client.run("BEGIN");
        let value = client.next(kind);
        client.run("ROLLBACK");
        assert_eq!(client.currval(kind), value);

        other.drop_sequence(kind);
        other.create(kind, &format!("{{{option}}}"));
        client.is_refused(&currval, NO_VALUE_YET, kind);
    }
    client.run("CALL seq_setval_for('gapless', 'shop', 41); SELECT seq_nextcode_for('gapless', 'shop')");
    assert_eq!(client.currval("gapless"), 42);
    client.run("SELECT seq_reserve('gapless', 10)");
    assert_eq!(client.currval("gapless"), 10);
}

#[test]
fn a_connection_keeps_the_block_and_last_value_of_every_sequence() {
    let database = database();
    let mut client = database.connect();
    let names: Vec<String> = (0..260).map(|index| format!("s{index}")).collect();
    client.run("BEGIN");
    for name in &names {
        client.create(name, r#"{"sparse": true, "cache": 10}"#);
    }
    client.run("COMMIT");
    // A new connection and one statement, so that the server meets the variables before they are set.
    let mut client = database.connect();
    let drawn: Vec<(i64, i64)> = client.rows(
        "WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 259)
         SELECT seq_nextval(CONCAT('s', n)), seq_nextval(CONCAT('s', n)) FROM numbers",
    );
    assert_eq!(drawn.iter().find(|(first, second)| first + 1 != *second), None);
    for (name, (_, last)) in names.iter().zip(drawn).rev() {
        assert_eq!([client.currval(name), client.next(name)], [last, last + 1], "{name}");
    }
}

#[test]
fn a_sequence_of_the_same_name_in_another_database_is_apart() {
    let (here, there) = (database(), database());
    let mut client = here.connect();
    there.connect().create_kinds();
    for kind in client.create_kinds() {
        let mut drawn = [Vec::new(), Vec::new()];
        for _ in 0..8 {
            for (database, values) in [&here, &there].into_iter().zip(&mut drawn) {
                client.run(&format!("USE {}", database.name));
                values.push(client.next(kind));
                values.push(database.connect().next(kind));
            }
            drawn[0].push(client.number(&format!("SELECT {}.seq_nextval('{kind}')", here.name)));
            assert_eq!(client.currval(kind), drawn[1][drawn[1].len() - 2]);
        }
        drawn.into_iter().for_each(|values| assert_no_repeats(kind, values));
    }
}
