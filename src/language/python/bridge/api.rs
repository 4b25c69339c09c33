//! The functions of CPython, the host and the C library that the bridge calls.
//!
//! They are declared here so that building needs no Python. All of CPython's are in its stable
//! interface but the one for arenas, which has not changed since 3.4.

use core::ffi::{c_char, c_void};

/// A Python object. Null means that an exception is set.
pub type Object = *mut c_void;

#[repr(C)]
pub struct ArenaAllocator {
    pub context: usize,
    pub allocate: unsafe extern "C" fn(usize, usize) -> usize,
    pub free: unsafe extern "C" fn(usize, usize, usize),
}

#[repr(C)]
pub struct MethodDef {
    pub name: *const c_char,
    pub function: Option<unsafe extern "C" fn(Object, Object) -> Object>,
    pub flags: i32,
    pub doc: usize,
}

#[repr(C)]
pub struct ModuleDef {
    /// The count of references, and four fields that the interpreter fills in.
    pub base: [usize; 5],
    pub name: *const c_char,
    pub doc: usize,
    pub size: isize,
    pub methods: *mut MethodDef,
    pub hooks: [usize; 4],
}

unsafe extern "C" {
    pub static mut _Py_TrueStruct: c_void;
    pub static mut _Py_FalseStruct: c_void;
    pub fn PyImport_AppendInittab(
        name: *const c_char,
        init: unsafe extern "C" fn() -> Object,
    ) -> i32;
    pub fn PyModule_Create2(definition: *mut ModuleDef, version: i32) -> Object;
    pub fn PyObject_SetArenaAllocator(allocator: &ArenaAllocator);
    pub fn PyArg_ParseTuple(arguments: Object, format: *const c_char, ...) -> i32;
    pub fn Py_BuildValue(format: *const c_char, ...) -> Object;
    pub fn Py_DecRef(object: Object);
    pub fn PyBool_FromLong(value: i64) -> Object;
    pub fn PyLong_FromUnsignedLongLong(value: u64) -> Object;
    pub fn PyLong_AsLongLong(object: Object) -> i64;
    pub fn PyList_New(length: isize) -> Object;
    pub fn PyList_SetItem(list: Object, index: isize, item: Object) -> i32;
    pub fn PyTuple_Size(tuple: Object) -> isize;
    pub fn PyTuple_GetItem(tuple: Object, index: isize) -> Object;
    pub fn PyObject_IsTrue(object: Object) -> i32;
    pub fn PyObject_CallFunctionObjArgs(function: Object, ...) -> Object;
    pub fn PyObject_CallMethodObjArgs(object: Object, name: Object, ...) -> Object;
    pub fn PyErr_Clear();
    pub fn PyErr_Fetch(kind: &mut Object, value: &mut Object, traceback: &mut Object);
    pub fn PyErr_NormalizeException(kind: &mut Object, value: &mut Object, traceback: &mut Object);
    pub fn PyException_SetTraceback(exception: Object, traceback: Object) -> i32;
    pub fn PyOS_AfterFork_Child();

    // The host's `glue.rs` describes these.
    pub safe fn nim_arena_serve(
        player: Object,
        choose: unsafe extern "C" fn(Object, &[u32; 16]) -> u32,
        act: unsafe extern "C" fn(Object, &[u32; 16], &mut [i64; 2]),
    ) -> !;
    pub safe fn nim_arena_rules() -> &'static [u32; 4];
    pub safe fn nim_arena_key() -> u64;
    pub fn nim_arena_fault(kind: u32, text: *const u8, length: usize) -> !;
    pub fn nim_arena_note(kind: u32, text: *const u8, length: usize);
    pub safe fn nim_arena_ignore_key_uses(is_ignoring: bool) -> bool;
    pub safe fn nim_arena_note_seeding() -> bool;
    pub safe fn nim_arena_is_in_game() -> bool;
    pub safe fn nim_arena_has_threads() -> bool;

    pub fn mmap(
        place: usize,
        size: usize,
        protection: i32,
        flags: i32,
        file: i32,
        at: i64,
    ) -> usize;
    pub fn strlen(text: *const u8) -> usize;
    pub safe fn abort() -> !;
}
