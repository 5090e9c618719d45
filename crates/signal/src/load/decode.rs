//! Decodes, mixes and resamples one packet at a time.

use std::sync::atomic::AtomicBool;

use super::codec::Codec;
use super::container::{Container, Encoded};
use super::mix::Mixer;
use super::{MAX_SECONDS, Recording, Span, check_cancelled};
use crate::{Error, Resampler, SAMPLE_RATE};

/// Decoding starts this many seconds before a span, so that a lossy decoder has settled.
const RUN_UP: f64 = 0.5;
/// How many seconds the audio may fall short of its header's duration, for codecs' padding.
const SHORTFALL: f64 = 0.1;
/// Past this many samples, the rest of the file is measured before it is decoded.
const LONG: usize = 120 * SAMPLE_RATE as usize;

/// The state that the first decoded packet sets up: headers can be wrong about the rate.
struct Timeline {
    rate: u32,
    /// The number of the next sample to be decoded.
    position: i64,
    resampler: Resampler,
}

impl Timeline {
    fn new(rate: u32, start: f64) -> Result<Self, Error> {
        let position = (start * f64::from(rate)).round() as i64;
        Ok(Self { rate, position, resampler: Resampler::new(rate)? })
    }

    fn seconds(&self) -> f64 {
        self.position as f64 / f64::from(self.rate)
    }
}

/// Refuses an overlong file from its packets' times alone, since a header may be silent or wrong.
fn survey(encoded: &Encoded, span: Span, cancelled: &AtomicBool) -> Result<(), Error> {
    let seconds = span.seconds();
    if seconds.end - seconds.start > MAX_SECONDS {
        let mut container = Container::open_at(encoded, seconds.start)?;
        while let Some(packet) = container.next_packet()? {
            check_cancelled(cancelled)?;
            span.check_length(container.start_of(&packet))?;
        }
    }
    Ok(())
}

pub fn decode(encoded: &Encoded, span: Span, cancelled: &AtomicBool) -> Result<Recording, Error> {
    let wanted = span.seconds();
    let run_up = wanted.start - RUN_UP;
    let mut container = Container::open_at(encoded, run_up)?;
    let stated = container.stated_seconds().unwrap_or(0.0);
    span.check_length(stated)?;
    let mut codec = Codec::new(container.codec().clone())?;
    let mut planes = Vec::new();
    let mut mixer = Mixer::default();
    let mut timeline: Option<Timeline> = None;
    let expected = (stated.min(wanted.end) - wanted.start + SHORTFALL) * f64::from(SAMPLE_RATE);
    let mut samples = Vec::with_capacity(LONG.min(expected as usize));
    while let Some(packet) = container.next_packet()? {
        check_cancelled(cancelled)?;
        let start = container.start_of(&packet);
        if timeline.is_none() && run_up > 0.0 && start + container.seconds(packet.dur) < run_up {
            continue;
        }
        let rate = codec.decode(packet, &container, &mut planes)?;
        let count = planes.first().map_or(0, Vec::len);
        let timeline = match &mut timeline {
            _ if count == 0 => continue,
            Some(timeline) if timeline.rate == rate => timeline,
            Some(_) => return Err(Error::Unsupported("a change of sample rate".into())),
            // A piece of a stream may be stamped with any time, but is taken to begin at once.
            None if run_up <= 0.0 => timeline.insert(Timeline::new(rate, start.min(0.0))?),
            None => timeline.insert(Timeline::new(rate, start)?),
        };
        let kept = span.select(rate, timeline.position, count);
        let mix = mixer.mix(planes.iter().map(|plane| &plane[kept.clone()]))?;
        let was_short = samples.len() < LONG;
        timeline.resampler.push(mix, &mut samples);
        timeline.position = timeline.position.saturating_add(count as i64);
        span.check_length(timeline.seconds())?;
        if timeline.seconds() >= wanted.end {
            break;
        }
        if was_short && samples.len() >= LONG {
            survey(encoded, span, cancelled)?;
        }
    }
    let reached = timeline.as_ref().map_or(run_up.max(0.0), Timeline::seconds);
    if reached + SHORTFALL < stated.min(wanted.end) {
        return Err(Error::Truncated);
    }
    if let Some(timeline) = timeline {
        timeline.resampler.finish(&mut samples);
    }
    Ok(Recording { samples, clipped_share: mixer.clipped_share() })
}
