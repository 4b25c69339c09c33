//! Turns a strategy's panic into a fault, with its message and line and without printing it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use super::{Fault, FaultKind};

thread_local! {
    static IN_STRATEGY: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

/// Runs a strategy's code. Panics anywhere else still reach the program's own hook.
pub(super) fn catch(strategy_code: impl FnOnce()) -> Result<(), Fault> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let was_in_strategy = IN_STRATEGY.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(strategy_code));
    IN_STRATEGY.set(was_in_strategy);
    outcome.map_err(|_| {
        Fault::new(FaultKind::Exception, LAST_PANIC.take().as_deref().unwrap_or("panicked"))
    })
}

fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IN_STRATEGY.get() {
            return previous(info);
        }
        // Only the file's name: a path would differ between machines.
        let place = info.location().map_or_else(String::new, |at| {
            let file = Path::new(at.file()).file_name().unwrap_or_default();
            format!(" at {}:{}", file.display(), at.line())
        });
        let message = info.payload_as_str().unwrap_or("no message");
        LAST_PANIC.set(Some(format!("panicked{place}: {message}")));
    }));
}
