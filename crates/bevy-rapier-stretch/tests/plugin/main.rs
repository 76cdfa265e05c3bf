//! Headless games, in 2D and 3D. Most are played beside the same scene in the plain library.

mod dim2;
mod dim3;
