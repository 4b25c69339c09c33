//! The built-in strategies. They use only the public interface, so each can be copied as a start.

mod endgame;
mod first_pile;
mod greedy;
mod mcts;
mod minimax;
mod noisy;
mod optimal;
mod random;
mod staller;
mod take_one;
mod uniform;

pub use endgame::Endgame;
pub use first_pile::FirstPile;
pub use greedy::Greedy;
pub use mcts::Mcts;
pub use minimax::Minimax;
pub use noisy::Noisy;
pub use optimal::Optimal;
pub use random::Random;
pub use staller::Staller;
pub use take_one::TakeOne;
pub use uniform::Uniform;
