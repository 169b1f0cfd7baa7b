//! The places where a toolkit's library may be, in the order of the search.

use super::installation::Installation;
use super::layouts::{
    self, Patterns, BUILD_TREE, CONDA, DEFAULT_TOOLKITS, ROOT_ITSELF, SDK_PARTS, SITES, TOOLKIT, TREE, USER_SITES,
    WHEELS,
};
use super::pth;
use super::python::{self, Running};
use crate::loader::attempt::Step;
use crate::loader::machine::Machine;
use crate::loader::process::{self, Loaded};
use crate::loader::system::is_privileged;
use crate::loader::system_loader;
use crate::nvidia::folders::link_target;
use crate::toolkit::description::Description;
use crate::toolkit::{generated, preferences};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const SOURCES: &[fn(&mut Places<'_>)] = &[
    partners,
    preferred,
    own_python,
    virtual_environment,
    conda_environment,
    given_to_the_program,
    own_homes,
    |places| places.add_home("CUDA_HOME"),
    |places| places.add_home("CUDA_PATH"),
    |places| places.add_home("CUDA_ROOT"),
    system,
    other_pythons,
    installations_in_use,
    bundle,
    base_of_virtual_environment,
    |places| places.add_home("CUDA_TOOLKIT_PATH"),
    |places| places.add_home("NVHPC_CUDA_HOME"),
    toolkit_of_nvcc,
    toolkits_of_the_systems_loader,
];

/// One installation, or one folder of a list such as `LD_LIBRARY_PATH`.
pub(crate) struct Place {
    pub(super) step: Step,
    /// Each root, with the folders that it has below it.
    parts: Vec<(PathBuf, Patterns)>,
    /// If nobody named the place, the file or folder that led to it.
    origin: Option<PathBuf>,
    /// The one library that it is for, if it is not for all.
    only_for: Option<&'static Description>,
    /// How many settings had been ignored when it was reached. A later one would not have counted anyway.
    pub(super) ignored: usize,
}

impl Place {
    fn new(step: Step, parts: Vec<(PathBuf, Patterns)>) -> Self {
        Self { step, parts, origin: None, only_for: None, ignored: 0 }
    }

    /// The folder of a library's file, and the rest of its installation.
    pub(super) fn of_installation(step: Step, file: &Path) -> Self {
        let folder = file.parent().unwrap_or(file);
        let installation = Installation::of(folder);
        let parts = vec![(folder.into(), ROOT_ITSELF), (installation.root().into(), installation.layout())];
        Self { origin: Some(file.into()), ..Self::new(step, parts) }
    }

    /// The folders that may hold a library. Each that nobody named has what led to it.
    pub(crate) fn folders(&self, machine: &Machine, library: &Description) -> Vec<(PathBuf, Option<PathBuf>)> {
        let parts = self.parts.iter().filter(|_| self.only_for.map_or(true, |only| only == library));
        let usual: Vec<_> =
            parts.flat_map(|(root, layout)| layouts::folders(machine, root, layout, library.wheel_folders)).collect();
        let mut all: Vec<_> = usual.iter().map(|folder| (folder.clone(), self.origin.clone())).collect();
        for folder in &usual {
            let tree = library.own_tree.and_then(|tree| Some(layouts::root_of(folder, TOOLKIT)?.join(tree)));
            let apart = tree.iter().flat_map(|tree| layouts::folders(machine, tree, TREE, &[]));
            let apart = apart.chain(layouts::folders(machine, folder, library.subfolders, &[]));
            all.extend(apart.map(|own| (own, Some(self.origin.as_ref().unwrap_or(folder).clone()))));
        }
        // Many folders lead to one tree.
        let mut seen = HashSet::new();
        all.retain(|(folder, _)| seen.insert(folder.clone()));
        all
    }
}

/// The places for these libraries.
pub(crate) fn all(machine: &Machine, loaded: &[Loaded], libraries: &[&'static Description]) -> Vec<Place> {
    let mut places = Places { machine, loaded, libraries, found: Vec::new() };
    for source in SOURCES {
        places.added_by(source).iter_mut().for_each(|place| place.ignored = machine.count_ignored());
    }
    places.found
}

struct Places<'a> {
    machine: &'a Machine,
    loaded: &'a [Loaded],
    libraries: &'a [&'static Description],
    found: Vec<Place>,
}

/// Beside the library that it comes in one wheel with: a copy in the process, or the one that its variable names.
fn partners(places: &mut Places<'_>) {
    for &library in places.libraries {
        for partner in generated::ALL.iter().filter(|other| other.is_partner_of(library)) {
            let loaded = places.loaded.iter().filter(|copy| partner.named(&copy.name).is_some());
            let files =
                loaded.map(|copy| copy.path.clone()).chain(places.machine.variable(partner.loader.api.variable));
            for file in files.filter(|file| file.is_absolute()) {
                let folder = vec![(file.parent().unwrap_or(&file).into(), ROOT_ITSELF)];
                let place = Place::new(Step::Named("the folder of its partner"), folder);
                places.found.push(Place { origin: Some(file), only_for: Some(library), ..place });
            }
        }
    }
}

pub(super) fn preferred_folders(machine: &Machine) -> [(Step, Option<PathBuf>); 2] {
    let of_the_program = preferences::folder().and_then(|folder| machine.usable("prefer_folder", folder.into()));
    [
        (Step::Variable("GPU_FFI_TOOLKIT"), machine.folder("GPU_FFI_TOOLKIT")),
        (Step::Named("prefer_folder"), of_the_program),
    ]
}

/// Each may be any kind of installation.
fn preferred(places: &mut Places<'_>) {
    for (step, root) in preferred_folders(places.machine) {
        let Some(root) = root else { continue };
        places.add(step, &root, &[ROOT_ITSELF, WHEELS]);
        places.add_python(step, &root);
        places.add_toolkit(step, &root);
        places.add(step, &root, &[CONDA]);
        places.add_sites(step, &root, ROOT_ITSELF, &[]);
    }
}

/// In the order of `sys.path`.
fn own_python(places: &mut Places<'_>) {
    const STEP: Step = Step::Named("this Python's packages");
    let Some(Running { environment, installation, versions }) = &Running::find(places.machine, places.loaded) else {
        return;
    };
    for folder in places.machine.folders("PYTHONPATH") {
        places.add(STEP, &folder, &[WHEELS]);
    }
    if let Some(environment) = environment {
        places.add_sites(STEP, environment, SITES, versions);
    }
    if let Some(installation) = installation {
        places.add_users_sites(STEP, versions);
        places.add_sites(STEP, installation, SITES, versions);
        if installation.join("conda-meta").is_dir() {
            places.add(STEP, installation, &[CONDA]);
        }
    }
}

fn virtual_environment(places: &mut Places<'_>) {
    let Some(prefix) = places.machine.folder("VIRTUAL_ENV") else { return };
    if places.added_by(|places| places.add_python(Step::Variable("VIRTUAL_ENV"), &prefix)).is_empty() {
        places.machine.note(
            "VIRTUAL_ENV",
            format!("{} has no site-packages that can be read", prefix.display()),
            false,
        );
    }
}

fn conda_environment(places: &mut Places<'_>) {
    let Some(prefix) = places.machine.folder("CONDA_PREFIX") else { return };
    places.add_python(Step::Variable("CONDA_PREFIX"), &prefix);
    places.add(Step::Variable("CONDA_PREFIX"), &prefix, &[CONDA]);
}

fn given_to_the_program(places: &mut Places<'_>) {
    if cfg!(windows) {
        let folder = std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
        return places.add_each(Step::Named("the program's folder"), Vec::from_iter(folder));
    }
    let built_in = process::own_binary();
    places.add_each(Step::Named("the program's RPATH"), built_in.rpath);
    places.add_each(Step::Named("LD_LIBRARY_PATH"), places.machine.folders("LD_LIBRARY_PATH"));
    places.add_each(Step::Named("the program's RUNPATH"), built_in.runpath);
}

/// A variable for one library says more than one for the whole toolkit.
fn own_homes(places: &mut Places<'_>) {
    for &library in places.libraries {
        for &variable in library.homes {
            let added = places.added_by(|places| {
                places.add_home(variable);
                places
                    .machine
                    .folder(variable)
                    .inspect(|root| places.add(Step::Variable(variable), root, &[BUILD_TREE]));
            });
            added.iter_mut().for_each(|place| place.only_for = Some(library));
        }
    }
}

fn system(places: &mut Places<'_>) {
    const DEFAULTS: Step = Step::Fixed {
        name: "the toolkit's default folders",
        folders: if cfg!(windows) { "%ProgramFiles%" } else { "/usr/local/cuda*; /opt/cuda" },
    };
    let machine = places.machine;
    let names: Vec<_> = places.libraries.iter().flat_map(|library| library.names_for(None)).collect();
    let folders = system_loader::folders(machine, &names).into_iter().map(|folder| (folder, ROOT_ITSELF));
    places.found.push(Place::new(Step::SYSTEM_LOADER, folders.collect()));

    if cfg!(windows) {
        places.add_each(Step::Named("PATH"), machine.folders("PATH"));
    }
    let Some(root) = (if cfg!(windows) { machine.folder("ProgramFiles") } else { Some(machine.system_path("/")) })
    else {
        return;
    };
    let own = places.libraries.iter().filter_map(|library| library.program_files).filter(|_| cfg!(windows));
    let own: Vec<_> = own.flat_map(|own| layouts::folders(machine, &root.join(own), &["v*"], &[])).collect();
    for toolkit in layouts::folders(machine, &root, DEFAULT_TOOLKITS, &[]).iter().chain(&own) {
        places.add(DEFAULTS, toolkit, &[TOOLKIT]);
    }
}

fn other_pythons(places: &mut Places<'_>) {
    const STEP: Step = Step::Named("the system's Python packages");
    let machine = places.machine;
    places.add_users_sites(Step::Named("the user's Python packages"), &python::any_version());
    if let Some((folder, prefix)) = python::on_the_path(machine) {
        places.around(&folder, |places| places.add_python(STEP, &prefix));
    }
    if !cfg!(windows) {
        return places.add_python(STEP, &machine.system_path("/usr"));
    }
    for (variable, below) in [("LOCALAPPDATA", r"Programs\Python"), ("ProgramFiles", "")] {
        if let Some(folder) = machine.folder(variable) {
            places.add_sites(STEP, &folder.join(below), &["{}/Lib/site-packages"], &python::any_version());
        }
    }
}

/// A program that has PyTorch's runtime wants the NVRTC beside it.
fn installations_in_use(places: &mut Places<'_>) {
    let in_use =
        places.loaded.iter().filter(|copy| generated::ALL.iter().any(|library| library.named(&copy.name).is_some()));
    let step = Step::Named("the installation of a loaded library");
    places.found.extend(in_use.map(|copy| Place::of_installation(step, &copy.path)));
}

/// An extension that was installed or bundled with its wheels, as by PyInstaller. The nearest folder comes first.
fn bundle(places: &mut Places<'_>) {
    let machine = places.machine;
    let has_wheels = |folder: &&Path| {
        layouts::folders(machine, folder, &["nvidia/*/lib", "nvidia/*/bin"], &[]).iter().any(|folder| folder.is_dir())
    };
    let binary = process::own_binary().path;
    // Anyone can link a privileged program into a folder of their own.
    for folder in binary.ancestors().skip(1).filter(|_| !is_privileged()).filter(has_wheels) {
        places.around(&binary, |places| places.add(Step::Named("the wheels around this program"), folder, &[WHEELS]));
    }
}

fn base_of_virtual_environment(places: &mut Places<'_>) {
    let machine = places.machine;
    let Some(prefix) = machine.folder("VIRTUAL_ENV") else { return };
    if let Some(base) = python::shared_by(machine, &prefix) {
        places.add_sites(
            Step::Named("the base Python of VIRTUAL_ENV"),
            &base,
            SITES,
            &python::versions_of(machine, &prefix),
        );
    }
}

fn toolkit_of_nvcc(places: &mut Places<'_>) {
    let name = if cfg!(windows) { "nvcc.exe" } else { "nvcc" };
    let path = places.machine.folders("PATH");
    let Some(nvcc) = path.iter().map(|folder| folder.join(name)).find(|nvcc| nvcc.is_file()) else { return };
    let nvcc = link_target(&nvcc).unwrap_or(nvcc);
    if let Some(root) = nvcc.ancestors().nth(2) {
        places.around(&nvcc, |places| places.add_toolkit(Step::Named("the toolkit of the nvcc on PATH"), root));
    }
}

/// A library in a tree of its own is in no folder that the loader knows, and its toolkit's other libraries are.
fn toolkits_of_the_systems_loader(places: &mut Places<'_>) {
    if places.libraries.iter().any(|library| library.own_tree.is_some()) && !cfg!(windows) {
        let names: Vec<_> = generated::ALL.iter().flat_map(|library| library.names_for(None)).collect();
        places.add_each(Step::SYSTEM_LOADER, system_loader::folders(places.machine, &names));
    }
}

impl Places<'_> {
    fn added_by(&mut self, add: impl FnOnce(&mut Self)) -> &mut [Place] {
        let first = self.found.len();
        add(self);
        &mut self.found[first..]
    }

    /// Adds places that nobody named, and that `origin` leads to.
    fn around(&mut self, origin: &Path, add: impl FnOnce(&mut Self)) {
        self.added_by(add).iter_mut().for_each(|place| place.origin = Some(origin.into()));
    }

    /// One installation, with the folders of each of these layouts.
    fn add(&mut self, step: Step, root: &Path, layouts: &[Patterns]) {
        self.found.push(Place::new(step, layouts.iter().map(|&layout| (root.into(), layout)).collect()));
    }

    /// Each folder of a list such as `PATH`, as a place of its own. A relative one is left to the system's loader.
    fn add_each(&mut self, step: Step, folders: Vec<PathBuf>) {
        folders.iter().filter(|folder| folder.is_absolute()).for_each(|folder| self.add(step, folder, &[ROOT_ITSELF]));
    }

    /// The toolkit that a variable names. People often name its folder of libraries instead.
    fn add_home(&mut self, variable: &'static str) {
        if let Some(root) = self.machine.folder(variable) {
            self.add_toolkit(Step::Variable(variable), &root);
            self.add(Step::Variable(variable), &root, &[ROOT_ITSELF]);
        }
    }

    /// A toolkit, and the other parts of the HPC SDK if it is in that.
    fn add_toolkit(&mut self, step: Step, root: &Path) {
        self.add(step, root, &[TOOLKIT]);
        let Some((sdk, version)) = layouts::hpc_sdk_of(root) else { return };
        for (part, layout) in SDK_PARTS {
            let part = sdk.join(part).join(version);
            if part.is_dir() {
                self.around(root, |places| places.add(step, &part, &[layout]));
            }
        }
    }

    /// The wheels of a Python's environment or installation.
    fn add_python(&mut self, step: Step, prefix: &Path) {
        self.add_sites(step, prefix, SITES, &python::versions_of(self.machine, prefix));
    }

    /// The wheels of each site-packages that `sites` has below `root`, for these versions of Python.
    fn add_sites(&mut self, step: Step, root: &Path, sites: Patterns, versions: &[String]) {
        for site in layouts::folders(self.machine, root, sites, &Vec::from_iter(versions.iter().map(String::as_str))) {
            pth::with_added_folders(self.machine, &site).iter().for_each(|site| self.add(step, site, &[WHEELS]));
        }
    }

    fn add_users_sites(&mut self, step: Step, versions: &[String]) {
        if let Some((named, base)) = python::user_base(self.machine) {
            self.around(&named, |places| places.add_sites(step, &base, USER_SITES, versions));
        }
    }
}
