//! Fits a power of the input's length to the times of some runs.

use std::time::Duration;

/// A time that is less than so many seconds above the start-up is mostly noise.
const MEASURABLE: f64 = 0.004;
/// A run this long, or a twentieth of the limit, is enough to tell the rest.
const LONG_ENOUGH: f64 = 0.1;

/// A least exponent says nothing, unless it is beyond all the usual ones.
const STEEP: f64 = 3.5;

pub(super) struct Timings {
    limit: f64,
    /// Rising lengths, each with its seconds.
    points: Vec<(usize, f64)>,
}

impl Timings {
    pub(super) fn new(limit: Duration) -> Self {
        Self { limit: limit.as_secs_f64(), points: Vec::new() }
    }

    /// Of two times for one length the shorter counts, because a disturbance only adds time.
    pub(super) fn add(&mut self, len: usize, time: Duration) {
        let (len, time) = (len.max(1), time.as_secs_f64());
        match self.points.last_mut() {
            Some((last, earlier)) if *last == len => *earlier = earlier.min(time),
            _ => self.points.push((len, time)),
        }
    }

    /// Whether the last time counts, but is so short that a brief disturbance would bend the fit.
    pub(super) fn wants_second_run(&self) -> bool {
        self.clear_points().first().is_some_and(|(_, time)| *time < LONG_ENOUGH)
    }

    pub(super) fn longest(&self) -> usize {
        self.points.last().map_or(0, |(len, _)| *len)
    }

    /// What a run takes whatever its input: the median of the shorter half.
    fn start_up(&self) -> f64 {
        let mut times: Vec<f64> = self.points.iter().map(|(_, time)| *time).collect();
        times.sort_by(f64::total_cmp);
        times.get(times.len() / 4).copied().unwrap_or(0.0)
    }

    /// The last few points that stand clear of the start-up, with that taken off.
    fn clear_points(&self) -> Vec<(usize, f64)> {
        let start_up = self.start_up();
        let net = self.points.iter().rev().map(|(len, time)| (*len, time - start_up));
        net.take_while(|(_, time)| *time >= MEASURABLE.max(start_up / 2.0)).take(3).collect()
    }

    /// The exponent, from the last point and the earliest clear one.
    fn exponent(&self) -> Option<f64> {
        let [(len, time), .., (earlier_len, earlier_time)] = self.clear_points()[..] else {
            return None;
        };
        let exponent = (time / earlier_time).ln() / (len as f64 / earlier_len as f64).ln();
        Some(exponent).filter(|exponent| exponent.is_finite() && *exponent > 0.5)
    }

    pub(super) fn are_enough(&self) -> bool {
        let wanted = LONG_ENOUGH.min(self.limit / 20.0).max(3.0 * self.start_up());
        self.exponent().is_some() && self.clear_points()[0].1 >= wanted
    }

    /// The length at which a run would take this many time limits.
    pub(super) fn length_for(&self, limits: f64) -> Option<usize> {
        let exponent = self.exponent()?;
        // Far beyond the points, a small error in the exponent would make a large one here.
        let exponent =
            if (exponent - exponent.round()).abs() < 0.25 { exponent.round() } else { exponent };
        let (len, time) = self.clear_points()[0];
        Some(
            (len as f64 * ((limits * self.limit - self.start_up()) / time).powf(1.0 / exponent))
                as usize,
        )
    }

    /// The exponent, and the length from which the limit is passed. It was passed at `too_long`, which
    /// gives a least exponent where only one run was measurable.
    pub(super) fn conclude(mut self, too_long: usize) -> Option<(f64, usize)> {
        let passed = self.longest();
        if self.exponent().is_none() && !self.clear_points().is_empty() {
            self.points.push((too_long, self.limit));
            self.exponent().filter(|least| *least >= STEEP)?;
        }
        let from = self.length_for(1.0)?;
        // A time that would stay far below the limit doesn't explain the timeout.
        (from <= too_long.saturating_mul(2))
            .then(|| (self.exponent().unwrap_or(0.0), from.max(passed).min(too_long)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn concluded(seconds: impl Fn(f64) -> f64, too_long: usize) -> Option<(f64, usize)> {
        let mut timings = Timings::new(Duration::from_secs(2));
        for len in (0..).map(|power| 1 << power).take_while(|len| *len < too_long) {
            timings.add(len, Duration::from_secs_f64(0.02 + seconds(len as f64)));
            if timings.are_enough() {
                break;
            }
        }
        timings.conclude(too_long).map(|(exponent, from)| (exponent.round(), from / 1000))
    }

    #[test]
    fn the_exponent_and_the_length_at_the_limit_are_found() {
        assert_eq!(concluded(|n| n * n * 4.7e-9, 1_000_000), Some((2.0, 20)));
        assert_eq!(concluded(|n| n * n.log2() * 2e-7, 1_000_000).map(|found| found.0), Some(1.0));
        assert_eq!(concluded(|n| n.powi(3) * 1e-10, 1_000_000), Some((3.0, 2)));
        assert!(concluded(|n| 2f64.powf(n) * 1e-6, 32).is_some_and(|(exponent, _)| exponent > 3.5));
    }

    #[test]
    fn one_disturbed_run_leaves_the_exponent_alone() {
        for disturbed in (0..14).map(|power| 1 << power) {
            let mut timings = Timings::new(Duration::from_secs(1));
            for len in (0..14).map(|power| 1usize << power) {
                let time = Duration::from_secs_f64(0.001 + (len * len) as f64 * 1.2e-9);
                timings
                    .add(len, time + Duration::from_millis(if len == disturbed { 8 } else { 0 }));
                if timings.wants_second_run() {
                    timings.add(len, time);
                }
            }
            let (exponent, _) = timings.conclude(1_000_000).unwrap();
            assert!((exponent - 2.0).abs() < 0.05, "{exponent} with {disturbed} disturbed");
        }
    }

    #[test]
    fn a_sudden_timeout_has_no_growth() {
        assert_eq!(concluded(|_| 0.0, 1_000_000), None);
        assert_eq!(concluded(|n| n * 1e-7, 1_000_000), None);
    }
}
