//! What `run.json` records of each submission's build, and what a run says of that.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::grade::SampleSizes;
use crate::report::text::{indented, one_line};
use crate::report::{REAL_TIME, STARTED_ONCE};
use crate::submission::{BuildNotes, Prepared, Rejection, StartUp};

/// By the names of the submissions.
pub(super) type Builds = BTreeMap<String, BuildRecord>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BuildRecord {
    #[serde(flatten)]
    pub notes: BuildNotes,
    /// Why it did not play, if it did not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rejection: Option<Rejection>,
    /// When its start-up ran, if that uses a random number or a clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_up: Option<StartUp>,
    /// Whether any of its games was given real time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub real_time: bool,
    /// If a grading's CPU budget did not reach all: for each set of rules, how much of each part it
    /// did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sample: Vec<Option<SampleSizes>>,
}

impl BuildRecord {
    pub fn of(prepared: &Prepared) -> Self {
        Self {
            notes: BuildNotes { warnings: String::new(), ..prepared.notes.clone() },
            rejection: prepared.player.clone().err(),
            start_up: prepared.start_up,
            real_time: prepared.sharing().had_real_time,
            sample: Vec::new(),
        }
    }

    /// How the machine differs for this submission since an `earlier` build, if it does.
    pub fn change_since(&self, name: &str, earlier: &Self, knows_packages: bool) -> Option<String> {
        let (old, new) = (&earlier.notes, &self.notes);
        let list = |packages: &[String]| {
            if packages.is_empty() { "no package".to_owned() } else { packages.join(", ") }
        };
        let first_line =
            |why: &Rejection| why.message.lines().next().unwrap_or_default().to_owned();
        match (&earlier.rejection, &self.rejection) {
            _ if old.toolchain != new.toolchain => Some(format!(
                "another compiler or interpreter: {name} was built with '{}', and now with '{}'",
                old.toolchain, new.toolchain
            )),
            (None, Some(why)) => Some(format!(
                "something is missing here: {name} could be run then, but not now ({})",
                first_line(why)
            )),
            (Some(why), None) => Some(format!(
                "something was missing then: {name} can be run now, but could not then ({})",
                first_line(why)
            )),
            _ if knows_packages && old.packages != new.packages => Some(format!(
                "a package is missing or has changed: {name} imported {}, and now {}",
                list(&old.packages),
                list(&new.packages)
            )),
            _ => None,
        }
    }
}

/// Adds what another part of the same run saw: a shard, or the part before an interruption.
pub(super) fn add_part(builds: &mut Builds, part: &Builds) {
    for (name, build) in builds {
        build.real_time |= part.get(name).is_some_and(|other| other.real_time);
    }
}

/// A note for each submission that does not play or was repaired.
pub(super) fn notes_on_building(builds: &Builds) -> impl Iterator<Item = String> {
    builds.iter().filter_map(|(name, BuildRecord { notes, rejection, .. })| {
        let name = one_line(name);
        if let Some(rejection) = rejection {
            let reason = indented(&rejection.to_string().lines().take(12).join("\n"));
            return Some(format!("warning: {name} does not play:\n{reason}"));
        }
        let repairs = notes.all_repairs().join("; ");
        (!repairs.is_empty()).then(|| format!("note: {name}: {repairs}"))
    })
}

/// A note for each submission whose games do not follow from their own keys alone.
pub(super) fn notes_on_playing(builds: &Builds) -> impl Iterator<Item = String> {
    let played = builds.iter().filter(|(_, build)| build.rejection.is_none());
    played.flat_map(|(name, build)| {
        let once = (build.start_up == Some(StartUp::Once)).then_some(STARTED_ONCE);
        let facts = once.into_iter().chain(build.real_time.then_some(REAL_TIME));
        facts.map(|fact| format!("note: {}: {fact}", one_line(name)))
    })
}
