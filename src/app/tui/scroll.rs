//! Moving through a list that is longer than its pane.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Items(isize),
    HalfPages(isize),
    /// The wheel, which moves the view itself.
    Rows(isize),
    Start,
    End,
}

impl Motion {
    /// How far it goes in a pane of `height` rows.
    pub fn rows(self, height: usize) -> isize {
        match self {
            Self::Items(rows) | Self::Rows(rows) => rows,
            Self::HalfPages(halves) => halves * (height as isize / 2).max(1),
            Self::Start => isize::MIN,
            Self::End => isize::MAX,
        }
    }
}

/// The chosen item of a list, and the first one in view.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cursor {
    pub at: usize,
    pub top: usize,
}

impl Cursor {
    /// May overshoot; [`Cursor::fit`] mends that before the next frame.
    pub fn go(&mut self, motion: Motion, height: usize) {
        self.at = self.at.saturating_add_signed(motion.rows(height));
        if !matches!(motion, Motion::Items(_)) {
            self.top = self.top.saturating_add_signed(motion.rows(height));
        }
    }

    pub fn fit(&mut self, items: usize, height: usize) {
        self.at = self.at.min(items.saturating_sub(1));
        self.top =
            self.top.min(items.saturating_sub(height)).clamp((self.at + 1).saturating_sub(height.max(1)), self.at);
    }
}
