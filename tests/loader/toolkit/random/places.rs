//! The feature `search` only adds places. This test runs with and without it, and expects the same file of both.

use super::{seeds, Random};
use crate::toolkit::files::*;
use harness::{by_system, in_own_process, Machine};

/// The folders of the core's places, in order.
fn places() -> Vec<String> {
    let conda = by_system("conda/lib", "conda/Library/bin");
    let mut places = vec!["chosen".into(), wheel("env", "cublas"), wheel("conda", "cublas"), conda.into()];
    let (homes, path) = (["cuda", "other"].map(|home| format!("{home}/{LIB}")), ["first", "system"].map(String::from));
    if cfg!(windows) {
        places.extend(homes.into_iter().chain(path));
    } else {
        let fixed = ["usr/lib64", "usr/local/cuda-12.9/lib64", "opt/cuda/lib64"].map(|folder| format!("root/{folder}"));
        places.extend(path.into_iter().chain(homes).chain(fixed));
    }
    places
}

#[test]
fn both_builds_take_the_first_copy_that_suits() {
    for seed in seeds() {
        let (mut random, places) = (Random::new(seed), places());
        let driver = [None, Some(11), Some(12), Some(13)][random.below(4)];
        let preferred = [None, None, Some(12), Some(13)][random.below(4)];
        // Each copy's place and major version, and whether it works.
        let mut copies = Vec::new();
        for (place, major) in (0..places.len()).flat_map(|place| (11..=13).map(move |major| (place, major))) {
            copies.extend((random.below(8) == 0).then(|| (place, major, random.below(5) > 0)));
        }
        let setup = |machine: &mut Machine| {
            match driver {
                Some(major) => machine.install_driver(major * 1000),
                None => machine.choose("GPU_FFI_CUDA_LIBRARY", "other"),
            }
            for &(place, major, works) in &copies {
                match works {
                    true => install(machine, &places[place], major),
                    false => machine.write(&file(&places[place], major), b"junk"),
                }
            }
            let variables = ["GPU_FFI_TOOLKIT", "VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME", "CUDA_ROOT"];
            for (variable, root) in variables.into_iter().zip(["chosen", "env", "conda", "cuda", "other"]) {
                machine.set(variable, machine.path(root));
            }
        };
        in_own_process(setup, |machine| {
            preferred.map(gpu_ffi::toolkit::prefer_major);
            let best = copies.iter().filter(|copy| copy.2).min_by_key(|&&(place, major, _)| {
                let is_too_new = driver.is_some_and(|driver| major > driver) && preferred != Some(major);
                let in_the_place = if is_too_new { major } else { 100 - major };
                (preferred.is_some_and(|preferred| preferred != major), is_too_new, place, in_the_place)
            });
            let expected = best.map(|&(place, major, _)| machine.path(&file(&places[place], major)));
            let found = gpu_ffi::cublaslt_sys::load().ok().and_then(|library| library.path());
            assert_eq!(found, expected.as_deref(), "driver {driver:?}, preferred {preferred:?}, {copies:?}");
        });
    }
}
