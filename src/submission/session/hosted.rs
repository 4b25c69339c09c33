//! A submission with the host in its process, and the workers that the host forks.

use std::io;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpgid, kill_process};

use super::messages::{self, halves, push, push_words};
use super::{Session, Trouble, garbled};
use crate::host::wire::{self, HEADER, Note, Reader, Tag};
use crate::referee::seat::{Answers, Ask};
use crate::sandbox::{Pipes, Usage};
use crate::submission::WhyAlone;
use crate::submission::launch::{Launch, START_UP_LIMIT, Stage, ending};

/// The games of a worker's first batch, before it knows how large their states are.
const FIRST_BATCH: usize = 16;
const MOST_NOTES: usize = 100;

/// What the host has told of a start-up.
#[derive(Default)]
pub(in crate::submission) struct StartUpReport {
    pub repairs: Vec<String>,
    /// Whether it used a random number or a clock, and its CPU time from then on.
    pub used_key: bool,
    pub time_with_key: Duration,
}

pub(super) struct HostSession {
    pipes: Pipes,
    offer: Result<usize, WhyAlone>,
    /// The host does not collect a worker until it forks the next, so this stays ours to signal.
    worker: Option<Pid>,
}

impl HostSession {
    pub fn open(launch: &Launch, report: &mut StartUpReport) -> Result<Self, Trouble> {
        let mut session = Self { pipes: launch.spawn()?, offer: Ok(FIRST_BATCH), worker: None };
        let settings = messages::settings(launch).to_words();
        push(&mut session.pipes.outbox, Tag::Settings, |out| push_words(out, settings));
        loop {
            let (tag, mut body) = session.message(launch, Stage::StartUp)?;
            match body.word() {
                Some(note) if tag == Tag::Note as u32 => report.add(note, body.0),
                None if tag == Tag::Regions as u32 => session.list_regions(),
                Some(micros) if tag == Tag::Ready as u32 => {
                    report.time_with_key = Duration::from_micros(micros.into());
                    note_real_time(launch, body.word());
                    return Ok(session);
                }
                Some(_) if tag == Tag::Answers as u32 => {
                    let fault = body.word().and_then(|_| messages::answer(&mut body)?.err());
                    return Err(fault.unwrap_or_else(garbled).into());
                }
                _ => return Err(garbled().into()),
            }
        }
    }

    fn list_regions(&mut self) {
        let regions = messages::regions(self.pipes.process.pid()).unwrap_or_else(|| {
            self.offer = Err(WhyAlone::TooMuchMemory);
            Vec::new()
        });
        push(&mut self.pipes.outbox, Tag::Regions, |out| push_words(out, regions.concat()));
    }

    /// The tag and the body of the next message.
    #[inline]
    fn message(&mut self, launch: &Launch, stage: Stage) -> Result<(u32, Reader<'_>), Trouble> {
        loop {
            let mut unread = Reader(self.pipes.unread());
            match unread.word().zip(unread.word()).map(|(tag, size)| (tag, HEADER + size as usize)) {
                Some((_, size)) if size > Pipes::CAPACITY => return Err(garbled().into()),
                Some((tag, size)) if size <= self.pipes.unread().len() => {
                    return Ok((tag, Reader(&self.pipes.take(size)[HEADER..])));
                }
                _ => self.pipes.receive().map_err(|why| launch.blame(why, stage))?,
            }
        }
    }

    /// Kills the worker, and reads past whatever it still said.
    fn kill_worker(&mut self) -> bool {
        let Some(worker) = self.worker.take() else { return true };
        _ = kill_process(worker, Signal::KILL);
        self.pipes.outbox.clear();
        self.pipes.watch.follow_again(self.pipes.process.pid(), START_UP_LIMIT);
        loop {
            self.pipes.take(self.pipes.unread().len().saturating_sub(HEADER + 4));
            let mut last = Reader(self.pipes.unread());
            if [last.word(), last.word()] == [Some(Tag::Ended as u32), Some(4)] && last.word().is_some() {
                self.pipes.take(HEADER + 4);
                return true;
            }
            if self.pipes.receive().is_err() {
                return false;
            }
        }
    }

    /// What a message means that comes in place of answers.
    fn trouble(&mut self, tag: u32, number: u32) -> Trouble {
        if tag == Tag::GaveUp as u32 {
            Trouble::GaveUp(messages::why_alone(number))
        } else if tag == Tag::Ended as u32 {
            self.worker = None;
            self.pipes.outbox.clear();
            let status = number.cast_signed();
            ending(Some(status), (status < 0).then(|| status.saturating_neg())).into()
        } else {
            garbled().into()
        }
    }
}

impl Session for HostSession {
    fn offer(&self) -> Result<usize, WhyAlone> {
        self.offer
    }

    fn begin_worker(&mut self, launch: &Launch, is_shared: bool) -> Result<(), Trouble> {
        let host = self.pipes.process.pid();
        self.pipes.process.allow_one_fork();
        push(&mut self.pipes.outbox, if is_shared { Tag::ForkShared } else { Tag::ForkAlone }, |_| ());
        self.pipes.watch.follow_again(host, START_UP_LIMIT);
        let (tag, mut body) = self.message(launch, Stage::StartUp)?;
        self.worker = match body.word().filter(|_| tag == Tag::Worker as u32).map(u32::cast_signed) {
            Some(error @ -4095..=-1) => return Err(io::Error::from_raw_os_error(-error).into()),
            Some(pid @ 1..) => Pid::from_raw(pid).filter(|&pid| getpgid(Some(pid)) == Ok(host)),
            _ => None,
        };
        self.pipes.watch.follow_new(self.worker.ok_or_else(garbled)?);
        Ok(())
    }

    fn end_worker(&mut self) -> bool {
        self.kill_worker() && matches!(self.pipes.process.try_wait(), Ok(None))
    }

    fn exchange(
        &mut self,
        launch: &Launch,
        ask: Ask,
        answers: &mut Answers,
        choosing: bool,
    ) -> Result<(), Trouble> {
        let Ask { table, lanes, role, .. } = ask;
        push(&mut self.pipes.outbox, if choosing { Tag::Choose } else { Tag::Act }, |out| {
            for lane in 0..lanes {
                push_words(out, [table.game(lane) as u32]);
                if choosing {
                    push_words(out, halves(table.key(role, lane).into()));
                }
                push_words(out, table.piles(lane));
            }
        });
        let mut lane = 0;
        while lane < lanes {
            let (tag, mut body) = self.message(launch, Stage::Game)?;
            let first_word = body.word().ok_or_else(garbled)?;
            if tag != Tag::Answers as u32 {
                return Err(self.trouble(tag, first_word));
            }
            note_real_time(launch, body.word());
            while lane < lanes && !body.0.is_empty() {
                match messages::answer(&mut body).ok_or_else(garbled)? {
                    Ok([first, _]) if choosing => answers.first[lane] = first != 0,
                    Ok([pile, take]) => answers.set_any_action(table, lane, pile, take),
                    Err(fault) => answers.forfeit(lane, fault),
                }
                lane += 1;
            }
            // A worker for one game gives no advice.
            if first_word > 0 {
                self.offer = self.offer.and(Ok((first_word as usize).min(wire::MOST_GAMES)));
            }
        }
        Ok(())
    }

    fn pipes(&mut self) -> &mut Pipes {
        &mut self.pipes
    }

    fn cpu_time(&self) -> Duration {
        let processes = self.worker.into_iter().chain([self.pipes.process.pid()]);
        processes.map(|pid| Usage::of(pid).cpu_time).sum()
    }
}

impl Drop for HostSession {
    fn drop(&mut self) {
        // The host collects its last worker, which would otherwise be left to `init`.
        if self.kill_worker() {
            self.pipes.hang_up();
        }
    }
}

impl StartUpReport {
    fn add(&mut self, note: u32, text: &[u8]) {
        let text = format!("{:.200}", String::from_utf8_lossy(text));
        if note == Note::KeyUsed as u32 {
            self.used_key = true;
        } else if self.repairs.len() < MOST_NOTES && !self.repairs.contains(&text) {
            self.repairs.push(text);
        }
    }
}

#[inline]
fn note_real_time(launch: &Launch, flag: Option<u32>) {
    if flag == Some(1) {
        launch.observations.sharing().had_real_time = true;
    }
}
