fn main() {
    let p = std::env::args().nth(1).map_or(8, |a| a.parse().unwrap());
    print!(
        "{}",
        seqdb::schema::script::with_delimiter(&seqdb::schema::script::statements(
            &seqdb::schema::Release::current(),
            p
        ))
    );
}
