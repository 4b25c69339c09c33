//! The positions of a self-check, with the answers that it accepts.

use itertools::Itertools;

use crate::game::{Move, PositionBuf, solution};
use crate::grade::{Grading, Rubric};
use crate::referee::Setup;

const ROWS: u32 = 3000;

/// Lines of numbers, each with a comma after it, so that C++ can include them. The self-checks say
/// what they mean. The sample has the default seed, and so tells nothing of the secret one.
pub(super) fn of(setups: &[Setup], has_choice: bool) -> String {
    let rows = setups.iter().flat_map(|setup| {
        let public = Setup::new(setup.rules(), setup.starts().clone(), Setup::default().seed());
        let rubric = Rubric::with_positions((ROWS / setups.len() as u32).max(100));
        let positions = Grading::new(public.expect("the same starts"), rubric).into_positions();
        positions.into_iter().map(move |it| (it, has_choice && setup.start_before(&it) == it))
    });
    let by_size = rows.sorted_by_key(|(it, _)| (it.position().stones_left(), it.piles().to_vec()));
    by_size.map(|(position, is_start)| row(&position, is_start)).collect()
}

fn row(position: &PositionBuf, is_start: bool) -> String {
    let (position, piles) = (position.position(), position.piles());
    let is_won = solution::is_won(&position);
    let ranges = match is_won {
        true => solution::winning_moves(&position)
            .map(|Move { pile, take }| [pile as u32, take, take])
            .collect_vec(),
        false => position
            .largest_moves()
            .filter(|it| it.take > 0)
            .map(|it| [it.pile as u32, 1, it.take])
            .collect(),
    };
    let head = [position.rules().max_take().unwrap_or(0), piles.len() as u32];
    let choice = if is_start { is_won.into() } else { 2 };
    let numbers = [&head, piles, &[choice, ranges.len() as u32], ranges.as_flattened()].concat();
    format!("{},\n", numbers.iter().format(","))
}
