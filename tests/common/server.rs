use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LazyLock, Mutex};

use super::{Client, Database, repository, wait_until};

/// The server under test, as `scripts/find-server` names it.
pub fn flavor() -> String {
    std::env::var("SEQDB_SERVER").unwrap_or("mysql-8.4".into())
}

pub fn is_mariadb() -> bool {
    flavor().starts_with("mariadb")
}

/// For tests that change no global setting. `SEQDB_SHARED_SERVER` can put MySQL Router in front of it.
pub fn shared_server() -> &'static Server {
    static SHARED: LazyLock<Server> =
        LazyLock::new(|| Server::start_flavor(&std::env::var("SEQDB_SHARED_SERVER").unwrap_or(flavor()), &[]));
    &SHARED
}

/// A port below the range from which the system gives them to outgoing connections.
pub fn free_port() -> u16 {
    static NEXT: LazyLock<AtomicU32> = LazyLock::new(|| AtomicU32::new(std::process::id() % 100 * 200));
    std::iter::repeat_with(|| 10_000 + (NEXT.fetch_add(1, Ordering::Relaxed) % 20_000) as u16)
        .find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok())
        .unwrap()
}

/// The path of `mysql`, `mysqldump` or `mysqld`.
pub fn program(flavor: &str, name: &str) -> PathBuf {
    let found = Command::new(repository("scripts/find-server")).arg(flavor).stderr(Stdio::inherit()).output().unwrap();
    assert!(found.status.success(), "no {flavor} server could be found or installed");
    PathBuf::from(String::from_utf8(found.stdout).unwrap().trim()).join("bin").join(name)
}

/// A shell that acts when its input closes, which happens even if the tests are killed.
struct Watchdog(Child);

impl Watchdog {
    fn spawn(script: &str, arguments: &[String]) -> Self {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, "sh"]).args(arguments).stdin(Stdio::piped()).stdout(Stdio::null());
        Self(shell.stderr(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

pub struct Server {
    pub flavor: String,
    pub port: u16,
    pub folder: PathBuf,
    pub options: Vec<String>,
    process: Mutex<Option<Watchdog>>,
    _cleaner: Watchdog,
}

impl Server {
    pub fn start(options: &[&str]) -> Self {
        Self::start_flavor(&flavor(), options)
    }

    pub fn start_flavor(flavor: &str, options: &[&str]) -> Self {
        let server = Self::prepare(flavor, options);
        server.run();
        server
    }

    /// A server that does not run yet.
    pub fn prepare(flavor: &str, options: &[&str]) -> Self {
        program(flavor, "mysqld");
        let folder = tempfile::Builder::new().prefix("seqdb-test-").tempdir().unwrap().keep();
        let cleaner = r#"read -r _; rm -rf "$1" || { sleep 2; rm -rf "$1"; }"#;
        Self {
            flavor: flavor.into(),
            port: free_port(),
            options: options.iter().map(|option| option.to_string()).collect(),
            process: Mutex::new(None),
            _cleaner: Watchdog::spawn(cleaner, &[folder.display().to_string()]),
            folder,
        }
    }

    /// Starts the server, or starts it again, and waits until it answers.
    pub fn run(&self) {
        let script = repository("scripts/run-server").display().to_string();
        let folder = self.folder.display().to_string();
        let arguments = [&[script, self.flavor.clone(), folder, self.port.to_string()], &self.options[..]].concat();
        let keeper = r#""$@" >>"$3/error.log" 2>&1 & read -r _; kill -9 $!; wait"#;
        *self.process.lock().unwrap() = Some(Watchdog::spawn(keeper, &arguments));
        wait_until("the server answers", || {
            let log = std::fs::read_to_string(self.folder.join("error.log")).unwrap_or_default();
            assert!(!log.contains("Aborting\n"), "the server did not start:\n{log}");
            Client::try_connect(&self.url("root", "")).is_ok()
        });
    }

    /// `kill -9`.
    pub fn kill(&self) {
        *self.process.lock().unwrap() = None;
    }

    pub fn shut_down(&self) {
        self.connect().run("SHUTDOWN");
        wait_until("the server has stopped", || !self.folder.join("pid").exists());
        self.kill();
    }

    /// `account` is `user` or `user:password`.
    pub fn url(&self, account: &str, database: &str) -> String {
        format!("mysql://{account}@127.0.0.1:{}/{database}", self.port)
    }

    pub fn connect(&self) -> Client {
        Client::connect(&self.url("root", ""))
    }

    /// Until the server stops, someone's transaction runs a statement that is not utf8mb3.
    /// MySQL 9 then fails every read of `information_schema.PROCESSLIST` and `INNODB_TRX`.
    pub fn add_bystander(&self) {
        let mut bystander = self.connect();
        bystander.run("START TRANSACTION WITH CONSISTENT SNAPSHOT");
        std::thread::spawn(move || bystander.try_run("DO SLEEP(3600), '😀'"));
    }

    /// `mysql` or `mysqldump`, logged in as root.
    pub fn client_program(&self, name: &str) -> Command {
        let mut command = Command::new(program(&self.flavor, name));
        command.args(["--no-defaults", "--host=127.0.0.1", "--user=root", &format!("--port={}", self.port)]);
        command
    }

    pub fn empty_database(&self) -> Database {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("test{}", COUNT.fetch_add(1, Ordering::Relaxed));
        self.connect().run(&format!("CREATE DATABASE {name}"));
        Database::at(self, &name)
    }

    /// A new database with seqdb installed.
    pub fn database(&self) -> Database {
        let database = self.empty_database();
        let mut client = database.connect();
        for statement in seqdb::install::script::statements(&seqdb::schema::Release::current(), 8) {
            client.run(&statement);
        }
        database
    }
}
