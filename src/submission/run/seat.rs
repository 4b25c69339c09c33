//! The referee's seat for a submission.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::protocol::{self, Reply};
use super::{Launch, Session, Trouble};
use crate::game::Rules;
use crate::referee::seat::{Answers, Ask, Interrupt, Seat, Seating};
use crate::referee::{Fault, FaultKind, HarnessError};

/// After a shared worker fails, at least this many games are played alone.
const FEWEST_ALONE: usize = 64;
/// What is tried in turn when the games in one worker outgrow its memory.
const SMALLER_BATCHES: [usize; 2] = [64, 1];

/// Seats a submission.
pub(crate) struct Outside {
    pub launch: Arc<Launch>,
    /// Whether its games may share a process, as far as the harness can tell.
    pub may_share: bool,
}

impl Seating for Outside {
    fn seat(&self, rules: Rules) -> Box<dyn Seat> {
        Box::new(OutsideSeat {
            launch: Arc::clone(&self.launch),
            rules,
            session: None,
            worker: Worker::Unused,
            alone_for: 0,
            most_shared: if self.may_share { usize::MAX } else { 0 },
            spent: Duration::ZERO,
        })
    }

    fn is_process(&self) -> bool {
        true
    }

    fn isolated(&self) -> Option<Arc<dyn Seating>> {
        let alone = Self { launch: Arc::clone(&self.launch), may_share: false };
        self.may_share.then(|| Arc::new(alone) as _)
    }
}

struct OutsideSeat {
    launch: Arc<Launch>,
    rules: Rules,
    session: Option<Session>,
    worker: Worker,
    /// How many of the coming games must each have a process.
    alone_for: usize,
    /// Lowered when the games in one worker outgrow its memory.
    most_shared: usize,
    /// The CPU time of sessions that have ended.
    spent: Duration,
}

/// What the session's current process has been used for.
#[derive(Clone, Copy, PartialEq)]
enum Worker {
    Unused,
    Alone,
    Shared,
}

impl Seat for OutsideSeat {
    fn capacity(&mut self) -> Result<usize, HarnessError> {
        Ok(self.shared_games()?.max(1))
    }

    fn choose(&mut self, ask: Ask, answers: &mut Answers) -> Result<(), Interrupt> {
        let wanted = if self.shared_games()? == 0 { Worker::Alone } else { Worker::Shared };
        self.alone_for = self.alone_for.saturating_sub(1);
        let outcome = self.begin(wanted).and_then(|()| self.exchange(ask, answers, true));
        self.settle(outcome, ask, answers)
    }

    fn act(&mut self, ask: Ask, answers: &mut Answers) -> Result<(), Interrupt> {
        let outcome = self.exchange(ask, answers, false);
        self.settle(outcome, ask, answers)
    }

    // The other side knows games by their numbers, which stay the same.
    fn swap(&mut self, _: &[(usize, usize)]) {}

    fn remove(&mut self, _: &[usize]) {}

    fn cpu_time(&self) -> Duration {
        self.spent + self.session.as_ref().map_or(Duration::ZERO, Session::cpu_time)
    }
}

impl OutsideSeat {
    /// How many games the next worker may share, or 0 if it must play one alone.
    fn shared_games(&mut self) -> Result<usize, HarnessError> {
        if self.alone_for > 0 || self.most_shared == 0 {
            return Ok(0);
        }
        match self.session() {
            Ok(session) => Ok(session.offer.min(self.most_shared)),
            // It will fail again in its game, and forfeit that.
            Err(Trouble::Fault(_)) => {
                self.alone_for = FEWEST_ALONE;
                Ok(0)
            }
            Err(Trouble::Error(cause)) => Err(self.error(cause)),
        }
    }

    fn session(&mut self) -> Result<&mut Session, Trouble> {
        match &mut self.session {
            Some(session) => Ok(session),
            closed => {
                self.worker = Worker::Unused;
                Ok(closed.insert(Session::open(&self.launch, self.rules)?))
            }
        }
    }

    fn close(&mut self) {
        self.spent = self.cpu_time();
        self.session = None;
    }

    /// Makes sure of a fitting process, and starts its time.
    fn begin(&mut self, wanted: Worker) -> Result<(), Trouble> {
        let is_shared = wanted == Worker::Shared;
        let goes_on = is_shared && self.worker == Worker::Shared && self.session.is_some();
        let (is_host, time_limit) = (self.launch.is_host, self.launch.time_limit);
        if !goes_on && !is_host && self.worker != Worker::Unused {
            self.close();
        }
        let opened = self.session().map(drop);
        self.worker = wanted;
        opened?;
        let session = self.session()?;
        if !goes_on && is_host {
            session.fork(is_shared)?;
        }
        session.link.watch.begin_game(time_limit);
        Ok(())
    }

    fn exchange(&mut self, ask: Ask, answers: &mut Answers, choosing: bool) -> Result<(), Trouble> {
        let Ask { table, lanes, role, .. } = ask;
        let session = self.session()?;
        let outbox = &mut session.link.outbox;
        for lane in 0..lanes {
            let key = choosing.then(|| table.key(role, lane).into());
            protocol::write_request(outbox, table.game(lane), key, table.piles(lane));
        }
        if session.offer > 1 {
            outbox.extend_from_slice(b"flush\n");
        }
        let expected = if choosing { "'first' or 'second'" } else { "a pile and a take" };
        for lane in 0..lanes {
            let answer = session.reply(expected, |reply| match reply {
                Reply::First(first) if choosing => {
                    answers.first[lane] = first;
                    Some(Ok(()))
                }
                Reply::Move(pile, take) if !choosing => {
                    Some(answers.set_any_action(table, lane, pile, take))
                }
                Reply::Fault(fault) => Some(Err(fault)),
                _ => None,
            })?;
            match answer {
                Ok(()) => {}
                // Limits apply to a process, so these may be another game's doing.
                Err(fault @ Fault { kind: FaultKind::Time | FaultKind::Memory, .. }) => {
                    return Err(fault.into());
                }
                Err(fault) => answers.forfeit(lane, fault),
            }
        }
        Ok(())
    }

    /// A process that failed forfeits its game if it had only one. Shared games are played again.
    fn settle(
        &mut self,
        outcome: Result<(), Trouble>,
        ask: Ask,
        answers: &mut Answers,
    ) -> Result<(), Interrupt> {
        let fault = match outcome {
            Ok(()) => return Ok(()),
            Err(Trouble::Error(cause)) => return Err(self.error(cause).into()),
            Err(Trouble::Fault(fault)) => fault,
        };
        let is_sound = self.launch.is_host && fault.kind != FaultKind::Protocol;
        if !is_sound || !self.session.as_mut().is_some_and(Session::is_serving) {
            self.close();
        }
        if std::mem::replace(&mut self.worker, Worker::Alone) != Worker::Shared {
            answers.forfeit(0, fault);
            return Ok(());
        }
        let games = ask.table.dealt();
        if fault.kind == FaultKind::Memory {
            self.most_shared = SMALLER_BATCHES.into_iter().find(|&size| size < games).unwrap_or(0);
        } else {
            self.alone_for = games.max(FEWEST_ALONE);
        }
        Err(Interrupt::Replay)
    }

    fn error(&self, cause: io::Error) -> HarnessError {
        HarnessError::Seat(self.launch.name.clone(), cause)
    }
}
