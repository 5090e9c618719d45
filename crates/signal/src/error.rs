use std::io::{self, ErrorKind};

use symphonia::core::errors::Error as DecoderError;

use crate::MAX_HOURS;
use crate::resample::RATES;

/// Why a recording could not be loaded. The caller adds the recording's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", reason(.0))]
    Io(io::Error),
    #[error("it holds no audio")]
    Empty,
    #[error("it is not audio in a known format")]
    NotAudio,
    #[error("its encoding is not supported ({0})")]
    Unsupported(String),
    #[error("it is cut short")]
    Truncated,
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("it has samples that are NaN, infinite or far out of range")]
    NotFinite,
    #[error("its sample rate is {0} Hz, but must be from {min} to {max}", min = RATES.start(), max = RATES.end())]
    Rate(u32),
    #[error("start must be 0 or more, and end must be after start")]
    BadSpan,
    #[error("it ends before the start time, {0} s")]
    StartsAfterEnd(f64),
    #[error("it is longer than the limit of {MAX_HOURS} hours")]
    Limit,
    #[error("the call was cancelled")]
    Cancelled,
}

fn reason(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file".into(),
        _ => error.to_string(),
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match (error.kind(), error.raw_os_error()) {
            (ErrorKind::UnexpectedEof, _) => Self::Truncated,
            // Decoders also report bad data this way; only the system's errors are about the file.
            (_, None) => Self::Damaged(error.to_string()),
            (_, Some(_)) => Self::Io(error),
        }
    }
}

impl From<DecoderError> for Error {
    fn from(error: DecoderError) -> Self {
        match error {
            DecoderError::IoError(error) => error.into(),
            DecoderError::Unsupported(what) => Self::Unsupported(what.into()),
            DecoderError::ResetRequired => Self::Unsupported("several streams in a row".into()),
            DecoderError::DecodeError(what) => Self::Damaged(what.into()),
            other => Self::Damaged(other.to_string()),
        }
    }
}
