//! The model file: a line `tots model <format> <CRC-32>`, then the model as MessagePack with named fields.

use super::{Model, format_1};
use crate::engine::limits::{self, megabytes};
use crate::{Error, Result};

pub const MAGIC: &str = "tots model ";
/// Raise it when an older tots would misread a new file, and keep reading every earlier format.
const FORMAT: u32 = 4;
const NOT_A_MODEL: &str = "not a tots model";

impl Model {
    /// `place` names the bytes in an error.
    pub fn from_bytes(bytes: &[u8], place: &str) -> Result<Self> {
        let rest = bytes.strip_prefix(MAGIC.as_bytes()).ok_or_else(|| Error::input(place, NOT_A_MODEL))?;
        let damaged = || Error::input(place, "the model is damaged; copy it afresh, or train it again");
        let (header, body) = rest.split_at(memchr::memchr(b'\n', rest).ok_or_else(damaged)? + 1);
        let mut fields = str::from_utf8(header).map_err(|_| damaged())?.split_whitespace();
        let format: u32 = fields.next().and_then(|format| format.parse().ok()).ok_or_else(damaged)?;
        if format > FORMAT {
            let problem =
                format!("a newer tots wrote this model (format {format}, and this one reads {FORMAT}); upgrade tots");
            return Err(Error::input(place, problem));
        }
        if format == 0 || fields.next() != Some(&checksum(body)) {
            return Err(damaged());
        }
        let model = match format {
            1 => rmp_serde::from_slice(body).ok().and_then(format_1::Stored::migrate),
            // Formats 3 and 4 only added fields, each with a default.
            _ => rmp_serde::from_slice(body).ok(),
        };
        model.filter(Self::is_sound).ok_or_else(damaged)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let body = rmp_serde::to_vec_named(self).map_err(|error| Error::input("the model", error))?;
        let bytes = [format!("{MAGIC}{FORMAT} {}\n", checksum(&body)).into_bytes(), body].concat();
        if bytes.len() > limits::MODEL_BYTES {
            let limit = megabytes(limits::MODEL_BYTES);
            return Err(Error::Corpus(format!(
                "the model would be larger than the limit of {limit}; train on fewer classes"
            )));
        }
        Ok(bytes)
    }
}

fn checksum(body: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(body))
}
