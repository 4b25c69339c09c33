//! What a new process does to itself between `fork` and `exec`.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use libc::{c_int, c_long, c_ulong};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, setsid};
use rustix::thread::{
    CapabilitiesSecureBits, CapabilitySet, CapabilitySets, set_capabilities,
    set_capabilities_secure_bits, set_no_new_privs,
};
use seccompiler::BpfProgramRef;

/// `fcntl`'s command to choose the signal of `O_ASYNC`, which the `libc` crate lacks.
const F_SETSIG: c_int = 10;

/// Everything is made beforehand, because the child of a threaded process may not allocate.
pub(super) struct Confinement {
    pub lifeline: [OwnedFd; 2],
    pub limits: Vec<(Resource, u64)>,
    pub ruleset: Option<OwnedFd>,
    pub filter: Option<BpfProgramRef<'static>>,
    /// The supervisor's filter, and the socket on which its listener goes to the harness.
    pub supervision: Option<(BpfProgramRef<'static>, UnixStream)>,
}

impl Confinement {
    pub fn attach(self, command: &mut Command) {
        // SAFETY: `enter` only makes system calls. It takes no lock and allocates nothing.
        unsafe { command.pre_exec(move || self.enter()) };
    }

    fn enter(&self) -> io::Result<()> {
        let group = setsid()?.as_raw_nonzero().get();
        for end in &self.lifeline {
            for (command, value) in [
                (libc::F_SETOWN, -group),
                (F_SETSIG, libc::SIGKILL),
                (libc::F_SETFL, libc::O_ASYNC),
            ] {
                // SAFETY: these commands take a number, and the descriptor is open.
                check(unsafe { libc::fcntl(end.as_raw_fd(), command, value) }.into())?;
            }
        }
        // SAFETY: both calls take only numbers. The first makes addresses repeat, but containers
        // often forbid it. The second keeps whatever the harness inherited from reaching the child.
        unsafe {
            libc::personality(libc::ADDR_NO_RANDOMIZE as c_ulong);
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
        }
        if let Some(ruleset) = &self.ruleset {
            let none = CapabilitySet::empty();
            set_no_new_privs(true)?;
            // Else root's `exec` counts as gaining privileges, which makes addresses random again.
            _ = set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
            set_capabilities(
                None,
                CapabilitySets { effective: none, permitted: none, inheritable: none },
            )?;
            // SAFETY: the call takes an open descriptor and no flags.
            check(unsafe {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
            })?;
        }
        if let Some((filter, outbox)) = &self.supervision {
            let listener = install(filter, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
            // SAFETY: with that flag, the call returns a new descriptor that nothing else owns.
            send(&unsafe { OwnedFd::from_raw_fd(listener as c_int) }, outbox)?;
        }
        // Late, because the harness's own descriptors are over the limit until `exec` closes them.
        for &(resource, limit) in &self.limits {
            let limit = Some(limit.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            // At its hard limit of time a process gets SIGKILL, which would hide the cause.
            let maximum =
                if resource == Resource::Cpu { getrlimit(resource).maximum } else { limit };
            setrlimit(resource, Rlimit { current: limit, maximum })?;
        }
        self.filter.map_or(Ok(()), |filter| install(filter, 0).map(drop))
    }
}

fn install(filter: BpfProgramRef, flags: c_ulong) -> io::Result<c_long> {
    let program =
        libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    // SAFETY: the kernel only reads `len` instructions, which have the layout that it expects.
    check(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    })
}

fn send(descriptor: &OwnedFd, outbox: &UnixStream) -> io::Result<()> {
    let descriptors = [descriptor.as_fd()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&descriptors));
    sendmsg(outbox, &[IoSlice::new(&[0])], &mut control, SendFlags::empty())?;
    Ok(())
}

fn check(result: c_long) -> io::Result<c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
