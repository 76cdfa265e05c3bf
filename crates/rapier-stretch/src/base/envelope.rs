//! The envelope of a save, and its errors.
//!
//! ```text
//! "STRETCH\n"   format: u32   length: u64   CRC-32: u32   MessagePack of that length and checksum
//! ```
//!
//! The numbers are little-endian. A whole save is one envelope, and the state of each of our capabilities
//! is another inside it.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::check;
use super::error::{Result, StretchError};

const MAGIC: [u8; 8] = *b"STRETCH\n";
/// The format that is written. Every earlier one can be read.
const FORMAT: u32 = 2;
const MAX_BYTES: usize = 1 << 30;

pub(crate) fn seal(content: &impl Serialize) -> Result<Vec<u8>> {
    let body = rmp_serde::to_vec_named(content).map_err(damaged)?;
    let (length, checksum) = (body.len() as u64, crc32fast::hash(&body));
    let header =
        [&MAGIC[..], &FORMAT.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes()];
    let mut bytes = header.concat();
    check_size(bytes.len() + body.len())?;
    bytes.extend(body);
    Ok(bytes)
}

/// Reads a save whose content is a `T` in every format.
pub(crate) fn open<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    unseal(bytes)?.read()
}

/// The content of a save that is whole.
pub(crate) struct Unsealed<'a> {
    pub format: u32,
    content: &'a [u8],
}

impl Unsealed<'_> {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        // Unerased, the decoder is compiled anew for each type of the schema, which makes 3 MB of code.
        let mut decoder = rmp_serde::Deserializer::from_read_ref(self.content);
        erased_serde::deserialize(&mut <dyn erased_serde::Deserializer>::erase(&mut decoder))
            .map_err(damaged)
    }
}

pub(crate) fn unseal(mut bytes: &[u8]) -> Result<Unsealed<'_>> {
    check_size(bytes.len())?;
    if bytes.iter().zip(&MAGIC).any(|(found, expected)| found != expected) {
        return Err(damaged("it does not begin as a save does"));
    }
    take::<{ MAGIC.len() }>(&mut bytes)?;
    let format = u32::from_le_bytes(take(&mut bytes)?);
    match format {
        1..=FORMAT => {}
        0 => return Err(damaged("there is no format 0")),
        version => return Err(StretchError::NewerSave { version, newest: FORMAT }),
    }
    let length = u64::from_le_bytes(take(&mut bytes)?);
    let checksum = u32::from_le_bytes(take(&mut bytes)?);
    if bytes.len() as u64 != length {
        let flaw = if (bytes.len() as u64) < length { "is cut off" } else { "runs on" };
        return Err(damaged(format_args!("it {flaw}, with {} bytes of {length}", bytes.len())));
    }
    if crc32fast::hash(bytes) != checksum {
        return Err(damaged("its checksum is wrong"));
    }
    Ok(Unsealed { format, content: bytes })
}

pub(crate) fn damaged(reason: impl Display) -> StretchError {
    StretchError::DamagedSave { reason: reason.to_string() }
}

pub(crate) fn mismatched(saved: impl Display, found: impl Display) -> StretchError {
    StretchError::MismatchedSave { saved: saved.to_string(), found: found.to_string() }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk().ok_or_else(|| damaged("it is cut off"))?;
    *bytes = rest;
    Ok(*first)
}

fn check_size(bytes: usize) -> Result<usize> {
    check::within("the number of bytes in a save", bytes, 0..=MAX_BYTES)
}
