//! The lines of the protocol. `docs/protocol.md` is their specification.

use std::io::Write;

use crate::digits;
use crate::game::Rules;
use crate::referee::{Fault, FaultKind};

pub(super) fn write_rules(out: &mut Vec<u8>, rules: Rules) {
    let (max_take, misere) = (rules.max_take().unwrap_or(0), u8::from(rules.is_misere()));
    _ = writeln!(out, "rules {} {} {max_take} {misere}", rules.game().name(), rules.piles());
}

/// `choose GAME KEY PILES...` with a key, and `move GAME PILES...` without.
pub(super) fn write_request(
    out: &mut Vec<u8>,
    game: usize,
    key: Option<u64>,
    piles: impl Iterator<Item = u32>,
) {
    out.extend_from_slice(if key.is_some() { b"choose " } else { b"move " });
    digits::push(out, game as u64, b' ');
    if let Some(key) = key {
        digits::push(out, key, b' ');
    }
    digits::push_piles(out, piles, b'\n');
}

/// A line from a submission or its host.
#[derive(Debug, PartialEq)]
pub(super) enum Reply {
    /// With the number of games that one process may hold at once: 0 for a process per game.
    Ready(usize),
    First(bool),
    /// The pile and the take, unchecked.
    Move(i64, i64),
    Fault(Fault),
    /// From a host: start-up drew randomness, so it must run in each game.
    Again,
    /// From a host, before it is ready: something that it did to make the submission start.
    Repaired(String),
    /// From a host: the worker's process id, or the negative error number of the fork.
    Worker(i32),
    /// From a host: the worker's exit status, or its negative signal.
    Ended(i32),
    Other,
}

/// The faults that a line may report. Being disqualified is not for a player to say.
const REPORTED: [FaultKind; 6] = [
    FaultKind::NoMove,
    FaultKind::ChangedPiles,
    FaultKind::Exception,
    FaultKind::Exit,
    FaultKind::Time,
    FaultKind::Memory,
];

#[inline]
pub(super) fn parse(line: &[u8]) -> Reply {
    let digit = |byte: u8| i64::from(byte - b'0');
    match *line {
        // Nearly every line is a small move.
        [pile @ b'0'..=b'9', b' ', take @ b'0'..=b'9'] => Reply::Move(digit(pile), digit(take)),
        [pile @ b'0'..=b'9', b' ', tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
            Reply::Move(digit(pile), 10 * digit(tens) + digit(ones))
        }
        _ => parse_words(line),
    }
}

fn parse_words(line: &[u8]) -> Reply {
    let (word, rest) = split_word(line);
    let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
    let reply = match number(word) {
        Some(pile) => number(rest).map(|take| Reply::Move(pile, take)),
        None if is("first") || is("second") => rest.is_empty().then(|| Reply::First(is("first"))),
        None if is("ready") && rest.is_empty() => Some(Reply::Ready(0)),
        None if is("ready") => number(rest).map(Reply::Ready),
        None if is("again") => Some(Reply::Again),
        None if is("repaired") => {
            Some(Reply::Repaired(format!("{:.100}", String::from_utf8_lossy(rest))))
        }
        None if is("worker") => number(rest).map(Reply::Worker),
        None if is("ended") => number(rest).map(Reply::Ended),
        None if is("fault") => {
            let (kind, detail) = split_word(rest);
            let kind = REPORTED.into_iter().find(|known| known.name().as_bytes() == kind);
            kind.map(|kind| Reply::Fault(Fault::new(kind, String::from_utf8_lossy(detail))))
        }
        None => None,
    };
    reply.unwrap_or(Reply::Other)
}

fn split_word(line: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) =
        line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
    (word, rest.trim_ascii_start())
}

fn number<T: std::str::FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}

pub(super) fn unexpected(line: &[u8], expected: &str) -> Fault {
    let line = String::from_utf8_lossy(line);
    let detail =
        format!("replied '{line:.60}' instead of {expected}; prints belong on standard error");
    Fault::new(FaultKind::Protocol, detail)
}

/// The fault of a process that ended with this exit status or signal.
pub(super) fn ending(code: Option<i32>, signal: Option<i32>) -> Fault {
    let Some(signal) = signal else {
        let status = code.unwrap_or(0);
        let detail = format!("ended its process, with status {status}, instead of answering");
        return Fault::new(FaultKind::Exit, detail);
    };
    let crash = match signal {
        libc::SIGSEGV => "SIGSEGV: a bad index or pointer, or endless recursion",
        libc::SIGFPE => "SIGFPE: a division or a remainder by zero",
        libc::SIGABRT => "SIGABRT: it called abort",
        libc::SIGILL | libc::SIGTRAP => "SIGILL: undefined behaviour, such as a division by zero",
        libc::SIGBUS => "SIGBUS: a bad pointer",
        other => &format!("signal {other}"),
    };
    Fault::new(FaultKind::Crash, format!("crashed with {crash}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GameRng;

    #[test]
    fn replies_are_read_with_any_spacing_and_case() {
        assert_eq!(parse(b"2 \t 7"), Reply::Move(2, 7));
        assert_eq!(parse(b"-1 99999999999"), Reply::Move(-1, 99_999_999_999));
        assert_eq!(parse(b"First"), Reply::First(true));
        assert_eq!(parse(b"second"), Reply::First(false));
        assert_eq!(parse(b"ready"), Reply::Ready(0));
        assert_eq!(
            parse(b"fault exception a  b"),
            Reply::Fault(Fault::new(FaultKind::Exception, "a  b"))
        );
        for line in [
            "2",
            "2 7 1",
            "2 x",
            "1.0 2",
            "first move",
            "ready -1",
            "fault disqualified x",
            "\u{0}",
        ] {
            assert_eq!(parse(line.as_bytes()), Reply::Other, "{line}");
        }
    }

    #[test]
    fn only_two_numbers_are_ever_a_move() {
        let words =
            ["", "0", "-3", "17", "first", "fault", "time", "ready", "é", "9999999999999999999999"];
        let mut rng = GameRng::new(1);
        for _ in 0..20_000 {
            let line: Vec<_> = (0..rng.below(5)).map(|_| words[rng.below(10) as usize]).collect();
            let line = line.join(" ");
            let numbers: Result<Vec<i64>, _> = line.split_whitespace().map(str::parse).collect();
            match (parse(line.trim().as_bytes()), numbers.as_deref()) {
                (Reply::Move(pile, take), numbers) => assert_eq!(numbers, Ok(&[pile, take][..])),
                (_, numbers) => assert!(!matches!(numbers, Ok([_, _])), "{line}"),
            }
        }
    }
}
