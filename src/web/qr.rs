//! QR codes in text.

use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

/// Half of the standard's border, which phones accept, so that a private link's code fits in 24 rows.
const BORDER: u32 = 2;

/// The light squares are the ones with ink, as a terminal's letters are light.
pub fn lines(url: &str, ascii: bool) -> Vec<String> {
    let Ok(code) = QrCode::with_error_correction_level(url, EcLevel::L) else { return Vec::new() };
    let squares = code.to_colors();
    let drawn = if ascii {
        qrcode::render::Renderer::<char>::new(&squares, code.width(), BORDER)
            .dark_color(' ')
            .light_color('#')
            .module_dimensions(2, 1)
            .build()
    } else {
        qrcode::render::Renderer::<Dense1x2>::new(&squares, code.width(), BORDER)
            .dark_color(Dense1x2::Light)
            .light_color(Dense1x2::Dark)
            .module_dimensions(1, 1)
            .build()
    };
    drawn.lines().map(str::to_owned).collect()
}
