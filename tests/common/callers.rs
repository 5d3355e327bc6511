use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Client, wait_until};

/// What callers got while something else went on.
#[derive(Default)]
pub struct Calls {
    pub values: Vec<i64>,
    pub errors: Vec<String>,
    pub slowest: Duration,
}

struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Has `count` connections repeat `call` from before `action` until after it.
pub fn while_calling(
    url: &str,
    count: usize,
    call: impl Fn(usize, &mut Client) -> Result<i64, mysql::Error> + Sync,
    action: impl FnOnce(),
) -> Calls {
    let (calls, stopped) = (Mutex::new(Calls::default()), AtomicBool::new(false));
    let made = || calls.lock().map(|calls| calls.values.len() + calls.errors.len()).unwrap();
    let wait_for_calls = || {
        let enough = made() + count * 5;
        wait_until("the callers have drawn", || made() >= enough);
    };
    std::thread::scope(|scope| {
        let _stop = Stop(&stopped);
        for index in 0..count {
            let (mut client, calls, stopped, call) = (Client::connect(url), &calls, &stopped, &call);
            scope.spawn(move || {
                while !stopped.load(Ordering::Relaxed) {
                    let start = Instant::now();
                    let result = call(index, &mut client);
                    let mut calls = calls.lock().unwrap();
                    calls.slowest = calls.slowest.max(start.elapsed());
                    match result {
                        Ok(value) => calls.values.push(value),
                        Err(error) => calls.errors.push(error.to_string()),
                    }
                    drop(calls);
                    std::thread::sleep(Duration::from_millis(3));
                }
            });
        }
        wait_for_calls();
        action();
        wait_for_calls();
    });
    calls.into_inner().unwrap()
}

impl Calls {
    #[track_caller]
    pub fn all_succeeded(self) -> Self {
        assert_eq!(self.errors.first(), None, "{} of the calls failed", self.errors.len());
        self
    }
}

impl Client {
    pub fn try_number(&mut self, sql: &str) -> Result<i64, mysql::Error> {
        mysql::prelude::Queryable::query_first(&mut self.0, sql).map(Option::unwrap)
    }
}
