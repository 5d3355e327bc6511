//! A three-member group keeps every promise of one server through the loss of its primary.

use crate::common::*;

/// The group talks over the servers' own ports, because XCom's would listen on every interface.
fn start_group() -> [Server; 3] {
    let flavor = if is_mariadb() { "mysql-8.4".into() } else { flavor() };
    let mut members = [(); 3].map(|()| Server::prepare(&flavor, &SMALL));
    let seeds = members.each_ref().map(|member| format!("127.0.0.1:{}", member.port)).join(",");
    for member in &mut members {
        let options = format!(
            "--plugin-load-add=group_replication.so --report-host=127.0.0.1 --group-replication-start-on-boot=OFF
             --group-replication-group-name=5e9db000-0000-4000-8000-000000000001
             --group-replication-communication-stack=MYSQL --group-replication-local-address=127.0.0.1:{}
             --group-replication-group-seeds={seeds} --group-replication-consistency=BEFORE_ON_PRIMARY_FAILOVER",
            member.port
        );
        member.options.extend(options.split_whitespace().map(String::from));
    }
    for (place, member) in members.iter().enumerate() {
        member.run();
        let mut client = member.connect();
        client.run(&format!(
            "CHANGE REPLICATION SOURCE TO SOURCE_USER = 'root' FOR CHANNEL 'group_replication_recovery';
             SET GLOBAL group_replication_bootstrap_group = {}; START GROUP_REPLICATION;
             SET GLOBAL group_replication_bootstrap_group = OFF",
            u8::from(place == 0)
        ));
        let online = "SELECT COUNT(*) FROM performance_schema.replication_group_members WHERE MEMBER_STATE = 'ONLINE'";
        wait_until("the member is online", || client.one::<usize>(online) == place + 1);
    }
    members
}

fn await_primary(members: &[Server]) -> usize {
    let find = || members.iter().position(|member| member.connect().number("SELECT @@global.read_only") == 0);
    wait_until("a primary is elected", || find().is_some());
    find().unwrap()
}

fn catch_up(members: &[Server]) {
    let executed = |member: &Server| member.connect().text("SELECT @@global.gtid_executed");
    wait_until("the members have caught up", || members.iter().all(|member| executed(member) == executed(&members[0])));
}

#[test]
fn a_load_survives_the_loss_of_the_primary() {
    let members = start_group();
    let database = members[await_primary(&members)].empty_database();
    database.seqdb(&["migrate"]).ok();
    let databases = members.each_ref().map(|member| Database::at(member, &database.name));
    database.connect().create("order_id", r#"{"cache": 5}"#);
    let before = database.connect().take("order_id", 8);
    catch_up(&members);
    assert_same_data(&members, &database.name);

    let mut load = Load::across(&databases);
    load.await_commits(&databases[0]);
    members[0].kill();
    let survivors = &members[1..];
    let promoted = &databases[1 + await_primary(survivors)];
    load.await_commits(promoted);

    // With a single primary, changes need no --sole-writer.
    promoted.seqdb(&["alter", "order_id", "--increment", "2"]).ok();
    promoted.seqdb(&["setval", "order_id", "3"]).ok();
    promoted.seqdb(&["advance", "order_id", "--by", "1"]).ok();
    load.assert_survived(10);

    assert!(promoted.connect().next("order_id") > before[7]);
    catch_up(survivors);
    assert_same_data(survivors, &database.name);
}
