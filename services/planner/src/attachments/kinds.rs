//! What kind of file an upload is, and what it is called. Its first bytes decide the kind, whatever its name says.

use naqsha_protocol::{api::attachments::AttachmentKind, limit};

/// The kind and the media type of a file that starts with these bytes, or why it cannot be attached.
pub fn kind_of(start: &[u8]) -> Result<(AttachmentKind, &'static str), &'static str> {
    let image = |media_type| Ok((AttachmentKind::Image, media_type));
    match start {
        [] => Err("is empty"),
        [0x89, b'P', b'N', b'G', ..] => image("image/png"),
        [0xff, 0xd8, 0xff, ..] => image("image/jpeg"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => image("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => image("image/webp"),
        [b'%', b'P', b'D', b'F', b'-', ..] => {
            Err("is a PDF; attach its text, or images of its pages")
        }
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => {
            Err("is an archive or an office document; attach the text that it holds")
        }
        [0xff, 0xfe, 0, 0, ..] => Err("is in UTF-32; save it as UTF-8"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Ok((AttachmentKind::Text, "text/plain")),
        _ if is_binary(start) => Err(
            "is neither text in UTF-8, or in UTF-16 with a byte order mark, nor a PNG, JPEG, GIF or WebP image",
        ),
        _ => Ok((AttachmentKind::Text, "text/plain")),
    }
}

/// A log has a stray NUL here and there, and a run of them after a crash. So only scattered ones count.
fn is_binary(start: &[u8]) -> bool {
    let runs = start.chunk_by(|a, b| (*a == 0) == (*b == 0)).filter(|run| run[0] == 0).count();
    runs * 1000 > start.len().max(2000) || start.iter().all(|byte| *byte == 0)
}

/// `name`, or else the first of `name (2).png` and so on that is not taken.
pub fn free_name(name: &str, taken: &[String]) -> String {
    let dot = name.rfind('.').filter(|dot| *dot > 0 && name.len() - dot <= 16);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let stem = &stem[..stem.floor_char_boundary(limit::NAME - 32)];
    let numbered = (2..).map(|number| format!("{stem} ({number}){extension}"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    #[test]
    fn markup_is_text_and_a_log_stays_text_with_a_run_of_nul_in_it() {
        let crashed = [&b"first line\n"[..], &[0; 4096], b"after the crash\n"].concat();
        for text in
            [&b"<svg onload='alert(1)'/>"[..], b"GIF is a format", b"\xff\xfeh\0i\0", &crashed]
        {
            assert_eq!(kind_of(text), Ok((AttachmentKind::Text, "text/plain")));
        }
        for other in [&b""[..], b"\x7fELF\x02\0\0\x03\0>\0\x01\0", b"%PDF-1.7", b"h\0e\0l\0l\0o\0"]
        {
            assert!(kind_of(other).is_err(), "{other:?}");
        }
    }

    #[test]
    fn a_name_that_is_taken_gets_a_number_before_its_extension() {
        let taken = ["image.png", "image (2).png", ".env"].map(String::from);
        let free = ["image.png", ".env", "new"].map(|name| free_name(name, &taken));
        assert_eq!(free, ["image (3).png", ".env (2)", "new"]);
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_free_name_is_new_and_within_the_limit(
            name in "[a.é🗺]{1,64}|a{200,240}\\.é{0,7}",
            copies in 1..12,
        ) {
            let mut taken = Vec::new();
            for _ in 0..copies {
                let free = free_name(&name, &taken);
                prop_assert!(!taken.contains(&free) && (1..=limit::NAME).contains(&free.len()));
                taken.push(free);
            }
        }
    }
}
