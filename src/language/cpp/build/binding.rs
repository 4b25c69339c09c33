//! Which of a submission's functions stand for the two methods, where it has not declared them as
//! the exam does. `glue/adapter.cpp` then calls them by their types.

use itertools::Itertools;

use crate::language::cpp::outline::{self, Function};
use crate::language::interface::{CLASS, Method};

pub(super) struct Binding {
    /// By method.
    functions: [Option<Function>; 2],
    has_class: bool,
}

impl Binding {
    /// From the bare code of the file with the strategy and of all that it includes.
    pub fn of(code: &str, all_code: &str) -> Self {
        let functions = outline::functions(all_code);
        let find = |method: Method| {
            let name = method.closest(functions.iter().map(|function| function.name.as_str()))?;
            functions.iter().filter(|it| it.name == name).max_by_key(|it| it.is_member).cloned()
        };
        Self { functions: Method::ALL.map(find), has_class: outline::declares_class(code) }
    }

    /// Whether the exam's own way of calling might compile, and then fail to link.
    pub fn has_plain_function(&self) -> bool {
        self.functions.iter().flatten().any(|function| !function.is_member)
    }

    pub fn is_empty(&self) -> bool {
        self.functions.iter().all(Option::is_none)
    }

    /// The macros that the adapter needs.
    pub fn macros(&self) -> String {
        let player = if self.has_class { CLASS } else { "nim_arena_adapter::NoPlayer" };
        let addresses =
            ["CHOICE", "ACTION"].iter().zip(&self.functions).filter_map(|(role, it)| {
                let Function { name, is_member, .. } = it.as_ref()?;
                let scope = if *is_member { CLASS } else { "" };
                Some(format!("#define NIM_ARENA_{role} &{scope}::{name}\n"))
            });
        format!("#define NIM_ARENA_PLAYER {player}\n{}", addresses.format(""))
    }

    /// Each way in which it differs from the exam's interface.
    pub fn slips(&self) -> Vec<String> {
        let mut slips = Vec::new();
        for (method, function) in Method::ALL.into_iter().zip(&self.functions) {
            let Some(Function { name, head, .. }) = function else { continue };
            if name != method.name() {
                slips.push(format!("took {name} for {}", method.name()));
            }
            if !outline::has_usual_types(method, head) {
                slips.push(format!("adapted the types of {head}"));
            }
        }
        if self.has_plain_function() {
            slips.push(format!("took plain functions for the members of {CLASS}"));
        }
        slips
    }

    pub fn lacks_choice(&self) -> bool {
        self.functions[Method::Choice as usize].is_none()
    }
}
