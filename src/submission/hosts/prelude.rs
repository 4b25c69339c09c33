//! The `nim_arena` that a Rust submission is compiled against: the library's own rules and trait,
//! without the solution, and the bridge to the host.

pub mod game {
    mod moves;
    mod position;
    mod rules;
    pub use moves::{IllegalMove, Move};
    pub use position::{Position, PositionBuf};
    pub use rules::{Game, MAX_PILES, Rules, RulesError};
}

pub mod strategy {
    mod contract;
    mod rng;
    pub use contract::Strategy;
    pub use rng::{GameRng, Key};
}

pub use game::{Game, Move, Position, PositionBuf, Rules};
pub use strategy::{GameRng, Strategy};

#[doc(hidden)]
pub mod bridge {
    use std::ffi::c_char;
    use std::panic::{self, AssertUnwindSafe};

    use crate::strategy::Key;
    use crate::{Game, GameRng, Position, Rules, Strategy};

    #[repr(C)]
    struct HostRules {
        game: u32,
        piles: u32,
        max_take: u32,
        misere: u32,
    }

    // SAFETY: native.cpp defines both like this, and sets the rules before it loads a submission.
    unsafe extern "C" {
        safe static nim_arena_rules: HostRules;
        safe fn nim_arena_fault(kind: *const c_char, detail: *const u8, length: usize);
    }

    /// A strategy in one game.
    pub struct Seat<S> {
        strategy: S,
        key: Key,
        rules: Rules,
    }

    impl<S: Strategy + Default> Seat<S> {
        pub fn create(key: u64) -> Option<Box<Self>> {
            panic::set_hook(Box::new(|info| {
                let place = info.location().map(|at| format!(" at {}:{}", at.file(), at.line()));
                let message = info.payload_as_str().unwrap_or("no message");
                let detail = format!("panicked{}: {message}", place.unwrap_or_default());
                eprintln!("{detail}");
                LAST_PANIC.set(detail);
            }));
            let host = &nim_arena_rules;
            let max_take = (host.max_take > 0).then_some(host.max_take);
            let rules = Rules::new(Game::ALL[host.game as usize], host.piles as usize, max_take);
            let rules = rules.ok()?.with_misere(host.misere == 1);
            guard(|| Box::new(Self { strategy: S::default(), key: key.into(), rules }))
        }

        pub fn choose(&mut self, piles: &[u32; 16]) -> i32 {
            let position = Position::leading(self.rules, piles);
            let mut rng = GameRng::new(self.key);
            guard(|| self.strategy.chose_act_first(&position, &mut rng)).map_or(0, i32::from)
        }

        pub fn act(&mut self, piles: &[u32; 16], pile: &mut i64, take: &mut i64) {
            self.key = self.key.after(1);
            let position = Position::leading(self.rules, piles);
            let mut rng = GameRng::new(self.key);
            if let Some(action) = guard(|| self.strategy.action(&position, &mut rng)) {
                (*pile, *take) = (action.pile as i64, action.take.into());
            }
        }
    }

    thread_local!(static LAST_PANIC: std::cell::Cell<String> = Default::default());

    fn guard<T>(code: impl FnOnce() -> T) -> Option<T> {
        let outcome = panic::catch_unwind(AssertUnwindSafe(code)).ok();
        if outcome.is_none() {
            let detail = LAST_PANIC.take();
            nim_arena_fault(c"exception".as_ptr(), detail.as_ptr(), detail.len());
        }
        outcome
    }
}
