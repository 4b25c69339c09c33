use nim_arena::{Game, GameRng, Move, Position, PositionBuf, Strategy};
use rustc_hash::FxHashMap;

/// Looks a fixed number of moves ahead, knowing only the rules. A game that does not end by then
/// counts as open.
///
/// It makes the first move that forces a win. Failing that it picks uniformly among the moves that
/// do not lose by force, or among all if each one does. It goes first unless that loses by force.
#[derive(Clone, Copy, Debug)]
pub struct Minimax {
    /// How many moves it sees, counting both sides' and starting with its own. At least 1.
    pub depth: u32,
}

impl Strategy for Minimax {
    fn chose_act_first(&mut self, position: &Position, _: &mut GameRng) -> bool {
        Search::default().outlook(position, self.depth) != Outlook::Loses
    }

    fn action(&mut self, position: &Position, rng: &mut GameRng) -> Move {
        let mut search = Search::default();
        let mut open = Vec::new();
        for action in position.legal_moves() {
            match search.reply_to(position, action, self.depth) {
                Outlook::Loses => return action,
                Outlook::Open => open.push(action),
                Outlook::Wins => {}
            }
        }
        match open.len() {
            0 => position.nth_move(rng.below(position.move_count())),
            count => open[rng.below(count as u32) as usize],
        }
    }
}

/// What a search shows for the side to move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outlook {
    Wins,
    Open,
    Loses,
}

/// Past this many positions a search forgets them, which costs time and changes no result.
const MOST_REMEMBERED: usize = 1 << 19;

#[derive(Default)]
struct Search {
    /// Each position's outlook, with the depth that gave it.
    seen: FxHashMap<PositionBuf, (Outlook, u32)>,
}

impl Search {
    fn reply_to(&mut self, position: &Position, action: Move, depth: u32) -> Outlook {
        self.outlook(&position.play_unchecked(action).position(), depth.saturating_sub(1))
    }

    fn outlook(&mut self, position: &Position, depth: u32) -> Outlook {
        if position.is_over() {
            return if position.rules().is_misere() { Outlook::Wins } else { Outlook::Loses };
        }
        if fewest_moves_to_end(position) > u64::from(depth) {
            return Outlook::Open;
        }
        // No game has more moves than stones, so deeper searches can share one entry.
        let depth = position.stones_left().min(depth.into()) as u32;
        let key = PositionBuf::from(*position).sorted();
        match self.seen.get(&key) {
            Some(&(Outlook::Open, searched)) if depth <= searched => return Outlook::Open,
            Some(&(forced, searched)) if forced != Outlook::Open && depth >= searched => {
                return forced;
            }
            _ => {}
        }
        let outlook = self.expand(position, depth);
        if self.seen.len() == MOST_REMEMBERED {
            self.seen.clear();
        }
        self.seen.insert(key, (outlook, depth));
        outlook
    }

    fn expand(&mut self, position: &Position, depth: u32) -> Outlook {
        let mut outlook = Outlook::Loses;
        for Move { pile, take: most } in position.largest_moves() {
            // Large takes end the game soonest, so they settle the search soonest.
            for take in (1..=most).rev() {
                match self.reply_to(position, Move { pile, take }, depth) {
                    Outlook::Loses => return Outlook::Wins,
                    Outlook::Open => outlook = Outlook::Open,
                    Outlook::Wins => {}
                }
            }
        }
        outlook
    }
}

fn fewest_moves_to_end(position: &Position) -> u64 {
    let (rules, piles) = (position.rules(), position.piles());
    if rules.game() == Game::Wythoff && piles[0] == piles[1] {
        return 1;
    }
    let moves_to_empty = |stones: u32| match rules.max_take() {
        Some(limit) => stones.div_ceil(limit),
        None => stones.min(1),
    };
    piles.iter().map(|&stones| u64::from(moves_to_empty(stones))).sum()
}
