//! Calls the player. The usual answers are read here, and the glue is asked about any other.
//!
//! Every function here needs the interpreter's lock, which the glue's thread never gives up.

use core::ptr::null_mut;

use crate::api::{self, Object};

/// What the glue gave to `serve`, after the player.
#[derive(Clone, Copy)]
struct Glue {
    /// The names of the two methods.
    choose: Object,
    act: Object,
    /// Turn any answer into a `bool`, or into a tuple of two numbers that fit in 64 bits.
    as_choice: Object,
    as_move: Object,
    /// Takes an exception, and does not return.
    fail: Object,
}

const END: Object = null_mut();
static mut GLUE: Glue = Glue { choose: END, act: END, as_choice: END, as_move: END, fail: END };

pub unsafe extern "C" fn serve(_: Object, arguments: Object) -> Object {
    // SAFETY: the tuple keeps its items alive, since this never returns.
    unsafe {
        let [player, choose, act, as_choice, as_move, fail] =
            core::array::from_fn(|index| api::PyTuple_GetItem(arguments, index as isize));
        GLUE = Glue { choose, act, as_choice, as_move, fail };
        api::nim_arena_serve(player, self::choose, self::act)
    }
}

unsafe extern "C" fn choose(player: Object, piles: &[u32; 16]) -> u32 {
    // SAFETY: each object is alive, and each new reference is given back.
    unsafe {
        if api::nim_arena_has_threads() {
            api::PyOS_AfterFork_Child();
        }
        let (yes, no) = (&raw mut api::_Py_TrueStruct, &raw mut api::_Py_FalseStruct);
        let mut answer = call(player, GLUE.choose, piles);
        if answer != yes && answer != no {
            answer = convert(GLUE.as_choice, answer);
        }
        api::Py_DecRef(answer);
        (answer == yes).into()
    }
}

unsafe extern "C" fn act(player: Object, piles: &[u32; 16], numbers: &mut [i64; 2]) {
    // SAFETY: as in `choose`. Each of CPython's functions checks the type that it is given.
    unsafe {
        let read =
            |pair| [0, 1].map(|index| api::PyLong_AsLongLong(api::PyTuple_GetItem(pair, index)));
        let mut answer = call(player, GLUE.act, piles);
        *numbers = if api::PyTuple_Size(answer) == 2 { read(answer) } else { [-1; 2] };
        // A failure reads as -1.
        if numbers.iter().any(|number| !(0..1 << 32).contains(number)) {
            api::PyErr_Clear();
            answer = convert(GLUE.as_move, answer);
            *numbers = read(answer);
        }
        api::Py_DecRef(answer);
    }
}

unsafe fn call(player: Object, method: Object, piles: &[u32; 16]) -> Object {
    let count = api::nim_arena_rules()[1] as usize;
    // SAFETY: the list takes over the numbers, and is given back after the call.
    unsafe {
        let list = checked(api::PyList_New(count as isize));
        for (index, &stones) in piles.iter().take(count).enumerate() {
            let stones = checked(api::PyLong_FromUnsignedLongLong(stones.into()));
            api::PyList_SetItem(list, index as isize, stones);
        }
        let answer = checked(api::PyObject_CallMethodObjArgs(player, method, list, END));
        api::Py_DecRef(list);
        answer
    }
}

unsafe fn convert(function: Object, answer: Object) -> Object {
    // SAFETY: the caller's reference to the answer is given back.
    unsafe {
        let converted = checked(api::PyObject_CallFunctionObjArgs(function, answer, END));
        api::Py_DecRef(answer);
        converted
    }
}

/// Forfeits the game if there is an exception in place of the object.
unsafe fn checked(object: Object) -> Object {
    if !object.is_null() {
        return object;
    }
    let [mut kind, mut error, mut traceback] = [END; 3];
    // SAFETY: an exception is set. The game ends here, so no reference need be given back.
    unsafe {
        api::PyErr_Fetch(&mut kind, &mut error, &mut traceback);
        api::PyErr_NormalizeException(&mut kind, &mut error, &mut traceback);
        if !traceback.is_null() {
            api::PyException_SetTraceback(error, traceback);
        }
        api::PyObject_CallFunctionObjArgs(GLUE.fail, error, END);
    }
    api::abort()
}
