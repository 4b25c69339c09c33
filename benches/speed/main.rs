//! Speed beside the peers in `benches/baseline/`. `cargo bench -- WORD...` runs the matching rows.
//!
//! Each row times its peer and the product in turns and keeps the best of each, so that a busy
//! machine slows both alike.

mod class;
mod peers;
mod product;
mod rows;

/// One measurement, per second.
type Measure = Box<dyn Fn() -> f64>;

struct Row {
    name: String,
    unit: &'static str,
    rounds: usize,
    ours: Measure,
    peer: (&'static str, Measure),
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    println!("| Path | Per second | Peer's | Ratio | Peer |\n|---|--:|--:|--:|---|");
    for Row { name, unit, rounds, ours, peer: (peer, theirs) } in rows::all() {
        if words.iter().all(|word| name.contains(word)) {
            let (theirs, ours) = (0..rounds)
                .fold((0f64, 0f64), |best, _| (best.0.max(theirs()), best.1.max(ours())));
            println!(
                "| {name} | {} {unit} | {} | {:.2} | {peer} |",
                figure(ours),
                figure(theirs),
                ours / theirs
            );
        }
    }
}

fn figure(rate: f64) -> String {
    match rate {
        1e6.. => format!("{:.1} M", rate / 1e6),
        1e3.. => format!("{:.1} k", rate / 1e3),
        _ => format!("{rate:.2}"),
    }
}
