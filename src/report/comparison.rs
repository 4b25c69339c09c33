//! A comparison's verdict, for people and for programs.

use serde_json::json;

use super::text::{counted, one_line};
use crate::compare::{Comparison, Outcome, Verdict};
use crate::referee::{Player, TIMEOUTS_ALLOWED};

/// The verdict in a sentence, with the difference and its interval.
pub fn comparison_sentence(comparison: &Comparison, outcome: &Outcome) -> String {
    let [a, b] = comparison.players.each_ref().map(|player| one_line(player.name()));
    let names: Vec<_> = comparison.opponents.iter().map(|player| one_line(player.name())).collect();
    let setting = match &names[..] {
        [] => "head to head".to_owned(),
        names if names.len() > 4 => format!("against {} opponents", names.len()),
        names => format!("against {}", names.join(", ")),
    };
    let (ahead, behind, sign) =
        if outcome.verdict == Verdict::B { (&b, &a, -1.0) } else { (&a, &b, 1.0) };
    let claim = match outcome.verdict {
        Verdict::A | Verdict::B => format!("{ahead} is stronger than {behind} {setting}"),
        Verdict::Equal => {
            format!("{a} and {b} are equal {setting}, to within {}", points(comparison.margin))
        }
        Verdict::Undecided => format!("It is undecided whether {a} or {b} is stronger {setting}"),
    };
    if let Some(name) = &outcome.disqualified {
        return format!(
            "{claim}: {} ran out of time in more than {TIMEOUTS_ALLOWED} games, and is disqualified.",
            one_line(name)
        );
    }
    let [low, high] = if sign > 0.0 {
        [outcome.interval.low, outcome.interval.high]
    } else {
        [-outcome.interval.high, -outcome.interval.low]
    };
    let forfeits = [&a, &b].into_iter().zip(outcome.forfeits).filter(|&(_, games)| games > 0);
    format!(
        "{claim}: {ahead}'s win rate less {behind}'s is {:+.2} points (95% interval {:+.2} to {:+.2}) after {}.{}",
        100.0 * sign * outcome.difference + 0.0,
        (1e4 * low).floor() / 100.0,
        (1e4 * high).ceil() / 100.0,
        counted(outcome.games, "game"),
        forfeits
            .map(|(name, games)| format!(" {name} forfeited {}.", counted(games, "game")))
            .collect::<String>(),
    )
}

fn points(share: f64) -> String {
    let points = (1e8 * share).round() / 1e6;
    format!("{points} point{}", if points == 1.0 { "" } else { "s" })
}

/// One JSON object. Rates are fractions, and the difference is A's less B's.
pub fn comparison_json(comparison: &Comparison, outcome: &Outcome) -> String {
    json!({
        "verdict": outcome.verdict,
        "a": comparison.players[0].name(),
        "b": comparison.players[1].name(),
        "against": comparison.opponents.iter().map(Player::name).collect::<Vec<_>>(),
        "games": outcome.games,
        "difference": outcome.difference,
        "ci_low": outcome.interval.low,
        "ci_high": outcome.interval.high,
        "margin": comparison.margin,
        "forfeits": outcome.forfeits,
        "disqualified": outcome.disqualified,
    })
    .to_string()
}
