//! One player's marks under several sets of rules, which all weigh the same.

use itertools::Itertools;

use super::marks::score;
use super::{Marks, Mistake, PartMarks};

impl Marks {
    pub(super) fn mean(mut all: Vec<Self>, total: f64) -> Self {
        if all.len() == 1 {
            return all.remove(0);
        }
        let count = all.len() as f64;
        let parts = std::array::from_fn(|part| {
            let each = all.iter().filter_map(|marks| marks.parts[part]);
            let (points, worth) = each.clone().fold((0.0, 0.0), |(points, worth), part| {
                (points + part.share * part.worth, worth + part.worth)
            });
            let plain =
                each.clone().map(|part| part.share).sum::<f64>() / each.clone().count() as f64;
            let sum = each.reduce(|a, b| PartMarks {
                right: a.right + b.right,
                tried: a.tried + b.tried,
                all: a.all + b.all,
                is_ended_by_limits: a.is_ended_by_limits || b.is_ended_by_limits,
                ..a
            });
            let share = if worth > 0.0 { points / worth } else { plain };
            sum.map(|sum| PartMarks { share, worth: worth / count, ..sum })
        });
        let counted = parts
            .iter()
            .flatten()
            .filter(|part: &&PartMarks| part.worth > 0.0)
            .copied()
            .collect_vec();

        let mistakes =
            all.iter().flat_map(|marks| &marks.mistakes).sorted_by(|a, b| a.size().cmp(&b.size()));
        let count_of =
            |kind| mistakes.clone().filter(|it| it.kind == kind).map(|it| it.count).sum();
        let smallest = mistakes.clone().unique_by(|it| it.kind);
        let with_mistakes = all.iter().filter(|marks| !marks.mistakes.is_empty());
        let mut causes =
            with_mistakes.clone().next().map(|marks| marks.causes.clone()).unwrap_or_default();
        causes.retain(|cause| with_mistakes.clone().all(|marks| marks.causes.contains(cause)));
        let games = all.iter().filter_map(|marks| marks.lost_game.clone());
        Self {
            score: all.iter().all(|marks| marks.score.is_some()).then(|| score(&counted, total)),
            parts,
            faults: all.iter().map(|marks| marks.faults).sum(),
            hit_time_limit: all.iter().any(|marks| marks.hit_time_limit),
            samples: all.iter().flat_map(|marks| marks.samples.clone()).collect(),
            mistakes: smallest
                .map(|it| Mistake { count: count_of(it.kind), ..it.clone() })
                .collect(),
            causes,
            lost_game: games.min_by_key(|game| game.piles.position().stones_left()),
        }
    }
}
