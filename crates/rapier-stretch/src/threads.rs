//! Sharing work among the threads of the current rayon pool, with the `parallel` feature.

/// Calls `work` on each job. No job sees another, so neither the order nor the threads reach the result.
pub(crate) fn for_each<T: Send>(jobs: &mut [T], work: impl Fn(&mut T) + Send + Sync) {
    #[cfg(feature = "parallel")]
    if jobs.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        return jobs.par_iter_mut().with_max_len(1).for_each(work);
    }
    jobs.iter_mut().for_each(work);
}
