//! The places where a toolkit's library may be, in the order of the search.

use super::description::Description;
use super::installation::Installation;
use super::layouts::{
    self, Layout, BUILD_TREE, CONDA, DEFAULT_TOOLKITS, ROOT_ITSELF, SITES, TOOLKIT, USER_SITES, WHEELS,
};
use super::python::{self, Running, ANY_VERSION};
use super::{generated, preferences, pth};
use crate::loader::attempt::Rule;
use crate::loader::folders::is_named;
use crate::loader::machine::Machine;
use crate::loader::system::{self, Loaded};
use crate::loader::system_loader;
use std::path::{Path, PathBuf};

/// The folders of one installation.
pub(super) struct Place {
    pub(super) rule: Rule,
    pub(super) folders: Vec<PathBuf>,
}

/// What the places depend on.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub(super) library: &'a Description,
    pub(super) machine: &'a Machine,
    pub(super) loaded: &'a [Loaded],
    /// The file of the library that needs this one, if that is why it is looked for.
    pub(super) needed_by: Option<&'a Path>,
}

/// Each step reads the machine only when the places before it have been used up.
pub(super) fn in_order(question: Question<'_>) -> impl Iterator<Item = Place> + '_ {
    const STEPS: [fn(&mut Places<'_>); 9] = [
        partner,
        installation_that_needs_it,
        preferred,
        own_python,
        environments,
        given_to_the_program,
        homes,
        system,
        other_pythons,
    ];
    STEPS.into_iter().flat_map(move |step| {
        let mut places = Places { question, found: Vec::new() };
        step(&mut places);
        places.found
    })
}

/// The places of one step.
struct Places<'a> {
    question: Question<'a>,
    found: Vec<Place>,
}

/// Beside the libraries that it is linked with: their copies in the process, and those that their variables name.
fn partner(places: &mut Places<'_>) {
    const RULE: Rule = Rule::Step("the folder of its partner");
    let Question { library, machine, loaded, .. } = places.question;
    for partner in generated::ALL.iter().filter(|other| other.is_linked_to(library) || library.is_linked_to(other)) {
        for copy in loaded.iter().filter(|copy| partner.names().any(|file| is_named(&copy.name, file.name))) {
            places.add_beside(RULE, &copy.path);
        }
        if let Some(file) = machine.variable(partner.variable) {
            places.add_beside(RULE, &file);
        }
    }
}

fn installation_that_needs_it(places: &mut Places<'_>) {
    let Some(folder) = places.question.needed_by.and_then(Path::parent) else { return };
    let others = Installation::of(folder).library_folders(places.question.library.wheel_folders);
    let rule = Rule::Step("the installation of the library that needs it");
    places.found.push(Place { rule, folders: [vec![folder.into()], others].concat() });
}

fn preferred(places: &mut Places<'_>) {
    const VARIABLE: &str = "GPU_FFI_TOOLKIT";
    let of_variable = places.question.machine.folder(VARIABLE);
    for (rule, root) in
        [(Rule::Variable(VARIABLE), of_variable.as_deref()), (Rule::Step("prefer_folder"), preferences::folder())]
    {
        // It may be any kind of installation.
        let Some(root) = root else { continue };
        places.add(rule, root, &[ROOT_ITSELF, WHEELS]);
        places.add_sites(rule, root, SITES, ANY_VERSION);
        places.add_toolkit(rule, root);
        places.add(rule, root, &[CONDA]);
    }
}

/// In the order of `sys.path`.
fn own_python(places: &mut Places<'_>) {
    const RULE: Rule = Rule::Step("this Python's packages");
    let Some(Running { environment, installation, version }) = &Running::find() else { return };
    for folder in places.question.machine.folders("PYTHONPATH") {
        places.add(RULE, &folder, &[WHEELS]);
    }
    if let Some(environment) = environment {
        places.add_sites(RULE, environment, SITES, &[version]);
    }
    if let Some(installation) = installation {
        places.add_users_sites(RULE, &[version]);
        places.add_sites(RULE, installation, SITES, &[version]);
        if installation.join("conda-meta").is_dir() {
            places.add(RULE, installation, &[CONDA]);
        }
    }
}

fn environments(places: &mut Places<'_>) {
    let machine = places.question.machine;
    if let Some(prefix) = machine.folder("VIRTUAL_ENV") {
        places.add_sites(Rule::Variable("VIRTUAL_ENV"), &prefix, SITES, ANY_VERSION);
        if places.found.is_empty() {
            machine.ignore("VIRTUAL_ENV", format!("{} has no site-packages that can be read", prefix.display()));
        }
    }
    if let Some(prefix) = machine.folder("CONDA_PREFIX") {
        places.add_sites(Rule::Variable("CONDA_PREFIX"), &prefix, SITES, ANY_VERSION);
        places.add(Rule::Variable("CONDA_PREFIX"), &prefix, &[CONDA]);
    }
}

fn given_to_the_program(places: &mut Places<'_>) {
    if cfg!(windows) {
        return places.add_beside(Rule::Step("the program's folder"), &std::env::current_exe().unwrap_or_default());
    }
    let built_in = system::built_in_folders();
    places.add_each(Rule::Step("the program's RPATH"), built_in.rpath);
    places.add_each(Rule::Step("LD_LIBRARY_PATH"), places.question.machine.folders("LD_LIBRARY_PATH"));
    places.add_each(Rule::Step("the program's RUNPATH"), built_in.runpath);
}

/// A variable for one library says more than one for the whole toolkit.
fn homes(places: &mut Places<'_>) {
    let Question { library, machine, .. } = places.question;
    for &variable in library.homes.iter().chain(&["CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"]) {
        let Some(root) = machine.folder(variable) else { continue };
        places.add_toolkit(Rule::Variable(variable), &root);
        if library.homes.contains(&variable) {
            places.add(Rule::Variable(variable), &root, &[BUILD_TREE]);
        }
    }
}

fn system(places: &mut Places<'_>) {
    const DEFAULTS: Rule = Rule::Fixed {
        step: "the toolkit's default folders",
        folders: if cfg!(windows) { "%ProgramFiles%" } else { "/usr/local/cuda*; /opt/cuda" },
    };
    let Question { library, machine, .. } = places.question;
    let names: Vec<_> = library.names().map(|file| file.name).collect();
    places.found.push(Place { rule: Rule::SYSTEM_LOADER, folders: system_loader::folders(machine, &names) });

    let mut toolkits = Vec::new();
    if cfg!(windows) {
        places.add_each(Rule::Step("PATH"), machine.folders("PATH"));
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

fn other_pythons(places: &mut Places<'_>) {
    const RULE: Rule = Rule::Step("the system's Python packages");
    let machine = places.question.machine;
    places.add_users_sites(Rule::Step("the user's Python packages"), ANY_VERSION);
    if let Some(prefix) = python::on_the_path(machine) {
        places.add_sites(RULE, &prefix, SITES, ANY_VERSION);
    }
    if !cfg!(windows) {
        return places.add_sites(RULE, &machine.system_path("/usr"), SITES, ANY_VERSION);
    }
    for (variable, below) in [("LOCALAPPDATA", r"Programs\Python"), ("ProgramFiles", "")] {
        if let Some(folder) = machine.folder(variable) {
            places.add_sites(RULE, &folder.join(below), &["{}/Lib/site-packages"], ANY_VERSION);
        }
    }
}

impl Places<'_> {
    /// One installation, with the folders of each of these layouts.
    fn add(&mut self, rule: Rule, root: &Path, layouts: &[Layout]) {
        let names = self.question.library.wheel_folders;
        let folders = layouts.iter().flat_map(|layout| layouts::folders(root, layout, names));
        self.found.push(Place { rule, folders: folders.collect() });
    }

    /// Each folder of a list such as `PATH`, as a place of its own.
    fn add_each(&mut self, rule: Rule, folders: Vec<PathBuf>) {
        self.found.extend(folders.into_iter().map(|folder| Place { rule, folders: vec![folder] }));
    }

    /// The folder that holds `file`, if its path is absolute.
    fn add_beside(&mut self, rule: Rule, file: &Path) {
        if let Some(folder) = file.parent().filter(|folder| folder.is_absolute()) {
            self.add(rule, folder, &[ROOT_ITSELF]);
        }
    }

    /// A toolkit, and the other parts of the HPC SDK if it is in that.
    fn add_toolkit(&mut self, rule: Rule, root: &Path) {
        self.add(rule, root, &[TOOLKIT]);
        let Some((sdk, version)) = layouts::hpc_sdk_of(root) else { return };
        let (math, communication) = (sdk.join("math_libs").join(version), sdk.join("comm_libs").join(version));
        let own = self.question.library.wheel_folders.iter().map(|folder| communication.join(folder));
        for part in [math].into_iter().chain(own).filter(|part| part.is_dir()) {
            self.add(rule, &part, &[TOOLKIT]);
        }
    }

    /// The wheels of each site-packages that `sites` has below `root`, for these versions of Python.
    fn add_sites(&mut self, rule: Rule, root: &Path, sites: Layout, versions: &[&str]) {
        for site in layouts::folders(root, sites, versions) {
            pth::with_added_folders(&site).iter().for_each(|site| self.add(rule, site, &[WHEELS]));
        }
    }

    fn add_users_sites(&mut self, rule: Rule, versions: &[&str]) {
        if let Some(base) = python::user_base(self.question.machine) {
            self.add_sites(rule, &base, USER_SITES, versions);
        }
    }
}
