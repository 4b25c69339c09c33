//! What a process prints, kept up to a limit.

use std::io::{self, PipeWriter, Read};
use std::sync::Mutex;
use std::thread::JoinHandle;

/// Collects the output of each process that it is given to.
#[derive(Debug, Default)]
pub(crate) struct Prints(Mutex<Vec<JoinHandle<Vec<u8>>>>);

impl Prints {
    /// The most bytes kept from one process.
    const LIMIT: u64 = 16 * 1024;

    /// A pipe for a new process. All is read from it, so that a flood never blocks the writer.
    pub fn pipe(&self) -> io::Result<PipeWriter> {
        let (mut reader, writer) = io::pipe()?;
        let collector = std::thread::Builder::new().spawn(move || {
            let mut kept = Vec::new();
            _ = reader.by_ref().take(Self::LIMIT).read_to_end(&mut kept);
            if io::copy(&mut reader, &mut io::sink()).is_ok_and(|more| more > 0) {
                kept.extend(b"\n[more is left out]");
            }
            kept
        })?;
        self.0.lock().expect("no holder panics").push(collector);
        Ok(writer)
    }

    /// What the last process printed. This waits for it to end, and forgets all earlier ones.
    pub fn take_last(&self) -> String {
        let last = std::mem::take(&mut *self.0.lock().expect("no holder panics")).pop();
        let bytes = last.and_then(|collector| collector.join().ok()).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
