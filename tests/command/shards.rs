//! `--shard` and `merge`

use crate::{Desk, contents};

fn assert_merges(desk: &Desk, args: &str, counts: &[u32]) {
    desk.succeed(&format!("tournament {args} --out whole --force"));
    for &count in counts {
        let folders: Vec<_> =
            (1..=count).rev().map(|index| format!("shard-{index}-{count}")).collect();
        for (folder, index) in folders.iter().zip((1..=count).rev()) {
            desk.succeed(&format!(
                "tournament {args} --shard {index}/{count} --out {folder} --force"
            ));
        }
        desk.succeed(&format!("merge {} --out merged --force", folders.join(" ")));
        assert!(
            contents(&desk.path("merged")) == contents(&desk.path("whole")),
            "{args}, {count} ways"
        );
    }
}

#[test]
fn merged_shards_are_the_bytes_of_the_whole_run() {
    let desk = Desk::new();
    assert_merges(&desk, "random greedy optimal noisy:0.2 --starts 5003", &[2, 3, 7]);
    assert_merges(&desk, "uniform --against random --game wythoff --starts 5 --log-games", &[1, 7]);
    assert_merges(&desk, &format!("{}--starts 7 --log-games", "random ".repeat(35)), &[3]);
    assert_merges(&desk, "random greedy --starts 1000 --log-games", &[7]);
    let sizes = (1..=7).map(|index| desk.rows(&format!("shard-{index}-7/games.csv")).len());
    assert!(sizes.into_iter().all(|games| games == 284 || games == 286));
}

#[cfg(target_os = "linux")]
#[test]
fn shards_agree_on_submissions_their_faults_and_who_is_disqualified() {
    use crate::submissions::{cpp, python};
    let desk = Desk::new();
    desk.write("bots/faulty.cpp", cpp("", "if (a[0] == 3) return;"));
    desk.write(
        "bots/lucky.py",
        python("import random", "if a[0]: return 0, random.randint(1, a[0])"),
    );
    desk.write("bots/broken.cpp", cpp("", "oops"));
    assert_merges(&desk, "bots random --starts 100 --log-games", &[2, 3, 7]);

    // Each shard sees it hang three times, which only together are too many.
    desk.write("hangs.cpp", cpp("", "while (a[0] == 9) {}"));
    let args = "hangs.cpp --against greedy --position 9,1,1,1 --position 1,2,3,4 \
        --starts 12 --time-limit 0.05 --log-games";
    assert_merges(&desk, args, &[2]);
    assert_eq!(desk.rows("merged/forfeits.csv")[0]["reason"], "disqualified");
}

#[test]
fn missing_repeated_and_mismatched_shards_are_named() {
    let desk = Desk::new();
    for (folder, args) in [
        ("a", "1/3"),
        ("b", "2/3"),
        ("c", "3/3"),
        ("twin", "2/3"),
        ("seed", "3/3 --seed 1"),
        ("half", "2/2"),
    ] {
        desk.succeed(&format!("tournament --starts 30 --out {folder} --shard {args}"));
    }
    desk.succeed("tournament --starts 30 --out whole");
    desk.refuse("merge a c --out merged", "shard 2/3 is missing");
    desk.refuse("merge a b twin c --out merged", "shard 2/3 is repeated, in b and twin");
    desk.refuse("merge a b seed --out merged", "seed does not match a: they differ in seed");
    desk.refuse("merge a half c --out merged", "it is shard 2/2");
    desk.refuse("merge whole --out merged", "not a shard");
    desk.refuse("merge a b c --out a --force", "one of the shards");
    desk.refuse("tournament --shard 0/3", "I from 1 to N");
    assert!(desk.succeed("reproduce b").out.starts_with("identical"));
    desk.write("b/shard.json", "{}");
    desk.refuse("merge a b c --out merged", "shard.json in b is missing or was changed");
    assert!(!desk.path("merged").exists());
}
