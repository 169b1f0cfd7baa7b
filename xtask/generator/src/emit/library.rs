//! The data by which a module's library is found.

use super::{absent, block, docs, enclosed, joined};
use crate::merge::Bindings;
use pins::config::{FileName, LibraryRules, NameTells, Need, NeededBy, Releases, Rules};

/// The API whose library the toolkit's search opens first, and so needs without its bindings.
const DRIVER: &str = "cuda";

/// A module's `LOADER`, and what its functions need besides.
pub fn of_module(api: &Bindings) -> String {
    let rules = api.rules;
    let (Some(library), Some(status)) = (&rules.library, &rules.status) else { return String::new() };
    let name = rules.api.to_uppercase();
    let mut text = match library.with_the_driver {
        Some(_) => format!("pub(crate) use crate::nvidia::generated::{name}_LOADER as LOADER;\n\n"),
        None if rules.pins_libraries() => {
            format!("pub(crate) use crate::toolkit::generated::{name}_LOADER as LOADER;\n\n")
        }
        None => {
            let finder = format!("finder: &crate::{}::search::OwnFinder,", rules.module);
            "use crate::loader::state::{Api, Loader};\n\n".to_owned() + &loader("LOADER", rules, library, finder)
        }
    };
    let guide = rules.docs.installing.as_ref().map(|guide| docs::comment(&format!("How to install it: <{guide}>")));
    text += &guide.map_or("loading! {}\n\n".into(), |guide| block("loading!", [guide]));
    text += &match library.optional {
        true => format!("pub(super) use crate::{}::idle::address;\n\n", rules.module),
        false => "address!();\n\n".into(),
    };
    // A status that is a struct has its number in the first member.
    let member = api.status_member().map(|member| &member.name);
    let value = |code: &String| {
        member.map_or(code.clone(), |member| format!("{status} {{ {member}: {code}, ..{status}::ZEROED }}"))
    };
    let answers = [
        format!("status = {status},"),
        format!("no_library = {},", value(&library.no_library)),
        format!("no_symbol = {},", value(&library.no_symbol)),
        format!("answers = [{}],", joined(absent::used(api))),
    ];
    text += &block("when_absent!", answers);
    if let Some((success, code)) =
        absent::success(api).zip(api.status_code()).filter(|_| api.imported_from(status).is_none())
    {
        text += &format!(
            "status!({}, success = {success});\n",
            if member.is_some() { code.to_string() } else { status.clone() }
        );
        text.extend(member.map(|member| format!("status!({status}, code = {member});\n")));
    }
    text
}

fn loader(name: &str, rules: &Rules, library: &LibraryRules, finder: String) -> String {
    // Loggers call a library that is optional, so it reports nothing.
    let log_target = (!library.optional).then(|| format!("gpu_ffi::{}", rules.module));
    let fields = [
        format!("#[cfg(feature = \"log\")]\nlog_target: {log_target:?},"),
        format!("title: {:?},", library.name),
        format!("variable: {:?},", rules.variable("LIBRARY")),
        format!("entry_point: {:?},", library.entry_point),
        format!("advice: {:?},", library.advice),
        format!("needs_64_bits: {},", rules.needs_64_bits()),
        finder,
    ];
    enclosed(&format!("pub(crate) static {name}: Loader = Loader::new(&Api {{"), fields, "});")
}

/// The loaders of the libraries that come with the driver.
pub fn with_the_driver(all: &[Rules]) -> String {
    let mut text = String::from(
        "//! The loaders of the libraries that come with the driver.\n\n\
         use super::driver::WithTheDriver;\nuse super::file_name;\nuse super::parts::PartNames;\n\
         use crate::loader::state::{Api, Loader};\n\n",
    );
    for (rules, library) in all.iter().filter_map(|rules| Some((rules, rules.library.as_ref()?))) {
        let (api, Some(file)) = (&rules.api, &library.with_the_driver) else { continue };
        let fields = [
            format!("name: file_name({:?}, {:?}),", file.linux, file.windows),
            parts(library),
            format!("complete: super::{api}::complete,"),
        ];
        let feature = format!("feature = {api:?}");
        text += &format!(
            "#[cfg({})]\n",
            if api == DRIVER { format!("any({feature}, feature = \"search\")") } else { feature }
        );
        let finder = enclosed("finder: &WithTheDriver {", fields, "},").trim_end().to_owned();
        text += &loader(&format!("{}_LOADER", api.to_uppercase()), rules, library, finder);
    }
    text
}

fn of_the_toolkit(all: &[Rules]) -> impl Iterator<Item = (&Rules, &LibraryRules)> {
    all.iter().filter(|rules| rules.pins_libraries()).filter_map(|rules| Some((rules, rules.library.as_ref()?)))
}

pub fn components(all: &[Rules]) -> String {
    let variants =
        of_the_toolkit(all).map(|(rules, library)| format!("/// Stands for {}.\n{},", library.name, component(rules)));
    let start = "/// A library of the search, named after its feature.\n\
                 #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\n#[non_exhaustive]\npub enum Component";
    block(start, variants)
}

/// The descriptions of all the toolkit's libraries, since one may need another whose feature is off.
pub fn descriptions(all: &[Rules]) -> String {
    let mut text = String::from(
        "//! What the search knows of each of the toolkit's libraries.\n\n\
         use super::description::{Accepts, Description, FileName, NameTells, Need, Versions};\nuse super::component::Component;\n\
         use crate::loader::state::{Api, Loader};\nuse crate::nvidia::{file_name, parts::PartNames};\nuse crate::Version;\n\n",
    );
    let names = of_the_toolkit(all).map(|(rules, _)| format!("&{},", rules.api.to_uppercase()));
    text += &enclosed("/// In the order of `Component`.\npub(super) static ALL: &[&Description] = &[", names, "];");
    for (rules, library) in of_the_toolkit(all) {
        let name = rules.api.to_uppercase();
        text += &loader(&format!("{name}_LOADER"), rules, library, format!("finder: &{name},"));
        text += &description(rules, library, all);
    }
    text
}

fn component(rules: &Rules) -> String {
    rules.api[..1].to_uppercase() + &rules.api[1..]
}

fn description(rules: &Rules, library: &LibraryRules, all: &[Rules]) -> String {
    let file = |FileName { linux, windows, cuda }: &FileName| {
        let tells = match cuda {
            NameTells::Any => "Nothing".into(),
            NameTells::Unpinned | NameTells::Refused => format!("{cuda:?}"),
            NameTells::Major(_) | NameTells::Majors(_) => format!("Majors(&{:?})", cuda.majors()),
        };
        format!("FileName::new({linux:?}, {windows:?}, NameTells::{tells}),")
    };
    // One that is not pinned yet joins when it is.
    let is_pinned = |api: &String| all.iter().any(|rules| rules.api == *api);
    let foreseen = library.foresees.iter().filter(|api| is_pinned(api)).map(|api| format!("&{}", api.to_uppercase()));
    let needs = library.needs.iter().filter_map(|need| match need {
        Need::Library { library, linked, from, opened_from, for_output, any_release } if is_pinned(library) => {
            let linked_below =
                opened_from.map_or(if *linked { "u32::MAX" } else { "0" }.into(), |major| major.to_string());
            let fields = [
                format!("library: &{}", library.to_uppercase()),
                format!("from: {from}"),
                format!("linked_below: {linked_below}"),
                format!("is_for_output: {for_output}"),
                format!("any_release: {any_release}"),
            ];
            Some(format!("Need {{ {} }},", joined(fields)))
        }
        _ => None,
    });
    let versions = match &library.releases {
        Releases::Same => "versions: Versions::OfCuda,".into(),
        Releases::None => "versions: Versions::Apart,".into(),
        Releases::ByVersion(table) => {
            let rows =
                table.iter().map(|(own, cuda)| format!("({own:?}, Version::new({}, {})),", cuda.major, cuda.minor));
            list("versions: Versions::Own(&[", rows, "]),")
        }
    };
    let accepts = library.accepts.as_ref().map(|accepts| {
        let fields = [
            format!("function: {:?},", accepts.function),
            format!("versions: {}..{},", accepts.from, accepts.below),
            format!("why: {:?},", accepts.why),
        ];
        enclosed("accepts: Some(Accepts {", fields, "}),")
    });
    let name = rules.api.to_uppercase();
    let fields = [
        format!("component: Component::{},", component(rules)),
        format!("loader: &{name}_LOADER,"),
        list("files: &[", library.files.iter().map(file), "],"),
        format!("wheels: &{:?},", Vec::from_iter(&library.wheels)),
        format!("wheel_folders: &{:?},", library.wheel_folders),
        format!("own_tree: {:?},", library.own_tree),
        format!("subfolders: &{:?},", library.subfolders),
        format!("homes: &{:?},", library.homes),
        format!("program_files: {:?},", library.program_files),
        parts(library),
        list("needs: &[", needs, "],"),
        format!("foresees: &[{}],", joined(foreseen)),
        format!("follows_the_process: {},", library.follows_the_process),
        format!("oldest_entry_point: {:?},", library.oldest_entry_point),
        format!("tells_release: {:?},", library.tells_release),
        format!("built_for: {:?},", library.built_for),
        versions,
        accepts.unwrap_or("accepts: None,".into()),
    ];
    enclosed(&format!("pub(super) static {name}: Description = Description {{"), fields, "};")
}

fn parts(library: &LibraryRules) -> String {
    let kinds = [("vital", NeededBy::AllCalls), ("usual", NeededBy::SomeCalls), ("occasional", NeededBy::SomeReleases)];
    let fields = kinds.map(|(field, kind)| {
        let names = library.needs.iter().filter_map(|need| match need {
            Need::Part { part, windows, by } if *by == kind => Some(format!("file_name({part:?}, {windows:?}),")),
            _ => None,
        });
        list(&format!("{field}: &["), names, "],")
    });
    list("parts: PartNames {", fields.into_iter(), "},")
}

fn list(opening: &str, lines: impl Iterator<Item = String>, closing: &str) -> String {
    let text = enclosed(opening, lines, closing);
    if text.is_empty() { format!("{opening}{closing}") } else { text.trim_end().to_owned() }
}
