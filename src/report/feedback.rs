//! What a student reads. It is bounded in size, and says nothing of anyone else.

use super::command::try_command;
use super::standings::table;
use super::text::{counted, grouped, indented, one_line};
use super::{Author, GradeRow, describe_setup, transcript, verdict};
use crate::game::{Game, Position, solution};
use crate::grade::{Cause, Grading, Marks, Mistake, MistakeKind, Part};
use crate::referee::{Answer, FaultKind};
use crate::submission::Limits;

const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 300;
const MOST_MOVES: usize = 24;

pub(super) fn text(
    grading: &Grading,
    limits: Limits,
    author: Author,
    row: &GradeRow,
    marks: Option<&Marks>,
    note: &str,
) -> String {
    let name = one_line(author.name);
    let mut sections = vec![match row.score.as_str() {
        "" => format!("{name}: no score yet ({})", row.status.name().replace('_', " ")),
        score => format!("{name}: {score} out of {}", grading.rubric().total()),
    }];
    let mut add = |title: &str, body: String| {
        sections.extend((!body.is_empty()).then(|| format!("{title}\n\n{}", indented(&body))))
    };
    add(if marks.is_some() { "Why" } else { "It could not be run" }, bounded(note));
    if let Some(marks) = marks {
        add(&scope(grading, marks), points(marks));
        add(
            "Likely cause",
            marks.causes.iter().map(|&cause| advice(cause, grading)).collect::<Vec<_>>().join("\n"),
        );
        for mistake in &marks.mistakes {
            let command = try_command(
                author.argument,
                &mistake.position.to_string(),
                grading.setup(),
                limits,
            );
            let title = format!(
                "{}, {}. The smallest case is {}",
                title(mistake.kind),
                counted(mistake.count, "time"),
                mistake.position
            );
            add(&title, format!("{}\n\nTo see it again: {command}", explain(mistake)));
        }
        let names = [if author.submission.is_some() { "myAI" } else { author.name }, "optimal"];
        let game = marks.lost_game.as_ref().map(|game| transcript(game, names, MOST_MOVES));
        add("A game that it lost", game.unwrap_or_default());
    }
    add("The compiler's warnings", bounded(&author.notes.warnings));
    add("Repairs made, at no cost in points", bounded(&author.notes.repairs.join("\n")));
    add(
        "Files not used",
        bounded(
            &author.submission.map(|submission| submission.ignored.join("\n")).unwrap_or_default(),
        ),
    );
    sections.join("\n\n") + "\n"
}

/// The likely causes first, since they say the most.
pub(super) fn findings(marks: &Marks) -> Vec<String> {
    let causes = marks.causes.iter().map(|&cause| cause_title(cause));
    let lost_games = (marks.mistakes.is_empty() && marks.lost_game.is_some())
        .then_some("Right on single positions, but loses games");
    causes
        .chain(marks.mistakes.iter().map(|mistake| title(mistake.kind)))
        .chain(lost_games)
        .map(str::to_owned)
        .collect()
}

fn scope(grading: &Grading, marks: &Marks) -> String {
    let positions = grouped(grading.positions() as u64);
    let was_cut_short = marks.score.is_none()
        || marks.parts[..Part::GamesWon as usize]
            .iter()
            .flatten()
            .any(|part| part.tried < part.all);
    let checked = match grading.is_exhaustive() {
        _ if was_cut_short => {
            format!("It was too slow for all {positions} positions to be checked.")
        }
        true => format!("All {positions} positions were checked."),
        false => format!(
            "There are too many positions to check them all, so {positions} were: the small ones,\nedge cases and a seeded sample."
        ),
    };
    format!("{}.\n{checked}", describe_setup(grading.setup()))
}

fn points(marks: &Marks) -> String {
    let titles = [
        "Choosing who starts",
        "Keeping the win when won",
        "Moving legally when lost",
        "Winning games as chooser",
    ];
    let rows = titles.into_iter().zip(marks.parts).filter_map(|(title, part)| {
        let part = part?;
        let cut = if part.tried < part.all {
            format!("five time-outs ended this part; it has {}", grouped(part.all as u64))
        } else {
            String::new()
        };
        let points = format!(
            "{:.2} / {:.2}",
            (100.0 * part.share * part.worth + 1e-7).floor() / 100.0,
            part.worth
        );
        Some([
            title.to_owned(),
            points,
            format!("{} of {}", grouped(part.right as u64), grouped(part.tried as u64)),
            cut,
        ])
    });
    let mut text = table(["Part", "Points", "Right", ""], rows, &[0, 3]);
    if marks.parts[Part::Choice as usize].is_some_and(|part| part.right < part.tried) {
        text += "\n\nIn choosing, the few lost starts count as much as all the won ones.";
    }
    text
}

fn explain(mistake: &Mistake) -> String {
    let position = mistake.position.position();
    let answer = Answer {
        action: mistake.answer.action.clone().filter(|_| mistake.part != Part::Choice),
        ..mistake.answer.clone()
    };
    let mut text = verdict(&position, &answer);
    if mistake.part != Part::LostMoves {
        text.extend(in_binary(&position).map(|working| format!("\n\n{working}")));
    }
    text
}

/// The xor column by column, before and after a winning move.
fn in_binary(position: &Position) -> Option<String> {
    let rules = position.rules();
    if rules.game() == Game::Wythoff || rules.piles() == 1 {
        return None;
    }
    let values = |piles: &[u32]| {
        let mut values: Vec<_> = piles
            .iter()
            .map(|&stones| rules.max_take().map_or(stones, |most| stones % (most + 1)))
            .collect();
        values.push(values.iter().fold(0, |sum, value| sum ^ value));
        values
    };
    let before = values(position.piles());
    let after = solution::winning_move(position)
        .map(|action| values(position.play_unchecked(action).piles()));
    let width = before.iter().max()?.max(&1).ilog2() as usize + 1;
    let rows = before.iter().enumerate().map(|(pile, value)| {
        let label = if pile < rules.piles() { format!("pile {pile}") } else { "xor".to_owned() };
        let later = after.as_ref().map(|after| format!("{0:0width$b} = {0}", after[pile]));
        [label, format!("{value:0width$b} = {value}"), later.unwrap_or_default()]
    });
    let heading = if rules.max_take().is_some() { "Remainder" } else { "In binary" };
    Some(table(
        ["", heading, if after.is_some() { "After the winning move" } else { "" }],
        rows,
        &[0, 1, 2],
    ))
}

fn title(kind: MistakeKind) -> &'static str {
    match kind {
        MistakeKind::FirstWhenLost => "Went first from a lost start",
        MistakeKind::SecondWhenWon => "Went second from a won start",
        MistakeKind::WinThrownAway => "Threw away a win",
        MistakeKind::Fault(FaultKind::IllegalMove) => "Made an illegal move",
        MistakeKind::Fault(FaultKind::NoMove) => "Gave no move",
        MistakeKind::Fault(FaultKind::ChangedPiles) => "Changed the piles",
        MistakeKind::Fault(FaultKind::Exception) => "Raised an error",
        MistakeKind::Fault(FaultKind::Crash) => "Crashed",
        MistakeKind::Fault(FaultKind::Exit) => "Exited",
        MistakeKind::Fault(FaultKind::Time | FaultKind::Disqualified) => "Ran out of time",
        MistakeKind::Fault(FaultKind::Memory) => "Ran out of memory",
        MistakeKind::Fault(FaultKind::Protocol) => "Broke the protocol",
    }
}

fn cause_title(cause: Cause) -> &'static str {
    match cause {
        Cause::AlwaysFirst => "Always goes first",
        Cause::AlwaysSecond => "Always goes second",
        Cause::ChoiceInverted => "The choice is inverted",
        Cause::ComparesBeforeXor => "Compares before taking the xor",
        Cause::PilesFromOne => "Counts piles from 1",
        Cause::GivesWhatRemains => "Gives what should remain, not what to take",
        Cause::FirstPileAboveSum => "Takes from the first pile larger than the xor",
        Cause::OtherEnding => "Mixes up normal play and misère",
        Cause::NoMoveWhenLost => "Has no move when lost",
        Cause::FailsAbove(_) => "Fails only above some pile size",
        Cause::InexactGoldenRatio => "Uses an inexact golden ratio",
    }
}

fn advice(cause: Cause, grading: &Grading) -> String {
    let advice = match cause {
        Cause::AlwaysFirst | Cause::AlwaysSecond => {
            "chose_act_first should return true exactly when the start is won."
        }
        Cause::ChoiceInverted => {
            "chose_act_first should return true when the start is won, and it does so when it is lost."
        }
        Cause::ComparesBeforeXor => "In C++, a ^ b != 0 means a ^ (b != 0). Write (a ^ b) != 0.",
        Cause::PilesFromOne => "The first pile is pile 0, so do not add 1 to the index.",
        Cause::GivesWhatRemains => {
            "The second output is the number of stones to remove: the pile less what should remain."
        }
        Cause::FirstPileAboveSum => {
            "That pile cannot always be reduced to (pile ^ xor). Pick one with (pile ^ xor) < pile."
        }
        Cause::OtherEnding if grading.setup().rules().is_misere() => {
            "It plays to take the last stone, but here that loses."
        }
        Cause::OtherEnding => {
            "It plays misère, to avoid the last stone, but here the last stone wins."
        }
        Cause::NoMoveWhenLost => {
            "When no move wins, action must still make a legal one, such as taking 1 stone\nfrom a pile that is not empty."
        }
        Cause::FailsAbove(stones) => &format!(
            "It is right while no pile has more than {stones} stones. Look for a table that is too small,\na loop that stops early, or a number that overflows."
        ),
        Cause::InexactGoldenRatio => {
            "It goes wrong only next to the lost pairs. A constant such as 1.618 is too short:\nuse (1 + sqrt(5)) / 2 in double precision, and round down."
        }
    };
    format!("{}.\n{advice}", cause_title(cause))
}

fn bounded(text: &str) -> String {
    let mut lines: Vec<_> =
        text.lines().take(MOST_LINES).map(|line| format!("{line:.LONGEST_LINE$}")).collect();
    lines.extend(text.lines().nth(MOST_LINES).map(|_| "[more is left out]".to_owned()));
    lines.join("\n")
}
