//! Names ignore case and keep accents apart. Keys are exact. Neither is ever cut.

use crate::common::*;

#[test]
fn names_may_be_in_any_script() {
    let mut client = database().connect();
    let longest = "😀".repeat(64);
    let spellings = [
        ("Order", "oRDER"),
        ("resume", "RESUME"),
        ("résumé", "RÉSUMÉ"),
        ("заказ", "ЗАКАЗ"),
        ("οδός", "ΟΔΌΣ"),
        ("订单", "订单"),
        ("😀", "😀"),
        ("😁", "😁"),
        ("it's \"a\" `b` \\ %_; --", "IT'S \"A\" `B` \\ %_; --"),
        (&longest, &longest),
    ];
    for (name, other_case) in spellings {
        client.prepared::<i64>(r#"CALL seq_create(?, '{"gapless": true, "max": 2}')"#, &[name]).unwrap();
        let mut draw = |name: &str| client.prepared::<i64>("SELECT seq_nextval(?)", &[name]);
        assert_eq!([draw(name).unwrap(), draw(other_case).unwrap()], [[1], [2]], "{name}");
        assert!(matches!(draw(name), Err(mysql::Error::MySqlError(error)) if error.code == EXHAUSTED.0), "{name}");
    }
    let listed: Vec<String> = client.rows("SELECT name FROM seq_sequences");
    assert!(spellings.iter().all(|(name, _)| listed.iter().any(|listed| listed == name)), "{listed:?}");

    client.is_refused("SELECT seq_nextval('order ')", UNKNOWN, "'order '");
    client.is_refused("SELECT seq_nextval('发票')", UNKNOWN, "'发票' does not exist");
    client.is_refused(&format!("SELECT seq_nextval('{}')", "x".repeat(64)), UNKNOWN, "create it");
    for name in ["NULL".into(), "''".into(), format!("'{longest}x'"), "REPEAT('x', 70000)".into()] {
        for call in ["SELECT seq_nextval(#)", "SELECT seq_currval(#)", "CALL seq_create(#, '{}')", "CALL seq_drop(#)"] {
            client.is_refused(&call.replace('#', &name), BAD_ARGUMENT, "1 to 64 characters");
        }
    }
    for name in [" a", "a ", "a\\nb", "a\\0"] {
        client.is_refused(&format!("CALL seq_create('{name}', '{{}}')"), BAD_ARGUMENT, "control characters");
    }
}

#[test]
fn exact_keys_are_compared_byte_for_byte() {
    let mut client = database().connect();
    client.create("s", r#"{"gapless": true, "exact_keys": true}"#);
    let longest = "😀".repeat(128);
    for expected in [1, 2] {
        for key in ["a", "A", "á", "a ", " ", "a\\0", "1", "01", "😀", "😁", "it''s", "", &longest] {
            assert_eq!(client.next_for("s", key), expected, "'{key}'");
        }
    }
    assert_eq!(client.next("s"), 3, "the empty key is the sequence's own counter");
    assert_eq!(client.number("SELECT seq_nextval_for('s', 1)"), 3);
    for key in ["NULL".into(), format!("'{longest}x'"), "REPEAT(' ', 129)".into()] {
        client.is_refused(&format!("SELECT seq_nextval_for('s', {key})"), BAD_ARGUMENT, "128 characters");
        client.is_refused(&format!("CALL seq_setval_for('s', {key}, 5)"), BAD_ARGUMENT, "128 characters");
    }
}
