use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;

use super::Database;

/// Gives a URL that leads to the database through a proxy. When `is_fatal` says so of a statement,
/// the server still gets that one, and the client is cut off: to the server, it has been killed.
pub fn fatal_proxy(database: &Database, is_fatal: impl Fn(&str) -> bool + Send + Sync + 'static) -> String {
    proxy(database, move |statement| if is_fatal(statement) { Fate::CutOff } else { Fate::Pass })
}

/// Gives a URL on which the server gets, in place of a statement, any that `rewrite` gives for it.
pub fn rewriting_proxy(
    database: &Database,
    rewrite: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
) -> String {
    proxy(database, move |packet| rewrite(packet.trim_start_matches(char::is_control)).map_or(Fate::Pass, Fate::Become))
}

enum Fate {
    Pass,
    CutOff,
    Become(String),
}

fn proxy(database: &Database, fate_of: impl Fn(&str) -> Fate + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, server_port) = (listener.local_addr().unwrap().port(), database.port);
    let fate_of = Arc::new(fate_of);
    std::thread::spawn(move || {
        for client in listener.incoming() {
            let (client, fate_of) = (client.unwrap(), fate_of.clone());
            let server = TcpStream::connect(("127.0.0.1", server_port)).unwrap();
            let (mut answers, mut asker) = (server.try_clone().unwrap(), client.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut answers, &mut asker));
            std::thread::spawn(move || {
                let _ = forward(&client, &server, &*fate_of);
                let _ = (client.shutdown(Shutdown::Both), server.shutdown(Shutdown::Write));
            });
        }
    });
    format!("mysql://root@127.0.0.1:{port}/{}?ssl-mode=DISABLED", database.name)
}

fn forward(mut client: &TcpStream, mut server: &TcpStream, fate_of: &dyn Fn(&str) -> Fate) -> std::io::Result<()> {
    loop {
        let mut packet = vec![0; 4];
        client.read_exact(&mut packet)?;
        packet.resize(4 + u32::from_le_bytes([packet[0], packet[1], packet[2], 0]) as usize, 0);
        client.read_exact(&mut packet[4..])?;
        match fate_of(&String::from_utf8_lossy(&packet[4..])) {
            Fate::Pass => {}
            Fate::CutOff => {
                client.shutdown(Shutdown::Both)?;
                return server.write_all(&packet);
            }
            Fate::Become(statement) => {
                const QUERY: u8 = 3;
                packet = [&(statement.len() as u32 + 1).to_le_bytes()[..], &[QUERY], statement.as_bytes()].concat();
            }
        }
        server.write_all(&packet)?;
    }
}
