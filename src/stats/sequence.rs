//! An interval for a mean that holds however often it is looked at.

use super::Interval;

/// The sums of some samples, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block {
    /// How many there are.
    pub count: f64,
    /// Their sum.
    pub sum: f64,
    /// The sum of their squares.
    pub squares: f64,
}

/// Waudby-Smith and Ramdas's predictable plug-in empirical Bernstein confidence sequence, with one
/// bet for each block. With probability 95%, the mean lies in every interval that it ever gives.
///
/// It needs no variance to be positive, so it is sound for clean sweeps and for perfect players.
#[derive(Clone, Debug)]
pub struct ConfidenceSequence {
    seen: Block,
    /// The squared distances from the mean as it was estimated beforehand.
    surprise: f64,
    bets: f64,
    weighted_sum: f64,
    penalty: f64,
    interval: Interval,
}

/// ln(2 / 0.05)
const LOG_RISK: f64 = 3.688_879_454_113_936;

impl Default for ConfidenceSequence {
    fn default() -> Self {
        let interval = Interval { low: -1.0, high: 1.0 };
        Self {
            seen: Block::default(),
            surprise: 0.0,
            bets: 0.0,
            weighted_sum: 0.0,
            penalty: 0.0,
            interval,
        }
    }
}

impl ConfidenceSequence {
    /// Takes in more samples. Their number must not depend on their values.
    pub fn add(&mut self, block: Block) {
        // The method is stated for samples from 0 to 1, whose distances are half of ours.
        let guess = self.seen.sum / (self.seen.count + 1.0);
        let variance = (1.0 + self.surprise) / (4.0 * (self.seen.count + 1.0));
        let count = self.seen.count + block.count;
        let bet = (2.0 * LOG_RISK / (variance * count * libm::log1p(count))).sqrt().min(0.75);
        let surprise =
            (block.squares - 2.0 * guess * block.sum + guess * guess * block.count).max(0.0);

        self.seen = Block {
            count,
            sum: self.seen.sum + block.sum,
            squares: self.seen.squares + block.squares,
        };
        self.surprise += surprise;
        self.bets += bet * block.count;
        self.weighted_sum += bet * block.sum;
        self.penalty += surprise / 4.0 * (-libm::log1p(-bet) - bet);
        let centre = self.weighted_sum / self.bets;
        let margin = 2.0 * (LOG_RISK + self.penalty) / self.bets;
        self.interval =
            Interval { low: (centre - margin).max(-1.0), high: (centre + margin).min(1.0) };
    }

    /// The mean of the samples, or 0 if there are none.
    pub fn mean(&self) -> f64 {
        self.seen.sum / self.seen.count.max(1.0)
    }

    /// The interval so far, widened if need be to hold the mean.
    pub fn interval(&self) -> Interval {
        Interval {
            low: self.interval.low.min(self.mean()),
            high: self.interval.high.max(self.mean()),
        }
    }
}
