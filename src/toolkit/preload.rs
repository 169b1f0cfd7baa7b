//! The search, for programs that call the libraries through other bindings.

use super::component::Component;
use super::description::Description;
use super::linking::is_linker;
use super::places::Request;
use super::ranking::{of_the_system, Ranking};
use super::{finder, open};
use crate::loader::attempt::Step;
use crate::loader::error::Cause;
use crate::loader::machine::Machine;
use crate::loader::process::{loaded_libraries, Loaded};
use crate::loader::search::Search;
use crate::loader::state::not_found;
use crate::{Library, LoadError};

/// Puts a working set of libraries for one CUDA major into the process, and returns it in the order asked.
///
/// Other code, such as cudarc or onnxruntime, then gets these copies when it asks the system's loader for a library's
/// usual name. That is how it can use pip's wheels. Call this before that code, and before any `load` of this crate,
/// whose modules then get the same copies. It may be called again.
///
/// ```no_run
/// use gpu_ffi::toolkit::{self, Component};
///
/// toolkit::preload(12, &[Component::Nvrtc, Component::Cublas, Component::Cudnn])?;
/// # Ok::<(), gpu_ffi::LoadError>(())
/// ```
///
/// The copies that the system's loader has come first, since other code would get those anyway. Only the rest are
/// searched for. So a program that worked keeps its libraries.
///
/// # Errors
///
/// Some component has no copy for this major. The error says what to install. No other major is taken in its place,
/// and what this call had opened is closed again.
pub fn preload(major: u32, components: &[Component]) -> Result<Vec<&'static Library>, LoadError> {
    let mut opened = Vec::new();
    for library in in_order_of_opening(major, components)? {
        opened.push((library.loader, library.loader.open(&mut |search| open_for_others(library, major, search))?));
    }
    for (loader, library) in opened {
        loader.choose(Box::new(library));
    }
    Ok(components.iter().filter_map(|component| component.description().loader.library.get()).collect())
}

/// The components that are not loaded yet. One that has no copy at all comes first, so that its error comes before
/// anything is open. Then come those of the system's loader, and the linker follows what it must suit.
fn in_order_of_opening(major: u32, components: &[Component]) -> Result<Vec<&'static Description>, LoadError> {
    let (machine, loaded) = (Machine::default(), loaded_libraries());
    let (mut absent, mut of_the_loader, mut others, mut linker) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, component) in components.iter().enumerate() {
        let library = component.description();
        if let Some(earlier) = library.loader.library.get() {
            check_major(library, earlier, major)?;
        } else if !components[..index].contains(component) {
            let mut ranking = Ranking::new(request(library, major, &machine, &loaded));
            let list = match core::iter::from_fn(|| ranking.next()).find(|copy| copy.defect.is_none()) {
                None => &mut absent,
                Some(best) if best.step == Step::SYSTEM_LOADER => &mut of_the_loader,
                Some(_) if is_linker(library) => &mut linker,
                Some(_) => &mut others,
            };
            list.push(library);
        }
    }
    Ok([absent, of_the_loader, others, linker].concat())
}

fn request<'a>(library: &'static Description, major: u32, machine: &'a Machine, loaded: &'a [Loaded]) -> Request<'a> {
    Request { only: Some(major), is_for_other_code: true, ..Request::new(library, machine, loaded) }
}

fn check_major(library: &Description, earlier: &Library, major: u32) -> Result<(), LoadError> {
    let Some(other) = earlier.cuda_major().filter(|&other| other != major) else { return Ok(()) };
    let message = format!(
        "{} is already loaded for CUDA {other}, and CUDA {major} was asked for. Call preload before any load, \
         and install the wheel {}.",
        library.title(),
        library.wheel_for(major)
    );
    Err(LoadError { is_already_loaded: true, ..library.loader.error(Cause::Other(message)) })
}

fn open_for_others(library: &'static Description, major: u32, search: &mut Search) -> Result<Library, Cause> {
    let (api, machine, loaded) = (library.loader.api, search.machine, loaded_libraries());
    library.loader.can_open_files()?;
    if library.names().next().is_none() {
        return Err(not_found(api, search, String::new()));
    }
    let request = request(library, major, machine, &loaded);
    let of_the_system = of_the_system(request);
    let is_ours = |major_of_copy: Option<u32>| major_of_copy.map_or(true, |theirs| theirs == major);
    let rival = of_the_system.first().filter(|copy| !is_ours(copy.major)).map(|copy| {
        let (path, cuda) = (copy.path.display(), copy.cuda());
        format!("The system's loader has {path}, which is for CUDA {cuda}. Code that asks for that name gets it.")
    });
    // The system's main file would get our copy's parts, and fail.
    if let Some(rival) = rival.as_ref().filter(|_| !library.parts.vital.is_empty()) {
        return Err(Cause::Other(format!("{rival} Replace it with {} for CUDA {major}.", api.title)));
    }

    let the_system_has_it = of_the_system.iter().any(|copy| copy.defect.is_none() && is_ours(copy.major));
    let found = match machine.variable(api.variable) {
        Some(file) if !the_system_has_it => {
            let file = if file.components().count() > 1 { std::path::absolute(&file).unwrap_or(file) } else { file };
            finder::open_file(request, search, &file, Step::Variable(api.variable))
        }
        Some(_) => {
            machine.note(api.variable, "other code would get the copy of the system's loader".into(), false);
            open::best(request, search)
        }
        None => open::best(request, search),
    };
    let mut found = found.ok_or_else(|| {
        let wheel = library.wheels.iter().find(|(cuda, _)| *cuda == major);
        let advice = wheel.map_or("These bindings know none".into(), |(_, wheel)| format!("Install the wheel {wheel}"));
        Cause::Other(format!("No copy of {} for CUDA {major} was found. {advice}.", api.title))
    })?;
    found.warnings.extend(rival);
    Ok(found)
}
