//! Making an image fit to be sent to a model. A provider refuses a whole request for one image that is
//! broken or too large, and the image would be in every later request too.

use std::io::{Cursor, Read};

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{
    DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits, RgbImage,
    codecs::jpeg::JpegEncoder, metadata::Orientation,
};
use naqsha_protocol::{limit, transcript::Image};

/// Providers scale a longer edge down to about this many pixels.
const LONGEST_EDGE: u32 = 1568;
/// The memory that an image may take once it is decoded: enough for 64 megapixels.
const MAX_DECODED: u64 = 256 * 1024 * 1024;

/// An image, with a sentence about it for the model.
pub type Shown = (Image, String);

/// Whether a file that starts with these bytes claims to be an image that can be shown.
pub fn is_image(start: &[u8]) -> bool {
    image::guess_format(start).is_ok_and(|format| format.reading_enabled())
}

/// The error is a sentence that names the image.
pub fn prepare(name: &str, file: impl Read) -> Result<Shown, String> {
    let (mut bytes, most) = (Vec::new(), limit::ATTACHMENT as u64);
    let read = file.take(most + 1).read_to_end(&mut bytes).map_err(|error| error.to_string());
    let fitted = read.and_then(|size| match size as u64 > most {
        true => Err(format!("it has more than {most} bytes")),
        false => fit(bytes).map_err(|error| error.to_string()),
    });
    let (format, bytes, (width, height)) = fitted.map_err(|why| {
        format!("The image `{name}` cannot be shown: {}.", why.trim_end_matches('.'))
    })?;
    let image = Image {
        name: name.to_owned(),
        media_type: format.to_mime_type().to_owned(),
        data: BASE64_STANDARD.encode(bytes),
    };
    let scaled = if width.max(height) > LONGEST_EDGE { ", scaled down" } else { "" };
    Ok((image, format!("`{name}` is an image of {width}×{height} pixels. It follows{scaled}.")))
}

pub fn prepare_base64(name: &str, data: &str) -> Result<Shown, String> {
    prepare(name, base64::read::DecoderReader::new(data.as_bytes(), &BASE64_STANDARD))
}

/// Gives the bytes to send with their format, and the size of the original.
fn fit(bytes: Vec<u8>) -> ImageResult<(ImageFormat, Vec<u8>, (u32, u32))> {
    let (format, mut limits) = (image::guess_format(&bytes)?, Limits::default());
    limits.max_alloc = Some(MAX_DECODED);
    let mut reader = ImageReader::with_format(Cursor::new(&bytes), format);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    let size = (image.width(), image.height());
    // Some providers refuse an animation, and none turns a photo upright.
    let is_plain = matches!(format, ImageFormat::Png | ImageFormat::Jpeg)
        && orientation == Orientation::NoTransforms;
    if size.0.max(size.1) > LONGEST_EDGE {
        image = image.thumbnail(LONGEST_EDGE, LONGEST_EDGE);
    } else if is_plain && bytes.len() <= limit::IMAGE {
        return Ok((format, bytes, size));
    }
    let mut png = Cursor::new(Vec::new());
    if format != ImageFormat::Jpeg {
        image.write_to(&mut png, ImageFormat::Png)?;
    }
    if (1..=limit::IMAGE).contains(&png.get_ref().len()) {
        return Ok((ImageFormat::Png, png.into_inner(), size));
    }
    loop {
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, 80).encode_image(&on_white(&image))?;
        if jpeg.len() <= limit::IMAGE {
            return Ok((ImageFormat::Jpeg, jpeg, size));
        }
        image = image.thumbnail(image.width() * 3 / 4 + 1, image.height() * 3 / 4 + 1);
    }
}

/// JPEG has no transparency, and dark lines on a transparent ground would vanish on black.
fn on_white(image: &DynamicImage) -> DynamicImage {
    if !image.color().has_alpha() {
        return image.to_rgb8().into();
    }
    let white = RgbImage::from_pixel(image.width(), image.height(), [255; 3].into());
    let mut ground = DynamicImage::from(white);
    image::imageops::overlay(&mut ground, image, 0, 0);
    ground
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, rngs::StdRng};

    use super::*;

    fn png(width: u32, height: u32) -> Vec<u8> {
        let (mut noise, mut file) = (RgbImage::new(width, height), Cursor::new(Vec::new()));
        StdRng::seed_from_u64(1).fill_bytes(&mut noise);
        noise.write_to(&mut file, ImageFormat::Png).unwrap();
        file.into_inner()
    }

    #[test]
    fn a_small_image_is_sent_as_it_is_and_a_large_one_is_brought_within_the_limits() {
        let (small, _) = prepare("a.png", &png(20, 10)[..]).unwrap();
        assert_eq!(BASE64_STANDARD.decode(small.data).unwrap(), png(20, 10));
        let (large, words) = prepare("b.png", &png(3000, 200)[..]).unwrap();
        let sent = BASE64_STANDARD.decode(large.data).unwrap();
        assert!(sent.len() <= limit::IMAGE && words.contains("3000×200"), "{words}");
        assert_eq!(image::load_from_memory(&sent).unwrap().width(), LONGEST_EDGE);
    }

    #[test]
    fn a_broken_image_is_named() {
        let why = prepare("cut.png", &png(20, 10)[..100]).unwrap_err();
        assert!(why.starts_with("The image `cut.png` cannot be shown: "), "{why}");
    }
}
