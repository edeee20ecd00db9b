//! Follows changes to files.
