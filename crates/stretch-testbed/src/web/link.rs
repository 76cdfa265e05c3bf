//! A scene's text as a part of a link: UTF-8, compressed as zlib, in base64url.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use stretch_script::play::MAX_TEXT;
use wasm_bindgen::prelude::*;

/// The longest code, in characters. Even a text that does not compress needs less.
const MAX_CODE: usize = 2 * MAX_TEXT;
/// zlib's highest.
const LEVEL: u8 = 9;

#[derive(Debug, thiserror::Error)]
enum LinkError {
    #[error("the scene is {0} bytes long; a link holds {MAX_TEXT}")]
    LongText(usize),
    #[error("the link is too large: it has {0} characters, and the playground takes {MAX_CODE}")]
    LongCode(usize),
    #[error(
        "the link is too large: its scene is over the {MAX_TEXT} bytes that the playground takes"
    )]
    LongContents,
    #[error("the link is damaged; part of it may have been lost when it was copied")]
    Damaged,
}

/// The code that stands for a scene's text in a link.
#[wasm_bindgen]
pub fn pack(text: &str) -> Result<String, JsError> {
    if text.len() > MAX_TEXT {
        return Err(LinkError::LongText(text.len()).into());
    }
    Ok(URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), LEVEL)))
}

/// The text that a code stands for.
#[wasm_bindgen]
pub fn unpack(code: &str) -> Result<String, JsError> {
    if code.len() > MAX_CODE {
        return Err(LinkError::LongCode(code.len()).into());
    }
    let packed = URL_SAFE_NO_PAD.decode(code).map_err(|_| LinkError::Damaged)?;
    let bytes =
        decompress_to_vec_zlib_with_limit(&packed, MAX_TEXT).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => LinkError::LongContents,
                _ => LinkError::Damaged,
            }
        })?;
    Ok(String::from_utf8(bytes).map_err(|_| LinkError::Damaged)?)
}
