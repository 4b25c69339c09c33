//! `compare`

use crate::Folder;

#[test]
fn the_verdict_is_a_sentence_or_an_object() {
    let folder = Folder::new();
    for (args, verdict, words) in [
        (
            "greedy random",
            "a",
            "greedy is stronger than random head to head: greedy's win rate minus random's is +",
        ),
        (
            "random optimal",
            "b",
            "optimal is stronger than random head to head: optimal's win rate minus random's is +",
        ),
        (
            "optimal optimal",
            "equal",
            "optimal and optimal#2 are equal head to head, to within 1 point:",
        ),
        (
            "noisy:0.1 noisy:0.11 --against random --starts 40",
            "undecided",
            "It is undecided whether",
        ),
    ] {
        assert!(folder.succeed(&format!("compare {args}")).out.starts_with(words), "{args}");
        let json: serde_json::Value =
            serde_json::from_str(&folder.succeed(&format!("compare {args} --json")).out).unwrap();
        let [low, difference, high] =
            ["ci_low", "difference", "ci_high"].map(|key| json[key].as_f64().unwrap());
        assert!(
            json["verdict"] == verdict
                && json["games"].as_u64() > Some(0)
                && low <= difference
                && difference <= high,
            "{json}"
        );
    }
    folder.refuse("compare random greedy --margin 100", "points from 0");
}

#[cfg(target_os = "linux")]
#[test]
fn a_submission_that_hangs_loses_the_comparison() {
    let folder = Folder::new();
    folder.write("hangs.py", crate::submissions::python("", "while True: pass"));
    let sentence = folder.succeed("compare hangs.py random --time-limit 0.05").out;
    assert!(
        sentence.starts_with("random is stronger than hangs") && sentence.contains("disqualified"),
        "{sentence}"
    );
}
