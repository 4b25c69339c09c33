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
    let folder = Path::new(PROGRAM).parent().unwrap();
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(desk.path(""));
    command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    let call = Call::from(command.env("NIM_ARENA_CACHE", crate::cache()).output().unwrap());
    assert_eq!(call.status, Some(0), "{script}: {call:#?}");
    call.out
}

/// Each command after a `$` must print what follows it.
fn check_console(desk: &Desk, block: &str) {
    for part in format!("\n{block}").split("\n$ ").skip(1) {
        let (command, shown) = part.split_once('\n').unwrap_or((part, ""));
        assert_eq!(shell(desk, command).trim_end(), shown.trim_end(), "{command}");
    }
}

/// `sh` blocks must succeed, and `console` blocks must also print what they show. A `toml` block is
/// saved as `rubric.toml`. Blocks marked `bash` need a cluster or a network, and are run elsewhere.
#[test]
fn every_example_runs() {
    let mut pages = contents(&project("docs"));
    pages.retain(|name, _| name.ends_with(".md"));
    let mut examples = 0;
    for page in pages.into_values().chain([fs::read(project("README.md")).unwrap()]) {
        let desk = Desk::new();
        for folder in ["results/reference", "strategies/examples", "tests/fixtures/mistaken"] {
            desk.copy(folder, folder);
        }
        for (kind, block) in blocks(str::from_utf8(&page).unwrap()) {
            match kind {
                "toml" => desk.write("rubric.toml", block),
                "sh" if !block.starts_with("cargo") => drop(shell(&desk, block)),
                "console" => check_console(&desk, block),
                _ => continue,
            }
            examples += 1;
        }
    }
    assert!(examples >= 8, "{examples}");
}

#[test]
fn no_color_turns_colour_off() {
    let desk = Desk::new();
    let has_colour = |no_color| {
        let mut command = desk.command("--help");
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert!(has_colour("") && !has_colour("1"));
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
