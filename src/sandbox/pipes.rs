//! Bytes to and from a process, without ever blocking past its limits.
//!
//! They go through two pipes. With one socket, reading a reply would wake its sender for nothing.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::ops::Range;
use std::os::fd::AsFd;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

use super::watch::{TICK, Watch};
use super::{Overrun, Process, Sandbox};
use crate::prints::Prints;

/// Why no more bytes will come.
#[derive(Debug)]
pub(crate) enum Silence {
    Ended(ExitStatus),
    Overrun(Overrun),
    /// The system failed, not the process.
    Error(io::Error),
}

impl From<io::Error> for Silence {
    fn from(error: io::Error) -> Self {
        Self::Error(error)
    }
}

pub(crate) struct Pipes {
    pub process: Process,
    /// Follows whichever process owes the next reply.
    pub watch: Watch,
    /// `None` once either side has hung up.
    requests: Option<PipeWriter>,
    replies: PipeReader,
    /// Requests that are not yet sent.
    pub outbox: Vec<u8>,
    inbox: Box<[u8]>,
    unread: Range<usize>,
}

impl Pipes {
    /// The most bytes that can wait unread.
    pub const CAPACITY: usize = 64 << 10;

    /// Starts a process. It may use this much CPU time, and have this many bytes in use.
    pub fn open(
        sandbox: &Sandbox,
        mut command: Command,
        prints: Option<&Prints>,
        (time_limit, memory_limit): (Duration, u64),
    ) -> io::Result<Self> {
        let (their_input, requests) = io::pipe()?;
        let (replies, their_output) = io::pipe()?;
        ioctl_fionbio(&requests, true)?;
        ioctl_fionbio(&replies, true)?;
        command.stdin(their_input).stdout(their_output);
        command.stderr(prints.map(Prints::pipe).transpose()?.map_or_else(Stdio::null, Stdio::from));
        let process = sandbox.spawn(command)?;
        Ok(Self {
            watch: Watch::new(process.pid(), time_limit, memory_limit),
            process,
            requests: Some(requests),
            replies,
            outbox: Vec::new(),
            inbox: vec![0; Self::CAPACITY].into(),
            unread: 0..0,
        })
    }

    /// What has arrived and has not been taken.
    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.inbox[self.unread.clone()]
    }

    /// The first of the unread bytes.
    #[inline]
    pub fn take(&mut self, count: usize) -> &[u8] {
        self.unread.start += count;
        &self.inbox[self.unread.start - count..self.unread.start]
    }

    /// Waits for more bytes, and sends the outbox meanwhile.
    pub fn receive(&mut self) -> Result<(), Silence> {
        self.inbox.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        loop {
            self.send_some()?;
            self.wait()?;
            let was_blocked = self.watch.check().map_err(Silence::Overrun)?;
            match self.replies.read(&mut self.inbox[self.unread.end..]) {
                Ok(0) => return Err(self.cause_of_silence()),
                Ok(count) => {
                    self.unread.end += count;
                    return Ok(());
                }
                Err(error) => match error.kind() {
                    ErrorKind::WouldBlock if was_blocked => self.watch.charge_sleep(),
                    ErrorKind::WouldBlock | ErrorKind::Interrupted => {}
                    _ => return Err(error.into()),
                },
            }
        }
    }

    fn send_some(&mut self) -> io::Result<()> {
        let Some(requests) = self.requests.as_mut().filter(|_| !self.outbox.is_empty()) else {
            return Ok(());
        };
        match requests.write(&self.outbox) {
            Ok(count) => drop(self.outbox.drain(..count)),
            Err(error) => match error.kind() {
                ErrorKind::WouldBlock | ErrorKind::Interrupted => {}
                // Reading will tell how it ended.
                ErrorKind::BrokenPipe => self.requests = None,
                _ => return Err(error),
            },
        }
        Ok(())
    }

    /// Waits up to a tick for either pipe, and answers the process's calls for permission.
    fn wait(&mut self) -> io::Result<()> {
        let supervisor = self.process.supervisor.as_ref().map(AsFd::as_fd);
        let requests = self.requests.as_ref().filter(|_| !self.outbox.is_empty()).map(AsFd::as_fd);
        let replies = self.replies.as_fd();
        let mut watched = [
            PollFd::from_borrowed_fd(supervisor.unwrap_or(replies), PollFlags::IN),
            PollFd::from_borrowed_fd(replies, PollFlags::IN),
            PollFd::from_borrowed_fd(requests.unwrap_or(replies), PollFlags::OUT),
        ];
        match poll(&mut watched, Timespec::try_from(TICK).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        if watched[0].revents().contains(PollFlags::IN)
            && let Some(supervisor) = &mut self.process.supervisor
        {
            supervisor.answer();
        }
        Ok(())
    }

    /// Its output has closed, which is usually a moment before the process has ended.
    fn cause_of_silence(&mut self) -> Silence {
        loop {
            match (self.process.try_wait(), self.watch.check()) {
                (Ok(Some(status)), _) => return Silence::Ended(status),
                (Err(error), _) => return error.into(),
                (_, Err(overrun)) => return Silence::Overrun(overrun),
                (_, Ok(true)) => self.watch.charge_sleep(),
                _ => std::thread::sleep(Duration::from_micros(200)),
            }
        }
    }

    /// Closes its input, and gives it a moment to collect its children and end.
    pub fn hang_up(&mut self) {
        let began = Instant::now();
        self.requests = None;
        while began.elapsed() < 5 * TICK && self.wait().is_ok() {
            if matches!(self.replies.read(&mut self.inbox), Ok(0)) {
                break;
            }
        }
    }
}
