use gpu_ffi::cl_sys::CL_PLATFORM_VERSION;
use std::process::Command;
use support::cl::platforms;

#[test]
#[ignore = "needs an ICD loader with layers, which the CUDA toolkit's lacks, and the example layer"]
fn a_real_loader_sends_calls_through_a_layer_that_is_written_in_rust() {
    if std::env::var_os("GPU_FFI_TEST_CASE").is_some() {
        let platform = platforms().unwrap()[0];
        println!("\nasking");
        // One call for the size, and one for the text.
        return println!("{}", platform.text(CL_PLATFORM_VERSION).unwrap());
    }
    let program = std::env::current_exe().unwrap();
    let layer = program.parent().unwrap().with_file_name("examples").join("liblayer.so");
    assert!(layer.is_file(), "first run `cargo build --package real --example layer`");
    let mut child = Command::new(program);
    child.args(["a_real_loader_sends", "--ignored", "--nocapture"]).env("GPU_FFI_TEST_CASE", "1");
    let output = child.env("OPENCL_LAYERS", layer).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("asking\nthe layer counts 1\nthe layer counts 2\nOpenCL "), "{output:?}");
}
