//! Speed beside the peers in `benches/baseline/`. `cargo bench -- WORD...` runs the matching rows.
//!
//! Each row times its peer and the product in turns and keeps the best of each, so that a busy
//! machine slows both alike.

mod class;
mod peers;
mod product;
mod rows;

use rows::Row;

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    println!("| Path | Per second | Peer's | Ratio | Peer |\n|---|--:|--:|--:|---|");
    for Row { name, unit, rounds, ours, peer } in rows::all() {
        if words.iter().all(|word| name.contains(word)) {
            let (mut our_best, mut their_best) = (0f64, 0f64);
            for _ in 0..rounds {
                their_best = their_best.max((peer.measure)());
                our_best = our_best.max(ours());
            }
            let (ours, theirs, ratio) =
                (figure(our_best), figure(their_best), our_best / their_best);
            println!("| {name} | {ours} {unit} | {theirs} | {ratio:.2} | {} |", peer.name);
        }
    }
}

fn figure(rate: f64) -> String {
    match rate {
        1e6.. => format!("{:.1} M", rate / 1e6),
        1e3.. => format!("{:.1} k", rate / 1e3),
        1e2.. => format!("{rate:.0}"),
        _ => format!("{rate:.2}"),
    }
}
