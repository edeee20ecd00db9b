//! Stable sorts by a number.
//!
//! The standard library's are compiled anew for each closure, which a hundred callers would make a good part of the
//! build. These all share one.

/// A number to sort by.
pub trait Rank {
    fn rank(self) -> u64;
}

impl Rank for usize {
    fn rank(self) -> u64 {
        self as u64
    }
}

impl Rank for bool {
    fn rank(self) -> u64 {
        self.into()
    }
}

/// In the order of [`f32::total_cmp`].
impl Rank for f32 {
    fn rank(self) -> u64 {
        const SIGN: u32 = 1 << 31;
        u64::from(if self.is_sign_negative() { !self.to_bits() } else { self.to_bits() | SIGN })
    }
}

/// Equals keep their order.
pub trait Sort<T> {
    fn sort_rising<R: Rank>(&mut self, key: impl Fn(&T) -> R);
    fn sort_falling<R: Rank>(&mut self, key: impl Fn(&T) -> R);
}

impl<T> Sort<T> for [T] {
    fn sort_rising<R: Rank>(&mut self, key: impl Fn(&T) -> R) {
        self.sort_by_cached_key(|item| key(item).rank());
    }

    fn sort_falling<R: Rank>(&mut self, key: impl Fn(&T) -> R) {
        self.sort_by_cached_key(|item| !key(item).rank());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_sort_as_the_standard_library_sorts_them() {
        let mut random = fastrand::Rng::with_seed(1);
        let values = [f32::NEG_INFINITY, -2.5, -1e-40, -0.0, 0.0, 1e-40, 1.0, 1.5, f32::INFINITY, f32::NAN];
        let mut found: Vec<_> = (0..300).map(|at| (at, values[random.usize(..values.len())])).collect();
        let (mut expected, places) = (found.clone(), |all: &[(i32, f32)]| Vec::from_iter(all.iter().map(|one| one.0)));
        found.sort_falling(|item| item.1);
        expected.sort_by(|a, b| b.1.total_cmp(&a.1));
        assert_eq!(places(&found), places(&expected));
        found.sort_rising(|item| item.1);
        expected.sort_by(|a, b| a.1.total_cmp(&b.1));
        assert_eq!(places(&found), places(&expected));
    }
}
