//! The pages that rustdoc builds.

use crate::INPUTS;
use std::fs;
use xtask::project::files_below;
use xtask::tasks::shell::{Run, cargo};

const VENDORS: [&str; 2] = ["href=\"https://docs.nvidia.com/", "href=\"https://registry.khronos.org/"];

#[test]
#[ignore = "builds the reference"]
fn nearly_every_function_page_of_each_module_links_to_the_vendor() {
    let project = &INPUTS.project;
    // With the flags of the lint step, whose build this then shares.
    let mut doc = cargo(project, "doc --quiet --no-deps --all-features --target-dir target");
    doc.env("RUSTDOCFLAGS", "-D warnings").run().unwrap();
    for rules in INPUTS.public() {
        let (mut linked, mut unlinked) = (0, Vec::new());
        for file in files_below(&project.root.join("target/doc/gpu_ffi").join(&rules.module)) {
            let name = file.file_name().unwrap().to_string_lossy().into_owned();
            let page = fs::read_to_string(&file).unwrap();
            if !name.starts_with("fn.") || page.contains("<title>Redirection</title>") {
                continue;
            }
            if VENDORS.iter().any(|vendor| page.contains(vendor)) { linked += 1 } else { unlinked.push(name) }
        }
        println!("{}: {linked} of {}", rules.module, linked + unlinked.len());
        assert!(linked > 0 && unlinked.len() * 20 <= linked + unlinked.len(), "{}: {unlinked:?}", rules.module);
    }
}
