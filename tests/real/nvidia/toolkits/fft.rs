use crate::process::mapped;
use gpu_ffi::cufft_sys;

#[test]
#[ignore = "needs cuFFT, nvJitLink and NVRTC of one installation"]
fn cufft_brings_the_linker_and_the_compiler_of_its_installation() {
    let library = cufft_sys::load().unwrap();
    assert_eq!(library.warnings(), [""; 0]);
    let installation = library.path().unwrap().ancestors().nth(3).unwrap().canonicalize().unwrap();
    for name in ["/libnvJitLink.so", "/libnvrtc.so", "/libnvrtc-builtins.so"] {
        assert!(matches!(&mapped(name)[..], [file] if file.starts_with(&installation)), "{:?}", mapped(name));
    }
}
