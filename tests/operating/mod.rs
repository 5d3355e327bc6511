//! A change to a sequence, and the advice about one, moves nothing else.

mod administration;
mod advice;
mod deployments;
mod doctor;
mod grants;
mod import;
mod sequence_file;
mod takeover;
