//! Runs numbered cases, each with its number as its seed, so that one which fails can be run again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect(name))
}

/// `case` says whether its input got past the first checks. Some must, or the fuzzer tests nothing.
pub fn run(quick_cases: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let (first, start) = (setting("TOTS_FUZZ_FROM").unwrap_or(0), Instant::now());
    let seconds = setting("TOTS_FUZZ_SECONDS");
    let goes_on = |number: &u64| seconds.map_or(number - first < quick_cases, |most| start.elapsed().as_secs() < most);
    let (mut cases, mut deep, mut failed, mut slowest) = (0, 0, Vec::new(), (Duration::ZERO, first));
    for number in (first..).take_while(goes_on) {
        let began = Instant::now();
        match catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(number)))) {
            Ok(got_through) => deep += u32::from(got_through),
            Err(_) => {
                eprintln!("case {number} failed");
                failed.push(number);
            }
        }
        slowest = slowest.max((began.elapsed(), number));
        cases += 1;
    }
    println!("{cases} cases, {deep} past the first checks; the slowest was {} at {:?}", slowest.1, slowest.0);
    assert!(failed.is_empty(), "these cases failed: {failed:?}");
    assert!(deep > 0);
}
