//! How browsers (DOM `key` and `code`), pynput, X11 and Windows loggers name the usual keys. Names are
//! compared without case, spaces or underscores, and the first is the one that is written.

/// Keys that type no character, by Windows virtual key.
pub(crate) const NAMED: &[(u16, &[&str])] = &[
    (0x08, &["Backspace", "back", "bksp"]),
    (0x09, &["Tab"]),
    (0x0c, &["Clear"]),
    (0x0d, &["Enter", "return", "numpadenter", "kpenter"]),
    (0x10, &["Shift", "shiftkey"]),
    (0x11, &["Control", "ctrl", "controlkey"]),
    (0x12, &["Alt", "option", "vkmenu"]),
    (0x13, &["Pause"]),
    (0x14, &["CapsLock", "capital"]),
    (0x1b, &["Escape", "esc"]),
    (0x21, &["PageUp", "prior"]),
    (0x22, &["PageDown", "next"]),
    (0x23, &["End"]),
    (0x24, &["Home"]),
    (0x25, &["ArrowLeft", "left"]),
    (0x26, &["ArrowUp", "up"]),
    (0x27, &["ArrowRight", "right"]),
    (0x28, &["ArrowDown", "down"]),
    (0x2c, &["PrintScreen"]),
    (0x2d, &["Insert"]),
    (0x2e, &["Delete", "del"]),
    (
        0x5b,
        &["Meta", "metaleft", "lwin", "win", "cmd", "cmdl", "command", "os", "osleft", "superl"],
    ),
    (0x5c, &["MetaRight", "rwin", "cmdr", "osright", "superr"]),
    (0x5d, &["ContextMenu", "apps", "menu"]),
    (0x6a, &["NumpadMultiply", "num*", "multiply"]),
    (0x6b, &["NumpadAdd", "num+", "add"]),
    (0x6d, &["NumpadSubtract", "num-", "subtract"]),
    (0x6e, &["NumpadDecimal", "num.", "decimal"]),
    (0x6f, &["NumpadDivide", "num/", "divide"]),
    (0x90, &["NumLock"]),
    (0x91, &["ScrollLock"]),
    (0xa0, &["ShiftLeft", "lshift", "shiftl", "leftshift", "lshiftkey"]),
    (0xa1, &["ShiftRight", "rshift", "shiftr", "rightshift", "rshiftkey"]),
    (0xa2, &["ControlLeft", "lctrl", "ctrll", "lcontrol", "controll", "leftctrl", "lcontrolkey"]),
    (0xa3, &["ControlRight", "rctrl", "ctrlr", "rcontrol", "controlr", "rightctrl", "rcontrolkey"]),
    (0xa4, &["AltLeft", "lalt", "altl", "lmenu", "leftalt"]),
    (
        0xa5,
        &["AltRight", "ralt", "altr", "rmenu", "rightalt", "altgr", "altgraph", "isolevel3shift"],
    ),
    (0xe2, &["IntlBackslash"]),
    (0xe5, &["Unidentified", "process", "229", ""]),
    (0x100, &["Dead", "deadacute", "deadgrave", "deadtilde", "deadcircumflex", "deaddiaeresis"]),
];

/// Characters that are also written as names.
pub(crate) const SPELT: &[(char, &[&str])] = &[
    (' ', &["space", "spacebar"]),
    ('.', &["period", "dot", "oemperiod"]),
    (',', &["comma", "oemcomma"]),
    (';', &["semicolon", "oem1", "oemsemicolon"]),
    ('=', &["equal", "equals", "oemplus"]),
    ('+', &["plus"]),
    ('-', &["minus", "hyphen", "oemminus"]),
    ('@', &["at"]),
    ('/', &["slash", "oem2", "oemquestion"]),
    ('\\', &["backslash", "oem5", "oempipe"]),
    ('`', &["backquote", "grave", "oem3", "oemtilde"]),
    ('[', &["bracketleft", "oem4", "oemopenbrackets"]),
    (']', &["bracketright", "oem6", "oemclosebrackets"]),
    ('\'', &["quote", "apostrophe", "oem7", "oemquotes"]),
    ('"', &["quotedbl"]),
    ('!', &["exclam"]),
    ('?', &["question"]),
    (':', &["colon"]),
    ('(', &["parenleft"]),
    (')', &["parenright"]),
    ('_', &["underscore"]),
    ('ñ', &["ntilde"]),
    ('0', &["zero"]),
    ('1', &["one"]),
    ('2', &["two"]),
    ('3', &["three"]),
    ('4', &["four"]),
    ('5', &["five"]),
    ('6', &["six"]),
    ('7', &["seven"]),
    ('8', &["eight"]),
    ('9', &["nine"]),
];

/// The virtual keys of punctuation, and what they type on a US keyboard.
pub(crate) const PUNCTUATION: &[(u8, char)] = &[
    (0xba, ';'),
    (0xbb, '='),
    (0xbc, ','),
    (0xbd, '-'),
    (0xbe, '.'),
    (0xbf, '/'),
    (0xc0, '`'),
    (0xdb, '['),
    (0xdc, '\\'),
    (0xdd, ']'),
    (0xde, '\''),
];

/// Firefox's own codes for `;`, `=`, `-`, Meta and AltGr, and the virtual keys of those. To Windows the third
/// is Mute, which nobody types with, and the others are nothing.
pub(crate) const FIREFOX: &[(u8, u8)] =
    &[(59, 0xba), (61, 0xbb), (173, 0xbd), (224, 0x5b), (225, 0xa5)];

/// What a key of a US keyboard types with Shift, and without.
#[rustfmt::skip]
pub(crate) const SHIFTED: &[(char, char)] = &[
    ('!', '1'), ('@', '2'), ('#', '3'), ('$', '4'), ('%', '5'), ('^', '6'), ('&', '7'),
    ('*', '8'), ('(', '9'), (')', '0'), ('_', '-'), ('+', '='), ('{', '['), ('}', ']'),
    ('|', '\\'), (':', ';'), ('"', '\''), ('<', ','), ('>', '.'), ('?', '/'), ('~', '`'),
];
