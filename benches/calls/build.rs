fn main() {
    println!("cargo:rerun-if-changed=launches.c");
    cc::Build::new().file("launches.c").opt_level(2).warnings_into_errors(true).compile("launches");

    println!("cargo:rerun-if-changed=marks.c");
    println!("cargo:rerun-if-env-changed=NVTX_INCLUDE");
    if let Some(folder) = std::env::var_os("NVTX_INCLUDE").filter(|_| cfg!(feature = "nvtx-twin")) {
        cc::Build::new().file("marks.c").include(folder).opt_level(2).compile("marks");
    }
}
