//! Run folders: nothing in them is lost, and nothing is left half written.

use std::time::Duration;

use crate::{Call, Desk, contents};

#[test]
fn repeating_a_run_prints_it_again() {
    let desk = Desk::new();
    let (first, second) =
        (desk.succeed("tournament --out run"), desk.succeed("tournament --out run"));
    assert_eq!(first.out, second.out);
    assert!(second.err.contains("already") && !first.err.contains("already"));
}

#[test]
fn a_deleted_file_comes_back_but_an_edited_one_is_kept() {
    let desk = Desk::new();
    desk.succeed("tournament --out run");
    let whole = contents(&desk.path("run"));
    std::fs::remove_file(desk.path("run/matches.csv")).unwrap();
    desk.succeed("tournament --out run");
    assert!(contents(&desk.path("run")) == whole);

    desk.write("run/matches.csv", "my notes");
    desk.refuse("tournament --out run", "matches.csv was changed");
    assert_eq!(desk.read("run/matches.csv"), "my notes");
}

#[test]
fn force_replaces_only_what_a_run_wrote() {
    let desk = Desk::new();
    desk.write("run/notes.txt", "mine");
    desk.refuse("tournament --out run", "is not empty");
    desk.succeed("tournament --out run --force --log-games --starts 5");
    desk.refuse("tournament --out run", "holds another run");
    desk.succeed("tournament --out run --force");
    let names: Vec<_> = contents(&desk.path("run")).into_keys().collect();
    assert_eq!(
        names,
        ["forfeits.csv", "matches.csv", "notes.txt", "report.html", "run.json", "standings.csv"]
    );

    desk.write("run/games.csv", "mine too");
    desk.refuse(
        "tournament --out run --force --log-games",
        "games.csv was not written by nim-arena",
    );
    assert_eq!(desk.read("run/games.csv"), "mine too");
}

#[test]
fn a_manifest_cannot_make_force_remove_a_file_elsewhere() {
    let desk = Desk::new();
    desk.write("precious.txt", "mine");
    desk.succeed("tournament --out run");
    desk.write(
        "run/run.json",
        desk.read("run/run.json").replace("\"matches.csv\"", "\"../precious.txt\""),
    );
    desk.refuse("tournament --out run --force", "lists a file outside its folder");
    assert_eq!(desk.read("precious.txt"), "mine");
}

#[test]
fn a_folder_that_cannot_be_made_is_refused() {
    let desk = Desk::new();
    desk.write("file", "");
    desk.refuse("tournament --out file/run", "cannot write to file/run");
}

#[test]
fn a_folder_takes_one_run_at_a_time_and_is_free_after_a_kill() {
    let desk = Desk::new();
    let mut endless = desk
        .command("tournament --out run --threads 1 --starts 100000000000 --log-games")
        .spawn()
        .unwrap();
    while !desk.path("run/.partial/games.csv").exists() {
        assert_eq!(endless.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(2));
    }
    let second = desk.call("tournament --out run --force");
    endless.kill().unwrap();
    endless.wait().unwrap();
    assert!(
        second.status == Some(2) && second.err.contains("another run is writing"),
        "{second:?}"
    );
    desk.succeed("tournament --out run --force");
    assert_eq!(contents(&desk.path("run")).len(), 5);
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_previous_run_whole() {
    let desk = Desk::new();
    desk.succeed("tournament --out run");
    let before = contents(&desk.path("run"));
    let call = desk.with_full_disk(100, "tournament --out run --force --log-games");
    assert!(call.status == Some(1) && call.err.contains("File too large"), "{call:?}");
    let mut after = contents(&desk.path("run"));
    after.retain(|name, _| !name.starts_with(".partial/"));
    assert!(after == before);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    for args in ["tournament --out run", "players", "solve 1 2 3"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let call = Call::from(desk.command(args).stdout(writer).output().unwrap());
        assert!(call.status == Some(0) && call.err.is_empty(), "{args}: {call:?}");
    }
    assert_eq!(desk.rows("run/standings.csv").len(), 3);
}
