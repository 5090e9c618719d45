//! Mends the lengths in a WAV header that was written before the audio's length was known.

use std::io::{self, Read, Seek, SeekFrom};

use symphonia::core::io::MediaSource;

/// RF64 is WAV whose lengths are placeholders.
pub fn is_wav(opening: &[u8]) -> bool {
    (opening.starts_with(b"RIFF") || opening.starts_with(b"RF64")) && opening.ends_with(b"WAVE")
}

/// Recorders that stream put 0 in the header, or a length near 2 GB or 4 GB.
fn is_placeholder(length: u32) -> bool {
    matches!(length, 0 | 0x7FFF_0000..=0x8000_0000 | 0xFFFF_0000..)
}

/// A WAV file, seen with its outer length marked unknown and a true length for its audio.
pub struct Mended<S> {
    source: S,
    position: u64,
    /// Places in the file, and the bytes to show there.
    patches: [(u64, [u8; 4]); 3],
}

impl<S: MediaSource> Mended<S> {
    pub fn new(mut source: S, size: u64) -> io::Result<Self> {
        let mut chunk = 12;
        let length = loop {
            let mut header = [[0; 4]; 2];
            source.seek(SeekFrom::Start(chunk))?;
            source.read_exact(header.as_flattened_mut())?;
            let length = u32::from_le_bytes(header[1]);
            match &header[0] {
                b"data" => break length,
                [0, 0, 0, 0] => return Err(io::Error::other("wav: no data chunk")),
                _ => chunk += 8 + u64::from(length).next_multiple_of(2),
            }
        };
        let rest = u32::try_from(size.saturating_sub(chunk + 8)).unwrap_or(u32::MAX);
        let length = if is_placeholder(length) { rest } else { length };
        source.rewind()?;
        let patches = [(0, *b"RIFF"), (4, [0xFF; 4]), (chunk + 4, length.to_le_bytes())];
        Ok(Self { source, position: 0, patches })
    }
}

impl<S: Read> Read for Mended<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let read = self.position..self.position + count as u64;
        for (start, bytes) in self.patches {
            for (place, byte) in (start..).zip(bytes) {
                if read.contains(&place) {
                    buffer[(place - read.start) as usize] = byte;
                }
            }
        }
        self.position = read.end;
        Ok(count)
    }
}

impl<S: Seek> Seek for Mended<S> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.source.seek(to)?;
        Ok(self.position)
    }
}

impl<S: MediaSource> MediaSource for Mended<S> {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        self.source.byte_len()
    }
}
