//! Started submissions that no seat is using, kept so that start-up need not run again.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use rustix::thread::{sched_getaffinity, sched_setaffinity};

use super::Session;
use crate::submission::launch::Launch;

/// Each takes five descriptors, and all the memory of its start-up.
const MOST_KEPT: usize = 16;
/// A session whose start-up took longer is the last to go.
const SLOW_START_UP: Duration = Duration::from_millis(200);

struct Idle {
    launch: Weak<Launch>,
    session: Box<dyn Session>,
    is_slow: bool,
}

/// The oldest first.
#[derive(Default)]
pub(in crate::submission) struct IdleSessions(Mutex<Vec<Idle>>);

impl IdleSessions {
    /// `start_up` is how long the session took to start.
    pub fn put(&self, launch: &Arc<Launch>, mut session: Box<dyn Session>, start_up: Duration) {
        // Prints are complete only when their process has ended.
        if launch.keeps_prints || !session.end_worker() {
            return;
        }
        let mut all = self.0.lock().expect("no holder panics");
        all.push(Idle {
            launch: Arc::downgrade(launch),
            session,
            is_slow: start_up > SLOW_START_UP,
        });
        if all.len() > MOST_KEPT {
            let cheapest = all.iter().position(|idle| !idle.is_slow).unwrap_or(0);
            let evicted = all.remove(cheapest);
            // Ending a process takes a moment, for which no other thread should wait.
            drop((all, evicted));
        }
    }

    pub fn take(&self, launch: &Arc<Launch>) -> Option<Box<dyn Session>> {
        let mut all = self.0.lock().expect("no holder panics");
        let index = all.iter().rposition(|idle| idle.launch.as_ptr() == Arc::as_ptr(launch))?;
        let mut session = all.remove(index).session;
        // It joins its new thread on that thread's cores. Failing only costs speed.
        let process = session.pipes().process.pid();
        _ = sched_getaffinity(None).and_then(|cores| sched_setaffinity(Some(process), &cores));
        Some(session)
    }
}
