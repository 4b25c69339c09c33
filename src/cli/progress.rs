//! The progress bar, and the warning about a long run.

use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use nim_arena::report::text::grouped;
use nim_arena::tournament::{Forecast, Progress};

use super::console::tell;

const LONG_RUN: Duration = Duration::from_secs(600);

/// A bar on standard error. indicatif hides it unless that is a terminal.
pub fn bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{percent:>3}}%  {{rate}} {unit}/s  {{eta}} left");
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        _ = out.write_str(&grouped(state.per_sec() as u64));
    };
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    let bar = ProgressBar::new(total).with_style(style.with_key("rate", rate));
    bar.with_finish(indicatif::ProgressFinish::AndClear)
}

/// Follows a tournament with this many starts in each match.
pub fn follow(starts: u64) -> impl FnMut(&Progress) {
    let bar = bar(1, "games");
    let mut next_look = Some(Duration::from_secs(1));
    move |progress| {
        bar.set_length(progress.total);
        let is_first = bar.position() == 0;
        bar.set_position(progress.games);
        if is_first {
            // A resumed run's earlier games would inflate the rate.
            bar.reset_eta();
        }
        if next_look.is_none_or(|due| bar.elapsed() < due) {
            return;
        }
        next_look = Some(bar.elapsed() + Duration::from_secs(1));
        if let Some(forecast) = progress.forecast().filter(|forecast| forecast.total > LONG_RUN) {
            bar.suspend(|| warn_of(forecast, starts));
            next_look = None;
        }
    }
}

fn warn_of(Forecast { total, slowest }: Forecast, starts: u64) {
    let fitting = (starts as f64 * 120.0 / total.as_secs_f64()).max(1.0) as u64;
    let rounded = fitting - fitting % 10u64.pow(fitting.ilog10());
    tell(format_args!(
        "note: this run will take about {}, mostly for {slowest}; --starts {rounded} would take a \
         minute or two",
        HumanDuration(total),
    ));
}
