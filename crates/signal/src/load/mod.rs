//! From a file, its bytes or raw samples to mono at 16 kHz.

mod codec;
mod container;
mod decode;
mod mix;
mod sphere;
mod wav;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::lanes::{LANES, sum};
use crate::{Error, Resampler, SAMPLE_RATE};
use container::Encoded;
pub use mix::check_samples;

/// The most audio that one call loads. A span of a longer file is fine.
pub const MAX_HOURS: u32 = 3;
const MAX_SECONDS: f64 = MAX_HOURS as f64 * 3600.0;

/// Mono at 16 kHz, with full scale at 1 and no DC offset.
pub struct Recording {
    pub samples: Vec<f32>,
    /// The share of the original samples at the limit of their range, in the worst channel.
    pub clipped_share: f32,
}

pub enum Source {
    Path(PathBuf),
    Bytes(Vec<u8>),
    Samples { samples: Vec<f32>, rate: u32 },
}

/// A part of a recording, in seconds. An `end` beyond the recording's is taken as the recording's.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: Option<f64>,
    pub end: Option<f64>,
}

impl Span {
    fn seconds(self) -> Range<f64> {
        self.start.unwrap_or(0.0)..self.end.unwrap_or(f64::INFINITY)
    }

    /// Which of `count` samples lie in the span, if the first of them is sample number `first`.
    fn select(self, rate: u32, first: i64, count: usize) -> Range<usize> {
        let index = |seconds: f64| (seconds * f64::from(rate)).round() - first as f64;
        let Range { start, end } = self.seconds();
        (index(start) as usize).min(count)..(index(end) as usize).min(count)
    }

    /// Refuses a recording of this duration if too much of it lies in the span.
    fn check_length(self, duration: f64) -> Result<(), Error> {
        let Range { start, end } = self.seconds();
        if end.min(duration) - start > MAX_SECONDS { Err(Error::Limit) } else { Ok(()) }
    }
}

pub fn load(source: Source, span: Span, cancelled: &AtomicBool) -> Result<Recording, Error> {
    let seconds = span.seconds();
    if seconds.is_empty() || seconds.start < 0.0 {
        return Err(Error::BadSpan);
    }
    let decode = |encoded: Encoded| {
        catch_unwind(AssertUnwindSafe(|| decode::decode(&encoded, span, cancelled)))
            .unwrap_or_else(|_| Err(Error::Damaged("the decoder failed on it".into())))
    };
    let mut recording = match source {
        Source::Path(path) => decode(Encoded::File(path)),
        Source::Bytes(bytes) => decode(Encoded::Bytes(bytes)),
        Source::Samples { samples, rate } => convert(samples, rate, span, cancelled),
    }?;
    if recording.samples.is_empty() {
        let start = seconds.start;
        return Err(if start > 0.0 { Error::StartsAfterEnd(start) } else { Error::Empty });
    }
    remove_offset(&mut recording.samples);
    Ok(recording)
}

fn check_cancelled(cancelled: &AtomicBool) -> Result<(), Error> {
    if cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
}

fn convert(
    mut samples: Vec<f32>,
    rate: u32,
    span: Span,
    cancelled: &AtomicBool,
) -> Result<Recording, Error> {
    let mut resampler = Resampler::new(rate)?;
    span.check_length(samples.len() as f64 / f64::from(rate))?;
    let wanted = span.select(rate, 0, samples.len());
    samples.truncate(wanted.end);
    samples.drain(..wanted.start);
    check_samples(&samples)?;
    let clipped_share = mix::count_clipped(&samples) as f32 / samples.len() as f32;
    if rate != SAMPLE_RATE {
        for second in std::mem::take(&mut samples).chunks(rate as usize) {
            check_cancelled(cancelled)?;
            resampler.push(second, &mut samples);
        }
        resampler.finish(&mut samples);
    }
    Ok(Recording { samples, clipped_share })
}

/// Subtracts the mean. Digital silence neither counts towards it nor is moved off zero.
fn remove_offset(samples: &mut [f32]) {
    let (blocks, rest) = samples.as_chunks_mut::<LANES>();
    let sounds = |block: &[f32]| block.iter().fold(0, |bits, x| bits | x.to_bits() << 1) != 0;
    let count = LANES * blocks.iter().filter(|block| sounds(*block)).count();
    let sums = blocks.as_flattened().chunks(1024).map(|stretch| f64::from(sum(stretch, |x| x)));
    let mean = (sums.sum::<f64>() / count.max(1) as f64) as f32;
    let shift = |block: &mut [f32]| {
        if sounds(block) {
            block.iter_mut().for_each(|sample| *sample -= mean);
        }
    };
    blocks.iter_mut().for_each(|block| shift(block));
    shift(rest);
}
