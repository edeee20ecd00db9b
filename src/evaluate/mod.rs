//! Cross-validation beside baselines.
