//! Stops a shared game at any system call that could change what the kernel holds for the process.
//!
//! The snapshots cover only memory. So all calls are stopped but a few that are known to change
//! nothing, and the arena plays that game again in a process of its own.

use crate::arch::call;
use crate::{channel, sys};

const SIGSYS: i32 = 31;
const FUTEX_WAKE: u32 = 1;

// Classic BPF, as seccomp(2) describes it.
const LOAD: u16 = 0x20;
const AND: u16 = 0x54;
const JUMP_IF_EQUAL: u16 = 0x15;
const RETURN: u16 = 0x06;
const ALLOW: u32 = 0x7FFF_0000;
const TRAP: u32 = 0x0003_0000;
// Places in `struct seccomp_data`.
const NUMBER: u32 = 0;
const INSTRUCTION: u32 = 8;
const ARGUMENTS: u32 = 16;

/// An operation, the steps to skip if it holds and if it does not, and its operand.
#[derive(Clone, Copy)]
#[repr(C)]
struct Step(u16, u8, u8, u32);

struct Program {
    steps: [Step; 256],
    length: usize,
}

impl Program {
    fn add(&mut self, steps: &[Step]) {
        self.steps[self.length..][..steps.len()].copy_from_slice(steps);
        self.length += steps.len();
    }

    fn allow_if(&mut self, value: u32) {
        self.add(&[Step(JUMP_IF_EQUAL, 0, 1, value), Step(RETURN, 0, 0, ALLOW)]);
    }
}

/// `discarding` are the descriptors of `/dev/null`, which are harmless to read and write.
pub fn install(discarding: impl Iterator<Item = u32>) {
    let (mut program, own) =
        (Program { steps: [Step(0, 0, 0, 0); _], length: 0 }, sys::instruction());
    program.add(&[
        Step(LOAD, 0, 0, INSTRUCTION),
        Step(JUMP_IF_EQUAL, 0, 3, own as u32),
        Step(LOAD, 0, 0, INSTRUCTION + 4),
    ]);
    program.allow_if((own >> 32) as u32);
    program.add(&[Step(LOAD, 0, 0, NUMBER)]);
    program.allow_if(call::RT_SIGRETURN);
    // With one thread, nobody is there to be woken.
    program.add(&[
        Step(JUMP_IF_EQUAL, 0, 5, call::FUTEX),
        Step(LOAD, 0, 0, ARGUMENTS + 8),
        Step(AND, 0, 0, 0x7F),
    ]);
    program.allow_if(FUTEX_WAKE);
    program.add(&[
        Step(RETURN, 0, 0, TRAP),
        Step(JUMP_IF_EQUAL, 3, 0, call::READ),
        Step(JUMP_IF_EQUAL, 2, 0, call::WRITE),
        Step(JUMP_IF_EQUAL, 1, 0, call::WRITEV),
        Step(RETURN, 0, 0, TRAP),
        Step(LOAD, 0, 0, ARGUMENTS),
    ]);
    discarding.for_each(|descriptor| program.allow_if(descriptor));
    program.add(&[Step(RETURN, 0, 0, TRAP)]);

    extern "C" fn on_trap(_: i32, info: &sys::SignalInfo) {
        channel::give_up(info.system_call);
    }
    sys::handle(SIGSYS, on_trap);
    const NO_NEW_PRIVILEGES: usize = 38;
    const SET_FILTER: usize = 1;
    let description = [program.length, program.steps.as_ptr() as usize];
    // SAFETY: the description has the layout of `struct sock_fprog`.
    let failed = unsafe {
        sys::system_call(call::PRCTL, [NO_NEW_PRIVILEGES, 1]);
        sys::system_call(call::SECCOMP, [SET_FILTER, 0, description.as_ptr() as usize]) != 0
    };
    if failed {
        channel::give_up(call::SECCOMP);
    }
}
