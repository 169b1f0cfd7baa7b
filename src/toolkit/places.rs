//! The places where a toolkit's library may be, in the order of the search.

use super::candidate::Candidate;
use super::description::Description;
use super::installation::Installation;
use super::layouts::{
    self, Patterns, BUILD_TREE, CONDA, DEFAULT_TOOLKITS, ROOT_ITSELF, SITES, TOOLKIT, USER_SITES, WHEELS,
};
use super::python::{self, Running, ANY_VERSION};
use super::{generated, preferences, pth};
use crate::loader::attempt::Step;
use crate::loader::machine::Machine;
use crate::loader::process::{self, Loaded};
use crate::loader::system::is_privileged;
use crate::loader::system_loader;
use crate::nvidia::folders::link_target;
use std::path::{Path, PathBuf};

/// Which library is looked for, and in what process.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) library: &'static Description,
    pub(super) machine: &'a Machine,
    pub(super) loaded: &'a [Loaded],
    /// The library that needs this one, if that is why it is looked for.
    pub(super) needed_by: Option<&'a Candidate>,
    /// The one CUDA major that will do.
    pub(super) only: Option<u32>,
    /// Whether code that asks the system's loader will use it.
    pub(super) is_for_other_code: bool,
}

impl<'a> Request<'a> {
    pub(super) fn new(library: &'static Description, machine: &'a Machine, loaded: &'a [Loaded]) -> Self {
        Self { library, machine, loaded, needed_by: None, only: None, is_for_other_code: false }
    }
}

/// The folders of one installation.
pub(super) struct Place {
    pub(super) step: Step,
    pub(super) folders: Vec<PathBuf>,
    /// If nobody named the place, the file or folder that led to it.
    pub(super) origin: Option<PathBuf>,
}

/// Each reads the machine only when the places before it have been used up. So a variable counts as ignored only if
/// its folder would have come first.
const SOURCES: &[fn(&mut InOrder<'_>)] = &[
    partner,
    installation_that_needs_it,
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

pub(super) struct InOrder<'a> {
    request: Request<'a>,
    sources: core::slice::Iter<'static, fn(&mut InOrder<'_>)>,
    /// What is left of the current source's places, with the next one last.
    found: Vec<Place>,
}

pub(super) fn in_order(request: Request<'_>) -> InOrder<'_> {
    // A slip in these is reported even if the process has a copy already.
    preferred_folders(request.machine);
    InOrder { request, sources: SOURCES.iter(), found: Vec::new() }
}

impl InOrder<'_> {
    pub(super) fn next(&mut self) -> Option<Place> {
        while self.found.is_empty() {
            self.sources.next()?(self);
            self.found.reverse();
        }
        self.found.pop()
    }
}

/// The folders in which the system's loader looks when other code gives it these names.
pub(super) fn of_the_systems_loader(machine: &Machine, names: &[&str]) -> Vec<PathBuf> {
    let mut folders = system_loader::folders(machine, names);
    if cfg!(windows) {
        folders.extend(machine.folders("PATH"));
    }
    folders
}

/// Beside the library that it comes in one wheel with: a copy in the process, or the one that its variable names.
fn partner(places: &mut InOrder<'_>) {
    const STEP: Step = Step::Named("the folder of its partner");
    let Request { library, machine, loaded, .. } = places.request;
    for partner in generated::ALL.iter().filter(|other| other.is_partner_of(library)) {
        for copy in loaded.iter().filter(|copy| partner.named(&copy.name).is_some()) {
            places.add_beside(STEP, &copy.path);
        }
        if let Some(file) = machine.variable(partner.loader.api.variable) {
            places.add_beside(STEP, &file);
        }
    }
}

fn installation_that_needs_it(places: &mut InOrder<'_>) {
    if let Some(user) = places.request.needed_by {
        places.add_installation_of(Step::Named("the installation of the library that needs it"), &user.path);
    }
}

fn preferred_folders(machine: &Machine) -> [(Step, Option<PathBuf>); 2] {
    let of_the_program = preferences::folder().and_then(|folder| machine.usable("prefer_folder", folder.into()));
    [
        (Step::Variable("GPU_FFI_TOOLKIT"), machine.folder("GPU_FFI_TOOLKIT")),
        (Step::Named("prefer_folder"), of_the_program),
    ]
}

/// Each may be any kind of installation.
fn preferred(places: &mut InOrder<'_>) {
    for (step, root) in preferred_folders(places.request.machine) {
        let Some(root) = root else { continue };
        places.add(step, &root, &[ROOT_ITSELF, WHEELS]);
        places.add_sites(step, &root, SITES, ANY_VERSION);
        places.add_toolkit(step, &root);
        places.add(step, &root, &[CONDA]);
        places.add_sites(step, &root, ROOT_ITSELF, &[]);
    }
}

/// In the order of `sys.path`.
fn own_python(places: &mut InOrder<'_>) {
    const STEP: Step = Step::Named("this Python's packages");
    let Some(Running { environment, installation, versions }) = &Running::find(places.request.machine) else { return };
    let versions = &Vec::from_iter(versions.iter().map(String::as_str));
    for folder in places.request.machine.folders("PYTHONPATH") {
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

fn virtual_environment(places: &mut InOrder<'_>) {
    let machine = places.request.machine;
    let Some(prefix) = machine.folder("VIRTUAL_ENV") else { return };
    places.add_sites(Step::Variable("VIRTUAL_ENV"), &prefix, SITES, ANY_VERSION);
    if places.found.is_empty() {
        machine.note("VIRTUAL_ENV", format!("{} has no site-packages that can be read", prefix.display()), false);
    }
}

fn conda_environment(places: &mut InOrder<'_>) {
    let Some(prefix) = places.request.machine.folder("CONDA_PREFIX") else { return };
    places.add_sites(Step::Variable("CONDA_PREFIX"), &prefix, SITES, ANY_VERSION);
    places.add(Step::Variable("CONDA_PREFIX"), &prefix, &[CONDA]);
}

fn given_to_the_program(places: &mut InOrder<'_>) {
    if cfg!(windows) {
        return places.add_beside(Step::Named("the program's folder"), &std::env::current_exe().unwrap_or_default());
    }
    let built_in = process::own_binary();
    let absolute = |folders: Vec<PathBuf>| folders.into_iter().filter(|folder| folder.is_absolute()).collect();
    places.add_each(Step::Named("the program's RPATH"), absolute(built_in.rpath));
    places.add_each(Step::Named("LD_LIBRARY_PATH"), places.request.machine.folders("LD_LIBRARY_PATH"));
    places.add_each(Step::Named("the program's RUNPATH"), absolute(built_in.runpath));
}

/// A variable for one library says more than one for the whole toolkit.
fn own_homes(places: &mut InOrder<'_>) {
    for &variable in places.request.library.homes {
        let Some(root) = places.request.machine.folder(variable) else { continue };
        places.add_toolkit(Step::Variable(variable), &root);
        places.add(Step::Variable(variable), &root, &[BUILD_TREE]);
    }
}

fn system(places: &mut InOrder<'_>) {
    const DEFAULTS: Step = Step::Fixed {
        name: "the toolkit's default folders",
        folders: if cfg!(windows) { "%ProgramFiles%" } else { "/usr/local/cuda*; /opt/cuda" },
    };
    let Request { library, machine, only, .. } = places.request;
    let names = library.names_for(only);
    places.found.push(Place {
        step: Step::SYSTEM_LOADER,
        folders: system_loader::folders(machine, &names),
        origin: None,
    });

    let mut toolkits = Vec::new();
    if cfg!(windows) {
        places.add_each(Step::Named("PATH"), machine.folders("PATH"));
        if let Some(programs) = machine.folder("ProgramFiles") {
            toolkits = layouts::folders(&programs, DEFAULT_TOOLKITS, &[]);
            toolkits.extend(
                library.program_files.iter().flat_map(|own| layouts::folders(&programs.join(own), &["v*"], &[])),
            );
        }
    } else {
        toolkits = layouts::folders(&machine.system_path("/"), DEFAULT_TOOLKITS, &[]);
    }
    toolkits.iter().for_each(|toolkit| places.add(DEFAULTS, toolkit, &[TOOLKIT]));
}

fn other_pythons(places: &mut InOrder<'_>) {
    const STEP: Step = Step::Named("the system's Python packages");
    let machine = places.request.machine;
    places.add_users_sites(Step::Named("the user's Python packages"), ANY_VERSION);
    if let Some((folder, prefix)) = python::on_the_path(machine) {
        places.around(&folder, |places| places.add_sites(STEP, &prefix, SITES, ANY_VERSION));
    }
    if !cfg!(windows) {
        return places.add_sites(STEP, &machine.system_path("/usr"), SITES, ANY_VERSION);
    }
    for (variable, below) in [("LOCALAPPDATA", r"Programs\Python"), ("ProgramFiles", "")] {
        if let Some(folder) = machine.folder(variable) {
            places.add_sites(STEP, &folder.join(below), &["{}/Lib/site-packages"], ANY_VERSION);
        }
    }
}

/// A program that has PyTorch's runtime wants the NVRTC beside it.
fn installations_in_use(places: &mut InOrder<'_>) {
    for copy in places.request.loaded {
        if generated::ALL.iter().any(|library| library.named(&copy.name).is_some()) {
            places.add_installation_of(Step::Named("the installation of a loaded library"), &copy.path);
        }
    }
}

/// An extension that was installed or bundled with its wheels, as by PyInstaller.
fn bundle(places: &mut InOrder<'_>) {
    let has_wheels = |folder: &&Path| {
        layouts::folders(folder, &["nvidia/*/lib", "nvidia/*/bin"], &[]).iter().any(|folder| folder.is_dir())
    };
    // Anyone can link a privileged program into a folder of their own.
    let binary = process::own_binary().path;
    for folder in binary.ancestors().skip(1).filter(|_| !is_privileged()).filter(has_wheels) {
        places.around(&binary, |places| places.add(Step::Named("the wheels around this program"), folder, &[WHEELS]));
    }
}

fn base_of_virtual_environment(places: &mut InOrder<'_>) {
    let machine = places.request.machine;
    if let Some(base) = machine.folder("VIRTUAL_ENV").and_then(|prefix| python::shared_by(machine, &prefix)) {
        places.add_sites(Step::Named("the base Python of VIRTUAL_ENV"), &base, SITES, ANY_VERSION);
    }
}

fn toolkit_of_nvcc(places: &mut InOrder<'_>) {
    let name = if cfg!(windows) { "nvcc.exe" } else { "nvcc" };
    let path = places.request.machine.folders("PATH");
    let Some(nvcc) = path.iter().map(|folder| folder.join(name)).find(|nvcc| nvcc.is_file()) else { return };
    let nvcc = link_target(&nvcc).unwrap_or(nvcc);
    if let Some(root) = nvcc.ancestors().nth(2) {
        places.around(&nvcc, |places| places.add_toolkit(Step::Named("the toolkit of the nvcc on PATH"), root));
    }
}

/// A library in a tree of its own is in no folder that the loader knows, and its toolkit's other libraries are.
fn toolkits_of_the_systems_loader(places: &mut InOrder<'_>) {
    if places.request.library.own_tree.is_some() && !cfg!(windows) {
        let mut names = generated::CUDART.names_for(None);
        names.append(&mut generated::NVRTC.names_for(None));
        places.add_each(Step::SYSTEM_LOADER, system_loader::folders(places.request.machine, &names));
    }
}

impl InOrder<'_> {
    /// Adds places that nobody named, and that `origin` leads to.
    fn around(&mut self, origin: &Path, add: impl FnOnce(&mut Self)) {
        let first = self.found.len();
        add(self);
        self.found[first..].iter_mut().for_each(|place| place.origin = Some(origin.into()));
    }

    /// The toolkit that a variable names.
    fn add_home(&mut self, variable: &'static str) {
        if let Some(root) = self.request.machine.folder(variable) {
            self.add_toolkit(Step::Variable(variable), &root);
        }
    }

    /// The folder of another library's file, and the rest of its installation.
    fn add_installation_of(&mut self, step: Step, file: &Path) {
        let Some(folder) = file.parent() else { return };
        let mut folders = Installation::of(folder).library_folders(self.request.library.wheel_folders);
        folders.insert(0, folder.into());
        self.found.push(Place { step, folders, origin: Some(file.into()) });
    }

    /// One installation, with the folders of each of these layouts.
    fn add(&mut self, step: Step, root: &Path, layouts: &[Patterns]) {
        let mut folders = Vec::new();
        for layout in layouts {
            folders.append(&mut layouts::folders(root, layout, self.request.library.wheel_folders));
        }
        self.found.push(Place { step, folders, origin: None });
    }

    /// Each folder of a list such as `PATH`, as a place of its own.
    fn add_each(&mut self, step: Step, folders: Vec<PathBuf>) {
        for folder in folders {
            self.found.push(Place { step, folders: vec![folder], origin: None });
        }
    }

    /// The folder that holds `file`, if its path is absolute.
    fn add_beside(&mut self, step: Step, file: &Path) {
        if let Some(folder) = file.parent().filter(|folder| folder.is_absolute()) {
            self.around(file, |places| places.add(step, folder, &[ROOT_ITSELF]));
        }
    }

    /// A toolkit, and the other parts of the HPC SDK if it is in that.
    fn add_toolkit(&mut self, step: Step, root: &Path) {
        self.add(step, root, &[TOOLKIT]);
        let Some((sdk, version)) = layouts::hpc_sdk_of(root) else { return };
        let mut parts = vec![sdk.join("math_libs").join(version)];
        for own in self.request.library.wheel_folders {
            parts.push(sdk.join("comm_libs").join(version).join(own));
        }
        for part in parts.iter().filter(|part| part.is_dir()) {
            self.around(root, |places| places.add(step, part, &[TOOLKIT]));
        }
    }

    /// The wheels of each site-packages that `sites` has below `root`, for these versions of Python.
    fn add_sites(&mut self, step: Step, root: &Path, sites: Patterns, versions: &[&str]) {
        for site in layouts::folders(root, sites, versions) {
            pth::with_added_folders(self.request.machine, &site)
                .iter()
                .for_each(|site| self.add(step, site, &[WHEELS]));
        }
    }

    fn add_users_sites(&mut self, step: Step, versions: &[&str]) {
        if let Some((named, base)) = python::user_base(self.request.machine) {
            self.around(&named, |places| places.add_sites(step, &base, USER_SITES, versions));
        }
    }
}
