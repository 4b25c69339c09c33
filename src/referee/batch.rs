//! One batch of games with the same chooser, played in step from the choice to the last stone.

use std::time::{Duration, Instant};

use super::judge::{JudgeChoices, JudgeMoves};
use super::seat::{Answers, Ask, Interrupt, Seat};
use super::table::{Column, Table, find_lanes};
use super::{Fault, Forfeits, GameRecord, Role, SideTally, StonesLeft};
use crate::game::{Move, Position, solution};

/// Working space, kept from batch to batch.
pub(super) struct Scratch {
    pub table: Box<Table>,
    /// By role.
    pub answers: [Box<Answers>; 2],
    flags: Box<Column<bool>>,
    lanes: [Vec<usize>; 2],
    swaps: Vec<(usize, usize)>,
}

impl Scratch {
    pub fn new(table: Box<Table>) -> Self {
        let (flags, lanes, swaps) = Default::default();
        Self { table, answers: [Answers::new(), Answers::new()], flags, lanes, swaps }
    }
}

/// The games on the table, and where their results go. Pairs are indexed by role.
pub(super) struct Batch<'a> {
    pub scratch: &'a mut Scratch,
    pub seats: [&'a mut dyn Seat; 2],
    /// The number of the first game's start.
    pub first_start: u64,
    /// How many of the first games are sampled for mistakes by stones left.
    pub sampled: usize,
    pub chooser_won: &'a mut [bool],
    /// Empty unless the games are written down.
    pub records: &'a mut [GameRecord],
    pub tallies: [SideTally; 2],
    pub spent: [Duration; 2],
    pub clock: Instant,
}

impl Batch<'_> {
    pub fn play(&mut self) -> Result<(), Interrupt> {
        self.chooser_won.fill(false);
        self.choose()?;
        // The chooser's opening moves come a turn early. Then the same side moves in every game.
        let openers = self.gather_openers();
        self.scratch.table.advance_choosers(openers);
        self.play_turn(Role::Chooser, openers, 0)?;
        let mut turn = 0;
        while self.scratch.table.len() > 0 {
            turn += 1;
            self.play_turn(Role::Other, self.scratch.table.len(), turn)?;
            self.play_turn(Role::Chooser, self.scratch.table.len(), turn)?;
        }
        Ok(())
    }

    fn choose(&mut self) -> Result<(), Interrupt> {
        let lanes = self.scratch.table.len();
        for role in [Role::Chooser, Role::Other] {
            let answers = &mut self.scratch.answers[role as usize];
            answers.faults.clear();
            let ask = Ask { table: &self.scratch.table, lanes, role, turn: 0 };
            self.seats[role as usize].choose(ask, answers)?;
            self.charge_time(role);
        }
        let Scratch { table, answers: [chooser, other], .. } = self.scratch;
        for &(lane, _) in &chooser.faults {
            // No answer is a wrong answer.
            chooser.first[lane] = !solution::is_won(&table.position(lane).position());
        }
        let right = table.cpu.run(table.rules, JudgeChoices { table, first: &chooser.first });
        let tally = &mut self.tallies[Role::Chooser as usize];
        (tally.choices, tally.right_choices) = (lanes as u64, right.into());

        // When both sides fail, the chooser failed first.
        let mut faults: Vec<_> = (chooser.faults.drain(..).map(|fault| (Role::Chooser, fault)))
            .chain(other.faults.drain(..).map(|fault| (Role::Other, fault)))
            .collect();
        faults.sort_by_key(|&(_, (lane, _))| std::cmp::Reverse(lane));
        faults.dedup_by_key(|&mut (_, (lane, _))| lane);
        self.scratch.lanes[0].clear();
        for (removed, (role, (lane, fault))) in faults.into_iter().enumerate() {
            self.forfeit(role, lane, fault);
            self.scratch.lanes[0].push(lane);
            self.scratch.answers[Role::Chooser as usize].first.swap(lane, lanes - 1 - removed);
        }
        self.remove_ended();
        Ok(())
    }

    /// Brings the games in which the chooser moves first to the front, and counts them.
    fn gather_openers(&mut self) -> usize {
        let Scratch { table, answers, lanes: [leaving, arriving], swaps, .. } = self.scratch;
        let first = &answers[Role::Chooser as usize].first;
        if !self.records.is_empty() {
            for lane in 0..table.len() {
                let opener = if first[lane] { Role::Chooser } else { Role::Other };
                self.records[table.game(lane)].first = Some(opener);
            }
        }
        let openers =
            first[..table.len()].iter().map(|&first| u16::from(first)).sum::<u16>().into();
        find_lanes(first, 0..openers, false, leaving);
        find_lanes(first, openers..table.len(), true, arriving);
        swaps.clear();
        swaps.extend(leaving.iter().copied().zip(arriving.iter().copied()));
        table.swap(swaps);
        self.seats.iter_mut().for_each(|seat| seat.swap(swaps));
        openers
    }

    /// One move by `mover` in each of the first `lanes` games.
    fn play_turn(&mut self, mover: Role, lanes: usize, turn: u32) -> Result<(), Interrupt> {
        if lanes == 0 {
            return Ok(());
        }
        let Scratch { table, answers, flags, lanes: [ended, _], .. } = self.scratch;
        let answers = &mut answers[mover as usize];
        self.seats[mover as usize].act(Ask { table, lanes, role: mover, turn }, answers)?;
        // Long games are thinned out.
        if self.sampled > 0 && (turn < 256 || turn.is_multiple_of(64)) {
            let counts = &mut self.tallies[mover as usize].by_stones_left;
            for lane in (0..lanes).filter(|&lane| table.game(lane) < self.sampled) {
                sample(counts, &table.position(lane).position(), answers.action(lane));
            }
        }
        let verdicts =
            table.cpu.run(table.rules, JudgeMoves { table, answers, lanes, flags, ended });

        let tally = &mut self.tallies[mover as usize];
        tally.moves += u64::from(verdicts.legal);
        tally.won_positions += u64::from(verdicts.won_positions);
        tally.winning_moves += u64::from(verdicts.winning_moves);
        let winner = if table.rules.is_misere() { mover.opponent() } else { mover };
        if winner == Role::Chooser {
            ended.iter().for_each(|&lane| self.chooser_won[table.game(lane)] = true);
        }
        if !self.records.is_empty() {
            (0..lanes)
                .for_each(|lane| self.records[table.game(lane)].moves.push(answers.action(lane)));
        }
        if verdicts.legal as usize != lanes {
            self.forfeit_illegal_moves(mover);
        }
        self.remove_ended();
        self.charge_time(mover);
        Ok(())
    }

    /// The judge left these games as they were, so they are the ended ones that still have stones.
    #[cold]
    fn forfeit_illegal_moves(&mut self, mover: Role) {
        for index in 0..self.scratch.lanes[0].len() {
            let Scratch { table, answers, lanes: [ended, _], .. } = self.scratch;
            let (lane, answers) = (ended[index], &mut answers[mover as usize]);
            let position = table.position(lane);
            if position.position().is_over() {
                continue;
            }
            if let Err(fault) = answers.take_verdict(lane, &position.position()) {
                if let Some(record) = self.records.get_mut(table.game(lane)) {
                    record.moves.pop();
                }
                self.forfeit(mover, lane, fault);
            }
        }
    }

    fn forfeit(&mut self, loser: Role, lane: usize, fault: Fault) {
        let table = &self.scratch.table;
        let game = table.game(lane);
        self.chooser_won[game] = loser == Role::Other;
        let start = self.first_start + game as u64;
        let forfeit = Forfeits { games: 1, start, piles: table.piles(lane).collect(), fault };
        self.tallies[loser as usize].add_forfeits(&forfeit);
        if let Some(record) = self.records.get_mut(game) {
            record.forfeit = Some(forfeit.fault);
        }
    }

    fn remove_ended(&mut self) {
        let [ended, _] = &self.scratch.lanes;
        self.scratch.table.remove(ended);
        self.seats.iter_mut().for_each(|seat| seat.remove(ended));
    }

    fn charge_time(&mut self, role: Role) {
        let now = Instant::now();
        self.spent[role as usize] += now - self.clock;
        self.clock = now;
    }
}

fn sample(counts: &mut StonesLeft, position: &Position, action: Move) {
    if solution::is_won(position) {
        let keeps_the_win =
            position.play(action).is_ok_and(|left| !solution::is_won(&left.position()));
        counts.add(StonesLeft::band_of(position.stones_left()), 1, (!keeps_the_win).into());
    }
}
