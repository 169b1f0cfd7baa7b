use gpu_ffi::nvrtc_sys::include_folders;
use support::nvrtc::compile;

const KERNEL: &std::ffi::CStr = cr#"
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>
#include <cooperative_groups.h>
#include <cuda/std/type_traits>

extern "C" __global__ void all_five(__half *halves, __nv_fp8_e4m3 *eighths, float *sums)
{
    static_assert(cuda::std::is_same<float, decltype(__half2float(*halves))>::value, "");
    nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> tile;
    nvcuda::wmma::fill_fragment(tile, __half2float(*halves) + float(*eighths));
    cooperative_groups::this_thread_block().sync();
    nvcuda::wmma::store_matrix_sync(sums, tile, 16, nvcuda::wmma::mem_row_major);
}
"#;

#[test]
#[ignore = "needs NVRTC, and the headers of its release"]
fn a_kernel_compiles_with_these_folders_and_not_without_them() {
    let folders = include_folders().unwrap();
    println!("{folders:#?}");
    let options: Vec<_> = folders.iter().map(|folder| format!("--include-path={}", folder.display())).collect();
    let cubin = compile(KERNEL, 80, &Vec::from_iter(options.iter().map(String::as_str)));
    assert!(cubin.unwrap_or_else(|log| panic!("{log}")).starts_with(b"\x7fELF"));
    assert!(compile(KERNEL, 80, &[]).unwrap_err().to_string().contains("cuda_fp16.h"));
}
