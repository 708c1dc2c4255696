//! The bytes behind a model's URIs. Nothing here reaches a network.

use std::{
    borrow::Cow,
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use base64::{Engine, engine};
use gltf::json::{Index, Root, buffer::View};
use percent_encoding::percent_decode_str;

use super::{
    error::{Result, ensure, fault},
    limits, meshopt,
};

/// Reads a whole local file.
pub(super) type Read<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

const BASE64: engine::GeneralPurpose = engine::GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    engine::GeneralPurposeConfig::new().with_decode_padding_mode(engine::DecodePaddingMode::Indifferent),
);

pub(super) struct Files<'a> {
    folder: &'a Path,
    read: Read<'a>,
    bytes_read: u64,
}

impl<'a> Files<'a> {
    pub fn beside(model: &'a Path, read: Read<'a>) -> Self {
        Self { folder: model.parent().unwrap_or(model), read, bytes_read: 0 }
    }

    pub fn named_by(&self, root: &Root) -> impl Iterator<Item = PathBuf> {
        let uris =
            root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
        let uris = uris.flatten().filter(|uri| !uri.starts_with("data:"));
        uris.filter_map(|uri| local_path(&tidied(uri)).ok()).map(|path| self.folder.join(path))
    }

    pub fn fetch(&mut self, uri: &str) -> Result<Vec<u8>> {
        let uri = &tidied(uri);
        let bytes = match uri.split_once(':') {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => decode_data(rest)?,
            _ => {
                let path = self.folder.join(local_path(uri)?);
                (self.read)(&path).map_err(|error| fault!("cannot read {path:?}: {error}"))?
            }
        };
        self.bytes_read += bytes.len() as u64;
        limits::at_most("the size of all buffers and images in bytes", self.bytes_read, limits::BYTES)?;
        Ok(bytes)
    }
}

/// As glTF recommends, for stray white space and for base64 that was wrapped into lines.
fn tidied(uri: &str) -> String {
    uri.trim_ascii().replace(['\t', '\n', '\r'], "")
}

fn decode_data(after_scheme: &str) -> Result<Vec<u8>> {
    let (kind, data) = after_scheme.split_once(',').ok_or_else(|| fault!("the data URI has no comma"))?;
    let data: Cow<[u8]> = percent_decode_str(data).into();
    if kind.ends_with(";base64") {
        BASE64.decode(data).map_err(|error| fault!("the data URI is not base64: {error}"))
    } else {
        Ok(data.into_owned())
    }
}

fn local_path(uri: &str) -> Result<String> {
    let path =
        percent_decode_str(uri).decode_utf8().map_err(|_| fault!("{uri:?} is not UTF-8 once decoded"))?;
    let path = path.replace('\\', "/");
    // A single letter before the colon is a Windows drive.
    let has_scheme = uri.split_once(':').is_some_and(|(scheme, _)| {
        scheme.len() > 1
            && scheme.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
    });
    ensure!(
        !has_scheme && !path.starts_with("//"),
        "{uri:?} is not a local path: put the file beside the model and give its relative path"
    );
    Ok(path)
}

/// Every buffer of a model, in memory.
pub(super) struct Buffers<'a> {
    stored: Vec<Cow<'a, [u8]>>,
    /// By buffer view, in place of what it points to.
    unpacked: HashMap<usize, Vec<u8>>,
    unpacked_bytes: u64,
}

impl<'a> Buffers<'a> {
    pub fn load(root: &Root, binary_chunk: Option<&'a [u8]>, files: &mut Files) -> Result<Self> {
        let buffers = root.buffers.iter().enumerate().map(|(index, buffer)| {
            if meshopt::is_stand_in(buffer) {
                return Ok(Cow::default());
            }
            let bytes = match (&buffer.uri, binary_chunk) {
                (Some(uri), _) => files
                    .fetch(uri)
                    .map_err(|error| error.under(format_args!("buffers[{index}].uri")))?
                    .into(),
                (None, Some(chunk)) if index == 0 => Cow::Borrowed(chunk),
                (None, _) if meshopt::is_used(root) => return Ok(Cow::default()),
                (None, _) => return Err(fault!("buffers[{index}] has no uri and no binary chunk")),
            };
            let source = buffer.uri.as_deref().unwrap_or("the binary chunk");
            ensure!(
                bytes.len() as u64 >= buffer.byte_length.0,
                "buffers[{index}].byteLength is {}, but {} is cut off at {} bytes",
                buffer.byte_length.0,
                format!("{source:.60}").escape_debug(),
                bytes.len()
            );
            Ok(bytes)
        });
        Ok(Self { stored: buffers.collect::<Result<_>>()?, unpacked: HashMap::new(), unpacked_bytes: 0 })
    }

    /// Counts decompressed bytes against the limit, before they are made.
    pub fn allow_for(&mut self, bytes: u64) -> Result<()> {
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(bytes);
        limits::at_most("the size of all decompressed data in bytes", self.unpacked_bytes, limits::BYTES)
    }

    pub fn set_view(&mut self, index: usize, bytes: Vec<u8>) {
        self.unpacked.insert(index, bytes);
    }

    pub fn stretch(&self, buffer: usize, offset: u64, length: u64) -> Result<&[u8]> {
        let buffer =
            self.stored.get(buffer).ok_or_else(|| fault!("buffer is {buffer}, which is out of range"))?;
        ensure!(
            offset.saturating_add(length) <= buffer.len() as u64,
            "byteOffset {offset} and byteLength {length} overrun the buffer's {} bytes",
            buffer.len()
        );
        Ok(&buffer[offset as usize..][..length as usize])
    }

    pub fn view(&self, root: &Root, index: Index<View>) -> Result<&[u8]> {
        if let Some(bytes) = self.unpacked.get(&index.value()) {
            return Ok(bytes);
        }
        let view = root.get(index).ok_or_else(|| fault!("bufferView is {index}, which is out of range"))?;
        self.stretch(view.buffer.value(), view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0)
            .map_err(|error| error.under(format_args!("bufferViews[{index}]")))
    }
}
