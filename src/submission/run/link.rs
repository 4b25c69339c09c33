//! Lines to and from a process, without ever blocking past its limits.

use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::net::{SendFlags, send};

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
    socket: UnixStream,
    /// Requests that are not yet sent, from `sent` on.
    pub outbox: Vec<u8>,
    sent: usize,
    inbox: Box<[u8]>,
    unread: std::ops::Range<usize>,
}

impl Link {
    pub fn open(launch: &Launch, mut command: Command) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_nonblocking(true)?;
        let prints = launch.prints.as_ref().map(|prints| prints.pipe()).transpose()?;
        command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs));
        command.stderr(prints.map_or_else(Stdio::null, Stdio::from));
        let process = launch.cell.spawn(command)?;
        let watch = Watch::new(process.pid(), launch.memory_limit);
        let inbox = vec![0; BUFFER].into();
        Ok(Self { process, watch, socket, outbox: Vec::new(), sent: 0, inbox, unread: 0..0 })
    }

    /// The next line that is not blank, trimmed. Sends the outbox while it waits.
    pub fn line(&mut self) -> Result<&[u8], Trouble> {
        let mut blank_lines = 0;
        loop {
            let unread = &self.inbox[self.unread.clone()];
            match unread.iter().take(LONGEST_LINE).position(|&byte| byte == b'\n') {
                Some(length) => {
                    let line = self.unread.start..self.unread.start + length;
                    self.unread.start = line.end + 1;
                    blank_lines += 1;
                    if blank_lines > MOST_BLANK_LINES
                        || !self.inbox[line.clone()].trim_ascii().is_empty()
                    {
                        return Ok(self.inbox[line].trim_ascii());
                    }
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

    /// Forgets requests that a dead worker will never read.
    pub fn clear_outbox(&mut self) {
        self.outbox.clear();
        self.sent = 0;
    }

    fn receive(&mut self) -> Result<(), Trouble> {
        self.inbox.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        loop {
            self.send_some()?;
            self.wait()?;
            let was_blocked = self.watch.check()?;
            match self.socket.read(&mut self.inbox[self.unread.end..]) {
                Ok(0) => return Err(self.cause_of_silence()),
                Ok(count) => {
                    self.unread.end += count;
                    return Ok(());
                }
                Err(error) => match error.kind() {
                    ErrorKind::WouldBlock if was_blocked => self.watch.charge_sleep(),
                    ErrorKind::WouldBlock | ErrorKind::Interrupted => {}
                    ErrorKind::ConnectionReset => return Err(self.cause_of_silence()),
                    _ => return Err(error.into()),
                },
            }
        }
    }

    fn send_some(&mut self) -> io::Result<()> {
        if self.sent < self.outbox.len() {
            match send(&self.socket, &self.outbox[self.sent..], SendFlags::NOSIGNAL) {
                Ok(count) => self.sent += count,
                Err(Errno::AGAIN | Errno::INTR) => {}
                // Reading will tell how it ended.
                Err(Errno::PIPE | Errno::CONNRESET) => self.sent = self.outbox.len(),
                Err(error) => return Err(error.into()),
            }
        }
        if self.sent == self.outbox.len() {
            self.clear_outbox();
        }
        Ok(())
    }

    /// Waits up to a tick for the socket, and serves the gate meanwhile.
    fn wait(&mut self) -> io::Result<()> {
        let writing = if self.outbox.is_empty() { PollFlags::empty() } else { PollFlags::OUT };
        let gate = self.process.gate.as_ref().map(AsFd::as_fd);
        let mut watched = [
            PollFd::new(&self.socket, PollFlags::IN | writing),
            PollFd::from_borrowed_fd(gate.unwrap_or(self.socket.as_fd()), PollFlags::IN),
        ];
        match poll(&mut watched, Timespec::try_from(TICK).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let is_called = watched[1].revents().contains(PollFlags::IN);
        if let Some(gate) = self.process.gate.as_mut().filter(|_| is_called) {
            gate.answer();
        }
        Ok(())
    }

    /// The socket has closed, which is usually a moment before the process has ended.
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
        _ = self.socket.shutdown(std::net::Shutdown::Write);
        self.clear_outbox();
        while began.elapsed() < 5 * TICK && self.wait().is_ok() {
            if matches!(self.socket.read(&mut self.inbox), Ok(0)) {
                break;
            }
        }
    }
}
