//! Class colours: Okabe and Ito's palette, which colour-blind readers can tell apart, at a brightness that reads on
//! both dark and light backgrounds.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rgb(pub u8, pub u8, pub u8);

/// Each with its nearest colour among a terminal's 256.
const PALETTE: [(Rgb, u8); 8] = [
    (Rgb(0xd5, 0x5e, 0x00), 166),
    (Rgb(0x1f, 0x83, 0xcc), 32),
    (Rgb(0x00, 0x9e, 0x73), 36),
    (Rgb(0xcc, 0x79, 0xa7), 175),
    (Rgb(0xb8, 0x86, 0x00), 136),
    (Rgb(0x56, 0xa4, 0xd9), 74),
    (Rgb(0x88, 0x77, 0xdd), 104),
    (Rgb(0x88, 0x88, 0x88), 102),
];

/// Colours repeat after eight classes, so a class's name always goes with its colour.
pub fn class_colour(class: usize) -> Rgb {
    PALETTE[class % PALETTE.len()].0
}

impl Rgb {
    /// As `#rrggbb`.
    pub fn hex(self) -> String {
        format!("#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }

    /// Its number among a terminal's 256 colours, which every current terminal has.
    pub fn indexed(self) -> u8 {
        PALETTE.iter().find(|(colour, _)| *colour == self).map_or(102, |&(_, index)| index)
    }
}
