//! A text classifier that people can read.
