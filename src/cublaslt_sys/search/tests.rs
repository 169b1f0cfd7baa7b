use super::*;
use crate::loader::search::Visit;

fn list(names: &str, visit: Visit) {
    names.split(' ').for_each(|name| visit(name.as_bytes()));
}

fn on(os: &str) -> String {
    places(os).join("\n")
}

#[test]
fn majors_that_the_driver_runs_come_first_and_loaded_copies_before_all() {
    let order = |driver| {
        let found = for_driver(&Host::BARE, ["loaded #", "#"], driver);
        found.iter().map(Candidate::describe).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(order(13), "loaded 13, loaded 12, loaded 11, loaded 14, 13, 12, 11");
    assert_eq!(order(12), "loaded 12, loaded 11, loaded 13, loaded 14, 12, 11, 13");
    assert_eq!(order(10), "loaded 11, loaded 12, loaded 13, loaded 14, 11, 12, 13");
    assert_eq!(order(15), "loaded 14, loaded 13, loaded 12, loaded 11, 13, 12, 11");
}

#[test]
fn linux_looks_in_wheels_then_conda_then_the_system_then_toolkits() {
    let host = Host {
        read_variable: |name| Some(format!("/{}", name.to_str().unwrap()).into()),
        read_folder: |folder, visit| match folder.to_str().unwrap() {
            "/VIRTUAL_ENV/lib/" => list("pkgconfig python3.12", visit),
            "/CONDA_PREFIX/lib/" => list("python3.9", visit),
            "/usr/local/" => list("cuda-13.9 bin cuda-12.8 cuda-13.10 cuda-13.0", visit),
            _ => {}
        },
    };
    let folders = [
        "loaded ",
        "/VIRTUAL_ENV/lib/python3.12/site-packages/nvidia/cu13/lib/",
        "/VIRTUAL_ENV/lib/python3.12/site-packages/nvidia/cublas/lib/",
        "/CONDA_PREFIX/lib/python3.9/site-packages/nvidia/cu13/lib/",
        "/CONDA_PREFIX/lib/python3.9/site-packages/nvidia/cublas/lib/",
        "/CONDA_PREFIX/lib/",
        "",
        "/CUDA_HOME/lib64/",
        "/CUDA_HOME/lib/",
        "/CUDA_PATH/lib64/",
        "/CUDA_PATH/lib/",
        "/usr/local/cuda/lib64/",
        "/usr/local/cuda-13.10/lib64/",
        "/usr/local/cuda-13.9/lib64/",
        "/usr/local/cuda-13.0/lib64/",
        "/opt/cuda/lib64/",
    ];
    assert_eq!(host.candidates(&on("linux"), "13"), folders.map(|folder| format!("{folder}libcublasLt.so.13")));
}

#[test]
fn windows_looks_in_the_same_order_under_its_own_names() {
    let host = Host {
        read_variable: |name| match name.to_str().unwrap() {
            "PATH" => Some(r#"C:\a;;.;relative;C:drive;"D:\b c";\\server\share"#.into()),
            name => Some(format!(r"C:\{name}").into()),
        },
        read_folder: |_, visit| list("v12.8 v13.0", visit),
    };
    let folders = [
        "loaded ",
        r"C:\VIRTUAL_ENV\Lib\site-packages\nvidia\cu13\bin\x86_64\",
        r"C:\VIRTUAL_ENV\Lib\site-packages\nvidia\cublas\bin\",
        r"C:\CONDA_PREFIX\Lib\site-packages\nvidia\cu13\bin\x86_64\",
        r"C:\CONDA_PREFIX\Lib\site-packages\nvidia\cublas\bin\",
        r"C:\CONDA_PREFIX\Library\bin\x64\",
        r"C:\CONDA_PREFIX\Library\bin\",
        "",
        r"C:\a\",
        r"D:\b c\",
        r"\\server\share\",
        r"C:\CUDA_HOME\bin\x64\",
        r"C:\CUDA_HOME\bin\",
        r"C:\CUDA_PATH\bin\x64\",
        r"C:\CUDA_PATH\bin\",
        r"C:\ProgramFiles\NVIDIA GPU Computing Toolkit\CUDA\v13.0\bin\x64\",
        r"C:\ProgramFiles\NVIDIA GPU Computing Toolkit\CUDA\v13.0\bin\",
    ];
    assert_eq!(host.candidates(&on("windows"), "13"), folders.map(|folder| format!("{folder}cublasLt64_13.dll")));
}

#[test]
fn systems_without_cublas_look_nowhere() {
    assert!(for_driver(&Host::BARE, places("macos"), 13).is_empty());
    assert!(for_driver(&Host::BARE, places("android"), 13).is_empty());
}

#[test]
fn empty_and_relative_variables_count_as_unset() {
    let empty = Host { read_variable: |_| Some("".into()), ..Host::BARE };
    let relative = Host { read_variable: |_| Some("./cuda".into()), ..Host::BARE };
    for os in ["linux", "windows"] {
        let unset = Host::BARE.candidates(&on(os), "12");
        assert_eq!(empty.candidates(&on(os), "12"), unset);
        assert_eq!(relative.candidates(&on(os), "12"), unset);
    }
}
