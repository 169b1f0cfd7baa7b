//! The data by which a module's library is found.

use super::{absent, block, docs, enclosed};
use crate::config::{File, Library, Need, Rules};
use crate::merge::Api;

pub fn loader(api: &Api) -> String {
    let rules = api.rules;
    let (Some(library), Some(status)) = (&rules.library, &rules.status) else { return String::new() };
    let major_of = rules.majors.as_ref().map(|_| format!("Some(crate::{}::major::of)", rules.module));
    let fields = [
        format!("module: \"gpu_ffi::{}\",", rules.module),
        format!("title: {:?},", library.name),
        format!("variable: {:?},", rules.variable("LIBRARY")),
        format!("entry_point: {:?},", library.entry_point),
        format!("advice: {:?},", library.advice),
        format!("needs_64_bits: {},", rules.needs_64_bits()),
        finder(rules, library),
        format!("major_of: {},", major_of.as_deref().unwrap_or("None")),
        format!("optional_slots: &{},", if library.optional { "SLOTS" } else { "[]" }),
    ];
    let guide = rules.docs.installing.as_ref().map(|guide| docs::comment(&format!("How to install it: <{guide}>")));
    let mut text =
        String::from("use crate::loader::driver::WithTheDriver;\nuse crate::loader::parts::{NeededBy, Part};\n");
    text += "use crate::loader::system::file_name;\n\n";
    text += &block("loading!", [block(&(guide.unwrap_or_default() + "Api"), fields)]);
    text += &format!("pub(super) const IS_OPTIONAL: bool = {};\n\n", library.optional);
    let statuses = [("status", status), ("no_library", &library.no_library), ("no_symbol", &library.no_symbol)];
    text += &block("absent!", statuses.map(|(key, name)| format!("{key} = {name},")));
    if let Some(success) = absent::success(api).filter(|_| api.imported_from(status).is_none()) {
        text += &format!("status!({status}, success = {success});\n");
    }
    text
}

fn finder(rules: &Rules, library: &Library) -> String {
    match &library.with_the_driver {
        Some(file) => {
            let fields = [format!("name: file_name({:?}, {:?}),", file.linux, file.windows), parts(library)];
            enclosed("finder: &WithTheDriver {", fields, "},").trim_end().to_owned()
        }
        None if library.files.is_empty() => format!("finder: &crate::{}::search::OwnFinder,", rules.module),
        None => format!("finder: &crate::toolkit::generated::{},", rules.api.to_uppercase()),
    }
}

/// The descriptions of all the toolkit's libraries, since one may need another whose feature is off.
pub fn descriptions(all: &[Rules]) -> String {
    let of_the_toolkit = || all.iter().filter(|rules| rules.pins_libraries());
    let mut text = String::from(
        "//! What the search knows of each of the toolkit's libraries.\n\n\
         // No one set of libraries uses every kind of data.\n#![allow(unused_imports)]\n\n\
         use super::description::{Accepts, Cuda, Description, FileName, Need};\n\
         use crate::loader::parts::{NeededBy, Part};\n\n",
    );
    let names = of_the_toolkit().map(|rules| format!("&{},", rules.api.to_uppercase()));
    text += &enclosed("pub(super) static ALL: &[&Description] = &[", names, "];");
    for rules in of_the_toolkit() {
        text.extend(rules.library.as_ref().map(|library| description(rules, library, all)));
    }
    text
}

fn description(rules: &Rules, library: &Library, all: &[Rules]) -> String {
    let file = |File { linux, windows, cuda }: &File| format!("FileName::new({linux:?}, {windows:?}, Cuda::{cuda:?}),");
    let needs = library.needs.iter().filter_map(|need| match need {
        // One that is not pinned yet joins when it is.
        Need::Library { library, linked, from } if all.iter().any(|rules| rules.api == *library) => {
            Some(format!("Need {{ library: &{}, is_linked: {linked}, from: {from} }},", library.to_uppercase()))
        }
        _ => None,
    });
    let accepts = library.accepts.as_ref().map(|accepts| {
        let fields = [
            format!("function: {:?},", accepts.function),
            format!("versions: {}..{},", accepts.from, accepts.below),
            format!("why: {:?},", accepts.why),
        ];
        enclosed("accepts: Some(Accepts {", fields, "}),")
    });
    let fields = [
        format!("title: {:?},", library.name),
        format!("variable: {:?},", rules.variable("LIBRARY")),
        format!("entry_point: {:?},", library.entry_point),
        list("files", library.files.iter().map(file)),
        format!("wheels: &{:?},", Vec::from_iter(&library.wheels)),
        format!("wheel_folders: &{:?},", library.wheel_folders),
        format!("own_tree: {:?},", library.own_tree),
        format!("homes: &{:?},", library.homes),
        format!("program_files: {:?},", library.program_files),
        parts(library),
        format!("forwards: {},", library.forwards),
        list("needs", needs),
        format!("built_for: {:?},", library.built_for),
        accepts.unwrap_or("accepts: None,".into()),
    ];
    enclosed(&format!("pub(crate) static {}: Description = Description {{", rules.api.to_uppercase()), fields, "};")
}

fn parts(library: &Library) -> String {
    let lines = library.needs.iter().filter_map(|need| match need {
        Need::Part { part, windows, by } => Some(format!("Part::new({part:?}, {windows:?}, NeededBy::{by:?}),")),
        Need::Library { .. } => None,
    });
    list("parts", lines)
}

fn list(field: &str, lines: impl Iterator<Item = String>) -> String {
    let text = enclosed(&format!("{field}: &["), lines, "],");
    if text.is_empty() { format!("{field}: &[],") } else { text.trim_end().to_owned() }
}
