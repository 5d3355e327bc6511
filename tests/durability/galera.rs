//! Three Galera nodes that all take calls repeat no committed value, and refuse the changes that could.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::common::*;

fn status(node: &Server, name: &str) -> String {
    node.connect().one::<(String, String)>(&format!("SHOW GLOBAL STATUS LIKE '{name}'")).1
}

fn await_cluster(nodes: &[Server]) {
    let is_ready = |node: &Server| {
        status(node, "wsrep_local_state_comment") == "Synced"
            && status(node, "wsrep_cluster_size") == nodes.len().to_string()
    };
    wait_until("the cluster has formed", || nodes.iter().all(is_ready));
}

/// The others start from a copy of the first node's folder, which spares them a full state transfer.
fn start_cluster() -> [Server; 3] {
    let library = program("mariadb", "../lib/libgalera_smm.so");
    let addresses = [(); 3].map(|()| format!("127.0.0.1:{}", free_port()));
    let mut nodes = addresses.each_ref().map(|address| {
        let options = format!(
            "--binlog-format=ROW --log-slave-updates --innodb-autoinc-lock-mode=2 --wsrep-on=ON
             --wsrep-cluster-address=gcomm://{} --wsrep-node-address={address} --wsrep-sst-receive-address=127.0.0.1:{}
             --wsrep-provider-options=gmcast.listen_addr=tcp://{address};ist.recv_addr=127.0.0.1:{};gcache.size=32M",
            addresses.join(","),
            free_port(),
            free_port()
        );
        let provider = format!("--wsrep-provider={}", library.display());
        let options: Vec<_> = options.split_whitespace().chain(SMALL).chain([provider.as_str()]).collect();
        Server::prepare("mariadb", &options)
    });
    nodes[0].options.push("--wsrep-new-cluster".into());
    nodes[0].run();
    await_cluster(&nodes[..1]);
    nodes[0].shut_down();
    for node in &nodes[1..] {
        Outcome::of(Command::new("cp").arg("-R").args([&nodes[0].folder.join("data"), &node.folder])).ok();
    }
    for (place, node) in nodes.iter().enumerate() {
        // Under root, the rsync daemon that takes a joiner's position runs as nobody.
        for (folder, mode) in [(node.folder.clone(), 0o711), (node.folder.join("data"), 0o777)] {
            std::fs::set_permissions(folder, Permissions::from_mode(mode)).unwrap();
        }
        node.run();
        await_cluster(&nodes[..=place]);
    }
    nodes
}

fn catch_up(nodes: &[Server]) {
    for node in nodes {
        node.connect().run("SET wsrep_sync_wait = 1; BEGIN; COMMIT");
    }
}

fn install(nodes: &[Server; 3]) -> [Database; 3] {
    let database = nodes[0].empty_database();
    database.seqdb(&["migrate"]).ok();
    database.connect().create_orders();
    catch_up(nodes);
    nodes.each_ref().map(|node| Database::at(node, &database.name))
}

#[test]
fn a_load_on_every_node_survives_nodes_that_leave_return_and_die() {
    let nodes = start_cluster();
    let databases = install(&nodes);
    // load-test leaves out the sparse kind where it would make another sparse sequence skip.
    databases[0].connect().drop_sequence("sparse");
    let mut load = Load::across(&databases);
    load.await_commits(&databases[0]);

    // Each change of membership deals out the tickets anew.
    nodes[1].shut_down();
    load.await_commits(&databases[0]);
    nodes[1].run();
    await_cluster(&nodes);
    load.await_commits(&databases[1]);
    nodes[0].kill();
    await_cluster(&nodes[1..]);
    load.await_commits(&databases[2]);

    load.assert_survived(9);
    catch_up(&nodes[1..]);
    assert_same_data(&nodes[1..], &databases[0].name);
}

/// One cluster serves them all, because forming it takes longer than they do.
#[test]
fn races_between_nodes_are_safe_or_refused() {
    let nodes = start_cluster();
    let scenarios = [
        changes_need_a_sole_writer,
        a_sole_writer_sees_what_other_nodes_drew,
        one_of_two_rivals_loses,
        a_ticket_table_changes_hands_under_a_caller,
        a_cycle_stays_within_its_bounds,
        stored_values_are_unique_and_gapless,
    ];
    for scenario in scenarios {
        let databases = install(&nodes);
        scenario(&nodes, &databases);
        catch_up(&nodes);
        assert_same_data(&nodes, &databases[0].name);
    }
    migrations_on_every_node_at_once_converge(&nodes);
}

fn changes_need_a_sole_writer(_: &[Server; 3], databases: &[Database; 3]) {
    let mut client = databases[0].connect();
    // The step may be 1 in a cluster that sets wsrep_auto_increment_control = OFF.
    for control in ["OFF", "ON"] {
        client.run(&format!("SET GLOBAL wsrep_auto_increment_control = {control}"));
        for (kind, _) in KINDS {
            databases[0].seqdb(&["alter", kind, "--increment", "2"]).refuses("--sole-writer");
            databases[0].seqdb(&["advance", kind, "--by", "5"]).refuses("--sole-writer");
            if kind != "gapless" {
                databases[0].seqdb(&["setval", kind, "500"]).refuses("--sole-writer");
            }
        }
    }
}

/// The changing node is held back, so that it could rebase on a position that others have passed.
fn a_sole_writer_sees_what_other_nodes_drew(nodes: &[Server; 3], databases: &[Database; 3]) {
    let call = r#"CALL seq_alter('standard', '{"increment": 1}')"#;
    let from_sql = || databases[0].connect().run(&format!("SET @seq_sole_writer = 1, wsrep_sync_wait = 1; {call}"));
    let from_tool = || drop(databases[0].seqdb(&["alter", "standard", "--increment", "1", "--sole-writer"]).ok());

    for change in [&from_sql as &(dyn Fn() + Sync), &from_tool] {
        databases[1].seqdb(&["alter", "standard", "--increment", "10", "--sole-writer"]).ok();
        catch_up(nodes);
        let mut unsynced = databases[0].connect();
        unsynced.is_refused(&format!("SET @seq_sole_writer = 1; {call}"), UNSAFE, "wsrep_sync_wait");

        let mut brake = nodes[0].connect();
        brake.run("FLUSH TABLES WITH READ LOCK");
        let mut caller = databases[1].connect();
        caller.run("INSERT INTO orders SELECT 'standard', seq_nextval('standard') FROM seq_1_to_1000");
        let earlier = brake.connections_to(&databases[0].name);
        std::thread::scope(|scope| {
            let changing = scope.spawn(change);
            wait_until("the change has begun", || {
                changing.is_finished()
                    || brake.connections_to(&databases[0].name).iter().any(|id| !earlier.contains(id))
            });
            brake.run("UNLOCK TABLES");
        });
        catch_up(nodes);
        let last = caller.number("SELECT MAX(value) FROM orders");
        for database in databases {
            assert!(database.connect().next("standard") > last);
        }
    }
}

/// No lock spans the nodes, so each of these pairs must conflict at commit.
fn one_of_two_rivals_loses(nodes: &[Server; 3], databases: &[Database; 3]) {
    for (winner, loser) in [
        ("SELECT seq_nextval('gapless')", "SELECT seq_nextval('gapless')"),
        ("SELECT seq_nextval_for('gapless', 'new')", "SELECT seq_nextval_for('gapless', 'new')"),
        ("CALL seq_setval('gapless', 100)", "SELECT seq_nextval('gapless')"),
        ("CALL seq_create('one', '{}')", "CALL seq_create('other', '{}')"),
    ] {
        let mut late = databases[1].connect();
        late.run(&format!("BEGIN; {loser}"));
        databases[0].connect().run(winner);
        assert_eq!(late.error("COMMIT").code, 1213, "{loser}");
        catch_up(nodes);
    }
    let mut client = databases[2].connect();
    assert_eq!((client.next("gapless"), client.next_for("gapless", "new")), (101, 2));
}

fn a_ticket_table_changes_hands_under_a_caller(nodes: &[Server; 3], databases: &[Database; 3]) {
    let (mut administrator, mut caller) = (databases[0].connect(), databases[1].connect());
    caller.next("cached");
    catch_up(nodes);
    caller.run("BEGIN; SELECT seq_reserve('cached', 5)");
    administrator.drop_sequence("cached");
    administrator.create("cached", r#"{"cache": 5, "start": 1000}"#);
    catch_up(nodes);
    assert_eq!(caller.error("COMMIT").code, 1213);

    let mut values = caller.take("cached", 12);
    values.extend(databases.iter().flat_map(|database| database.connect().take("cached", 12)));
    assert!(values.iter().all(|&value| value >= 1000), "{values:?}");
    assert_no_repeats("cached", values);
}

/// Tickets skip, so a lap gives fewer values than it holds.
fn a_cycle_stays_within_its_bounds(nodes: &[Server; 3], databases: &[Database; 3]) {
    databases[0].connect().create("dial", r#"{"min": 1, "max": 100, "cycle": true}"#);
    catch_up(nodes);
    let mut clients = databases.each_ref().map(Database::connect);
    let values: Vec<i64> = (0..330).map(|turn| clients[turn % 3].next("dial")).collect();
    assert!(values.iter().all(|value| (1..=100).contains(value)), "{values:?}");
    assert_no_repeats("the first lap", values[..30].to_vec());
}

fn stored_values_are_unique_and_gapless(nodes: &[Server; 3], databases: &[Database; 3]) {
    on_every_node(databases, |database| {
        let mut client = database.connect();
        for turn in 0..30 * COUNTERS.len() {
            while let Err(error) = client.try_order(turn) {
                assert!(matches!(&error, mysql::Error::MySqlError(error) if error.code == 1213), "{error}");
            }
        }
    });
    catch_up(nodes);
    databases[0].connect().assert_gapless_orders();
}

/// The turn that seqdb takes is a lock on one node, so runs on other nodes can trip over each other.
fn migrations_on_every_node_at_once_converge(nodes: &[Server; 3]) {
    let name = nodes[0].empty_database().name;
    catch_up(nodes);
    let databases = nodes.each_ref().map(|node| Database::at(node, &name));
    on_every_node(&databases, |database| {
        let outcome = database.seqdb(&["migrate"]);
        assert!(matches!(outcome.status, Some(0 | 2)), "{outcome:?}");
    });
    databases[0].seqdb(&["migrate"]).ok();
    databases[1].seqdb(&["create", "after"]).ok();
    databases[2].seqdb(&["doctor"]).ok();
    catch_up(nodes);
    assert_no_repeats("after", databases.iter().flat_map(|database| database.connect().take("after", 3)));
}

fn on_every_node(databases: &[Database; 3], work: impl Fn(&Database) + Sync) {
    std::thread::scope(|scope| {
        for database in databases {
            scope.spawn(|| work(database));
        }
    });
}
