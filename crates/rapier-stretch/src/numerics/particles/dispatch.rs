//! Choosing the lane width and the instructions that a kernel runs with.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// How many particles the cloth and soft-body kernels work on at once.
///
/// Every width gives the same bits; only the speed differs. A processor whose registers are narrower
/// than the width runs with the widest that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LaneWidth {
    /// Plain scalar code: the reference.
    One = 1,
    /// The width of SSE, NEON and WebAssembly SIMD.
    Four = 4,
    /// The width of AVX2.
    Eight = 8,
    /// The width of AVX-512.
    Sixteen = 16,
}

impl LaneWidth {
    /// Every width, narrowest first.
    pub const ALL: &[Self] = &[Self::One, Self::Four, Self::Eight, Self::Sixteen];

    /// The width of this processor's vector registers, found at run time. This is the default.
    pub fn native() -> Self {
        fn lanes<S: Simd>(_: S) -> usize {
            S::f32s::LEN
        }
        match dispatch!(Level::new(), simd => lanes(simd)) {
            16.. => Self::Sixteen,
            8.. => Self::Eight,
            _ => Self::Four,
        }
    }

    /// The number of lanes.
    pub fn count(self) -> usize {
        self as usize
    }
}

/// Evaluates `$body` with `$lanes` bound to the [`Lanes`](super::lanes::Lanes) of `$width`. All that `$body`
/// calls must be `#[inline(always)]`.
///
/// Each width is compiled only for the instructions whose registers it fills. Compiling every width for
/// every instruction set would nearly treble the kernels' build time, for code that no default runs.
macro_rules! with_lanes {
    ($width:expr, $lanes:ident => $body:expr) => {{
        use $crate::numerics::particles::dispatch::{LaneWidth, with_lanes};
        let (width, level) = ($width, fearless_simd::Level::new());
        'done: {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            {
                if let Some(simd) = level.as_avx512().filter(|_| width >= LaneWidth::Sixteen) {
                    break 'done with_lanes!(@wide simd, f32x16, $lanes => $body);
                }
                if let Some(simd) = level.as_avx2().filter(|_| width >= LaneWidth::Eight) {
                    break 'done with_lanes!(@wide simd, f32x8, $lanes => $body);
                }
                if let Some(simd) = level.as_sse4_2().filter(|_| width >= LaneWidth::Four) {
                    break 'done with_lanes!(@wide simd, f32x4, $lanes => $body);
                }
                if let Some(simd) = level.as_sse2().filter(|_| width >= LaneWidth::Four) {
                    break 'done with_lanes!(@wide simd, f32x4, $lanes => $body);
                }
            }
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            if width >= LaneWidth::Four {
                break 'done fearless_simd::dispatch!(level, simd => {
                    with_lanes!(@wide simd, f32x4, $lanes => $body)
                });
            }
            let $lanes = $crate::numerics::particles::lanes::Scalar;
            $body
        }
    }};
    (@wide $simd:ident, $vector:ident, $lanes:ident => $body:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || {
                use $crate::numerics::particles::lanes::Wide;
                let $lanes = Wide::<_, fearless_simd::$vector<_>>::new($simd);
                $body
            },
        )
    };
}
pub(super) use with_lanes;
