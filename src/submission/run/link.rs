//! Lines to and from a process, without ever blocking past its limits.
//!
//! They go through two pipes. With one socket, reading a reply would wake its sender for nothing.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::ops::Range;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

use super::watch::{TICK, Watch};
use super::{Launch, Trouble, protocol};
use crate::referee::{Fault, FaultKind};
use crate::submission::sandbox::Jailed;

const LONGEST_LINE: usize = 4096;
const MOST_BLANK_LINES: usize = 100;
const BUFFER: usize = 64 * 1024;

pub(super) struct Link {
    pub process: Jailed,
    /// Follows whichever process owes the next line.
    pub watch: Watch,
    /// `None` once either side has hung up.
    requests: Option<PipeWriter>,
    replies: PipeReader,
    /// Requests that are not yet sent.
    pub outbox: Vec<u8>,
    inbox: Box<[u8]>,
    unread: Range<usize>,
}

impl Link {
    pub fn open(launch: &Launch, mut command: Command) -> io::Result<Self> {
        let (their_input, requests) = io::pipe()?;
        let (replies, their_output) = io::pipe()?;
        ioctl_fionbio(&requests, true)?;
        ioctl_fionbio(&replies, true)?;
        let prints = launch.prints.as_ref().map(|prints| prints.pipe()).transpose()?;
        command.stdin(their_input).stdout(their_output);
        command.stderr(prints.map_or_else(Stdio::null, Stdio::from));
        let process = launch.cell.spawn(command)?;
        Ok(Self {
            watch: Watch::new(process.pid(), launch.memory_limit),
            process,
            requests: Some(requests),
            replies,
            outbox: Vec::new(),
            inbox: vec![0; BUFFER].into(),
            unread: 0..0,
        })
    }

    /// The next line that is not blank, trimmed. Sends the outbox while it waits.
    pub fn line(&mut self) -> Result<&[u8], Trouble> {
        let mut blank_lines = 0;
        loop {
            let unread = &self.inbox[self.unread.clone()];
            match unread.iter().take(LONGEST_LINE).position(|&byte| byte == b'\n') {
                Some(length) => {
                    let is_blank = unread[..length].trim_ascii().is_empty();
                    let line = self.unread.start..self.unread.start + length;
                    self.unread.start = line.end + 1;
                    if !is_blank || blank_lines == MOST_BLANK_LINES {
                        return Ok(self.inbox[line].trim_ascii());
                    }
                    blank_lines += 1;
                }
                None if unread.len() >= LONGEST_LINE => {
                    self.unread.start += LONGEST_LINE;
                    let detail = format!("sent a line of more than {LONGEST_LINE} bytes");
                    return Err(Fault::new(FaultKind::Protocol, detail).into());
                }
                None => self.receive()?,
            }
        }
    }

    fn receive(&mut self) -> Result<(), Trouble> {
        self.inbox.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        loop {
            self.send_some()?;
            self.wait()?;
            let was_blocked = self.watch.check()?;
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

    /// Waits up to a tick for either pipe, and serves the gate meanwhile.
    fn wait(&mut self) -> io::Result<()> {
        let gate = self.process.gate.as_ref().map(AsFd::as_fd);
        let requests = self.requests.as_ref().filter(|_| !self.outbox.is_empty()).map(AsFd::as_fd);
        let replies = self.replies.as_fd();
        let mut watched = [
            PollFd::from_borrowed_fd(gate.unwrap_or(replies), PollFlags::IN),
            PollFd::from_borrowed_fd(replies, PollFlags::IN),
            PollFd::from_borrowed_fd(requests.unwrap_or(replies), PollFlags::OUT),
        ];
        match poll(&mut watched, Timespec::try_from(TICK).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        if watched[0].revents().contains(PollFlags::IN)
            && let Some(gate) = &mut self.process.gate
        {
            gate.answer();
        }
        Ok(())
    }

    /// Its output has closed, which is usually a moment before the process has ended.
    fn cause_of_silence(&mut self) -> Trouble {
        loop {
            match (self.process.try_wait(), self.watch.check()) {
                (Ok(Some(status)), _) => {
                    return protocol::ending(status.code(), status.signal()).into();
                }
                (Err(error), _) => return error.into(),
                (_, Err(fault)) => return fault.into(),
                (_, Ok(true)) => self.watch.charge_sleep(),
                _ => std::thread::sleep(Duration::from_micros(200)),
            }
        }
    }

    /// Gives a host a moment to collect its worker, which would otherwise be left to `init`.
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
