//! The examples in the README and the docs work as they are written.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Call, Desk, PROGRAM, contents, project};

/// Each fenced block of a page, with the word after its opening fence.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn shell(desk: &Desk, script: &str) -> String {
    let search_path = format!(
        "{}:{}",
        Path::new(PROGRAM).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut command = Command::new("sh");
    command
        .args(["-ec", script])
        .current_dir(desk.path(""))
        .env("PATH", search_path)
        .env("NIM_ARENA_CACHE", crate::cache());
    let call = Call::from(command.output().unwrap());
    assert_eq!(call.status, Some(0), "{script}: {call:#?}");
    call.out
}

/// `sh` blocks must succeed, and `console` blocks must also print what they show. A `toml` block is
/// saved as `rubric.toml`. Blocks marked `bash` need a cluster or a network, and are run elsewhere.
#[test]
fn every_example_runs() {
    let pages = contents(&project("docs"))
        .into_keys()
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"));
    let mut examples = 0;
    for page in pages.chain(["README.md".to_owned()]) {
        let desk = Desk::new();
        for folder in ["results/reference", "strategies/examples", "tests/fixtures/mistaken"] {
            contents(&project(folder))
                .into_iter()
                .for_each(|(name, bytes)| desk.write(&format!("{folder}/{name}"), bytes));
        }
        for (kind, block) in blocks(&fs::read_to_string(project(&page)).unwrap()) {
            match kind {
                "toml" => desk.write("rubric.toml", block),
                "sh" if !block.starts_with("cargo") => drop(shell(&desk, block)),
                "console" => {
                    for (command, shown) in format!("\n{block}")
                        .split("\n$ ")
                        .skip(1)
                        .map(|part| part.split_once('\n').unwrap_or((part, "")))
                    {
                        assert_eq!(
                            shell(&desk, command).trim_end(),
                            shown.trim_end(),
                            "{page}: {command}"
                        );
                    }
                }
                _ => continue,
            }
            examples += 1;
        }
    }
    assert!(examples >= 8, "{examples}");
}

#[test]
fn completions_and_the_version_are_printed() {
    let desk = Desk::new();
    assert!(desk.succeed("completions bash").out.contains("--log-games"));
    assert_eq!(
        desk.succeed("--version").out.trim(),
        concat!("nim-arena ", env!("CARGO_PKG_VERSION"))
    );
}
