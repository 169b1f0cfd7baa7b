//! What the tests of loading share: mock libraries, and machines that are made of them.

mod machine;
pub mod mocks;

pub use machine::{
    answer_of_own_process, by_system, in_own_process, in_own_process_of_any_user, Machine, LIBRARY_PATH,
};
