//! Compiles a Rust submission with plain `rustc`.

use std::io;
use std::path::PathBuf;

use super::Site;
use super::cache::Key;
use super::native::{Compiled, LIBRARY};
use super::tool::Tool;
use crate::digest::sha256_of_parts;
use crate::submission::{BuildNotes, Solution, WorkshopError, workspace};

/// The crate that submissions see as `nim_arena`.
const PRELUDE: [(&str, &str); 6] = [
    ("lib.rs", include_str!("../hosts/prelude.rs")),
    ("game/moves.rs", include_str!("../../game/moves.rs")),
    ("game/position.rs", include_str!("../../game/position.rs")),
    ("game/rules.rs", include_str!("../../game/rules.rs")),
    ("strategy/contract.rs", include_str!("../../strategy/contract.rs")),
    ("strategy/rng.rs", include_str!("../../strategy/rng.rs")),
];
const PRELUDE_FILE: &str = "libnim_arena.rlib";
const REMEDY: &str = "Rust submissions need Rust 1.91 or later, from https://rustup.rs";
const GLUE: &str = include_str!("../hosts/glue.rs");
const LINKER_SCRIPT: &str = include_str!("../hosts/rust.ld");
const FLAGS: [&str; 4] =
    ["-Copt-level=3", "-Ccodegen-units=1", "-Cstrip=symbols", "--cap-lints=allow"];

pub(super) struct Rust {
    compiler: Tool,
    version: String,
    identity: String,
    prelude: PathBuf,
}

impl Rust {
    pub fn find(site: &Site) -> Result<Self, WorkshopError> {
        let mut compiler = Tool::find("rustc", REMEDY)?;
        compiler.relocate(PathBuf::from(compiler.ask(&["--print", "sysroot"])?).join("bin/rustc"));
        let version = compiler.ask(&["--version"])?;
        let inputs = [&version, GLUE, LINKER_SCRIPT].into_iter().chain(FLAGS);
        let identity = sha256_of_parts(inputs.chain(PRELUDE.map(|(_, text)| text)));
        let folder = site.workspace.folder()?;
        let ((), prelude) = site.cache.get_or_make(&Key::of(&[&identity]), || {
            workspace::write_all(&folder, &PRELUDE)?;
            let no_paths = format!("--remap-path-prefix={}=", folder.display());
            let own = ["--edition=2024", "--crate-name=nim_arena", "--crate-type=rlib", &no_paths];
            let args = [&FLAGS[..], &own, &["lib.rs"]].concat();
            compiler.build_own(site, &folder, &args, PRELUDE_FILE).map(|prelude| ((), prelude))
        })?;
        let prelude = workspace::write(&folder, PRELUDE_FILE, prelude)?;
        Ok(Self { compiler, version, identity, prelude })
    }

    pub fn compile(&self, site: &Site, solution: &Solution) -> io::Result<Compiled> {
        Compiled::cached(site, &Key::of(&[&self.identity, &solution.hash()]), || {
            let current = self.compile_as(site, solution, "--edition=2024")?;
            if current.errors.is_none() || current.hit_limit {
                return Ok(current);
            }
            let earlier = self.compile_as(site, solution, "--edition=2021")?;
            Ok(if earlier.errors.is_none() { earlier } else { current })
        })
    }

    fn compile_as(&self, site: &Site, solution: &Solution, edition: &str) -> io::Result<Compiled> {
        let (folder, entry) = (site.lay_out(solution, str::to_owned)?, solution.entry());
        workspace::write(&folder, &entry.path, format!("{}\n{GLUE}", entry.text()))?;
        workspace::write(&folder, "nim_arena.ld", LINKER_SCRIPT)?;
        let flags = [&FLAGS[..], &[edition]].concat();
        let prelude = format!("--extern=nim_arena={}", self.prelude.display());
        let args = [
            "--crate-name=submission",
            "--crate-type=cdylib",
            "-Clink-arg=-Wl,-T,nim_arena.ld",
            &prelude,
            "-o",
            LIBRARY,
            "--",
            &entry.path,
        ];
        let said =
            self.compiler.run(site, &folder, &[&self.prelude], &[&flags[..], &args].concat())?;
        let flags = flags.into_iter().map(str::to_owned).collect();
        let notes = BuildNotes { toolchain: self.version.clone(), flags, ..BuildNotes::default() };
        Compiled::collect(&folder, notes, said)
    }
}
