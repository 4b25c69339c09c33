//! `solve`

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Write};

use anyhow::Context;
use encoding_rs_io::DecodeReaderBytesBuilder;
use nim_arena::report::describe_move;
use nim_arena::{Position, solution};

use super::console::{UNWRITABLE, say, tell};
use super::failure::wrong_call;
use super::options::RuleOptions;
use nim_arena::course::{parse_piles, read_piles};

/// Far more than sixteen piles need, however they are padded.
const LONGEST_LINE: u64 = 65_536;

/// Tell who wins a position, every winning move, and why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nim-arena solve 1 1 2 3
  nim-arena solve --game wythoff 377 610
  nim-arena solve --game bash --max-take 4 --misere 21
  nim-arena solve < positions.txt > answers.csv")]
pub struct Args {
    /// The piles. With none, each line of standard input is a position, and the answers are CSV
    stones: Vec<String>,

    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    args.rules.rules(None)?;
    if args.stones.is_empty() {
        return solve_lines(&args.rules);
    }
    let piles = parse_piles(&args.stones.join(" ")).map_err(wrong_call)?;
    let position = args.rules.position(&piles)?;
    let winner = if solution::is_won(&position) { "first" } else { "second" };
    say(format_args!("{}: {position}", position.rules()))?;
    say(format_args!("The {winner} player wins: {}.", solution::explain(&position)))?;
    for action in solution::winning_moves(&position) {
        let (words, left) = (describe_move(&position, action), position.play_unchecked(action));
        say(format_args!("Winning move: {words}, leaving {left}"))?;
    }
    Ok(())
}

fn solve_lines(rules: &RuleOptions) -> anyhow::Result<()> {
    if io::stdin().is_terminal() {
        tell("Type one position a line, such as 1 3 5 7. End with Ctrl-D.");
    }
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(io::stdin().lock());
    let mut input = BufReader::new(decoded);
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let (mut line, mut piles) = (String::new(), Vec::new());
    let mut last_rules: Option<nim_arena::Rules> = None;
    writeln!(out, "position,first_player_wins,winning_moves")?;
    for number in 1u64.. {
        // A program that sends one line at a time is waiting for its answer.
        if input.buffer().is_empty() {
            out.flush().context(UNWRITABLE)?;
        }
        line.clear();
        let read = input.by_ref().take(LONGEST_LINE).read_line(&mut line);
        let length = read.context("cannot read standard input")?;
        let bad_line = |why: &dyn Display| wrong_call(format!("line {number}: {why}"));
        match length as u64 {
            0 => break,
            LONGEST_LINE => {
                return Err(bad_line(&format!("it is longer than {LONGEST_LINE} bytes")));
            }
            _ => {}
        }
        // A lone carriage return ends a line too, in files from older Mac programs.
        for text in line.split('\r') {
            read_piles(text, &mut piles).map_err(|why| bad_line(&why))?;
            if !piles.is_empty() {
                if Some(piles.len()) != last_rules.map(|rules| rules.piles()) {
                    last_rules =
                        Some(rules.rules(Some(piles.len())).map_err(|why| bad_line(&why))?);
                }
                let position = Position::new(last_rules.expect("it was just set"), &piles)
                    .map_err(|why| bad_line(&why))?;
                write_row(&mut out, &position).context(UNWRITABLE)?;
            }
        }
    }
    Ok(())
}

fn write_row(out: &mut impl Write, position: &Position) -> io::Result<()> {
    write_piles(out, position.piles())?;
    out.write_all(if solution::is_won(position) { b",true," } else { b",false," })?;
    for (index, action) in solution::winning_moves(position).enumerate() {
        out.write_all(if index == 0 { b"" } else { b";" })?;
        write_piles(out, position.play_unchecked(action).piles())?;
    }
    out.write_all(b"\n")
}

fn write_piles(out: &mut impl Write, piles: &[u32]) -> io::Result<()> {
    piles.iter().enumerate().try_for_each(|(index, &stones)| {
        out.write_all(if index == 0 { b"" } else { b" " })?;
        out.write_all(itoa::Buffer::new().format(stones).as_bytes())
    })
}
