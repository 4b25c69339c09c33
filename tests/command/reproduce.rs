//! `reproduce`

use crate::{Folder, contents, project};

#[track_caller]
fn assert_differs(folder: &Folder, words: &[&str]) {
    let before = contents(&folder.path("run"));
    let call = folder.call("reproduce run");
    assert!(
        call.status == Some(1)
            && call.out.starts_with("different")
            && words.iter().all(|word| call.out.contains(word)),
        "{call:#?}"
    );
    assert!(contents(&folder.path("run")) == before);
}

#[test]
fn the_reference_run_is_reproduced() {
    assert!(
        Folder::new()
            .command("reproduce")
            .arg(project("results/reference"))
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn an_edited_file_or_setting_is_named() {
    let folder = Folder::new();
    folder.succeed("tournament --starts 100 --out run");
    let standings = folder.read("run/standings.csv");
    folder.write("run/standings.csv", standings.replace("2,greedy", "1,greedy"));
    assert_differs(
        &folder,
        &["standings.csv, line 3", "saved: 1,greedy", "now:   2,greedy", "edited after the run"],
    );
    folder.write("run/standings.csv", standings);
    folder
        .write("run/run.json", folder.read("run/run.json").replace("\"seed\": 42", "\"seed\": 43"));
    assert_differs(&folder, &["matches.csv, line", "the settings in run.json were edited"]);
}

#[cfg(target_os = "linux")]
mod with_submissions {
    use super::*;
    use crate::submissions::python;

    #[test]
    fn a_bot_that_ignores_its_seed_or_another_toolchain_is_named() {
        let folder = Folder::new();
        folder.write("sound.py", python("", ""));
        folder.succeed("tournament sound.py random --starts 100 --out run");
        std::fs::remove_file(folder.path("sound.py")).unwrap();
        assert!(folder.succeed("reproduce run").out.starts_with("identical"));
        folder.write("run/sources/sound/sound.py", "");
        assert_differs(&folder, &["sources/sound/sound.py", "edited"]);

        folder.write(
            "wild.py",
            python("", "if a[0]: return 0, 1 + open('/dev/urandom', 'rb').read(1)[0] % a[0]"),
        );
        folder.succeed("tournament wild.py random --starts 50 --log-games --out run --force");
        assert_differs(&folder, &["games.csv, line", "wild ignores its seed"]);
        folder.write("run/run.json", folder.read("run/run.json").replace("Python 3", "Python 2"));
        assert_differs(
            &folder,
            &["another compiler or interpreter: wild was built with 'Python 2"],
        );
    }

    #[test]
    fn a_strangers_folder_reaches_nothing_outside_it() {
        let folder = Folder::new();
        let touched = folder.path("touched");
        folder.write("bot.py", python("", &format!("open({touched:?}, 'w')")));
        folder.succeed("tournament bot.py random --starts 1 --no-sandbox --out run");
        std::fs::remove_file(&touched).unwrap();
        assert_differs(&folder, &[]);
        assert!(!touched.exists());

        let manifest = folder.read("run/run.json");
        folder.write(
            "run/run.json",
            manifest.replace("\"folder\": \"sources/bot\"", "\"folder\": \"..\""),
        );
        folder.refuse("reproduce run", "outside its folder");
        folder.write("run/run.json", manifest);
        folder.write("secret.txt", "TOP_SECRET");
        for file in ["run/matches.csv", "run/sources/bot/bot.py"] {
            std::fs::remove_file(folder.path(file)).unwrap();
            std::os::unix::fs::symlink(folder.path("secret.txt"), folder.path(file)).unwrap();
            let call = folder.call("reproduce run");
            assert!(
                call.status == Some(1) && !format!("{call:?}").contains("TOP_SECRET"),
                "{call:?}"
            );
        }
    }
}

#[test]
fn a_mangled_manifest_is_refused_or_reported_but_never_a_panic() {
    let folder = Folder::new();
    folder.succeed("tournament random noisy:0.5 --position 1,2 --starts 3 --shard 1/2 --out run");
    let manifest = folder.read("run/run.json");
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
        folder.write(
            "run/run.json",
            manifest.replacen(
                line,
                &format!("{key}{value}{}", if line.ends_with(',') { "," } else { "" }),
                1,
            ),
        );
        for command in ["reproduce run", "replay run random noisy:0.5", "merge run --out merged"] {
            let call = folder.call(command);
            assert!(
                matches!(call.status, Some(0..=2)) && !call.err.contains("panicked"),
                "{line} as {value}: {call:?}"
            );
        }
    }
}
