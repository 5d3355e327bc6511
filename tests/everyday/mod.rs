//! The tool, the manual and the recipes work as people use them.

mod clients;
mod command_line;
mod connections;
mod frameworks;
mod load_test;
mod load_verdicts;
mod manual;
mod option_files;
mod test_databases;
mod tls;
