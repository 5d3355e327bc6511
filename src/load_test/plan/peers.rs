//! The other ways to get a number out of the server.

use super::{Answer, Call, Fixture, Plan};
use crate::load_test::judge::{Kind, Rules};

pub const RECIPE: &str = "recipe";
pub const SLOW_RECIPE: &str = "recipe_5ms";

/// What each workload's name stands for.
pub fn describe(workload: &str) -> &'static str {
    match workload {
        "standard" => "seq_nextval",
        "standard_5ms" => "seq_nextval inside 5 ms transactions",
        "codes" => "seq_nextcode",
        "cached" => "two cached sequences in turn",
        "ranges" => "seq_reserve of 10,000",
        "sparse" => "a sparse sequence",
        "gapless" => "a gapless sequence",
        RECIPE => "LAST_INSERT_ID(value + 1) in a function",
        SLOW_RECIPE => "the recipe inside 5 ms transactions",
        "for_update" => "SELECT ... FOR UPDATE in a function",
        "ticket" => "a bare AUTO_INCREMENT insert",
        "native" => "MariaDB's own sequence, cache 1000",
        "select_1" => "SELECT 1, the ceiling",
        _ => "the generator under test",
    }
}

pub fn add(plan: &mut Plan, prefix: &str, has_native_sequences: bool) {
    let counters = format!("{prefix}_counters");
    let columns = "name VARCHAR(64) NOT NULL PRIMARY KEY, value BIGINT NOT NULL";
    let table = add_fixture(plan, "TABLE", &counters, &format!("({columns}) ENGINE = InnoDB"));
    table.create.push(format!("INSERT INTO {counters} VALUES ('recipe', 0), ('for_update', 0)"));

    let mut add_function = |label: &str, body: &str| {
        let name = format!("{prefix}_{label}");
        let head = "(p_name VARCHAR(64)) RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA";
        add_fixture(plan, "FUNCTION", &name, &format!("{head} BEGIN {body} END"));
        format!("SELECT {name}('{label}')")
    };
    let recipe = add_function(
        RECIPE,
        &format!(
            "UPDATE {counters} SET value = LAST_INSERT_ID(value + 1) WHERE name = p_name;
             RETURN LAST_INSERT_ID();"
        ),
    );
    let for_update = add_function(
        "for_update",
        &format!(
            "DECLARE v_value BIGINT;
             SELECT value + 1 INTO v_value FROM {counters} WHERE name = p_name FOR UPDATE;
             UPDATE {counters} SET value = v_value WHERE name = p_name;
             RETURN v_value;"
        ),
    );
    add_peer(plan, RECIPE, recipe.clone());
    if plan.workloads.iter().any(|workload| workload.is_slow) {
        add_peer(plan, SLOW_RECIPE, recipe);
    }
    add_peer(plan, "for_update", for_update);

    let tickets = format!("{prefix}_tickets");
    add_fixture(plan, "TABLE", &tickets, "(id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY) ENGINE = InnoDB");
    add_peer(plan, "ticket", format!("INSERT INTO {tickets} () VALUES ()"));

    if has_native_sequences {
        let native = format!("{prefix}_native");
        // Galera takes a cached sequence only with the server's own auto-increment step, which 0 stands for.
        add_fixture(plan, "SEQUENCE", &native, "INCREMENT BY 0 CACHE 1000 ENGINE = InnoDB");
        add_peer(plan, "native", format!("SELECT NEXTVAL({native})"));
    }
    plan.add_workload("select_1", vec![Call::new("SELECT 1".into(), None, Answer::Number)]).is_peer = true;
}

fn add_fixture<'a>(plan: &'a mut Plan, kind: &str, name: &str, definition: &str) -> &'a mut Fixture {
    plan.fixtures.push_mut(Fixture {
        name: name.into(),
        create: vec![format!("CREATE {kind} {name} {definition}")],
        remove: vec![format!("DROP {kind} IF EXISTS {name}")],
        is_sequence: false,
        takes_ticket_table: false,
    })
}

/// Peers are judged too, so that judging costs every contender about the same.
fn add_peer(plan: &mut Plan, name: &'static str, sql: String) {
    let counter = plan.add_counter(name, Rules::of(Kind::Foreign));
    let workload = plan.add_workload(name, vec![Call::new(sql, Some(counter), Answer::Number)]);
    workload.is_peer = true;
    workload.is_slow = name == SLOW_RECIPE;
}
