//! Times a search that finds nothing, on a machine with many of something and with ten times as many.
//! It prints rows of a Markdown table.

use std::env::{join_paths, set_var, temp_dir};
use std::fs::{create_dir_all, hard_link, read, remove_dir_all, write};
use std::path::{Path, PathBuf};
use std::time::Instant;

const MANY: usize = 200;
const SITE: &str = "lib/python3.12/site-packages";

/// Fills a virtual environment, and gives the entries of `PATH`.
type Build = fn(&Path, usize) -> Vec<PathBuf>;

const MACHINES: [(&str, Build); 4] = [
    ("places that each have a copy", |root, count| {
        // The copies are this program. Each passes the checks of a file, and is then found to lack a library.
        let program = [&read(std::env::current_exe().unwrap()).unwrap()[..], b"libcublasLt.so.12\0"].concat();
        write(root.join("copy"), program).unwrap();
        for folder in folders(root, count) {
            create_dir_all(folder.join("nvidia/cublas/lib")).unwrap();
            hard_link(root.join("copy"), folder.join("nvidia/cublas/lib/libcublas.so.12")).unwrap();
        }
        add_to_the_site(root, count)
    }),
    ("folders that `.pth` files add", add_to_the_site),
    ("entries of `PATH`", folders),
    ("files in a site-packages", |root, count| {
        (0..count).for_each(|number| write(root.join(SITE).join(format!("package{number}.py")), "").unwrap());
        Vec::new()
    }),
];

fn add_to_the_site(root: &Path, count: usize) -> Vec<PathBuf> {
    let lines: Vec<_> = folders(root, count).iter().map(|folder| folder.display().to_string()).collect();
    write(root.join(SITE).join("many.pth"), lines.join("\n")).unwrap();
    Vec::new()
}

fn folders(root: &Path, count: usize) -> Vec<PathBuf> {
    let folders: Vec<_> = (0..count).map(|number| root.join(number.to_string())).collect();
    folders.iter().for_each(|folder| create_dir_all(folder).unwrap());
    folders
}

/// The milliseconds of one search.
fn search(root: &Path, path: &[PathBuf]) -> f64 {
    set_var("VIRTUAL_ENV", root);
    set_var("PATH", join_paths(path).unwrap());
    let start = Instant::now();
    gpu_ffi::cublas_sys::load().expect_err("this needs a machine on which the search finds no cuBLAS");
    start.elapsed().as_secs_f64() * 1e3
}

fn main() {
    let scratch = temp_dir().join(format!("growth-{}", std::process::id()));
    create_dir_all(&scratch).unwrap();
    for variable in ["GPU_FFI_TEST_ROOT", "HOME", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "LD_LIBRARY_PATH"] {
        set_var(variable, &scratch);
    }
    for (index, (what, build)) in MACHINES.into_iter().enumerate() {
        let [small, large] = [MANY, 10 * MANY].map(|count| {
            let root = scratch.join(format!("{index}-{count}"));
            create_dir_all(root.join(SITE)).unwrap();
            (build(&root, count), root)
        });
        let [few, many] =
            calls::alternate(21, [&mut || search(&small.1, &small.0), &mut || search(&large.1, &large.0)]);
        let verdict = if many <= 12.0 * few { "met" } else { "MISSED" };
        let ratio = format!("{:.1} × | about 10 ×: {verdict}", many / few);
        println!("| A failed search with {} {what} | {many:.2} ms | {MANY}: {few:.2} | {ratio} |", 10 * MANY);
    }
    remove_dir_all(scratch).unwrap();
}
