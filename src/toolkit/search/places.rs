//! The places that the feature `search` adds to the core's: those that it has to guess, and what a Python would import.

use super::description::Description;
use super::installation::{root_of, Installation, TREE};
use super::libraries::ALL;
use super::python::{self, Running, USER_SITES};
use super::{pth, system_loader, trust};
use crate::loader::attempt::{FailureKind, Step};
use crate::loader::search::Search;
use crate::loader::{process, system};
use crate::nvidia::folders::{expand, symlink_target};
use crate::toolkit::layouts::{self, ANY_PYTHON, CONDA, SITES, TOOLKIT, WHEELS};
use crate::toolkit::places::{Place, Places, Source, CHOSEN, DEFAULT_FOLDERS, ENVIRONMENTS, INSTALLED};
use std::path::{Path, PathBuf};

const SOURCES: [&[Source]; 6] = [CHOSEN, &[own_python], ENVIRONMENTS, &[own_homes], INSTALLED, LATER];

const LATER: &[Source] = &[
    own_installer,
    |places| add_users_sites(places, "the user's Python packages", ANY_PYTHON),
    other_pythons,
    installations_in_use,
    bundle,
    base_of_virtual_environment,
    |places| places.add_home("CUDA_TOOLKIT_PATH"),
    |places| places.add_home("NVHPC_CUDA_HOME"),
    toolkit_of_nvcc,
    toolkits_of_the_system_loader,
];

/// The places of the source at this position, or `None` after the last.
pub(crate) fn nth(position: usize, search: &mut Search, library: &Description) -> Option<Vec<Place>> {
    let places = Places::of(*SOURCES.iter().copied().flatten().nth(position)?, search, &library.names);
    Some(completed(places, search, library))
}

/// The places in the installation of a file that depends on this library.
pub(super) fn around(file: &Path, search: &mut Search, library: &Description) -> Vec<Place> {
    let mut places = Places { search, library: &library.names, found: Vec::new() };
    add_installation(&mut places, "the installation of the library that needs it", file);
    completed(places.found, search, library)
}

/// These places without a stranger's, and with those that each leads to.
fn completed(places: Vec<Place>, search: &mut Search, library: &Description) -> Vec<Place> {
    let mut places: Vec<_> = places.into_iter().flat_map(|place| with_own_folders(place, library)).collect();
    places.iter_mut().for_each(|place| leave_out_strangers(place, search));
    places.sort_by_cached_key(|place| place.is_site && python::is_of_another_python(&place.root));
    let mut all = Vec::new();
    for place in places {
        let (step, added) = (place.step, place.is_site.then(|| pth::added_folders(search, &place.root)));
        all.push(place);
        let added = added.into_iter().flatten().map(|site| Place::new(step, &site, WHEELS, &library.names));
        all.extend(added.flat_map(|place| with_own_folders(place, library)));
    }
    all
}

/// Empties a guessed place of the folders that a stranger could have made, before anything in them is read.
fn leave_out_strangers(place: &mut Place, search: &mut Search) {
    let Step::Guessed(_) = place.step else { return };
    let mut is_trusted = |folder: &PathBuf| {
        // A folder that is not there yet could be made after this check.
        if !folder.exists() {
            return false;
        }
        let Some(entry) = trust::strangers_entry(folder) else { return true };
        if search.failure_of(&entry).is_none() {
            let reason = "another user made it in a shared folder, so it is used only if you name it";
            search.record(&entry, place.step, FailureKind::Unusable.because(reason));
        }
        false
    };
    place.is_site = place.is_site && is_trusted(&place.root);
    place.folders.retain(is_trusted);
}

/// The folders that `layout` has below a root which nobody named, without a stranger's. They hold no library.
#[cfg(any(feature = "nvrtc", feature = "nvvm"))]
pub(crate) fn guessed_folders(root: &Path, layout: layouts::Patterns) -> Vec<PathBuf> {
    let any = ALL[0];
    let mut place = Place::new(Step::Guessed("a compiler's installation"), root, layout, &any.names);
    leave_out_strangers(&mut place, &mut Search::new(crate::toolkit::cublaslt::api(&any.names, any.advice)));
    place.folders
}

/// A place with the library's own subfolders and trees. A tree that lies outside the place is a guess of its own.
fn with_own_folders(mut place: Place, library: &Description) -> Vec<Place> {
    let usual: Vec<_> = place.folders.iter().filter(|folder| folder.is_absolute()).cloned().collect();
    place.folders.extend(usual.iter().flat_map(|folder| layouts::folders(folder, library.subfolders, &[])));
    let mut trees: Vec<_> =
        usual.iter().filter_map(|folder| Some(root_of(folder, TOOLKIT)?.join(library.own_tree?))).collect();
    trees.dedup();
    let mut outside = Vec::new();
    for tree in trees.iter().map(|tree| Place::new(Step::Guessed(place.step.name()), tree, TREE, &library.names)) {
        match place.root.is_absolute() && tree.root.starts_with(&place.root) {
            true => place.folders.extend(tree.folders),
            false => outside.push(tree),
        }
    }
    [place].into_iter().chain(outside).collect()
}

fn description(places: &Places<'_>) -> Option<&'static Description> {
    ALL.iter().copied().find(|library| library.names.module == places.library.module)
}

/// The packages of the Python that this process is, in the order of `sys.path`.
fn own_python(places: &mut Places<'_>) {
    const STEP: Step = Step::Named("this Python's packages");
    let Some(Running { environment, installation, versions }) = &Running::find() else { return };
    let versions: Vec<_> = versions.iter().map(String::as_str).collect();
    places.search.folders("PYTHONPATH").iter().for_each(|folder| places.add(STEP, folder, WHEELS));
    environment.iter().for_each(|environment| places.add_sites(STEP, environment, SITES, &versions));
    if let Some(installation) = installation {
        add_users_sites(places, STEP.name(), &versions);
        places.add_sites(STEP, installation, SITES, &versions);
        if installation.join("conda-meta").is_dir() {
            places.add(STEP, installation, CONDA);
        }
    }
}

/// The variables for one library, such as `CUDNN_PATH`. They come before those for the whole toolkit.
fn own_homes(places: &mut Places<'_>) {
    for variable in description(places).into_iter().flat_map(|library| library.homes) {
        places.add_home(variable);
        // NCCL is often built in a checkout of its source.
        places.search.folder(variable).inspect(|root| places.add(Step::Variable(variable), root, &["build/lib"]));
    }
}

fn own_installer(places: &mut Places<'_>) {
    let Some(own) = description(places).and_then(|library| library.program_files).filter(|_| cfg!(windows)) else {
        return;
    };
    let versions = places.search.folder("ProgramFiles").map(|root| expand(&root.join(own), "v*"));
    versions.iter().flatten().for_each(|version| places.add(DEFAULT_FOLDERS, version, TOOLKIT));
}

/// The packages of `pip install --user`.
fn add_users_sites(places: &mut Places<'_>, name: &'static str, versions: &[&str]) {
    if python::has_no_user_site() {
        return;
    }
    let (home, below) = if cfg!(windows) { ("APPDATA", "Python") } else { ("HOME", ".local") };
    if let Some(base) = places.search.folder("PYTHONUSERBASE") {
        places.add_sites(Step::Named(name), &base, USER_SITES, versions);
    } else if let Some(home) = places.search.variable(home).filter(|home| home.is_absolute()) {
        // Services often have a home that does not exist, which is nothing to report.
        places.add_sites(Step::Guessed(name), &home.join(below), USER_SITES, versions);
    }
}

/// Where Python's installers for Windows put it: a variable, and the site-packages below that.
const PYTHONS_FOR_WINDOWS: [(&str, &[&str]); 2] = [
    ("LOCALAPPDATA", &["Programs/Python/{}/Lib/site-packages", "Python/pythoncore-*/Lib/site-packages"]),
    ("ProgramFiles", &["{}/Lib/site-packages"]),
];

fn other_pythons(places: &mut Places<'_>) {
    const STEP: Step = Step::Guessed("the system's Python packages");
    let of_the_system = (!cfg!(windows)).then(|| places.search.fixed_path("/usr"));
    for prefix in python::on_the_path(places.search).iter().chain(&of_the_system) {
        places.add_sites(STEP, prefix, SITES, ANY_PYTHON);
    }
    for (variable, sites) in PYTHONS_FOR_WINDOWS.into_iter().filter(|_| cfg!(windows)) {
        places.search.folder(variable).inspect(|root| places.add_sites(STEP, root, sites, ANY_PYTHON));
    }
}

/// The installations of the loaded libraries. A program that has PyTorch's runtime wants the NVRTC beside it.
fn installations_in_use(places: &mut Places<'_>) {
    let loaded = process::loaded_libraries();
    for copy in loaded.iter().filter(|copy| ALL.iter().any(|library| library.names.named(&copy.name).is_some())) {
        add_installation(places, "the installation of a loaded library", &copy.path);
    }
}

/// The folder of a library's file, and the rest of its installation.
fn add_installation(places: &mut Places<'_>, name: &'static str, file: &Path) {
    let folder = file.parent().unwrap_or(file);
    let installation = Installation::of(folder);
    let mut place = Place::new(Step::Guessed(name), installation.root(), installation.layout(), places.library);
    place.folders.insert(0, folder.into());
    places.found.push(place);
}

/// An extension that was installed or bundled with its wheels, as by PyInstaller. The nearest folder comes first.
fn bundle(places: &mut Places<'_>) {
    let has_wheels = |folder: &&Path| {
        layouts::folders(folder, &["nvidia/*/lib", "nvidia/*/bin"], &[]).iter().any(|folder| folder.is_dir())
    };
    // Anyone can hard-link a privileged program into a folder of their own.
    for folder in process::own_binary().path.ancestors().skip(1).filter(|_| !system::is_privileged()).filter(has_wheels)
    {
        places.add(Step::Guessed("the wheels around this program"), folder, WHEELS);
    }
}

fn base_of_virtual_environment(places: &mut Places<'_>) {
    let Some(prefix) = places.search.folder("VIRTUAL_ENV") else { return };
    let own = python::versions_of(&prefix);
    let versions: Vec<_> = own.iter().map(String::as_str).chain(ANY_PYTHON.iter().copied()).collect();
    python::base_of(&prefix)
        .inspect(|base| places.add_sites(Step::Named("the base Python of VIRTUAL_ENV"), base, SITES, &versions));
}

fn toolkit_of_nvcc(places: &mut Places<'_>) {
    let name = if cfg!(windows) { "nvcc.exe" } else { "nvcc" };
    let path = places.search.folders("PATH");
    let Some(nvcc) = path.iter().map(|folder| folder.join(name)).find(|nvcc| nvcc.is_file()) else { return };
    if let Some(root) = symlink_target(&nvcc).unwrap_or(nvcc).ancestors().nth(2) {
        places.add_toolkit(Step::Guessed("the toolkit of the nvcc on PATH"), root);
    }
}

/// The toolkits that the system loader knows. They lead to libNVVM and CUPTI, whose own folders it does not know.
fn toolkits_of_the_system_loader(places: &mut Places<'_>) {
    let folders =
        system_loader::folders(places.search, &|name| ALL.iter().any(|library| library.names.named(name).is_some()));
    let mut place = Place::new(Step::SYSTEM_LOADER, Path::new(""), &[], places.library);
    folders.into_iter().for_each(|folder| place.folders.extend((!place.folders.contains(&folder)).then_some(folder)));
    places.found.push(place);
}
