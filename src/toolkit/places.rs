//! The places where a variable, the program or the system says that the toolkit's libraries are.

use super::layouts::{
    self, Patterns, ANY_PYTHON, CONDA, DEFAULT_TOOLKITS, ROOT_ITSELF, SDK_PARTS, SITES, TOOLKIT, WHEELS,
};
use super::names::{FileName, Names};
use super::preferences;
use crate::loader::attempt::Step;
use crate::loader::file::{name_of, DISTRIBUTION_FOLDERS};
use crate::loader::search::Search;
use crate::loader::{process, system};
use crate::nvidia::folders::{is_named, symlink_target};
use std::path::{Path, PathBuf};

/// Adds the places that one variable or rule leads to. A source runs only if no earlier one has what is wanted.
pub(super) type Source = fn(&mut Places<'_>);

// The sources in order, in three groups. The feature `search` puts its own between and after them.
pub(super) const CHOSEN: &[Source] = &[beside_the_partner, toolkit_variable, preferred_folder, built_in];
pub(super) const ENVIRONMENTS: &[Source] = &[virtual_environment, conda_environment, library_path];
pub(super) const INSTALLED: &[Source] = &[
    |places| places.add_home("CUDA_HOME"),
    |places| places.add_home("CUDA_PATH"),
    |places| places.add_home("CUDA_ROOT"),
    system_loader,
    default_toolkits,
];

/// The places of the source at this position, or `None` after the last.
pub(super) fn nth(position: usize, search: &mut Search, library: &Names) -> Option<Vec<Place>> {
    let source = CHOSEN.iter().chain(ENVIRONMENTS).chain(INSTALLED).nth(position)?;
    Some(Places::of(*source, search, library))
}

/// One installation, or one folder of a list such as `LD_LIBRARY_PATH`.
pub(crate) struct Place {
    pub(crate) step: Step,
    pub(crate) root: PathBuf,
    /// The folders that may hold the library. An empty path stands for the system loader, which gets the soname.
    pub(crate) folders: Vec<PathBuf>,
    /// Whether `root` is a site-packages.
    pub(super) is_site: bool,
}

impl Place {
    pub(super) fn new(step: Step, root: &Path, layout: Patterns, library: &Names) -> Self {
        Self { step, root: root.into(), folders: layouts::folders(root, layout, library.wheel_folders), is_site: false }
    }
}

/// Collects the places of one source, for one library.
pub(super) struct Places<'a> {
    pub(super) search: &'a mut Search,
    pub(super) library: &'a Names,
    pub(super) found: Vec<Place>,
}

const RPATH: Step = Step::Named("the program's RPATH");
const RUNPATH: Step = Step::Named("the program's RUNPATH");
const LIBRARY_PATH: Step = Step::Named("LD_LIBRARY_PATH");
/// The steps whose folders the system loader reads too.
pub(super) const ON_THE_LOADERS_PATH: [Step; 3] = [RPATH, LIBRARY_PATH, RUNPATH];
pub(super) const BESIDE_THE_PARTNER: Step = Step::Named("the folder of its partner");

fn beside_the_partner(places: &mut Places<'_>) {
    let files = places.library.partner().map(|partner| files_in_use(places.search, partner)).unwrap_or_default();
    places.add_each(BESIDE_THE_PARTNER, files.iter().filter_map(|file| Some(file.parent()?.into())).collect());
}

/// The copies of a library that the process has loaded, and then the file that the library's variable names.
pub(super) fn files_in_use(search: &mut Search, library: &Names) -> Vec<PathBuf> {
    let loaded = process::loaded_libraries().into_iter().filter(|copy| library.named(&copy.name).is_some());
    loaded.map(|copy| copy.path).chain(search.variable(library.variable)).collect()
}

fn toolkit_variable(places: &mut Places<'_>) {
    if let Some(root) = places.search.folder("GPU_FFI_TOOLKIT") {
        places.add_any_installation(Step::Variable("GPU_FFI_TOOLKIT"), &root);
    }
}

fn preferred_folder(places: &mut Places<'_>) {
    if let Some(root) = preferences::folder().and_then(|folder| places.search.usable("prefer_folder", folder.into())) {
        places.add_any_installation(Step::Named("prefer_folder"), &root);
    }
}

/// The folders in which a program ships its own libraries.
fn built_in(places: &mut Places<'_>) {
    if cfg!(windows) {
        let folder = std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
        return places.add_each(Step::Named("the program's folder"), Vec::from_iter(folder));
    }
    let binary = process::own_binary();
    places.add_each(RPATH, binary.rpath);
    // As for the system loader, LD_LIBRARY_PATH overrides a copy in the RUNPATH. Otherwise its turn comes later.
    let has_a_copy = |folder: &PathBuf| places.library.on_this_system().any(|file| folder.join(file.name()).exists());
    if binary.runpath.iter().any(has_a_copy) {
        library_path(places);
    }
    places.add_each(RUNPATH, binary.runpath);
}

fn virtual_environment(places: &mut Places<'_>) {
    let Some(prefix) = places.search.folder("VIRTUAL_ENV") else { return };
    places.add_sites(Step::Variable("VIRTUAL_ENV"), &prefix, SITES, ANY_PYTHON);
    if places.found.is_empty() {
        places.search.ignore("VIRTUAL_ENV", format!("{} has no site-packages", prefix.display()), false);
    }
}

fn conda_environment(places: &mut Places<'_>) {
    let Some(prefix) = places.search.folder("CONDA_PREFIX") else { return };
    places.add_sites(Step::Variable("CONDA_PREFIX"), &prefix, SITES, ANY_PYTHON);
    places.add(Step::Variable("CONDA_PREFIX"), &prefix, CONDA);
}

fn library_path(places: &mut Places<'_>) {
    let folders = if cfg!(windows) { Vec::new() } else { places.search.folders("LD_LIBRARY_PATH") };
    places.add_each(LIBRARY_PATH, folders);
}

fn system_loader(places: &mut Places<'_>) {
    let mut place = Place::new(Step::SYSTEM_LOADER, Path::new(""), ROOT_ITSELF, places.library);
    place.folders.extend(DISTRIBUTION_FOLDERS.iter().map(|folder| places.search.fixed_path(folder)));
    places.found.push(place);
    let folders = if cfg!(windows) { places.search.folders("PATH") } else { Vec::new() };
    places.add_each(Step::Named("PATH"), folders);
}

pub(super) const DEFAULT_FOLDERS: Step = Step::Fixed {
    name: "the toolkit's default folders",
    folders: if cfg!(windows) { "%ProgramFiles%" } else { "/usr/local/cuda*; /opt/cuda" },
};

fn default_toolkits(places: &mut Places<'_>) {
    let root = if cfg!(windows) { places.search.folder("ProgramFiles") } else { Some(places.search.fixed_path("/")) };
    let Some(root) = root else { return };
    for toolkit in layouts::folders(&root, DEFAULT_TOOLKITS, &[]) {
        places.add(DEFAULT_FOLDERS, &toolkit, TOOLKIT);
    }
}

impl Places<'_> {
    pub(super) fn of(source: Source, search: &mut Search, library: &Names) -> Vec<Place> {
        let mut places = Places { search, library, found: Vec::new() };
        source(&mut places);
        places.found
    }

    pub(super) fn add(&mut self, step: Step, root: &Path, layout: Patterns) {
        self.found.push(Place::new(step, root, layout, self.library));
    }

    /// Each folder of a list such as `PATH`, as a place of its own. A relative one is left to the system loader.
    pub(super) fn add_each(&mut self, step: Step, folders: Vec<PathBuf>) {
        folders.iter().filter(|folder| folder.is_absolute()).for_each(|folder| self.add(step, folder, ROOT_ITSELF));
    }

    /// The toolkit that a variable names. People often name its folder of libraries instead.
    pub(super) fn add_home(&mut self, variable: &'static str) {
        if let Some(root) = self.search.folder(variable) {
            self.add_toolkit(Step::Variable(variable), &root);
            self.add(Step::Variable(variable), &root, ROOT_ITSELF);
        }
    }

    /// A toolkit, and the other parts of the HPC SDK if it is in that.
    pub(super) fn add_toolkit(&mut self, step: Step, root: &Path) {
        self.add(step, root, TOOLKIT);
        // `/tmp/cuda` does not make an SDK of `/tmp`, where anyone could add a `math_libs`.
        let Some((sdk, version)) = layouts::hpc_sdk_of(root).filter(|(sdk, _)| !system::is_shared(sdk)) else { return };
        for (part, layout) in SDK_PARTS {
            self.add(step, &sdk.join(part).join(version), layout);
        }
    }

    /// The wheels of each site-packages that `sites` has below `root`, for these versions of Python.
    /// One that cannot be read stays, so that a warning names it.
    pub(super) fn add_sites(&mut self, step: Step, root: &Path, sites: Patterns, versions: &[&str]) {
        for site in layouts::folders(root, sites, versions).iter().filter(|site| site.try_exists().unwrap_or(true)) {
            self.found.push(Place { is_site: true, ..Place::new(step, site, WHEELS, self.library) });
        }
    }

    /// A plain folder of libraries, a site-packages, a venv, a toolkit or a conda environment.
    fn add_any_installation(&mut self, step: Step, root: &Path) {
        self.add(step, root, ROOT_ITSELF);
        self.add_sites(step, root, ROOT_ITSELF, &[]);
        self.add_sites(step, root, SITES, ANY_PYTHON);
        self.add_toolkit(step, root);
        self.add(step, root, CONDA);
    }
}

impl Names {
    /// Which of the library's names this is. It may have more of its version.
    pub(super) fn named(&self, name: &str) -> Option<&'static FileName> {
        self.on_this_system().find(|file| is_named(name, file.name()))
    }

    /// Which of the library's names a file has. Of a symlink, the target counts first.
    pub(super) fn name_of_file(&self, path: &Path) -> Option<&'static FileName> {
        symlink_target(path).and_then(|target| self.named(name_of(&target))).or(self.named(name_of(path)))
    }
}
