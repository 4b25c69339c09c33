//! Decides each of a player's attempts to start a process or a thread, or to send a signal.
//!
//! A host must fork a process for each game after running the submission's start-up code, so no
//! fixed filter can tell its forks from the submission's. The harness can: it lets one through for
//! each that it asked for. Decisions look only at registers, which the caller cannot change later.

use std::io::{self, IoSliceMut};
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

use libc::{c_int, seccomp_notif, seccomp_notif_resp};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::process::Pid;

const MOST_THREADS: usize = 64;

pub(crate) struct Supervisor {
    listener: OwnedFd,
    /// The host that has been asked to fork and has not yet.
    pub expected_fork: Option<Pid>,
}

impl Supervisor {
    /// Takes the listener that a new process sent before it began its program. Each failed attempt
    /// to begin it has sent one too, so the last is the right one.
    pub(super) fn receive(inbox: &UnixStream) -> io::Result<Self> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let (flags, mut listener) = (RecvFlags::CMSG_CLOEXEC | RecvFlags::DONTWAIT, None);
        while recvmsg(inbox, &mut [IoSliceMut::new(&mut [0])], &mut control, flags)
            .is_ok_and(|received| received.bytes > 0)
        {
            listener = control.drain().find_map(|message| match message {
                RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
                _ => None,
            });
        }
        let listener = listener.ok_or_else(|| io::Error::other("too many open files"))?;
        Ok(Self { listener, expected_fork: None })
    }

    /// Answers one waiting call. Both steps fail only if the caller died or was interrupted.
    pub fn answer(&mut self) {
        // SAFETY: it is plain numbers, and the kernel wants them zeroed.
        let mut call: seccomp_notif = unsafe { mem::zeroed() };
        let listener = self.listener.as_raw_fd();
        // SAFETY: this request fills one `seccomp_notif`.
        if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } < 0 {
            return;
        }
        let (error, flags) = match self.decide(&call) {
            Ok(()) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Err(errno) => (-errno, 0),
        };
        let reply = seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: this request reads one `seccomp_notif_resp`.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const reply) };
    }

    fn decide(&mut self, call: &seccomp_notif) -> Result<(), c_int> {
        let (caller, first_argument) = (call.pid as c_int, call.data.args[0] as c_int);
        let threads = format!("/proc/{caller}/task");
        let allowed = match call.data.nr.into() {
            // Its flags are in memory. The C library falls back on `clone`.
            libc::SYS_clone3 => return Err(libc::ENOSYS),
            libc::SYS_clone if first_argument & libc::CLONE_THREAD != 0 => {
                Path::new(&threads).read_dir().is_ok_and(|threads| threads.count() < MOST_THREADS)
            }
            libc::SYS_kill | libc::SYS_tgkill => {
                Path::new(&threads).join(first_argument.to_string()).exists()
            }
            _ => self.expected_fork.take_if(|host| host.as_raw_nonzero().get() == caller).is_some(),
        };
        if allowed { Ok(()) } else { Err(libc::EPERM) }
    }
}

impl AsFd for Supervisor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}
