//! Scores, counterexamples and likely causes, on players whose slips are known.

use nim_arena::grade::{Cause, Grading, Marks, Part, Rubric};
use nim_arena::strategies::Staller;
use nim_arena::{
    Game, GameRng, Move, Player, Position, Rules, Setup, Starts, Strategy, builtin, solution,
};

use crate::{all_piles, all_rules, drawn};

type Choice = fn(&Position) -> bool;
type Action = fn(&Position) -> Move;

struct Slipping(Choice, Action);

impl Strategy for Slipping {
    fn chose_act_first(&mut self, position: &Position, _: &mut GameRng) -> bool {
        self.0(position)
    }

    fn action(&mut self, position: &Position, _: &mut GameRng) -> Move {
        self.1(position)
    }
}

fn right(position: &Position) -> Move {
    Staller.action(position, &mut GameRng::new(0))
}

fn mark(setup: Setup, choice: Choice, action: Action) -> Marks {
    Grading::new(setup, Rubric::default())
        .mark(&Player::new("slipping", move || Slipping(choice, action)))
        .unwrap()
}

fn rubric(toml: &str) -> Rubric {
    Rubric::from_toml(toml.as_bytes()).unwrap()
}

#[test]
fn perfect_players_score_full_marks_under_every_kind_of_rules_and_random_does_not() {
    for rules in
        all_rules(6).into_iter().filter(|rules| rules.max_take() != Some(1) && rules.piles() != 5)
    {
        let grading = Grading::new(
            drawn(rules, 12, 1),
            rubric("[samples]\npositions = 3000\nall_up_to = 3000\ngames = 50"),
        );
        let score = |name| grading.mark(&builtin::player(name).unwrap()).unwrap().score.unwrap();
        assert!(
            score("optimal") == 100.0 && score("staller") == 100.0 && score("random") < 90.0,
            "{rules}"
        );
        assert_eq!(grading.is_exhaustive(), rules.piles() <= 3);
    }
}

#[test]
fn shares_and_the_counterexample_equal_a_direct_count() {
    let greedy = Grading::new(Setup::default(), Rubric::default())
        .mark(&builtin::player("greedy").unwrap())
        .unwrap();
    let (mut won, mut missed) = (0, Vec::new());
    for piles in
        all_piles(4, 10).filter(|piles| piles.iter().fold(0, |sum, stones| sum ^ stones) != 0)
    {
        won += 1;
        if piles.iter().fold(*piles.iter().max().unwrap(), |sum, stones| sum ^ stones) != 0 {
            missed.push((piles.iter().sum::<u32>(), piles));
        }
    }
    let [choice, winning, lost, games] = greedy.parts.map(Option::unwrap);
    assert_eq!(
        (choice.share, lost.share, winning.tried, winning.right),
        (0.5, 1.0, won, won - missed.len())
    );
    assert_eq!(greedy.counterexample().unwrap().piles(), missed.iter().min().unwrap().1);
    assert_eq!(
        greedy.score,
        Some((100.0 * (25.0 + 40.0 * winning.share + 20.0 * games.share)).floor() / 100.0)
    );
}

#[test]
fn each_common_slip_is_named() {
    fn other_ending<'a>(position: &Position<'a>) -> Position<'a> {
        Position::new(position.rules().with_misere(!position.rules().is_misere()), position.piles())
            .unwrap()
    }
    fn remainder(position: &Position) -> Move {
        let Move { pile, take } = right(position);
        Move { pile, take: position.piles()[pile] - take }
    }
    fn in_three_bits(position: &Position) -> Move {
        let low: Vec<_> = position.piles().iter().map(|stones| stones % 8).collect();
        solution::winning_move(&Position::new(position.rules(), &low).unwrap())
            .unwrap_or(position.nth_move(0))
    }
    let slips: [(Choice, Action, Cause); 8] = [
        (|_| true, right, Cause::AlwaysFirst),
        (|_| false, right, Cause::AlwaysSecond),
        (|position| !solution::is_won(position), right, Cause::ChoiceInverted),
        (
            solution::is_won,
            |position| Move { pile: right(position).pile + 1, ..right(position) },
            Cause::PilesFromOne,
        ),
        (solution::is_won, remainder, Cause::GivesWhatRemains),
        (
            |position| solution::is_won(&other_ending(position)),
            |position| right(&other_ending(position)),
            Cause::OtherEnding,
        ),
        (
            solution::is_won,
            |position| solution::winning_move(position).unwrap(),
            Cause::NoMoveWhenLost,
        ),
        (solution::is_won, in_three_bits, Cause::FailsAbove(7)),
    ];
    for (choice, action, cause) in slips {
        let marks = mark(Setup::default(), choice, action);
        assert!(
            marks.causes == [cause] && marks.score < Some(100.0),
            "{cause:?}: {:?}",
            marks.causes
        );
    }
    let sloppy = Grading::new(Setup::default(), Rubric::default())
        .mark(&builtin::player("noisy:0.2").unwrap())
        .unwrap();
    assert_eq!(sloppy.causes, []);
}

#[test]
fn a_sample_of_wythoff_positions_exposes_1_618() {
    fn looks_won(position: &Position) -> bool {
        let (a, b) = (position.piles()[0], position.piles()[1]);
        a.min(b) != (f64::from(a.abs_diff(b)) * 1.618) as u32
    }
    let wythoff = Rules::WYTHOFF;
    assert_eq!(mark(drawn(wythoff, 100, 1), looks_won, right).score, Some(100.0));
    for most in [700, 2000, 1_000_000] {
        let marks = mark(drawn(wythoff, most, 1), looks_won, right);
        assert_eq!(marks.causes, [Cause::InexactGoldenRatio], "{most}");
        assert!(most > 700 || marks.counterexample().unwrap().piles() == [376, 609]);
    }
}

#[test]
fn a_sample_has_small_extreme_and_many_lost_positions() {
    let setup = || drawn(Rules::FOUR_PILE_NIM, 1_000_000, 1);
    let [choice, winning, lost, _] = mark(setup(), |_| true, right).parts.map(Option::unwrap);
    assert!(5 * lost.tried > winning.tried && 10 * (choice.tried - choice.right) > choice.tried);
    fn spoiled(position: &Position, is_bad: bool) -> Move {
        if is_bad { Move { pile: 9, take: 1 } } else { right(position) }
    }
    let slips: [Action; 3] = [
        |position| spoiled(position, position.piles() == [9, 4, 0, 7]),
        |position| spoiled(position, position.piles() == [1_000_000; 4]),
        |position| spoiled(position, position.piles()[0] == 65_536 && position.piles()[1] == 0),
    ];
    assert!(
        slips.into_iter().all(|action| mark(setup(), solution::is_won, action).score < Some(100.0))
    );
}

#[test]
fn a_part_with_no_positions_shares_out_its_weight() {
    let one_pile = drawn(Rules::new(Game::Nim, 1, None).unwrap(), 10, 1);
    let marks = mark(one_pile, |_| false, right);
    assert!(marks.parts[Part::LostMoves as usize].is_none());
    assert_eq!(marks.score, Some(44.44));
    let marienbad =
        Setup::new(Rules::FOUR_PILE_NIM, Starts::Fixed(vec![vec![1, 3, 5, 7]]), 1).unwrap();
    assert_eq!(Grading::new(marienbad.clone(), Rubric::default()).positions(), 2 * 4 * 6 * 8 - 1);
    assert_eq!(mark(marienbad, |_| false, right).score, Some(100.0));
}

#[test]
fn a_rubric_sets_the_weights_and_refuses_what_it_does_not_know() {
    let always_first = Player::new("first", || Slipping(|_| true, right));
    let score = |rubric| Grading::new(Setup::default(), rubric).mark(&always_first).unwrap();
    let from_notepad = "\u{feff}total = 20\r\n[weights]\r\nchoice = 1\r\nwinning_moves = 1\r\n\
                        lost_moves = 0\r\ngames_won = 0";
    assert_eq!(score(rubric(from_notepad)).score, Some(15.0));
    let exam = score(Rubric::exam());
    assert_eq!(exam.score, Some(exam.parts[Part::GamesWon as usize].unwrap().right as f64 / 10.0));
    for (toml, words) in [
        ("[weights]\nchoise = 1", "unknown field `choise`"),
        ("total = 0", "total must be"),
        ("[weights]\nchoice = 1", "missing field"),
        (
            "weights = { choice = -1, winning_moves = 1, lost_moves = 1, games_won = 1 }",
            "each weight",
        ),
        ("total = nan", "total must be"),
    ] {
        assert!(
            Rubric::from_toml(toml.as_bytes()).unwrap_err().to_string().contains(words),
            "{toml}"
        );
    }
}
