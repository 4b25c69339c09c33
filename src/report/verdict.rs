//! A player's answer to one position, judged in words.

use super::describe_move;
use super::text::one_line;
use crate::game::{Position, solution};
use crate::referee::Answer;

/// A line each for the position, the choice and the move.
pub fn verdict(position: &Position, answer: &Answer) -> String {
    let is_won = solution::is_won(position);
    let standing = if is_won { "won" } else { "lost" };
    let mut lines = vec![format!(
        "The position is {standing} for the side to move: {}.",
        solution::explain(position)
    )];
    lines.push(match &answer.first {
        Ok(_) if answer.chose_earlier => {
            "Choice: it cannot choose here, where no game starts, so it was given a start."
                .to_owned()
        }
        Ok(first) => {
            let mark = if *first == is_won { "Right" } else { "WRONG" };
            format!("Choice: it goes {}. {mark}.", if *first { "first" } else { "second" })
        }
        Err(fault) => format!("Choice: FAULT, {}", one_line(&fault.detail)),
    });
    let better = solution::winning_move(position).map(|action| describe_move(position, action));
    lines.extend(answer.action.as_ref().map(|action| match action {
        Ok(action) => {
            let left = position.play_unchecked(*action);
            let mark = match better {
                None => "Legal, and no move wins here.".to_owned(),
                Some(_) if !solution::is_won(&left.position()) => {
                    "Right: this keeps the win.".to_owned()
                }
                Some(better) => format!("WRONG: to win, {better}."),
            };
            format!("Move:   {}, leaving {left}. {mark}", describe_move(position, *action))
        }
        Err(fault) => {
            let advice =
                better.map(|better| format!("\n        To win, {better}.")).unwrap_or_default();
            format!("Move:   FAULT, {}{advice}", one_line(&fault.detail))
        }
    }));
    lines.join("\n")
}
