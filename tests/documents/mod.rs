//! A document gets the right number and code for its key and date, and an audit can prove it.

mod audit;
mod codes;
mod dates;
mod formats;
mod invoices;
mod periods;
