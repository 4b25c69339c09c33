//! The progress bar, and the warning about a long run.

use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use nim_arena::report::text::grouped;
use nim_arena::tournament::Progress;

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
            let fitting = (starts as f64 * 120.0 / forecast.total.as_secs_f64()).max(1.0) as u64;
            let round = 10u64.pow(fitting.ilog10());
            bar.suspend(|| {
                tell(format_args!(
                    "note: this run will take about {}, mostly for {}; --starts {} would take a minute or two",
                    HumanDuration(forecast.total),
                    forecast.slowest,
                    fitting / round * round,
                ));
            });
            next_look = None;
        }
    }
}
