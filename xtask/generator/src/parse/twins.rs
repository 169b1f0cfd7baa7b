//! Makes one type of two structs that a header spells out separately, and a later header unites.

use crate::config::Rules;
use crate::model::{Kind, Record, Release, Type};
use anyhow::{Result, ensure};

pub fn unite(rules: &Rules, release: &mut Release) -> Result<()> {
    let twins: Vec<_> =
        release.types.keys().filter_map(|name| Some((name.clone(), rules.twins.get(name)?.clone()))).collect();
    for (twin, original) in twins {
        let are_alike =
            release.record(&twin).zip(release.record(&original)).is_some_and(|(one, other)| are_alike(one, other));
        ensure!(
            are_alike,
            "[twins] in {}: {twin} does not have the members and the layout of {original}",
            rules.file()
        );
        release.types[&twin].def.kind = Kind::Alias(Type::Named(original.clone()));
        release.twins.insert(twin, original);
    }
    Ok(())
}

fn are_alike(one: &Record, other: &Record) -> bool {
    let [ours, theirs] =
        [one, other].map(|record| record.fields().map(|field| (&field.name, &field.ty, &field.places)));
    one.layouts == other.layouts && ours.eq(theirs)
}
