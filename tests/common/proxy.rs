use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;

use super::Database;

/// Gives a URL that leads to the database through a proxy. When `is_fatal` says so of a statement,
/// the server still gets that one, and the client is cut off: to the server, it has been killed.
pub fn fatal_proxy(database: &Database, is_fatal: impl Fn(&str) -> bool + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, server_port) = (listener.local_addr().unwrap().port(), database.port);
    let is_fatal = Arc::new(is_fatal);
    std::thread::spawn(move || {
        for client in listener.incoming() {
            let (client, is_fatal) = (client.unwrap(), is_fatal.clone());
            let server = TcpStream::connect(("127.0.0.1", server_port)).unwrap();
            let (mut answers, mut asker) = (server.try_clone().unwrap(), client.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut answers, &mut asker));
            std::thread::spawn(move || {
                let _ = forward(&client, &server, &*is_fatal);
                let _ = (client.shutdown(Shutdown::Both), server.shutdown(Shutdown::Write));
            });
        }
    });
    format!("mysql://root@127.0.0.1:{port}/{}?ssl-mode=DISABLED", database.name)
}

fn forward(mut client: &TcpStream, mut server: &TcpStream, is_fatal: &dyn Fn(&str) -> bool) -> std::io::Result<()> {
    loop {
        let mut packet = vec![0; 4];
        client.read_exact(&mut packet)?;
        packet.resize(4 + u32::from_le_bytes([packet[0], packet[1], packet[2], 0]) as usize, 0);
        client.read_exact(&mut packet[4..])?;
        if is_fatal(&String::from_utf8_lossy(&packet[4..])) {
            client.shutdown(Shutdown::Both)?;
            return server.write_all(&packet);
        }
        server.write_all(&packet)?;
    }
}
