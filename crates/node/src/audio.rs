//! Audio as TypeScript gives it.

use std::sync::atomic::AtomicBool;

use hornbook_signal::{self as signal, Recording, Source, Span};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::job::{Cancel, coded, spawn};

/// One of `path`, `bytes`, or `samples` with `sample_rate`.
#[napi(object)]
pub struct AudioInput {
    pub path: Option<String>,
    pub bytes: Option<Uint8Array>,
    pub samples: Option<Float32Array>,
    pub sample_rate: Option<u32>,
    pub start: Option<f64>,
    pub end: Option<f64>,
}

/// Audio that shares no memory with JavaScript, and so can go to another thread.
pub struct OwnedAudio {
    source: Source,
    span: Span,
}

impl AudioInput {
    pub fn into_owned(self) -> OwnedAudio {
        let source = match (self.path, self.samples.zip(self.sample_rate)) {
            (Some(path), _) => Source::Path(path.into()),
            (_, Some((samples, rate))) => Source::Samples { samples: samples.to_vec(), rate },
            _ => Source::Bytes(self.bytes.as_deref().unwrap_or_default().to_vec()),
        };
        OwnedAudio { source, span: Span { start: self.start, end: self.end } }
    }
}

impl OwnedAudio {
    pub fn load(self, cancelled: &AtomicBool) -> Result<Recording> {
        let name = match &self.source {
            Source::Path(path) => path.display().to_string(),
            Source::Bytes(_) => "the audio bytes".to_owned(),
            Source::Samples { .. } => "the audio".to_owned(),
        };
        signal::load(self.source, self.span, cancelled).map_err(|error| audio_error(&name, &error))
    }
}

/// The coded error for audio called `name`.
pub fn audio_error(name: &str, error: &signal::Error) -> Error {
    let code = match error {
        signal::Error::Io(_) => "FILE",
        signal::Error::Limit => "LIMIT",
        signal::Error::BadSpan => "USAGE",
        signal::Error::Cancelled => "CANCELLED",
        _ => "AUDIO",
    };
    coded(code, format_args!("cannot read {name}: {error}"))
}

#[napi(ts_return_type = "Promise<Float32Array>")]
pub fn load_samples<'env>(
    env: &'env Env,
    audio: AudioInput,
    cancel: &Cancel,
) -> Result<Object<'env>> {
    let audio = audio.into_owned();
    spawn(env, cancel, |cancelled| Ok(Float32Array::new(audio.load(cancelled)?.samples)))
}

#[napi(ts_return_type = "Promise<Float32Array>")]
pub fn track_pitch<'env>(env: &'env Env, samples: &[f32], cancel: &Cancel) -> Result<Object<'env>> {
    let samples = samples.to_vec();
    spawn(env, cancel, move |_| Ok(Float32Array::new(signal::pitch(&samples))))
}
