//! Sharing work among the threads of the current rayon pool, with the `parallel` feature.

use std::ops::Range;

/// Calls `work` on each job. No job sees another, so neither the order nor the threads reach the result.
pub(crate) fn for_each<T: Send>(jobs: &mut [T], work: impl Fn(&mut T) + Send + Sync) {
    #[cfg(feature = "parallel")]
    if jobs.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        return jobs.par_iter_mut().with_max_len(1).for_each(work);
    }
    jobs.iter_mut().for_each(work);
}

/// How many threads there are to share work among.
pub(crate) fn count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// Cuts `whole` into a part for each of `jobs`, and calls `work` on each part with its job's number.
/// `cut(part, job)` gives what of a part lies before that job, and the rest.
pub(crate) fn divide<T: Send>(
    whole: T,
    jobs: Range<usize>,
    cut: &(impl Fn(T, usize) -> [T; 2] + Sync),
    work: &(impl Fn(T, usize) + Sync),
) {
    if jobs.len() <= 1 {
        return work(whole, jobs.start);
    }
    let middle = jobs.start + jobs.len() / 2;
    let [first, second] = cut(whole, middle);
    let first = || divide(first, jobs.start..middle, cut, work);
    let second = || divide(second, middle..jobs.end, cut, work);
    #[cfg(feature = "parallel")]
    rayon::join(first, second);
    #[cfg(not(feature = "parallel"))]
    let _ = (first(), second());
}
