//! What can be found in texts without labels.
