//! Maps that are quick to compile.

use std::collections::BTreeMap;

/// As `collect`, which compiles a whole sort anew for each place that calls it.
pub(crate) fn map_of<K: Ord, V>(entries: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}
