use mysql::Row;

use super::{SMALL, Server, assert_same_data, is_mariadb, wait_until};

/// A primary and its semi-synchronous replica, which can change places.
pub struct Pair {
    pub servers: [Server; 2],
    primary: usize,
}

/// Says it in the words of the server under test.
fn either(mysql: &'static str, mariadb: &'static str) -> &'static str {
    if is_mariadb() { mariadb } else { mysql }
}

fn set_read_only(server: &Server) {
    server.connect().run(either("SET GLOBAL super_read_only = ON", "SET GLOBAL read_only = ON"));
}

fn set_semi_synchronous(server: &Server, is_on: bool) {
    let variable = either("rpl_semi_sync_source_enabled", "rpl_semi_sync_master_enabled");
    server.connect().run(&format!("SET GLOBAL {variable} = {}", u8::from(is_on)));
}

fn executed(server: &Server) -> String {
    server.connect().text(either("SELECT @@global.gtid_executed", "SELECT @@global.gtid_binlog_pos"))
}

impl Pair {
    pub fn start(binlog_format: &str) -> Self {
        // The timeouts are a day, so that a slow replica never makes the primary go on without it.
        let replication = either(
            "--plugin-load-add=semisync_source.so --plugin-load-add=semisync_replica.so
             --rpl-semi-sync-replica-enabled --rpl-semi-sync-source-timeout=86400000",
            "--log-slave-updates --rpl-semi-sync-master-wait-point=AFTER_SYNC
             --rpl-semi-sync-slave-enabled --rpl-semi-sync-master-timeout=86400000",
        );
        // A demotion can stall behind a gapless counter until a lock wait times out. That must be after
        // `Load::across` has given its calls up, and before it has stopped looking for the cause.
        let options = format!("{replication} --binlog-format={binlog_format} --innodb-lock-wait-timeout=6");
        let options: Vec<_> = options.split_whitespace().chain(SMALL).collect();
        let pair = Self { servers: [(); 2].map(|()| Server::start(&options)), primary: 0 };
        set_read_only(pair.replica());
        pair.attach_replica();
        pair
    }

    pub fn primary(&self) -> &Server {
        &self.servers[self.primary]
    }

    pub fn replica(&self) -> &Server {
        &self.servers[1 - self.primary]
    }

    /// The primary must be at rest.
    #[track_caller]
    pub fn assert_in_step(&self, database: &str) {
        self.catch_up();
        assert_same_data(&self.servers, database);
    }

    pub fn catch_up(&self) {
        wait_until("the replica has caught up", || {
            assert_eq!(self.replica_status("Last_SQL_Error"), "", "replication broke");
            executed(self.replica()) == executed(self.primary())
        });
    }

    /// A planned change of places. No connection is closed.
    pub fn switch_over(&mut self, database: &str) {
        set_read_only(self.primary());
        self.assert_in_step(database);
        set_semi_synchronous(self.primary(), false);
        self.replica().connect().run("STOP REPLICA; RESET REPLICA ALL");
        self.primary = 1 - self.primary;
        self.attach_replica();
        self.primary().connect().run("SET GLOBAL read_only = OFF");
    }

    /// Kills the primary, and promotes the replica once it has applied all that it received.
    pub fn fail_over(&mut self) {
        self.primary().kill();
        let mut replica = self.replica().connect();
        wait_until("the replica has applied its relay log", || {
            let received = self.replica_status(either("Retrieved_Gtid_Set", "Gtid_IO_Pos"));
            let is_applied = either("GTID_SUBSET('#', @@global.gtid_executed)", "MASTER_GTID_WAIT('#', 0) = 0");
            replica.one(&format!("SELECT {}", is_applied.replace('#', &received)))
        });
        replica.run("STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = OFF");
        self.primary = 1 - self.primary;
    }

    /// From here on the primary commits alone, as an asynchronous one does while its replica lags.
    pub fn cut_off_replica(&self) {
        self.catch_up();
        set_semi_synchronous(self.primary(), false);
        self.replica().connect().run("STOP REPLICA IO_THREAD");
    }

    fn attach_replica(&self) {
        set_semi_synchronous(self.primary(), true);
        let change = either(
            "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_USER = 'root', SOURCE_AUTO_POSITION = 1,
             SOURCE_PORT",
            "SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos;
             CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_USER = 'root', MASTER_USE_GTID = slave_pos, MASTER_PORT",
        );
        self.replica().connect().run(&format!("{change} = {}; START REPLICA", self.primary().port));
    }

    fn replica_status(&self, column: &str) -> String {
        self.replica().connect().one::<Row>("SHOW REPLICA STATUS").get(column).unwrap()
    }
}
