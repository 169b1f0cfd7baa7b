//! What the reference says of the driver and cuBLASLt is true, where a wrong reading gives wrong numbers or a crash.

mod basics;
mod cublaslt;
mod passing;
mod product;

use super::gpu;
