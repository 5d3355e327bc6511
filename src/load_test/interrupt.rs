//! Turns Ctrl-C and its kin into a request to stop, so that the run can clean up.

use std::io;

use tokio::sync::watch;

/// The flag turns true once a signal has come.
pub fn listen() -> io::Result<watch::Receiver<bool>> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal)
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()];

    let (sender, flag) = watch::channel(false);
    for signal in signals {
        let (mut signal, sender) = (signal?, sender.clone());
        tokio::spawn(async move { sender.send(signal.recv().await.is_some()) });
    }
    Ok(flag)
}
