//! The sizes past which input is refused. `docs/limits.md` states them for users.

const MEGABYTE: usize = 1_000_000;

/// The most bytes in one text, and so in one line.
pub const TEXT_BYTES: usize = 100 * MEGABYTE;
/// The most steps in one text.
pub const STEPS: usize = 2_000_000;
/// The most bytes that a Word file or a workbook may unpack to. Its markup is many times the size of its text.
pub const UNPACKED_BYTES: usize = 250 * MEGABYTE;
/// The most cells in a row of a table.
pub const COLUMNS: usize = 100_000;
/// The most bytes in a `tots.toml`.
pub const SETTINGS_BYTES: usize = MEGABYTE;
/// The most classes in a corpus.
pub const CLASSES: usize = 100;
/// The most bytes in a model file.
pub const MODEL_BYTES: usize = 250 * MEGABYTE;

/// A limit in bytes, as messages give it.
pub fn megabytes(bytes: usize) -> String {
    format!("{} MB", bytes / MEGABYTE)
}
/// The size of a score to learn from.
pub const SCORE: f32 = 1e8;
