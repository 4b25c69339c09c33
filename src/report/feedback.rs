//! What a student reads. It is bounded in size, and says nothing of anyone else or of the seed.

use itertools::Itertools;

use super::command::{describe_without_seed, try_command};
use super::table::table;
use super::text::{counted, grouped, indented, one_line};
use super::{Subject, advice, transcript, verdict};
use crate::game::{Game, Position, solution};
use crate::grade::{Grading, Marks, Mistake, Part};
use crate::referee::Answer;

const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 300;
const MOST_MOVES: usize = 24;

/// `reason` says why there is no score, or why it is 0.
pub(super) fn text(grading: &Grading, subject: Subject, reason: &str) -> String {
    let Subject { grade, notes, .. } = subject;
    let (name, setup, marks) = (one_line(subject.name), grading.setup(), grade.marks.as_ref());
    let mut page = match grade.score {
        None => format!("{name}: no score yet ({})\n", grade.status.name().replace('_', " ")),
        Some(score) => format!("{name}: {score:.2} out of {}\n", grading.rubric().total()),
    };
    let mut add = |title: &str, body: &str| {
        if !body.is_empty() {
            page += &format!("\n{title}\n\n{}\n", indented(body));
        }
    };
    add(if marks.is_some() { "Why" } else { "It could not be run" }, &bounded(reason));
    if let Some(marks) = marks {
        add(&scope(grading, marks), &points(marks, setup.rules().is_misere()));
        let mut remedies = marks.causes.iter().map(|&cause| advice::remedy(cause, setup.rules()));
        add("Likely cause", &remedies.join("\n"));
        for mistake in &marks.mistakes {
            let (title, times) = (advice::title(mistake.kind), counted(mistake.count, "time"));
            let command = try_command(subject, &mistake.position.position(), setup);
            add(
                &format!("{title}, {times}. The smallest case is {}", mistake.position),
                &format!("{}\n\nTo see it again: {command}", explain(mistake)),
            );
        }
        if let Some(game) = &marks.lost_game {
            let own_name = if subject.submission.is_some() { "myAI" } else { subject.name };
            add("A game that it lost", &transcript(game, [own_name, "optimal"], MOST_MOVES));
        }
    }
    add("The compiler's warnings", &bounded(&notes.warnings));
    let cost = match grading.rubric().slip_cost() {
        0.0 => "at no cost in points".to_owned(),
        points => format!("at a cost in points of {points} each"),
    };
    add(&format!("Slips of the interface, repaired {cost}"), &bounded(&notes.slips.join("\n")));
    add("Repairs made, at no cost in points", &bounded(&notes.repairs.join("\n")));
    if let Some(submission) = subject.submission {
        add("Files not used", &bounded(&submission.ignored.join("\n")));
    }
    page
}

fn scope(grading: &Grading, marks: &Marks) -> String {
    let positions = grouped(grading.positions() as u64);
    let mut of_positions = marks.parts[..Part::GamesWon as usize].iter().flatten();
    let checked = if marks.sample.is_some() && marks.score.is_some() {
        format!(
            "It was too slow for all {positions} positions to be checked, so it is marked on the\n\
             smallest ones and a fair sample of the rest."
        )
    } else if marks.score.is_none() || of_positions.any(|part| part.tried < part.all) {
        format!("It was too slow for all {positions} positions to be checked.")
    } else if grading.is_exhaustive() {
        format!("All {positions} positions were checked.")
    } else {
        format!(
            "There are too many positions to check them all, so {positions} were: the small ones,\n\
             edge cases and a seeded sample."
        )
    };
    format!("{}.\n{checked}", describe_without_seed(grading.setup()))
}

fn points(marks: &Marks, is_misere: bool) -> String {
    let titles = [
        "Choosing who starts",
        "Keeping the win when won",
        "Moving legally when lost",
        "Winning games as chooser",
    ];
    let rows = titles.into_iter().zip(marks.parts).filter_map(|(title, part)| {
        let part = part?;
        let [right, tried, all] = [part.right, part.tried, part.all].map(|it| grouped(it as u64));
        let points = format!("{:.2} / {:.2}", part.points(), part.worth);
        let cut = (tried != all).then(|| match part.is_ended_by_limits {
            true => format!("five broken limits ended this part; it has {all}"),
            false => format!("a sample of {all}"),
        });
        Some([title.to_owned(), points, format!("{right} of {tried}"), cut.unwrap_or_default()])
    });
    let mut text = table(["Part", "Points", "Right", ""], rows, &[0, 3]);
    if marks.parts[Part::Choice as usize].is_some_and(|part| part.right < part.tried) {
        text += "\n\nIn choosing, the few lost starts count as much as all the won ones.";
    }
    if is_misere && marks.counterexample().is_some() {
        text += "\nPositions whose answer differs from normal play count as much as all the rest.";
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
    match rules.game() {
        Game::Nim | Game::Bash if rules.piles() > 1 => {}
        Game::Nim | Game::Bash | Game::Wythoff => return None,
    }
    let values = |piles: &[u32]| {
        let value = |&stones: &u32| rules.max_take().map_or(stones, |most| stones % (most + 1));
        let sum = piles.iter().map(value).fold(0, |sum, value| sum ^ value);
        piles.iter().map(value).chain([sum]).collect_vec()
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
    let later = if after.is_some() { "After the winning move" } else { "" };
    Some(table(["", heading, later], rows, &[0, 1, 2]))
}

fn bounded(text: &str) -> String {
    let kept = text.lines().take(MOST_LINES).map(|line| format!("{line:.LONGEST_LINE$}"));
    kept.chain(text.lines().nth(MOST_LINES).map(|_| "[more is left out]".to_owned())).join("\n")
}
