//! Finds a file's format by its content, and reads the packets of its audio track.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::PathBuf;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::errors::Error as DecoderError;
use symphonia::core::formats::prelude::*;
use symphonia::core::formats::well_known::{FORMAT_ID_ADTS, FORMAT_ID_MKV, FORMAT_ID_MP3};
use symphonia::core::formats::{TrackType, probe::Hint};
use symphonia::core::io::{MediaSource, MediaSourceStream};

use super::sphere::{self, SphereReader};
use super::wav::Mended;
use crate::Error;

pub enum Encoded {
    File(PathBuf),
    Bytes(Vec<u8>),
}

pub struct Container<'a> {
    reader: Box<dyn FormatReader + 'a>,
    track: Track,
    /// The seconds in one unit of the track's timestamps.
    tick: f64,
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
        [b'R', b'I', b'F', b'F', .., b'W', b'A', b'V', b'E'] => {
            stream(Box::new(Mended::new(source, size)?))
        }
        _ => stream(Box::new(source)),
    };
    let probe = symphonia::default::get_probe();
    let found = probe.probe(&Hint::new(), stream, Default::default(), Default::default());
    found.map_err(|error| match error {
        DecoderError::Unsupported(what) if what.contains("probe") => Error::NotAudio,
        other => other.into(),
    })
}

impl<'a> Container<'a> {
    pub fn open(encoded: &'a Encoded) -> Result<Self, Error> {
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
        let base = track.time_base.ok_or_else(|| Error::Damaged("no sample rate".into()))?;
        let tick = f64::from(base.numer.get()) / f64::from(base.denom.get());
        Ok(Self { reader, track, tick })
    }

    pub fn codec(&self) -> Result<AudioCodecParameters, Error> {
        let parameters = self.track.codec_params.as_ref().and_then(|codec| codec.audio());
        parameters.cloned().ok_or_else(|| Error::Unsupported("unknown codec".into()))
    }

    /// The duration in the header, unless the format's reader has only guessed it.
    pub fn stated_seconds(&self) -> Option<f64> {
        let guessed = match self.reader.format_info().format {
            FORMAT_ID_MP3 => self.track.delay.is_none(),
            FORMAT_ID_ADTS | FORMAT_ID_MKV => true,
            _ => false,
        };
        self.track.duration.filter(|_| !guessed).map(|duration| self.seconds(duration))
    }

    pub fn seconds(&self, duration: Duration) -> f64 {
        duration.get() as f64 * self.tick
    }

    /// The timestamp of the first sample. An encoder's lead-in has negative ones.
    fn origin(&self) -> f64 {
        self.track.start_ts.get().max(0) as f64
    }

    /// When the audio that is kept of this packet begins.
    pub fn start_of(&self, packet: &Packet) -> f64 {
        (packet.pts.get() as f64 - self.origin()) * self.tick + self.seconds(packet.trim_start)
    }

    /// Moves to a packet at or before `seconds`, and says whether that worked.
    pub fn seek(&mut self, seconds: f64) -> bool {
        let ts = Timestamp::new((self.origin() + seconds / self.tick) as i64);
        let to = SeekTo::Timestamp { ts, track_id: self.track.id };
        self.reader.seek(SeekMode::Accurate, to).is_ok()
    }

    pub fn next_packet(&mut self) -> Result<Option<Packet>, Error> {
        loop {
            match self.reader.next_packet()? {
                Some(packet) if packet.track_id != self.track.id => {}
                packet => return Ok(packet),
            }
        }
    }
}
