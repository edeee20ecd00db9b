//! How a command ends.

/// The exit status, worst last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success = 0,
    /// A text is not as wanted.
    Unwanted = 1,
    /// Something could not be done, and has been reported.
    Failed = 2,
}
