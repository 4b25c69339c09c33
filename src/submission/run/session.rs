//! One started submission: its handshake, and the workers that its host forks.

use std::io;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpgid, kill_process};

use super::link::Link;
use super::protocol::{self, Reply};
use super::watch::Usage;
use super::{Launch, Trouble};
use crate::game::Rules;

pub(crate) struct Session {
    pub(super) link: Link,
    /// How many games one process may hold at once: 0 for a process per game.
    pub(super) offer: usize,
    pub repairs: Vec<String>,
    is_host: bool,
    /// A host does not collect a worker until it forks the next, so this stays ours to signal.
    worker: Option<Pid>,
}

impl Session {
    pub fn open(launch: &Launch, rules: Rules) -> Result<Self, Trouble> {
        let each_game = launch.starts_up_each_game.load(Relaxed);
        let mut command = Command::new(&launch.words[0]);
        command.args(&launch.words[1..]).args(each_game.then_some("each-game"));
        let mut link = Link::open(launch, command)?;
        protocol::write_rules(&mut link.outbox, rules);
        let mut repairs = Vec::new();
        loop {
            let line = link.line()?;
            return match protocol::parse(line) {
                Reply::Ready(offer) => {
                    Ok(Self { link, offer, repairs, is_host: launch.is_host, worker: None })
                }
                Reply::Repaired(repair) if launch.is_host && repairs.len() < 100 => {
                    repairs.push(repair);
                    continue;
                }
                Reply::Again if launch.is_host && !each_game => {
                    launch.starts_up_each_game.store(true, Relaxed);
                    Self::open(launch, rules)
                }
                Reply::Fault(fault) => Err(fault.into()),
                _ => Err(protocol::unexpected(line, "'ready'").into()),
            };
        }
    }

    /// Has the host fork a worker, for one game or to share among many.
    pub(super) fn fork(&mut self, shared: bool) -> Result<(), Trouble> {
        self.end_worker()?;
        let host = self.link.process.pid();
        self.link.process.gate.iter_mut().for_each(|gate| gate.expected_fork = Some(host));
        // The first line break ends whatever part of a request the last worker left unread.
        self.link.outbox.extend_from_slice(if shared { b"\nfork many\n" } else { b"\nfork one\n" });
        self.link.watch.follow_again(host);
        let line = self.link.line()?;
        self.worker = match protocol::parse(line) {
            Reply::Worker(error @ -4095..=-1) => {
                return Err(io::Error::from_raw_os_error(-error).into());
            }
            Reply::Worker(pid @ 1..) => {
                Pid::from_raw(pid).filter(|&pid| getpgid(Some(pid)) == Ok(host))
            }
            _ => None,
        };
        let worker = self.worker.ok_or_else(|| protocol::unexpected(line, "a worker"))?;
        self.link.watch.follow_new(worker);
        Ok(())
    }

    /// Kills the worker, and reads past whatever it still said.
    fn end_worker(&mut self) -> Result<(), Trouble> {
        if let Some(worker) = self.worker.take() {
            _ = kill_process(worker, Signal::KILL);
            self.link.outbox.clear();
            self.link.watch.follow_again(self.link.process.pid());
            while !matches!(protocol::parse(self.link.line()?), Reply::Ended(_)) {}
        }
        Ok(())
    }

    /// Ends the worker, and tells whether the host is fit to fork another.
    pub(super) fn is_serving(&mut self) -> bool {
        self.end_worker().is_ok() && matches!(self.link.process.try_wait(), Ok(None))
    }

    pub(super) fn cpu_time(&self) -> Duration {
        let processes = self.worker.into_iter().chain([self.link.process.pid()]);
        processes.map(|pid| Usage::of(pid).cpu_time).sum()
    }

    /// The next reply, which `expected` describes and `accept` takes if it is of the right kind.
    pub(super) fn reply<T>(
        &mut self,
        expected: &str,
        accept: impl FnOnce(Reply) -> Option<T>,
    ) -> Result<T, Trouble> {
        let line = self.link.line()?;
        match protocol::parse(line) {
            Reply::Ended(status) if self.is_host => {
                self.worker = None;
                self.link.outbox.clear();
                let signal = (status < 0).then(|| status.saturating_neg());
                Err(protocol::ending(Some(status), signal).into())
            }
            reply => accept(reply).ok_or_else(|| protocol::unexpected(line, expected).into()),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.is_host {
            _ = self.end_worker();
            self.link.hang_up();
        }
    }
}
