//! What the declarations in the generated files expand to.

// Each API uses some of these, so a build with one feature leaves others unused.
#![allow(unused_macros)]

#[macro_use]
mod functions;
#[macro_use]
mod loading;
#[macro_use]
mod records;
#[macro_use]
mod values;
