//! Makes one type of two structs or enums that a header spells out separately, and a later header unites.

use crate::model::{Kind, Record, Release, Type};
use anyhow::{Result, ensure};
use pins::config::Rules;

pub fn unite(rules: &Rules, release: &mut Release) -> Result<()> {
    let twins: Vec<_> =
        release.types.keys().filter_map(|name| Some((name.clone(), rules.twins.get(name)?.clone()))).collect();
    for (twin, original) in twins {
        let are_alike = match (release.kind(&twin), release.kind(&original)) {
            (Some(Kind::Record(one)), Some(Kind::Record(other))) => are_alike(one, other),
            (Some(Kind::Enum { signed }), Some(Kind::Enum { signed: other })) => signed == other,
            // This release has united them itself.
            _ if release.canonical(&Type::from_name(&twin)) == release.canonical(&Type::from_name(&original)) => {
                continue;
            }
            _ => false,
        };
        if !are_alike && rules.superseded.has(&twin) {
            continue;
        }
        ensure!(
            are_alike,
            "[twins] in {}: {twin} does not have the members and the layout of {original}",
            rules.file()
        );
        release.types[&twin].def.kind = Kind::Alias(Type::Named(original.clone()));
        for item in release.constants.values_mut().filter(|item| item.def.ty.name() == Some(&twin)) {
            item.def.enumerator = false;
        }
        release.twins.insert(twin, original);
    }
    Ok(())
}

fn are_alike(one: &Record, other: &Record) -> bool {
    let [ours, theirs] =
        [one, other].map(|record| record.fields().map(|field| (&field.name, &field.ty, &field.places)));
    one.layouts == other.layouts && ours.eq(theirs)
}
