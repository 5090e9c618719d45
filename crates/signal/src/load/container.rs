//! Finds a file's format by its content, and reads the packets of its audio track.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::LazyLock;

use symphonia::core::codecs::audio::{AudioCodecParameters, well_known::CODEC_ID_OPUS};
use symphonia::core::errors::Error as DecoderError;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::prelude::*;
use symphonia::core::formats::probe::{Hint, Probe, ProbeOptions};
use symphonia::core::formats::well_known::{
    FORMAT_ID_ADTS, FORMAT_ID_FLAC, FORMAT_ID_MKV, FORMAT_ID_MP3, FORMAT_ID_OGG,
};
use symphonia::core::io::{MediaSource, MediaSourceStream};

use super::sphere::{self, SphereReader};
use super::wav::{Mended, is_wav};
use crate::Error;

/// Seconds between packets that are put down to rounding.
const LONGEST_GAP: f64 = 0.05;

/// Looks only near the start of a file: far enough in, any bytes pass for an MP3 frame.
static PROBE: LazyLock<Probe> = LazyLock::new(|| {
    let options = ProbeOptions { max_probe_depth: 4096, ..Default::default() };
    let mut probe = Probe::new_with_options(&options);
    symphonia::default::register_enabled_formats(&mut probe);
    probe
});

pub enum Encoded {
    File(PathBuf),
    Bytes(Vec<u8>),
}

pub struct Container<'a> {
    reader: Box<dyn FormatReader + 'a>,
    track: u32,
    codec: AudioCodecParameters,
    /// The seconds in one unit of the track's timestamps.
    tick: f64,
    /// The timestamp of the first sample. An encoder's lead-in lies before it.
    origin: f64,
    /// The header's duration, unless there is none or the reader has only guessed it.
    stated_seconds: Option<f64>,
    /// A packet that was read to check a seek.
    peeked: Option<Packet>,
    /// When the last packet ended.
    reached: Option<f64>,
}

fn probe<'a>(
    mut source: impl MediaSource + 'a,
    size: u64,
) -> Result<Box<dyn FormatReader + 'a>, Error> {
    let mut opening = Vec::with_capacity(12);
    source.by_ref().take(12).read_to_end(&mut opening)?;
    source.rewind()?;
    let stream = |source| MediaSourceStream::new(source, Default::default());
    let stream = match opening.as_slice() {
        [] => return Err(Error::Empty),
        opening if opening.starts_with(sphere::MARKER) => {
            return Ok(Box::new(SphereReader::new(stream(Box::new(source)), size)?));
        }
        opening if is_wav(opening) => stream(Box::new(Mended::new(source, size)?)),
        _ => stream(Box::new(source)),
    };
    let found = PROBE.probe(&Hint::new(), stream, Default::default(), Default::default());
    found.map_err(|error| match error {
        DecoderError::Unsupported(what) if what.contains("probe") => Error::NotAudio,
        DecoderError::Unsupported(what) if what.contains("missing") => Error::Truncated,
        other => other.into(),
    })
}

impl<'a> Container<'a> {
    /// Opens a file at a packet that begins no later than `seconds`.
    pub fn open_at(encoded: &'a Encoded, seconds: f64) -> Result<Self, Error> {
        let mut container = Self::open(encoded)?;
        // Some readers refuse to seek, or land too late. Those files are read from the start.
        if seconds <= 0.0 || container.seek(seconds) { Ok(container) } else { Self::open(encoded) }
    }

    fn open(encoded: &'a Encoded) -> Result<Self, Error> {
        let reader = match encoded {
            Encoded::Bytes(bytes) => probe(Cursor::new(bytes), bytes.len() as u64)?,
            Encoded::File(path) => {
                let metadata = fs::metadata(path).map_err(Error::Io)?;
                // Opening a pipe could wait for ever.
                if !metadata.is_file() {
                    return Err(Error::Io(io::Error::other("it is not a regular file")));
                }
                probe(File::open(path)?, metadata.len())?
            }
        };
        let track = reader.default_track(TrackType::Audio).ok_or(Error::Empty)?.clone();
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
        let codec = codec.cloned().ok_or_else(|| Error::Unsupported("unknown codec".into()))?;
        let base = track.time_base.ok_or_else(|| Error::Damaged("no sample rate".into()))?;
        let tick = f64::from(base.numer.get()) / f64::from(base.denom.get());
        // Only Opus counts its lead-in in its timestamps; other codecs make those negative.
        let lead_in = f64::from(track.delay.filter(|_| codec.codec == CODEC_ID_OPUS).unwrap_or(0));
        let guessed = match reader.format_info().format {
            FORMAT_ID_MP3 => track.delay.is_none(),
            format => format == FORMAT_ID_ADTS,
        };
        let stated = track.duration.filter(|_| !guessed);
        Ok(Self {
            stated_seconds: stated.map(|ticks| (ticks.get() as f64 - lead_in) * tick),
            origin: track.start_ts.get().max(0) as f64 + lead_in,
            track: track.id,
            peeked: None,
            reached: None,
            reader,
            codec,
            tick,
        })
    }

    fn seek(&mut self, seconds: f64) -> bool {
        let ts = Timestamp::new((self.origin + seconds / self.tick) as i64);
        let to = SeekTo::Timestamp { ts, track_id: self.track };
        if self.reader.seek(SeekMode::Accurate, to).is_ok() {
            self.peeked = self.next_packet().ok().flatten();
        }
        self.peeked.as_ref().is_some_and(|packet| packet.pts <= ts)
    }

    pub fn codec(&self) -> &AudioCodecParameters {
        &self.codec
    }

    pub fn stated_seconds(&self) -> Option<f64> {
        self.stated_seconds
    }

    pub fn seconds(&self, duration: Duration) -> f64 {
        duration.get() as f64 * self.tick
    }

    /// When the audio that is kept of this packet begins.
    pub fn start_of(&self, packet: &Packet) -> f64 {
        (packet.pts.get() as f64 - self.origin) * self.tick + self.seconds(packet.trim_start)
    }

    pub fn next_packet(&mut self) -> Result<Option<Packet>, Error> {
        if let Some(packet) = self.peeked.take() {
            return Ok(Some(packet));
        }
        let format = self.reader.format_info().format;
        let mut packet = loop {
            match self.reader.next_packet().map_err(Error::from) {
                Ok(Some(packet)) if packet.track_id == self.track => break packet,
                Ok(Some(_)) => {}
                Ok(None) => return Ok(None),
                // Browsers write WebM with no length and no end mark.
                Err(Error::Truncated) if format == FORMAT_ID_MKV => return Ok(None),
                Err(error) => return Err(error),
            }
        };
        match format {
            // The reader would cut off whatever follows the end that it guessed.
            FORMAT_ID_MP3 if self.stated_seconds.is_none() => {
                packet.dur = packet.block_dur();
                packet.trim_end = Duration::ZERO;
            }
            // These readers pass over a bad checksum in silence, and words could go missing.
            FORMAT_ID_OGG | FORMAT_ID_FLAC => {
                let start = self.start_of(&packet);
                let reached = self.reached.replace(start + self.seconds(packet.dur));
                if let Some(reached) = reached.filter(|reached| start - reached > LONGEST_GAP) {
                    return Err(Error::Damaged(format!("audio is missing at {reached:.1} s")));
                }
            }
            _ => {}
        }
        Ok(Some(packet))
    }
}
