//! `_nim_arena`: the host's functions, for the glue. `glue/_nim_arena.pyi` has their signatures.

use core::ffi::CStr;
use core::ptr::{null, null_mut};

use crate::api::{self, MethodDef, ModuleDef, Object};
use crate::player;

const STABLE_INTERFACE: i32 = 3;
/// How a function takes its arguments.
const TUPLE: i32 = 1;
const NONE: i32 = 4;
const ONE: i32 = 8;

const fn method(
    name: &'static CStr,
    flags: i32,
    function: unsafe extern "C" fn(Object, Object) -> Object,
) -> MethodDef {
    MethodDef { name: name.as_ptr(), function: Some(function), flags, doc: 0 }
}

static mut METHODS: [MethodDef; 9] = [
    method(c"serve", TUPLE, player::serve),
    method(c"rules", NONE, rules),
    method(c"key", NONE, key),
    method(c"fault", TUPLE, fault),
    method(c"note", TUPLE, note),
    method(c"ignore_key_uses", ONE, ignore_key_uses),
    method(c"note_seeding", NONE, note_seeding),
    method(c"is_in_game", NONE, is_in_game),
    MethodDef { name: null(), function: None, flags: 0, doc: 0 },
];

static mut MODULE: ModuleDef = ModuleDef {
    base: [1, 0, 0, 0, 0],
    name: c"_nim_arena".as_ptr(),
    doc: 0,
    size: -1,
    methods: (&raw mut METHODS).cast(),
    hooks: [0; 4],
};

pub fn install() {
    unsafe extern "C" fn create() -> Object {
        // SAFETY: the definition lives as long as the process.
        unsafe { api::PyModule_Create2(&raw mut MODULE, STABLE_INTERFACE) }
    }
    // SAFETY: the interpreter has not begun.
    unsafe { api::PyImport_AppendInittab(MODULE.name, create) };
}

unsafe extern "C" fn rules(_: Object, _: Object) -> Object {
    let &[game, piles, max_take, misere] = api::nim_arena_rules();
    // SAFETY: the format is that of the values.
    unsafe { api::Py_BuildValue(c"IIII".as_ptr(), game, piles, max_take, misere) }
}

unsafe extern "C" fn key(_: Object, _: Object) -> Object {
    // SAFETY: the interpreter's lock is held.
    unsafe { api::PyLong_FromUnsignedLongLong(api::nim_arena_key()) }
}

/// A number and some bytes.
unsafe fn kind_and_text(arguments: Object) -> Option<(u32, *const u8, usize)> {
    let (mut kind, mut text) = (0u32, null::<u8>());
    // SAFETY: the format is that of the places, and `y` gives bytes that end in a zero.
    unsafe {
        let parsed = api::PyArg_ParseTuple(arguments, c"Iy".as_ptr(), &raw mut kind, &raw mut text);
        (parsed != 0).then(|| (kind, text, api::strlen(text)))
    }
}

unsafe extern "C" fn fault(_: Object, arguments: Object) -> Object {
    // SAFETY: the interpreter passes a tuple, and the text has that length.
    unsafe {
        let Some((kind, text, length)) = kind_and_text(arguments) else { return null_mut() };
        api::nim_arena_fault(kind, text, length)
    }
}

unsafe extern "C" fn note(_: Object, arguments: Object) -> Object {
    // SAFETY: as for `fault`. An empty format gives `None`.
    unsafe {
        let Some((kind, text, length)) = kind_and_text(arguments) else { return null_mut() };
        api::nim_arena_note(kind, text, length);
        api::Py_BuildValue(c"".as_ptr())
    }
}

unsafe extern "C" fn ignore_key_uses(_: Object, flag: Object) -> Object {
    // SAFETY: the interpreter's lock is held.
    unsafe {
        api::PyBool_FromLong(api::nim_arena_ignore_key_uses(api::PyObject_IsTrue(flag) == 1).into())
    }
}

unsafe extern "C" fn note_seeding(_: Object, _: Object) -> Object {
    // SAFETY: the interpreter's lock is held.
    unsafe { api::PyBool_FromLong(api::nim_arena_note_seeding().into()) }
}

unsafe extern "C" fn is_in_game(_: Object, _: Object) -> Object {
    // SAFETY: it takes a number.
    unsafe { api::PyBool_FromLong(api::nim_arena_is_in_game().into()) }
}
