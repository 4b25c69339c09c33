//! Piles and ranges of stones, as people type them.

use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Deserialize;

/// Reads `LO..HI`, with both ends included.
pub fn parse_range(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (low, high) = text.split_once("..").ok_or("write the range as LO..HI, such as 1..10")?;
    Ok(parse_stones(low.trim())?..=parse_stones(high.trim_start_matches('=').trim())?)
}

/// Reads a list of piles.
pub fn parse_piles(text: &str) -> Result<Vec<u32>, String> {
    let mut piles = Vec::new();
    read_piles(text, &mut piles)?;
    Ok(piles)
}

/// Reads piles separated by spaces, tabs, commas or semicolons, into a list that can be reused.
pub fn read_piles(text: &str, piles: &mut Vec<u32>) -> Result<(), String> {
    let is_padding = |c: char| c.is_whitespace() || c == '"';
    let is_separator = |c: char| matches!(c, ',' | ';' | '，');
    piles.clear();
    let text =
        text.trim_start_matches(is_padding).trim_end_matches(|c| is_padding(c) || is_separator(c));
    for cell in text.split_terminator(is_separator) {
        let known = piles.len();
        for word in cell.split(is_padding).filter(|word| !word.is_empty()) {
            piles.push(parse_stones(word)?);
        }
        if piles.len() == known {
            return Err("a pile is missing before a comma: write 0 for an empty pile".to_owned());
        }
    }
    Ok(())
}

fn parse_stones(word: &str) -> Result<u32, String> {
    match word.parse() {
        // Read as piles, 1,000 would be 1 and 0.
        Ok(_) if word.len() == 3 && word.starts_with('0') => {
            Err(format!("'{word}' looks like part of a larger number: write 1000, not 1,000"))
        }
        Ok(stones) => Ok(stones),
        Err(_) => {
            Err(format!("'{word:.40}' is not a whole number of stones from 0 to {}", u32::MAX))
        }
    }
}

/// One number, or a range such as `2..5`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Span(pub RangeInclusive<u32>);

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let one = || {
            text.trim()
                .parse()
                .map(|number| number..=number)
                .map_err(|_| format!("'{text:.40}' is not a whole number, or a range such as 2..5"))
        };
        if text.contains("..") { parse_range(text) } else { one() }.map(Self)
    }
}

impl TryFrom<toml::Value> for Span {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl Span {
    pub(super) fn to_toml(&self) -> toml::Value {
        let (low, high) = (*self.0.start(), *self.0.end());
        if low == high { low.into() } else { format!("{low}..{high}").into() }
    }
}
