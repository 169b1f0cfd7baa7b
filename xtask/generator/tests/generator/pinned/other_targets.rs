//! The layouts on the targets whose programs cannot run here. clang confirms them, as tests/layout has rustc do.

use super::{INPUTS, RELEASES};
use generator::{emit, parse};
use xshell::{Shell, cmd};

/// On Windows, CUPTI's header packs more structs than elsewhere. They need less alignment than ours, which does no
/// harm, and two also have another layout, which their pages say.
const CUPTI_ON_WINDOWS: [&str; 3] = ["_Alignof", "CUpti_ActivityFieldLayoutEntry", "CUpti_ActivityApiCbidOptions"];

#[test]
#[ignore = "needs the pinned headers, and clang"]
fn clang_confirms_each_layout_of_each_release() {
    let sh = Shell::new().unwrap();
    let folder = sh.create_temp_dir().unwrap();
    for (triple, layouts) in checks::targets::COMPILED {
        let count = assert_layouts(&sh, &folder.path().join("layouts.c"), triple, layouts);
        assert!(count > 100, "{triple} has only {count} assertions");
    }
}

/// It gives the number of assertions that hold.
fn assert_layouts(sh: &Shell, source: &std::path::Path, triple: &str, layouts: &str) -> usize {
    let mut count = 0;
    for (rules, releases) in INPUTS.rules.iter().zip(&*RELEASES) {
        let own = rules.targets.iter().position(|target| target.triple == triple);
        let Some(target) = own.or(rules.targets.iter().position(|target| target.name == layouts)) else { continue };
        for (pin, release) in INPUTS.pins.of(&rules.api).into_iter().zip(releases) {
            for variant in 0..rules.variants.len() {
                let mut assertions = emit::static_assertions(release, variant, target);
                if rules.api == "cupti" && triple.contains("windows") {
                    assertions.retain(|line| !CUPTI_ON_WINDOWS.iter().any(|differing| line.contains(differing)));
                }
                if assertions.is_empty() {
                    continue;
                }
                count += assertions.len();
                sh.write_file(source, rules.include_lines(variant) + &assertions.join("\n")).unwrap();
                let arguments = parse::clang_arguments(rules, variant, triple, &INPUTS.includes(pin).unwrap());
                cmd!(sh, "clang -ffreestanding -fsyntax-only {arguments...} {source}").quiet().run().unwrap();
            }
        }
    }
    count
}
