//! A program that speaks the line protocol. `docs/protocol.md` is its specification.

use std::io::Write;
use std::time::Duration;

use super::{Question, Session, Trouble};
use crate::digits;
use crate::referee::seat::{Answers, Ask};
use crate::referee::{Fault, FaultKind};
use crate::sandbox::{Pipes, Usage};
use crate::submission::WhyAlone;
use crate::submission::launch::{Launch, Stage};

const LONGEST_LINE: usize = 4096;
const MOST_BLANK_LINES: usize = 100;

pub(super) struct ProgramSession {
    pipes: Pipes,
    /// How many games it has offered to hold at once: 0 for a process per game.
    offer: usize,
    stage: Stage,
}

impl ProgramSession {
    pub fn open(launch: &Launch) -> Result<Self, Trouble> {
        let mut session = Self { pipes: launch.spawn()?, offer: 0, stage: Stage::StartUp };
        let rules = launch.rules;
        let (game, piles) = (rules.game().name(), rules.piles());
        let (max_take, misere) = (rules.max_take().unwrap_or(0), u8::from(rules.is_misere()));
        _ = writeln!(session.pipes.outbox, "rules {game} {piles} {max_take} {misere}");
        let line = session.line(launch)?;
        session.offer = match parse(line) {
            Reply::Ready(offer) => offer,
            Reply::Fault(fault) => return Err(fault.into()),
            _ => return Err(unexpected(line, "'ready'").into()),
        };
        Ok(session)
    }

    /// The next line that is not blank, trimmed.
    #[inline]
    fn line(&mut self, launch: &Launch) -> Result<&[u8], Trouble> {
        let mut blank_lines = 0;
        loop {
            let unread = self.pipes.unread();
            match unread.iter().take(LONGEST_LINE).position(|&byte| byte == b'\n') {
                Some(length)
                    if unread[..length].trim_ascii().is_empty()
                        && blank_lines < MOST_BLANK_LINES =>
                {
                    self.pipes.take(length + 1);
                    blank_lines += 1;
                }
                Some(length) => return Ok(self.pipes.take(length + 1).trim_ascii()),
                None if unread.len() >= LONGEST_LINE => {
                    let detail = format!("sent a line of more than {LONGEST_LINE} bytes");
                    return Err(Fault::new(FaultKind::Protocol, detail).into());
                }
                None => self.pipes.receive().map_err(|why| launch.blame(why, self.stage))?,
            }
        }
    }
}

impl Session for ProgramSession {
    fn offer(&self) -> Result<usize, WhyAlone> {
        if self.offer == 0 { Err(WhyAlone::NotOffered) } else { Ok(self.offer) }
    }

    fn begin_worker(&mut self, _: &Launch, _: bool) -> Result<(), Trouble> {
        self.stage = Stage::Game;
        Ok(())
    }

    fn end_worker(&mut self) -> bool {
        self.stage == Stage::StartUp
    }

    fn exchange(
        &mut self,
        launch: &Launch,
        ask: Ask,
        answers: &mut Answers,
        question: Question,
    ) -> Result<(), Trouble> {
        if question == Question::None {
            return Ok(());
        }
        let choosing = question == Question::Choice;
        let (Ask { table, lanes, role, .. }, out) = (ask, &mut self.pipes.outbox);
        for lane in 0..lanes {
            out.extend_from_slice(if choosing { b"choose " } else { b"move " });
            digits::push(out, table.game(lane) as u64, b' ');
            if choosing {
                digits::push(out, table.key(role, lane).into(), b' ');
            }
            digits::push_piles(out, table.piles(lane), b'\n');
        }
        if self.offer > 1 {
            out.extend_from_slice(b"flush\n");
        }
        for lane in 0..lanes {
            let line = self.line(launch)?;
            match parse(line) {
                Reply::First(first) if choosing => answers.first[lane] = first,
                Reply::Move(pile, take) if !choosing => {
                    answers.set_any_action(table, lane, pile, take)
                }
                // Limits apply to a process, so these may be another game's doing.
                Reply::Fault(fault @ Fault { kind: FaultKind::Time | FaultKind::Memory, .. }) => {
                    return Err(fault.into());
                }
                Reply::Fault(fault) => answers.forfeit(lane, fault),
                _ if choosing => return Err(unexpected(line, "'first' or 'second'").into()),
                _ => return Err(unexpected(line, "a pile and a take").into()),
            }
        }
        Ok(())
    }

    fn pipes(&mut self) -> &mut Pipes {
        &mut self.pipes
    }

    fn cpu_time(&self) -> Duration {
        Usage::of(self.pipes.process.pid()).cpu_time
    }
}

/// A line from the program.
#[derive(Debug, PartialEq)]
enum Reply {
    Ready(usize),
    First(bool),
    /// The pile and the take, unchecked.
    Move(i64, i64),
    Fault(Fault),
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
fn parse(line: &[u8]) -> Reply {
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

fn unexpected(line: &[u8], expected: &str) -> Fault {
    let line = String::from_utf8_lossy(line);
    let detail =
        format!("replied '{line:.60}' instead of {expected}; prints belong on standard error");
    Fault::new(FaultKind::Protocol, detail)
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
