//! Turns the players named on the command line into entrants.

use std::collections::HashMap;

use nim_arena::store::Entry;
use nim_arena::{Player, builtin};

use super::failure::wrong_call;

/// The players and a gauntlet's opponents, each ordered by name. A second copy of a built-in is
/// `optimal#2`.
pub fn entries(specs: [&[String]; 2]) -> anyhow::Result<[Vec<Entry>; 2]> {
    let mut copies = HashMap::<String, usize>::new();
    let mut lists = [Vec::new(), Vec::new()];
    for (specs, list) in specs.into_iter().zip(&mut lists) {
        for spec in specs {
            let builtin = builtin::player(spec).map_err(wrong_call)?.name().to_owned();
            let copy = *copies.entry(builtin.clone()).and_modify(|count| *count += 1).or_insert(1);
            let name = if copy == 1 { builtin.clone() } else { format!("{builtin}#{copy}") };
            list.push(Entry { name, builtin });
        }
        list.sort_by(|a, b| a.name.cmp(&b.name));
    }
    Ok(lists)
}

pub fn player(entry: &Entry) -> anyhow::Result<Player> {
    Ok(builtin::player(&entry.builtin)?.renamed(&entry.name))
}
