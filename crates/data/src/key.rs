use std::borrow::Cow;
use std::fmt;

use crate::Seed;
use crate::key_names::{FIREFOX, NAMED, PUNCTUATION, SHIFTED, SPELT};

/// Keys that type no character follow the last Unicode scalar, in the order of Windows virtual keys.
const FIRST_NAMED: u32 = 0x11_0000;
/// A key whose name is not known is a hash of that name with this bit set.
const UNKNOWN: u32 = 1 << 31;

/// A key: a character in lower case, or a named key such as Shift.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u32);

impl Key {
    /// The space bar.
    pub const SPACE: Self = Self(' ' as u32);
    /// Backspace.
    pub const BACKSPACE: Self = Self::named(0x08);
    /// Enter or Return.
    pub const ENTER: Self = Self::named(0x0d);
    /// Shift, where the side is not known.
    pub const SHIFT: Self = Self::named(0x10);
    /// The Windows or Command key, on the left or where the side is not known.
    pub const META: Self = Self::named(0x5b);
    /// A key that the keyboard did not identify, as Android's keyboards and input methods send.
    pub const UNIDENTIFIED: Self = Self::named(229);
    /// A dead key, which puts an accent on the next letter.
    pub const DEAD: Self = Self::named(0x100);

    /// The key for a character or a name, as browsers, loggers and people spell them: `a`, `A`,
    /// `KeyA`, `'a'`, `Key.space`, `SPACE`, `period`. Any other name is a key of its own.
    pub fn from_name(name: &str) -> Self {
        let name = if name.trim().is_empty() { name } else { name.trim() };
        let quoted = name.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        // R and Python write a quote or a backslash with a backslash before it.
        let bare = match quoted.filter(|inner| !inner.is_empty()).unwrap_or(name) {
            escaped @ (r#"\""# | r"\\" | r"\'") => &escaped[1..],
            bare => bare,
        };
        if let Some(character) = only_character(bare) {
            return character.into();
        }
        let folded: String =
            bare.to_lowercase().chars().filter(|c| !matches!(c, '_' | ' ')).collect();
        let plain = folded.strip_prefix("key.").unwrap_or(&folded);
        Self::known(plain)
            .unwrap_or_else(|| Self(Seed::new(0).child(plain).value() as u32 | UNKNOWN))
    }

    /// The key for a Windows virtual key, or for a browser's `keyCode`. Punctuation is named
    /// as on a US keyboard.
    pub fn from_virtual_key(code: u8) -> Self {
        let code = FIREFOX.iter().find(|(own, _)| *own == code).map_or(code, |&(_, usual)| usual);
        match code {
            b' ' | b'0'..=b'9' | b'A'..=b'Z' => Self(code.to_ascii_lowercase().into()),
            _ => (PUNCTUATION.iter().find(|(own, _)| *own == code))
                .map_or(Self::named(code.into()), |&(_, character)| character.into()),
        }
    }

    /// The Windows virtual key, if this is a key of a US keyboard, typed without Shift.
    pub fn virtual_key(self) -> Option<u8> {
        match self.character() {
            Some(c @ (' ' | '0'..='9' | 'a'..='z')) => Some(c.to_ascii_uppercase() as u8),
            Some(c) => PUNCTUATION.iter().find(|(_, own)| *own == c).map(|&(code, _)| code),
            None => u8::try_from(self.0 - FIRST_NAMED).ok(),
        }
    }

    /// The character that the key types, in lower case.
    #[inline]
    pub fn character(self) -> Option<char> {
        char::from_u32(self.0)
    }

    /// The key that gives this character with Shift on a US keyboard, or else the key itself.
    #[inline]
    pub fn unshifted(self) -> Self {
        if !self.character().is_some_and(|c| c.is_ascii_punctuation()) {
            return self;
        }
        let pair = SHIFTED.iter().find(|(shifted, _)| Some(*shifted) == self.character());
        pair.map_or(self, |&(_, plain)| plain.into())
    }

    /// A name that [`from_name`](Self::from_name) reads back as this key. Characters that a
    /// spreadsheet would trim or take for a formula are spelt out.
    pub fn name(self) -> Cow<'static, str> {
        if let Some(character) = self.character() {
            let spelt =
                SPELT.iter().find(|(own, _)| *own == character && " =+-@'\"".contains(*own));
            return spelt
                .map_or_else(|| character.to_string().into(), |(_, names)| names[0].into());
        }
        let code = self.0 - FIRST_NAMED;
        match NAMED.iter().find(|(own, _)| u32::from(*own) == code) {
            Some((_, names)) => names[0].into(),
            None if self.is_unknown() => format!("Unknown{}", self.0).into(),
            None => match code {
                0x60..=0x69 => format!("Numpad{}", code - 0x60).into(),
                0x70..=0x87 => format!("F{}", code - 0x6f).into(),
                _ => format!("VK#{code}").into(),
            },
        }
    }

    /// Whether the key came from a name that is not known.
    pub fn is_unknown(self) -> bool {
        self.0 & UNKNOWN != 0
    }

    /// Whether this is Shift, Control, Alt or Meta, on either side.
    pub fn is_modifier(self) -> bool {
        self.character().is_none()
            && matches!(self.virtual_key(), Some(0x10..=0x12 | 0x5b | 0x5c | 0xa0..=0xa5))
    }

    /// The key without its side: Shift for the left or the right Shift, and so on.
    pub fn either_side(self) -> Self {
        match self.0.checked_sub(FIRST_NAMED) {
            Some(code @ 0xa0..=0xa5) => Self::named(0x10 + (code as u16 - 0xa0) / 2),
            Some(0x5c) => Self::META,
            _ => self,
        }
    }

    /// A number that identifies the key, the same in every run.
    #[inline]
    pub fn id(self) -> u32 {
        self.0
    }

    const fn named(code: u16) -> Self {
        Self(FIRST_NAMED + code as u32)
    }

    fn known(name: &str) -> Option<Self> {
        let after = |prefixes: &[&str]| prefixes.iter().find_map(|p| name.strip_prefix(p));
        let number = |prefixes: &[&str]| after(prefixes)?.parse::<u32>().ok();
        let has = |names: &[&str]| names.iter().any(|own| own.eq_ignore_ascii_case(name));
        (after(&["key", "digit", "vk"]).and_then(only_character).map(Self::from))
            .or_else(|| {
                after(&["d"]).and_then(only_character).filter(char::is_ascii_digit).map(Self::from)
            })
            .or_else(|| SPELT.iter().find(|(_, names)| has(names)).map(|&(c, _)| c.into()))
            .or_else(|| NAMED.iter().find(|(_, names)| has(names)).map(|&(c, _)| Self::named(c)))
            .or_else(|| {
                number(&["numpad", "num", "kp"])
                    .filter(|n| *n < 10)
                    .map(|n| Self::named(0x60 + n as u16))
            })
            .or_else(|| {
                number(&["f"])
                    .filter(|n| (1..=24).contains(n))
                    .map(|n| Self::named(0x6f + n as u16))
            })
            .or_else(|| Some(Self::from_virtual_key(number(&["vk#", "vk"])?.try_into().ok()?)))
            .or_else(|| Self::known(after(&["vk"]).filter(|rest| !rest.starts_with("vk"))?))
            .or_else(|| number(&["unknown"]).map(Self).filter(|key| key.is_unknown()))
    }
}

impl From<char> for Key {
    fn from(character: char) -> Self {
        match character {
            '\u{8}' => Self::BACKSPACE,
            '\t' => Self::named(0x09),
            '\n' | '\r' => Self::ENTER,
            '\u{a0}' => Self::SPACE,
            _ => Self(character.to_lowercase().next().unwrap_or(character).into()),
        }
    }
}

/// Keys spell passwords and private text, so they stay out of logs.
impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Key(..)")
    }
}

fn only_character(text: &str) -> Option<char> {
    let mut characters = text.chars();
    characters.next().filter(|_| characters.next().is_none())
}
