//! The safetensors container that every model file uses.

use std::collections::HashMap;

use napi::bindgen_prelude::*;
use napi_derive::napi;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use xxhash_rust::xxh3::Xxh3;

use crate::job::{coded, guard};

const METADATA_KEY: &str = "hornbook";
const DTYPES: [Dtype; 8] =
    [Dtype::U8, Dtype::I8, Dtype::U16, Dtype::I16, Dtype::U32, Dtype::I32, Dtype::F32, Dtype::F64];

#[napi(object)]
pub struct TensorBytes {
    pub name: String,
    pub dtype: String,
    pub bytes: Uint8Array,
}

/// Where a tensor lies in its file.
#[napi(object)]
pub struct TensorPlace {
    pub name: String,
    pub dtype: String,
    pub start: f64,
    pub end: f64,
}

#[napi(object)]
pub struct TensorIndex {
    pub metadata: Option<String>,
    pub tensors: Vec<TensorPlace>,
}

fn model_error(error: impl std::fmt::Display) -> Error {
    coded("MODEL", error)
}

#[napi]
pub fn pack_tensors(metadata: String, tensors: Vec<TensorBytes>) -> Result<Buffer> {
    let views = tensors.iter().map(|tensor| {
        let dtype = DTYPES.into_iter().find(|dtype| dtype.to_string() == tensor.dtype);
        let dtype = dtype.ok_or_else(|| model_error("unknown tensor type"))?;
        let shape = vec![tensor.bytes.len() * 8 / dtype.bitsize()];
        Ok((&tensor.name, TensorView::new(dtype, shape, &tensor.bytes).map_err(model_error)?))
    });
    let views = views.collect::<Result<Vec<_>>>()?;
    let metadata = HashMap::from([(METADATA_KEY.to_owned(), metadata)]);
    Ok(safetensors::serialize(views, Some(metadata)).map_err(model_error)?.into())
}

#[napi]
pub fn index_tensors(file: &[u8]) -> Result<TensorIndex> {
    let (header, index) = guard(|| SafeTensors::read_metadata(file).map_err(model_error))?;
    let data = size_of::<u64>() + header;
    let tensors = index.tensors().into_iter().map(|(name, info)| TensorPlace {
        name,
        dtype: info.dtype.to_string(),
        start: (data + info.data_offsets.0) as f64,
        end: (data + info.data_offsets.1) as f64,
    });
    let metadata = index.metadata().as_ref().and_then(|entries| entries.get(METADATA_KEY));
    Ok(TensorIndex { metadata: metadata.cloned(), tensors: tensors.collect() })
}

/// A fast 128-bit fingerprint of content. It detects damage and change, not forgery.
#[napi]
pub fn fingerprint(parts: Vec<Uint8Array>) -> String {
    let mut hasher = Xxh3::new();
    parts.iter().for_each(|part| hasher.update(part));
    format!("{:032x}", hasher.digest128())
}
