//! `report.html`: one page with no script and no link to the network. The templates escape all text.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Value, context};

use super::standings::{interval, percent};
use super::text::{counted, grouped, one_line};
use super::{ForfeitRow, Graded, Rate, Status, describe_setup};
use crate::grade::Grading;
use crate::referee::StonesLeft;
use crate::tournament::{Results, Standing};

/// The heat map grows with the square of this.
const MOST_IN_HEAT_MAP: usize = 250;
/// Fewer won positions than this are too few to show a rate for.
const FEWEST_SAMPLES: u64 = 5;

/// Writes the page of a tournament.
pub fn write_tournament_report(results: &Results, out: impl Write) -> io::Result<()> {
    let (lineup, standings) = (results.lineup(), results.standings());
    let rows = standings.iter().map(|standing| {
        let (low, high) = (standing.interval.low, standing.interval.high);
        context! {
            rank => standing.rank,
            name => one_line(standing.player).into_owned(),
            rate => percent(Some(Rate(standing.win_rate()))),
            interval => interval(Rate(low), Rate(high)),
            bar => [standing.win_rate(), low, high - low].map(width),
            choices => percent(standing.choice_accuracy().map(Rate)),
            moves => percent(standing.move_accuracy().map(Rate)),
            forfeits => grouped(standing.tally.forfeit_count()),
        }
    });
    let forfeits = ForfeitRow::all(results);
    let most = forfeits.iter().map(|row| row.games).max().unwrap_or(1);
    let forfeits = forfeits.iter().map(|row| {
        context! {
            name => row.player.as_str(),
            reason => row.reason.as_str().replace('_', " "),
            games => grouped(row.games),
            bar => width(row.games as f64 / most as f64),
            position => row.position.as_ref().map(|position| position.as_str()),
            detail => row.detail.as_str(),
        }
    });
    let page = context! {
        title => "Tournament",
        setting => format!("{}, {} a match", describe_setup(lineup.setup()), counted(2 * lineup.starts(), "game")),
        standings => rows.collect::<Vec<_>>(),
        heat => heat_map(results, &standings),
        mistakes => mistakes_by_stones(&standings),
        forfeits => forfeits.collect::<Vec<_>>(),
    };
    render(include_str!("tournament.html"), page, out)
}

fn heat_map(results: &Results, standings: &[Standing]) -> Value {
    let matches = results.matches();
    let rates: HashMap<_, _> =
        matches.iter().map(|view| ((view.player, view.opponent), view.win_rate())).collect();
    let shown = &standings[..standings.len().min(MOST_IN_HEAT_MAP)];
    let is_gauntlet =
        standings.len() < 2 || !rates.contains_key(&(standings[0].player, standings[1].player));
    let columns: Vec<_> = match is_gauntlet {
        true => matches
            .iter()
            .filter(|view| view.player == shown[0].player)
            .map(|view| view.opponent)
            .take(MOST_IN_HEAT_MAP)
            .collect(),
        false => shown.iter().map(|standing| standing.player).collect(),
    };
    let rows = shown.iter().map(|standing| {
        // Tenths of a percent, which the template turns into a shade and a label. -1 is no match.
        let cell = |&opponent: &&str| rates.get(&(standing.player, opponent)).map_or(-1, |rate| (1000.0 * rate).round() as i32);
        context! { name => one_line(standing.player).into_owned(), cells => columns.iter().map(cell).collect::<Vec<_>>() }
    });
    context! {
        columns => columns.iter().map(|name| one_line(name).into_owned()).collect::<Vec<_>>(),
        rows => rows.collect::<Vec<_>>(),
        left_out => standings.len() - shown.len(),
    }
}

fn mistakes_by_stones(standings: &[Standing]) -> Value {
    let bands =
        standings.iter().map(|standing| standing.tally.by_stones_left.0.len()).max().unwrap_or(0);
    let label = |band| match (StonesLeft::band_start(band), StonesLeft::band_start(band + 1) - 1) {
        (from, to) if from == to => from.to_string(),
        (from, to) if to < 100 => format!("{from}–{to}"),
        (from, _) if from < 10_000 => format!("{from}+"),
        (from, _) => format!("{}k+", from / 1000),
    };
    let (flawless, erring): (Vec<_>, Vec<_>) =
        standings.iter().partition(|standing| standing.move_accuracy() == Some(1.0));
    let rows = erring.iter().map(|standing| {
        let cell = |band: usize| {
            let &[positions, mistakes] = standing.tally.by_stones_left.0.get(band).filter(|[positions, _]| *positions >= FEWEST_SAMPLES)?;
            Some(context! { rate => (100 * mistakes).div_ceil(positions), mistakes, positions })
        };
        context! { name => one_line(standing.player).into_owned(), cells => (0..bands).map(cell).collect::<Vec<_>>() }
    });
    context! {
        bands => (0..bands).map(label).collect::<Vec<_>>(),
        rows => rows.collect::<Vec<_>>(),
        flawless => flawless.iter().map(|standing| one_line(standing.player).into_owned()).collect::<Vec<_>>(),
    }
}

/// Writes the page of a grading. `floor` is what `random` scores.
pub fn write_grading_report(
    grading: &Grading,
    class: &[Graded],
    floor: f64,
    out: impl Write,
) -> io::Result<()> {
    let total = grading.rubric().total();
    let mut bins = [0usize; 11];
    class
        .iter()
        .filter_map(|graded| graded.row.points())
        .for_each(|score| bins[((10.0 * score / total + 1e-9) as usize).min(10)] += 1);
    let tallest = bins.iter().copied().max().unwrap_or(0).max(1);
    let edge = |bin: usize| (total * bin as f64 * 10.0).round() / 100.0;
    let histogram = bins.iter().enumerate().map(|(bin, &count)| {
        let label = if bin == 10 { total.to_string() } else { format!("{}–", edge(bin)) };
        context! { label, count, bar => width(count as f64 / tallest as f64) }
    });

    let mut findings = BTreeMap::<&str, usize>::new();
    for graded in class {
        let status = (graded.row.status != Status::Graded).then(|| {
            [
                "",
                "Does not build or start",
                "Has no strategy",
                "Needs review",
                "Could not be graded",
            ][graded.row.status as usize]
        });
        graded
            .findings
            .iter()
            .map(String::as_str)
            .chain(status)
            .for_each(|finding| *findings.entry(finding).or_default() += 1);
    }
    let mut findings = Vec::from_iter(findings);
    findings.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let most = findings.first().map_or(1, |&(_, count)| count);

    let rows = class.iter().map(|Graded { row, .. }| {
        context! {
            name => row.submission.as_str(),
            late => row.late,
            score => if row.score.is_empty() { row.status.name().replace('_', " ") } else { row.score.clone() },
            needs_attention => row.score.is_empty(),
            bar => width(row.points().unwrap_or(0.0) / total),
            parts => [row.choice, row.winning_moves, row.lost_moves, row.games_won].map(percent),
            counterexample => &row.counterexample,
            note => row.note.as_str(),
        }
    });
    let page = context! {
        title => "Grades",
        setting => format!("{}, {}", describe_setup(grading.setup()), counted(class.len() as u64, "submission")),
        total => total.to_string(),
        floor => format!("{floor:.2}"),
        unscored => class.iter().filter(|graded| graded.row.score.is_empty()).count(),
        histogram => histogram.collect::<Vec<_>>(),
        findings => findings.iter().map(|&(title, count)| context! { title, count, bar => width(count as f64 / most as f64) }).collect::<Vec<_>>(),
        rows => rows.collect::<Vec<_>>(),
    };
    render(include_str!("grading.html"), page, out)
}

fn width(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

fn render(template: &str, page: Value, mut out: impl Write) -> io::Result<()> {
    let mut environment = Environment::new();
    environment
        .set_syntax(SyntaxConfig::builder().trim_blocks(true).build().map_err(io::Error::other)?);
    environment.add_template("page.html", include_str!("page.html")).map_err(io::Error::other)?;
    let html =
        environment.render_named_str("report.html", template, page).map_err(io::Error::other)?;
    writeln!(out, "{html}")
}
