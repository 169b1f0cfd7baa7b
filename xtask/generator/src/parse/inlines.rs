//! Reads the `static inline` functions, which bindgen leaves out.

use super::scan::{Form, Mention, Scan};
use super::{Problems, skip_it};
use crate::model::{Argument, Inline, Item, Param, Release, Signature};
use pins::config::Rules;

pub fn read(rules: &Rules, scan: &Scan, release: &mut Release, problems: &mut Problems) {
    let definitions = scan.mentions.iter().filter(|mention| mention.form == Form::Definition);
    for mention @ Mention { name, header, .. } in definitions.filter(|mention| !rules.skip.has(&mention.name)) {
        match forwarder(mention, release) {
            // A C++ overload of an export. Rust has one function for a name, and that is the export.
            _ if release.functions.contains_key(name) => {}
            // Like a macro, it is only another name for an export. A later release may then export the name itself.
            Some(inline) if only_renames(&inline) => drop(release.redirects.insert(name.clone(), inline.callee)),
            Some(inline) => drop(release.inlines.insert(name.clone(), Item::new(inline, 0))),
            None => problems.add(
                name,
                format!(
                    "{header}: the inline function {name} does more than pass its parameters on. {}",
                    skip_it(rules)
                ),
            ),
        }
    }
}

fn only_renames(inline: &Inline) -> bool {
    inline.signature.params.iter().map(|param| Argument::Param(param.name.clone())).eq(inline.arguments.iter().cloned())
}

/// Recognises `name(A a, B b) { return callee(a, sizeof(*a), b); }`. The parameters take their
/// types from the callee, and the C probe checks the result against the header.
fn forwarder(mention: &Mention, release: &Release) -> Option<Inline> {
    let (head, call) = mention.text.strip_suffix(" ) ; }")?.split_once(" ) { return ")?;
    let (callee, arguments) = call.split_once(" ( ")?;
    let arguments = arguments.split(" , ").map(|argument| match argument.strip_prefix("sizeof ( * ") {
        Some(rest) => Argument::SizeOfPointee(rest.trim_end_matches(" )").to_owned()),
        None => Argument::Param(argument.to_owned()),
    });
    let arguments: Vec<_> = arguments.collect();
    let target = &release.functions.get(callee).filter(|item| item.def.params.len() == arguments.len())?.def;
    let declared = head.split_once(" ( ")?.1.split(" , ").filter_map(|param| param.rsplit(' ').next());
    let params = declared.map(|name| {
        let at = arguments.iter().position(|argument| *argument == Argument::Param(name.to_owned()))?;
        Some(Param { name: name.to_owned(), ty: target.params[at].ty.clone() })
    });
    let signature = Signature { params: params.collect::<Option<_>>()?, returns: target.returns.clone() };
    let is_param = |(Argument::Param(name) | Argument::SizeOfPointee(name)): &Argument| {
        signature.params.iter().any(|param| param.name == *name)
    };
    arguments.iter().all(is_param).then(|| Inline { signature, callee: callee.to_owned(), arguments })
}
