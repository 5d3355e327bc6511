#[macro_use]
mod output;
pub mod connect;
pub mod schema;
mod text;
