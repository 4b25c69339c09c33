//! Text in whatever encoding an editor or an archiver chose.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The likeliest encoding. Where a few bytes fit several, the exam's own GBK wins.
pub(super) fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"cn"), Utf8Detection::Allow)
}

/// The text, with `\n` for every line end, and the encoding that it was in.
pub(crate) fn text(bytes: &[u8]) -> (String, &'static Encoding) {
    let (text, encoding, _) = guess(bytes).decode(bytes);
    (text.replace("\r\n", "\n").replace('\r', "\n"), encoding)
}
