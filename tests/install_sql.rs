use crate::common::*;

#[test]
fn the_script_installs() {
    let mut client = database().connect();
    client.create("a", "{}");
    assert_eq!(client.take("a", 3), [1, 2, 3]);
}
