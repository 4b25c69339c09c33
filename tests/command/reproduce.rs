//! `reproduce`

use crate::{Desk, contents, project};

#[track_caller]
fn assert_differs(desk: &Desk, words: &[&str]) {
    let before = contents(&desk.path("run"));
    let call = desk.call("reproduce run");
    assert!(
        call.status == Some(1)
            && call.out.starts_with("different")
            && words.iter().all(|word| call.out.contains(word)),
        "{call:#?}"
    );
    assert!(contents(&desk.path("run")) == before);
}

#[test]
fn the_reference_run_is_reproduced() {
    assert!(
        Desk::new()
            .command("reproduce")
            .arg(project("results/reference"))
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn an_edited_file_or_setting_is_named() {
    let desk = Desk::new();
    desk.succeed("tournament --starts 100 --out run");
    let standings = desk.read("run/standings.csv");
    desk.write("run/standings.csv", standings.replace("2,greedy", "1,greedy"));
    assert_differs(
        &desk,
        &["standings.csv, line 3", "saved: 1,greedy", "now:   2,greedy", "edited after the run"],
    );
    desk.write("run/standings.csv", standings);
    desk.write("run/run.json", desk.read("run/run.json").replace("\"seed\": 42", "\"seed\": 43"));
    assert_differs(&desk, &["matches.csv, line", "the settings in run.json were edited"]);
}

#[cfg(target_os = "linux")]
mod with_submissions {
    use super::*;
    use crate::submissions::python;

    #[test]
    fn a_bot_that_ignores_its_seed_or_another_toolchain_is_named() {
        let desk = Desk::new();
        desk.write("sound.py", python("", ""));
        desk.succeed("tournament sound.py random --starts 100 --out run");
        std::fs::remove_file(desk.path("sound.py")).unwrap();
        assert!(desk.succeed("reproduce run").out.starts_with("identical"));
        desk.write("run/sources/sound/sound.py", "");
        assert_differs(&desk, &["sources/sound/sound.py", "edited"]);

        desk.write(
            "wild.py",
            python("", "if a[0]: return 0, 1 + open('/dev/urandom', 'rb').read(1)[0] % a[0]"),
        );
        desk.succeed("tournament wild.py random --starts 50 --log-games --out run --force");
        assert_differs(&desk, &["games.csv, line", "wild ignores its seed"]);
        desk.write("run/run.json", desk.read("run/run.json").replace("Python 3", "Python 2"));
        assert_differs(&desk, &["another compiler or interpreter: wild was built with 'Python 2"]);
    }

    #[test]
    fn a_strangers_folder_reaches_nothing_outside_it() {
        let desk = Desk::new();
        let touched = desk.path("touched");
        desk.write("bot.py", python("", &format!("open({touched:?}, 'w')")));
        desk.succeed("tournament bot.py random --starts 1 --no-sandbox --out run");
        std::fs::remove_file(&touched).unwrap();
        assert_differs(&desk, &[]);
        assert!(!touched.exists());

        let manifest = desk.read("run/run.json");
        desk.write(
            "run/run.json",
            manifest.replace("\"folder\": \"sources/bot\"", "\"folder\": \"..\""),
        );
        desk.refuse("reproduce run", "outside its folder");
        desk.write("run/run.json", manifest);
        desk.write("secret.txt", "TOP_SECRET");
        for file in ["run/matches.csv", "run/sources/bot/bot.py"] {
            std::fs::remove_file(desk.path(file)).unwrap();
            std::os::unix::fs::symlink(desk.path("secret.txt"), desk.path(file)).unwrap();
            let call = desk.call("reproduce run");
            assert!(
                call.status == Some(1) && !format!("{call:?}").contains("TOP_SECRET"),
                "{call:?}"
            );
        }
    }
}

#[test]
fn a_mangled_manifest_is_refused_or_reported_but_never_a_panic() {
    let desk = Desk::new();
    desk.succeed("tournament random noisy:0.5 --position 1,2 --starts 3 --shard 1/2 --out run");
    let manifest = desk.read("run/run.json");
    let lines: Vec<_> = manifest.lines().collect();
    let mut rng = nim_arena::GameRng::new(1);
    for _ in 0..150 {
        let values = [
            "0", "-1", "17", "1e99", "null", "true", "\"\"", "\"../x\"", "[]", "[[]]", "[9,1]",
            "{}", "\"0/0\"",
        ];
        let (line, value) = (
            lines[rng.below(lines.len() as u32) as usize],
            values[rng.below(values.len() as u32) as usize],
        );
        let key = line.split_once(':').map_or(String::new(), |(key, _)| format!("{key}:"));
        desk.write(
            "run/run.json",
            manifest.replacen(
                line,
                &format!("{key}{value}{}", if line.ends_with(',') { "," } else { "" }),
                1,
            ),
        );
        for command in ["reproduce run", "replay run random noisy:0.5", "merge run --out merged"] {
            let call = desk.call(command);
            assert!(
                matches!(call.status, Some(0..=2)) && !call.err.contains("panicked"),
                "{line} as {value}: {call:?}"
            );
        }
    }
}
