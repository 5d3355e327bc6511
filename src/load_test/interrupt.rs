//! Turns Ctrl-C and its kin into a request to stop, so that the run can clean up.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn listen() -> io::Result<Self> {
        #[cfg(unix)]
        let signals = {
            use tokio::signal::unix::{SignalKind, signal};
            [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal)
        };
        #[cfg(windows)]
        let signals = [tokio::signal::windows::ctrl_c()];

        let interrupt = Self::default();
        for signal in signals {
            let (mut signal, Self(flag)) = (signal?, interrupt.clone());
            tokio::spawn(async move {
                signal.recv().await;
                flag.store(true, Ordering::Relaxed);
            });
        }
        Ok(interrupt)
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
