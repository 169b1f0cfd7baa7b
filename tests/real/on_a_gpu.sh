#!/usr/bin/env bash
# Every test that needs a GPU. docs/verification.md lists what the machine must have.
#
#   tests/real/on_a_gpu.sh build    builds the programs into target/on-a-gpu, and needs no GPU
#   tests/real/on_a_gpu.sh run      runs them, and needs no Rust. Names of steps may follow
set -euo pipefail
cd "$(dirname "$0")/../.."
out=$PWD/target/on-a-gpu
steps=(tests tests_without_a_cache default_features tensor_map no_warnings cudnn_layouts runtimes compilers mismatched_linker
    solvers cupti counters cufile nvml_field profiler trace opencl beside_torch beside_cudarc sanitizer)

build() {
    rm -rf "$out"
    mkdir -p "$out/tests" "$out/examples"
    cargo build --example cublaslt_matmul --example devices
    for example in cublaslt_matmul devices; do strip -o "$out/examples/default-$example" "target/debug/examples/$example"; done
    cargo build --examples --all-features
    cargo build --package real --example plugin --example layer
    for example in examples/*.rs libplugin.so liblayer.so; do
        strip -o "$out/examples/$(basename "$example" .rs)" "target/debug/examples/$(basename "$example" .rs)"
    done
    for test in nvidia opencl; do
        program=$(cargo test --package real --test "$test" --no-run 2>&1 | sed -n 's/.*Executable.*(\(.*\))/\1/p')
        strip -o "$out/tests/$test" "$program"
    done
    cargo build --manifest-path tests/beside_cudarc/Cargo.toml --features cuda-13,gpu --target-dir target/xtask/cudarc
    strip -o "$out/tests/beside-cudarc" target/xtask/cudarc/debug/beside-cudarc
    # It stays packed, to keep the folder small.
    python3 -m pip download --quiet --no-deps --dest "$out/old-linker" nvidia-nvjitlink-cu12==12.4.127
    python3 -m pip install --quiet --no-deps --target "$out/runtime-12" nvidia-cuda-runtime-cu12==12.9.79
    # The machine with the GPU need not have a compiler of CUDA 12.
    python3 -m pip install --quiet --no-deps --target "$out/nvrtc-12" nvidia-cuda-nvrtc-cu12==12.9.86
    GPU_FFI_TOOLKIT=$out/nvrtc-12 cargo run --package real --example tensor_map_ptx \
        "$out/runtime-12/nvidia/cuda_runtime/include" >"$out/tensor_map_12.ptx"
    rm -r "$out/nvrtc-12"
    find "$out/runtime-12" -type f ! -name libcudart.so.12 -delete
}

nvidia() { "$out/tests/nvidia" --ignored "$@"; }

# The system's loader may know a toolkit and a cuDNN, which would hide a fault in our search.
without_the_systems_libraries() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --map-root-user --mount sh -ec '
        for file in /etc/ld.so.cache /usr/lib/x86_64-linux-gnu/libcudnn*.so.9.*; do
            if [ -f "$file" ]; then mount --bind /dev/null "$file"; fi
        done
        exec "$@"' sh "$@"
}

# Runs a command with only the libraries of the active environment visible, and then with only the system's.
in_each_layout() {
    without_the_systems_libraries env -u CUDA_HOME -u CUDA_PATH "$@"
    env -u VIRTUAL_ENV PATH="$CUDA_HOME/bin:/usr/bin:/bin" "$@"
}

step_tests() {
    nvidia gpu::
    # This one says which attributes the library is too old for.
    nvidia --show-output gpu::cublaslt:: | grep -E "^(skipped|checked) "
}

step_tests_without_a_cache() { without_the_systems_libraries "$out/tests/nvidia" --ignored gpu::; }

# Without the feature `search`, once from the environment's wheel and once from the toolkit.
step_default_features() {
    in_each_layout "$out/examples/default-cublaslt_matmul"
    in_each_layout "$out/examples/default-devices" | tee "$out/default-devices"
    grep -F "$VIRTUAL_ENV/" "$out/default-devices" | grep -q libcublasLt
    grep -F "$CUDA_HOME/" "$out/default-devices" | grep -q libcublasLt
}

step_tensor_map() {
    "$CUDA_HOME/bin/nvcc" -ptx -arch=compute_90 tests/real/fixtures/tensor_map.cu -o "$out/tensor_map_13.ptx"
    GPU_FFI_TEST_PTX_12=$out/tensor_map_12.ptx GPU_FFI_TEST_PTX_13=$out/tensor_map_13.ptx nvidia tensor_map::
}

step_no_warnings() {
    in_each_layout "$out/examples/devices" | tee "$out/devices"
    test "$(grep -c "^  for CUDA: 13" "$out/devices")" -ge 24
    if grep "warning:" "$out/devices"; then false; fi
}

step_cudnn_layouts() {
    local cudnn=("$VIRTUAL_ENV"/lib/*/site-packages/nvidia/cudnn)
    local tests=("$out/tests/nvidia" --ignored --show-output gpu::cudnn::)
    without_the_systems_libraries env -u CUDA_HOME "${tests[@]}"
    without_the_systems_libraries env -u VIRTUAL_ENV CUDNN_PATH="${cudnn[0]}" "${tests[@]}"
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

step_mismatched_linker() {
    python3 -m zipfile --extract "$out"/old-linker/*.whl "$out/old-linker/site"
    GPU_FFI_TOOLKIT=$out/old-linker/site "$out/examples/nvjitlink_double"
    # That linker does fail, if it is the one.
    export GPU_FFI_NVJITLINK_LIBRARY=$out/old-linker/site/nvidia/nvjitlink/lib/libnvJitLink.so.12
    test -f "$GPU_FFI_NVJITLINK_LIBRARY"
    if "$out/examples/nvjitlink_double"; then false; fi
}

step_solvers() {
    in_each_layout "$out/examples/cusparse_product"
    in_each_layout "$out/examples/cusolver_solve"
}

step_cupti() {
    in_each_layout "$out/examples/cupti_kernel"
    in_each_layout "$out/tests/nvidia" --ignored profiling::a_callback
}

step_counters() { in_each_layout "$out/tests/nvidia" --ignored --show-output profiling::the_range_profiler; }

# cuFile refuses a file unless udev knows its disk, and a container has no udev. So this gives the example a record of
# the disk, which no other process sees. cuFile leaves a log in the working folder.
step_cufile() {
    cd "$out"
    "$out/examples/cufile_read" "$out" && return
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --map-root-user --mount sh -ec '
        mount -t tmpfs none /run && mkdir -p /run/udev/data
        printf "E:ID_FS_USAGE=filesystem\nE:ID_FS_TYPE=%s\n" "$(findmnt -no FSTYPE -T .)" >"/run/udev/data/b$(stat -c %Hd:%Ld .)"
        exec "$@"' sh "$out/examples/cufile_read" "$out"
}

step_nvml_field() {
    "$out/examples/nvml_status" | tee "$out/nvml"
    "$VIRTUAL_ENV/bin/python" tests/real/nvml_field.py <"$out/nvml"
}

step_beside_cudarc() {
    without_the_systems_libraries env -u CUDA_HOME -u CUDA_PATH "$out/tests/beside-cudarc" | tee "$out/preloaded"
    test "$(grep -c "path: Some(\"$VIRTUAL_ENV/" "$out/preloaded")" -eq 4
    "$out/tests/beside-cudarc"
    # It is the one line that makes the first of these work.
    if without_the_systems_libraries env -u CUDA_HOME -u CUDA_PATH "$out/tests/beside-cudarc" alone 2>/dev/null; then false; fi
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
    for example in cudart_copy cufft_transform nvjitlink_double nvtx_ranges cuda_double cuda_graph nvrtc_double \
        cudnn_convolution cublaslt_matmul cusparse_product cusolver_solve; do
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
