fn main() {
    println!("cargo:rerun-if-changed=launches.c");
    cc::Build::new().file("launches.c").opt_level(2).warnings_into_errors(true).compile("launches");
}
