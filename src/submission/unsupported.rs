//! Stands in for the workshop where submissions cannot be run.

use super::{Options, Prepared, Submission, WorkshopError};
use crate::game::Rules;

/// Builds submissions and makes players of them. There is none on this platform.
pub enum Workshop {}

impl Workshop {
    /// Always fails on this platform.
    pub fn open(_: Options) -> Result<Self, WorkshopError> {
        Err(WorkshopError::Platform)
    }

    /// Cannot be called, since there is no workshop.
    pub fn prepare(
        &self,
        _: &[Submission],
        _: Rules,
        _: impl Fn() + Sync,
    ) -> Result<Vec<Prepared>, WorkshopError> {
        match *self {}
    }
}
