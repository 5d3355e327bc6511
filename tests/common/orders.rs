//! An application that stores what it draws, under a key that refuses a value twice.

use mysql::Error;

use super::Client;

/// A name for each counter, and the call that draws from it.
pub const COUNTERS: [(&str, &str); 5] = [
    ("standard", "seq_nextval('standard')"),
    ("cached", "seq_nextval('cached')"),
    ("sparse", "seq_nextval('sparse')"),
    ("gapless", "seq_nextval('gapless')"),
    ("keyed", "seq_nextval_for('gapless', 'shop')"),
];

impl Client {
    pub fn create_orders(&mut self) {
        self.create_kinds();
        self.run("CREATE TABLE orders (counter VARCHAR(8), value BIGINT, PRIMARY KEY (counter, value))");
    }

    /// Successive turns go round the counters.
    pub fn try_order(&mut self, turn: usize) -> Result<(), Error> {
        let (counter, call) = COUNTERS[turn % COUNTERS.len()];
        self.try_run(&format!("INSERT INTO orders VALUES ('{counter}', {call})"))
    }

    /// Stores `count` values from each counter.
    #[track_caller]
    pub fn place_orders(&mut self, count: usize) {
        for turn in 0..count * COUNTERS.len() {
            self.try_order(turn).unwrap();
        }
    }

    #[track_caller]
    pub fn assert_gapless_orders(&mut self) {
        for counter in ["gapless", "keyed"] {
            let (count, last): (i64, i64) =
                self.one(&format!("SELECT COUNT(*), MAX(value) FROM orders WHERE counter = '{counter}'"));
            assert_eq!(count, last, "{counter} has a gap");
        }
    }
}
