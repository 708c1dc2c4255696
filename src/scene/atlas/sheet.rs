//! Takes an atlas apart, and puts it together again with other pictures.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsStr,
    io::Cursor,
    path::{Path, PathBuf},
};

use image::{GenericImageView, ImageBuffer, ImageFormat, Rgba, RgbaImage, imageops};

use super::{
    Atlas, Frame, Syntax, json,
    packing::{Packing, Place, pack},
    text, xml,
};
use crate::{
    TextureData,
    limits::IMAGE_SIDE,
    scene::{
        error::{Error, Result},
        files::{Files, has_extension},
        limits::{FILE_BYTES, FRAMES, TEXELS},
        picture::{Picture, PictureFile, area, check_size},
    },
};

type Borrowed<'a> = ImageBuffer<Rgba<u8>, &'a [u8]>;

/// An atlas and its pages: TexturePacker's or Aseprite's JSON, the `.atlas` of libGDX and Spine, or Sparrow XML.
#[derive(Debug)]
pub struct Sheet {
    atlas: Atlas,
    page_sizes: Vec<[u32; 2]>,
    /// The first frame to show each picture, and the picture of each frame. Packers give copies one rectangle.
    owners: Vec<usize>,
    shown: Vec<usize>,
    files: Vec<PathBuf>,
    warnings: Vec<String>,
}

fn with_page<T>(path: &Path, work: impl FnOnce(PictureFile) -> Result<T>) -> Result<T> {
    let bytes = Files::default().bytes(path, FILE_BYTES)?;
    PictureFile::new(path, &bytes).and_then(work).map_err(|error| error.in_file(path))
}

/// The box round all that shows, which is never empty.
fn shown_box(picture: &Borrowed) -> ([u32; 2], [u32; 2]) {
    let shown =
        picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(x, y, _)| ([x, y], [x, y]));
    let (low, high) = shown
        .reduce(|(low, high), ([x, y], _)| ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]))
        .unwrap_or_default();
    (low, [high[0] - low[0] + 1, high[1] - low[1] + 1])
}

fn scale_colors(image: &mut RgbaImage, rule: impl Fn(u32, u32) -> u32) {
    for Rgba([colors @ .., alpha]) in image.pixels_mut() {
        *colors = colors.map(|value| rule(value.into(), (*alpha).into()).min(255) as u8);
    }
}

impl Sheet {
    /// Reads the atlas and its pages' headers. Too many [frames](FRAMES) or [texels](TEXELS) are refused here.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut atlas = Atlas::read(path, &mut Files::default())?;
        let named = |path: &Path, warning: &String| format!("{}: {warning}", path.display());
        let mut warnings: Vec<_> = atlas.warnings.values().map(|warning| named(path, warning)).collect();
        let mut page_sizes = Vec::new();
        for page in &atlas.pages {
            let header = with_page(&page.image, |file| Ok(file.header));
            let header = header.map_err(|error| Error::new(error).in_file(path))?;
            warnings.extend(header.warnings.iter().map(|warning| named(&page.image, warning)));
            warnings.extend(page.mismatch(&page.image, header.size).map(|warning| named(path, &warning)));
            page_sizes.push(header.size);
        }
        for Frame { page, cut, .. } in &mut atlas.frames {
            *cut = atlas.pages[*page].fit(cut, page_sizes[*page]);
        }
        let (mut owners, mut shown, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for (index, Frame { name, page, cut, padding, is_trimmed, .. }) in atlas.frames.iter().enumerate() {
            let checked = cut.check(page_sizes[*page]).and(check_size("its padding", [padding + 1; 2]));
            checked.map_err(|error| Error::new(format!("frame {name:?}: {error}")).in_file(path))?;
            shown.push(*known.entry((page, cut, padding, is_trimmed)).or_insert_with(|| {
                owners.push(index);
                owners.len() - 1
            }));
        }
        let frames = owners.iter().map(|&frame| atlas.frames[frame].cut.untrimmed);
        let (count, texels) = (owners.len(), frames.chain(page_sizes.iter().copied()).map(area).sum::<u64>());
        if !(1..=FRAMES).contains(&count) || texels > TEXELS {
            let cause = format!(
                "it has {count} frames and {texels} texels, and the limits are 1 to {FRAMES} and {TEXELS}"
            );
            return Err(Error::new(cause).in_file(path));
        }
        let documents = atlas.documents.iter().map(|(path, _)| path);
        let pages = atlas.pages.iter().map(|page| &page.image);
        let files = documents.chain(pages).chain(&atlas.normal_maps).cloned().collect();
        Ok(Self { atlas, page_sizes, owners, shown, files, warnings })
    }

    /// The atlas's own files, then its pages, and last their normal maps.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What the files hold that cannot take effect, each with its file's name.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The size of each of the [`pictures`](Self::pictures), which takes no decoding.
    pub fn sizes(&self) -> impl Iterator<Item = [u32; 2]> {
        self.owners.iter().map(|&frame| self.atlas.frames[frame].cut.untrimmed)
    }

    /// The frames as they were before packing: upright, untrimmed, and with straight alpha. Frames that share a
    /// rectangle come once.
    pub fn pictures(&self) -> Result<Vec<Picture>> {
        let mut pictures = Vec::new();
        let frames: Vec<_> = self.owners.iter().map(|&frame| &self.atlas.frames[frame]).collect();
        for frames in frames.chunk_by(|a, b| a.page == b.page) {
            let page = &self.atlas.pages[frames[0].page];
            let picture = with_page(&page.image, |file| file.still())?;
            for Frame { cut, .. } in frames {
                cut.check(picture.size()).map_err(|error| error.in_file(&page.image))?;
                let mut image = cut.restore(&picture.image);
                if page.premultiplied {
                    scale_colors(&mut image, |value, alpha| (value * 255 + alpha / 2) / alpha.max(1));
                }
                pictures.push(Picture::new(image));
            }
        }
        Ok(pictures)
    }

    /// The files of an atlas at `path`, in the same format and with PNG pages beside it. A `path` whose name says
    /// another format is refused.
    pub fn repacked_files(&self, path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let (documents, pages) = self.names(path.as_ref())?;
        Ok(documents.iter().chain(&pages).map(|name| path.as_ref().with_file_name(name)).collect())
    }

    /// The names and contents of the [`repacked_files`](Self::repacked_files). It writes nothing.
    ///
    /// `pictures` replace [`pictures`](Self::pictures), and have all grown by one margin on every side, or by none.
    /// Pivots, nine-patch borders and slices move with the art, and all other fields stay as they are.
    pub fn repack(
        &self,
        pictures: &[TextureData],
        path: impl AsRef<Path>,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        self.files_for(pictures, path.as_ref()).map_err(|error| error.in_file(&self.files[0]))
    }

    fn files_for(&self, pictures: &[TextureData], path: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let frames: Vec<_> = self.owners.iter().map(|&frame| &self.atlas.frames[frame]).collect();
        let margin =
            pictures.first().map_or(0, |first| first.size[0].saturating_sub(frames[0].cut.untrimmed[0]) / 2);
        let images = frames.iter().zip(pictures).map(|(frame, &TextureData { size, rgba, .. })| {
            let fits = size == frame.cut.untrimmed.map(|side| side.saturating_add(2 * margin));
            Borrowed::from_raw(size[0], size[1], rgba).filter(|_| fits && size[0].max(size[1]) <= IMAGE_SIDE)
        });
        let images = images.collect::<Option<Vec<_>>>().filter(|_| pictures.len() == frames.len());
        let images =
            images.ok_or_else(|| Error::new("the new pictures are not its frames with one margin"))?;

        let (documents, page_names) = self.names(path)?;
        let mut packing = Packing { margin, places: Vec::new(), pages: Vec::new(), documents };
        let (mut places, mut files) = (Vec::new(), Vec::new());
        for (page, name) in page_names.into_iter().enumerate() {
            let own = places.len()..frames.partition_point(|frame| frame.page <= page);
            let image = self.page(page, &frames[own.clone()], &images[own], &mut places)?;
            let mut png = Cursor::new(Vec::new());
            image.write_to(&mut png, ImageFormat::Png).map_err(Error::new)?;
            files.push((path.with_file_name(&name), png.into_inner()));
            packing.pages.push((name, image.dimensions().into()));
        }
        packing.places = self.shown.iter().map(|&picture| places[picture]).collect();
        let texts = match self.atlas.syntax {
            Syntax::Json => json::write(&self.atlas, &packing)?,
            Syntax::Text => vec![text::write(&self.atlas.documents[0].1, &packing)],
            Syntax::Xml => vec![xml::write(&self.atlas.documents[0].1, &packing)?],
        };
        let documents = packing.documents.iter().map(|name| path.with_file_name(name));
        Ok(documents.zip(texts.into_iter().map(String::into_bytes)).chain(files).collect())
    }

    /// Frames stay on their page, and a page whose sides were powers of two keeps to them.
    fn page(
        &self,
        page: usize,
        frames: &[&Frame],
        images: &[Borrowed],
        places: &mut Vec<Place>,
    ) -> Result<RgbaImage> {
        let boxes = frames.iter().zip(images).map(|(frame, image)| match frame.is_trimmed {
            true => shown_box(image),
            false => ([0, 0], image.dimensions().into()),
        });
        let boxes: Vec<_> = boxes.collect();
        let padded =
            frames.iter().zip(&boxes).map(|(frame, (_, size))| size.map(|side| side + 2 * frame.padding));
        let powers_of_two = self.page_sizes[page].iter().all(|side| side.is_power_of_two());
        let (corners, [width, height]) =
            pack(&padded.collect::<Vec<_>>(), powers_of_two).ok_or_else(|| {
                let name = self.atlas.pages[page].image.display();
                Error::new(format!(
                    "the frames of {name} no longer fit on a page of {IMAGE_SIDE} texels a side"
                ))
            })?;
        let mut canvas = RgbaImage::new(width, height);
        for ((frame, image), ((offset, size), corner)) in
            frames.iter().zip(images).zip(boxes.into_iter().zip(corners))
        {
            let origin = corner.map(|start| start + frame.padding);
            let kept = image.view(offset[0], offset[1], size[0], size[1]);
            imageops::replace(&mut canvas, &*kept, origin[0].into(), origin[1].into());
            places.push(Place { origin, size, offset, untrimmed: image.dimensions().into() });
        }
        if self.atlas.pages[page].premultiplied {
            scale_colors(&mut canvas, |value, alpha| (value * alpha + 127) / 255);
        }
        Ok(canvas)
    }

    /// Engines have endings of their own for these formats, such as `.txt`, so the old one will do too.
    fn check_name(&self, path: &Path) -> Result<()> {
        let usual = match self.atlas.syntax {
            Syntax::Json => "json",
            Syntax::Xml => "xml",
            Syntax::Text => "atlas",
        };
        let [old, new] = [&self.files[0], path].map(|path| path.extension().map(OsStr::to_ascii_lowercase));
        let says_another = has_extension(path, &["json", "xml"]) || ImageFormat::from_path(path).is_ok();
        if has_extension(path, &[usual]) || old == new && !says_another {
            return Ok(());
        }
        Err(Error::new(format!("an atlas keeps its format, so end the name in .{usual}")).in_file(path))
    }

    /// The file names of the documents, and of the pages. Under its old name an atlas keeps them all, for a loader
    /// that knows them.
    fn names(&self, path: &Path) -> Result<(Vec<String>, Vec<String>)> {
        self.check_name(path)?;
        let name = |path: &Path| {
            let name = path
                .file_name()
                .and_then(|name| name.to_str())
                .filter(|name| !name.contains(char::is_control));
            let is_text = self.atlas.syntax == Syntax::Text;
            let name = name.filter(|name| !(is_text && name.contains(':'))).map(String::from);
            name.ok_or_else(|| Error::new(format!("an atlas cannot name the file {path:?}")))
        };
        let (own, documents, pages) = (name(path)?, &self.atlas.documents, &self.atlas.pages);
        let old = documents.iter().map(|(path, _)| path.clone());
        let old = old.chain(pages.iter().map(|page| page.image.with_extension("png")));
        let mut old: Vec<_> = old.filter_map(|path| name(&path).ok()).collect();
        let are_distinct = old.iter().collect::<HashSet<_>>().len() == documents.len() + pages.len();
        if are_distinct && old[0] == own {
            let pages = old.split_off(documents.len());
            return Ok((old, pages));
        }
        let stem = own.rsplit_once('.').map_or(own.as_str(), |(stem, _)| stem.trim_end_matches(".atlas"));
        let numbered = |count: usize, ending: &str| {
            let name = |index| {
                if index == 0 { format!("{stem}{ending}") } else { format!("{stem}-{index}{ending}") }
            };
            (0..count).map(name).collect()
        };
        Ok((numbered(documents.len(), &own[stem.len()..]), numbered(pages.len(), ".png")))
    }
}
