//! A module's functions for loading, and its answers to a call that cannot be made.

use super::{absent, block, docs, joined};
use crate::merge::Bindings;

/// They go through the `LOADER` that the module's own `mod.rs` names.
pub fn of_module(api: &Bindings) -> String {
    let rules = api.rules;
    let (Some(library), Some(status)) = (&rules.library, &rules.status) else { return String::new() };
    let mut text = format!("pub(super) use crate::{}::LOADER;\n\n", rules.module);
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
