//! Starts outside code with limits, confined by Landlock and seccomp.
//!
//! Each compiler or player leads a process group of its own, tied to a [`Lifeline`]. Landlock
//! decides which files it can open and seccomp which calls it can make. A player must also ask the
//! [`Gate`] for each new process, thread or signal.

#[expect(unsafe_code, reason = "confining a process takes raw system calls between fork and exec")]
mod enter;
mod files;
#[expect(unsafe_code, reason = "seccomp's notifications have no safe wrapper")]
mod gate;
mod syscalls;

use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use rustix::process::{Pid, Resource, Signal, kill_process_group};

pub(super) use gate::Gate;

use enter::Entry;

const MIB: u64 = 1 << 20;
/// What students have on their own machines, so recursion that works there works here.
const PLAYER_STACK: u64 = 8 * MIB;
/// Room for a host or an interpreter, on top of a player's own memory.
pub(super) const HOST_MEMORY: u64 = 16 * MIB;
const COMPILER_MEMORY: u64 = 2048 * MIB;
const COMPILER_OUTPUT: u64 = 512 * MIB;

/// What a process is for, which decides what it may do.
#[derive(Clone, Copy)]
pub(super) enum Duty {
    /// May start processes and write in its folder, each process with this much CPU time.
    Compile(Duration),
    /// May only compute, with this many MiB.
    Play(u64),
}

/// How to start a process, and all that it may reach.
#[derive(Clone)]
pub(super) struct Cell {
    pub duty: Duty,
    pub confined: bool,
    /// Its working folder.
    pub folder: PathBuf,
    /// What it may read and run, besides its folder and the system's programs and libraries.
    pub readable: Vec<PathBuf>,
    /// Its whole environment.
    pub env: Vec<(&'static str, OsString)>,
}

impl Cell {
    /// Fails, with the cause, if this system cannot confine a process.
    pub fn check_support() -> io::Result<()> {
        let (folder, readable, env) = ("/".into(), Vec::new(), Vec::new());
        let cell = Self { duty: Duty::Play(64), confined: true, folder, readable, env };
        let mut command = Command::new("/bin/sh");
        command.args(["-c", ":"]);
        cell.spawn(command)?.wait().map(drop)
    }

    pub fn spawn(&self, mut command: Command) -> io::Result<Jailed> {
        command
            .current_dir(&self.folder)
            .env_clear()
            .env("PATH", SYSTEM_PATH)
            .envs(self.env.clone());
        let lifeline = Lifeline::new()?;
        let has_gate = self.confined && matches!(self.duty, Duty::Play(_));
        let (inbox, outbox) = has_gate.then(UnixStream::pair).transpose()?.unzip();
        let entry = Entry {
            lifeline: [lifeline.0[0].try_clone()?, lifeline.0[1].try_clone()?],
            limits: self.limits(),
            ruleset: self.confined.then(|| files::ruleset(self)).transpose()?,
            filter: self.confined.then(|| syscalls::filter(self.duty)),
            gate: outbox.map(|outbox| (syscalls::gate_filter(), outbox)),
        };
        entry.attach(&mut command);
        let mut jailed = Jailed {
            child: spawn_when_idle(command)?,
            reaped: false,
            gate: None,
            _lifeline: lifeline,
        };
        jailed.gate = inbox.map(|inbox| Gate::receive(&inbox)).transpose()?;
        Ok(jailed)
    }

    fn limits(&self) -> Vec<(Resource, u64)> {
        let mut limits = match self.duty {
            Duty::Compile(time) => vec![
                (Resource::Cpu, time.as_secs()),
                (Resource::Data, COMPILER_MEMORY),
                (Resource::Fsize, COMPILER_OUTPUT),
            ],
            Duty::Play(memory) => vec![
                (Resource::Data, memory.saturating_mul(MIB).saturating_add(HOST_MEMORY)),
                (Resource::Stack, PLAYER_STACK),
                (Resource::Nofile, 64),
            ],
        };
        limits.push((Resource::Core, 0));
        limits
    }
}

/// Where a confined process finds the system's programs.
pub(super) const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// A program just written stays "busy" while any thread's child is between fork and exec.
fn spawn_when_idle(mut command: Command) -> io::Result<Child> {
    for _ in 0..200 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(10));
            }
            spawned => return spawned,
        }
    }
    command.spawn()
}

/// A pipe that only the harness holds, set to send SIGKILL to a process group when an end closes.
/// The kernel closes it however the harness ends, even by `kill -9`.
struct Lifeline([OwnedFd; 2]);

impl Lifeline {
    fn new() -> io::Result<Self> {
        io::pipe().map(|(reader, writer)| Self([reader.into(), writer.into()]))
    }
}

/// A running process and all that it started. Dropping it kills them.
pub(super) struct Jailed {
    child: Child,
    /// Once it is, its number may be another process's.
    reaped: bool,
    pub gate: Option<Gate>,
    _lifeline: Lifeline,
}

impl Jailed {
    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.reaped = true;
        self.child.wait()
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait().inspect(|status| self.reaped |= status.is_some())
    }
}

impl Drop for Jailed {
    fn drop(&mut self) {
        if !self.reaped {
            _ = kill_process_group(self.pid(), Signal::KILL);
            _ = self.child.wait();
        }
    }
}
