#!/usr/bin/env bash
# Every test that needs a GPU. docs/verification.md lists what the machine must have.
#
#   tests/real/on_a_gpu.sh build    builds the programs into target/on-a-gpu, and needs no GPU
#   tests/real/on_a_gpu.sh run      runs them, and needs no Rust. Names of steps may follow
set -euo pipefail
cd "$(dirname "$0")/../.."
out=$PWD/target/on-a-gpu
steps=(tests cudnn_layouts runtimes compilers profiler trace opencl beside_torch sanitizer)

build() {
    rm -rf "$out"
    mkdir -p "$out/tests" "$out/examples"
    cargo build --examples --all-features
    cargo build --package real --example plugin --example layer
    for example in examples/*.rs libplugin.so liblayer.so; do
        strip -o "$out/examples/$(basename "$example" .rs)" "target/debug/examples/$(basename "$example" .rs)"
    done
    for test in nvidia opencl; do
        program=$(cargo test --package real --test "$test" --no-run 2>&1 | sed -n 's/.*Executable.*(\(.*\))/\1/p')
        strip -o "$out/tests/$test" "$program"
    done
    python3 -m pip install --quiet --no-deps --target "$out/runtime-12" nvidia-cuda-runtime-cu12==12.9.79
    find "$out/runtime-12" -type f ! -name libcudart.so.12 -delete
}

nvidia() { "$out/tests/nvidia" --ignored "$@"; }

# The system's loader may know a toolkit, which would hide a fault in our search.
without_the_loaders_cache() {
    unshare --map-root-user --mount sh -c 'mount --bind /dev/null /etc/ld.so.cache && exec "$@"' sh "$@"
}

step_tests() {
    nvidia gpu::
    "$out/examples/devices"
}

step_cudnn_layouts() {
    local cudnn=("$VIRTUAL_ENV"/lib/*/site-packages/nvidia/cudnn)
    local tests=("$out/tests/nvidia" --ignored --show-output gpu::cudnn::)
    without_the_loaders_cache env -u CUDA_HOME "${tests[@]}"
    without_the_loaders_cache env -u VIRTUAL_ENV CUDNN_PATH="${cudnn[0]}" "${tests[@]}"
}

step_runtimes() {
    "$out/examples/cudart_copy" | grep "Through v13"
    export GPU_FFI_CUDART_LIBRARY=$out/runtime-12/nvidia/cuda_runtime/lib/libcudart.so.12
    "$out/examples/cudart_copy" | grep "Through v12"
    nvidia gpu::cudart:: --skip nvcc
}

step_compilers() {
    nvidia --show-output toolkits::
    unset VIRTUAL_ENV
    nvidia --show-output toolkits::
}

step_profiler() {
    ncu --nvtx --nvtx-include "step/" "$out/examples/nvtx_ranges" | grep Profiling | tee "$out/profiled"
    test "$(cut -d '"' -f 2 "$out/profiled")" = double_all
}

step_trace() {
    RUST_LOG=gpu_ffi=trace "$out/examples/cuda_double" 2>&1 | tee "$out/trace"
    grep -q "found by" "$out/trace"
    grep -q "cuLaunchKernel(.*) -> CUDA_SUCCESS" "$out/trace"
}

# The toolkit's ICD loader has no layers, so this takes the distribution's, and tells it of NVIDIA's platform.
step_opencl() {
    mkdir -p "$out/vendors"
    cp /etc/OpenCL/vendors/*.icd "$out/vendors"
    echo libnvidia-opencl.so.1 >"$out/vendors/nvidia.icd"
    export OCL_ICD_VENDORS=$out/vendors GPU_FFI_OPENCL_LIBRARY=/usr/lib/x86_64-linux-gnu/libOpenCL.so.1
    "$out/tests/opencl" --ignored --show-output --skip intel:: | tee "$out/opencl"
    grep -q "running on NVIDIA" "$out/opencl"
}

step_beside_torch() { "$VIRTUAL_ENV/bin/python" tests/real/beside_torch.py "$out/examples/libplugin.so"; }

step_sanitizer() {
    for example in cudart_copy cufft_transform nvjitlink_double nvtx_ranges cuda_double nvrtc_double cudnn_convolution; do
        compute-sanitizer --error-exitcode 1 "$out/examples/$example"
    done
    # These two make no call that the sanitizer can watch.
    "$out/examples/nvml_status"
    "$out/examples/nvvm_sine"
}

case ${1:-} in
build) build ;;
run)
    : "${VIRTUAL_ENV:?activate an environment that has PyTorch}" "${CUDA_HOME:?name a toolkit of the same CUDA release}"
    [ $# -eq 1 ] || steps=("${@:2}")
    failed=()
    for step in "${steps[@]}"; do
        echo "== $step"
        # A shell of its own stops at the step's first failure, and forgets its variables.
        tests/real/on_a_gpu.sh step "$step" || failed+=("$step")
    done
    echo "Steps that failed: ${failed[*]:-none}"
    [ ${#failed[@]} -eq 0 ]
    ;;
step) "step_$2" ;;
*)
    echo "usage: $0 build | run [${steps[*]}]" >&2
    exit 2
    ;;
esac
