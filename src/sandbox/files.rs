//! The files that a confined process can open.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    path_beneath_rules,
};

use super::{LIBRARY_PATH, Profile, Sandbox};

/// Older kernels enforce the part that they know, and seccomp covers the rest.
const VERSION: ABI = ABI::V5;

/// Not all of `/usr`: containers often keep the user's project in `/usr/src`.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/etc/ld.so.cache",
    "/etc/ssl/openssl.cnf",
    "/dev/urandom",
    "/dev/zero",
];

pub(super) fn ruleset(sandbox: &Sandbox) -> io::Result<OwnedFd> {
    let missing = || io::Error::new(io::ErrorKind::Unsupported, "the kernel has no Landlock");
    build(sandbox).map_err(io::Error::other)?.ok_or_else(missing)
}

fn build(sandbox: &Sandbox) -> Result<Option<OwnedFd>, RulesetError> {
    let (read, all) = (AccessFs::from_read(VERSION), AccessFs::from_all(VERSION));
    let own = sandbox.readable.iter().chain(&*LIBRARY_PATH);
    let readable = SYSTEM.iter().map(Path::new).chain(own.map(AsRef::as_ref));
    let in_folder = if matches!(sandbox.profile, Profile::Compiler { .. }) { all } else { read };
    let ruleset = Ruleset::default()
        .handle_access(all)?
        .create()?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules(&sandbox.listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules([&sandbox.folder], in_folder))?
        .add_rules(path_beneath_rules(["/dev/null"], all))?;
    Ok(ruleset.into())
}
