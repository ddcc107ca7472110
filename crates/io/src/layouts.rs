//! The table layouts that are recognised. A new one is one more item in [`LAYOUTS`].

use kinesig_data::Repair;

use crate::groups::Label;
use crate::logins::Collection;
use crate::source::Source;
use crate::{TimeUnit, poster};

pub(crate) const UL_KEYSTROKE: &str = "ul-keystroke";

macro_rules! fields {
    ($($field:ident $name:literal,)*) => {
        /// What a column means.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Field { $($field,)* }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$field,)*];

            /// Its name in the plain layouts.
            pub fn name(self) -> &'static str {
                match self { $(Self::$field => $name,)* }
            }
        }
    };
}

fields! {
    User "user", Session "session", Task "task",
    Entry "entry", Phrase "phrase", Correct "correct", Pressure "pressure", Area "area",
    Event "event", Time "time", Code "code",
    Gesture "gesture", Scene "scene", Pointer "pointer", X "x", Y "y", Width "width", Height "height",
    Orientation "orientation", Held "deviceorientation",
    Key "key", Press "press", Release "release", Gap "gap", Hold "hold", Flight "flight",
    Claimed "claimed", Actual "actual", Score "score", Label "label",
    Sample "sample", Tested "tested", Word "word", Verdict "verdict", Accuracy "accuracy",
}

/// What a layout's rows are, and so which parser reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A keystroke with its press and release.
    Paired,
    /// A keystroke with its hold and the time since the previous press.
    Intervals,
    /// A key going down or up.
    Events,
    /// An entry, with columns for each of its keys.
    Wide,
    /// A row of one of UL-Keystroke's collections.
    Logins(Collection),
    /// A point of a named gesture.
    Points,
    /// One finger going down, moving or coming up.
    Actions,
    /// The features of a gesture.
    Described,
    /// One sample of each channel.
    Samples,
    /// A trial with who claimed to be whom.
    Scores,
    /// A trial marked genuine or not.
    LabelledScores,
    /// The verdict on one word of a tested sample.
    Verdicts,
    /// A word of a sample, in the word-ensemble paper's data set.
    WordList,
    /// One typing of a word, there too.
    TrainingTable,
}

pub(crate) struct Layout {
    pub name: &'static str,
    pub shape: Shape,
    /// Its own column names, folded. A header needs all of them, and the rest of what the shape
    /// needs under the plain names.
    pub columns: &'static [(&'static str, Field)],
    /// Further names that a header needs.
    pub marks: &'static [&'static str],
    pub unit: TimeUnit,
    /// Mends a fault of the recorder's clock.
    pub clock: fn(f64) -> f64,
    /// Finds the session in the path of a file, where the layout's folders have a meaning.
    pub label: fn(&Source) -> Option<Label>,
    /// Whether an entry is a run of rows with one name, and that name may come again.
    pub runs: bool,
    pub return_ends_entry: bool,
    /// The words for a key going down, and up.
    pub directions: [&'static [&'static str]; 2],
    /// Whether keys are always Windows virtual keys.
    pub virtual_keys: bool,
    /// Rows with these keys are no keystrokes.
    pub not_keys: &'static [(&'static [&'static str], Repair)],
}

const PLAIN: Layout = Layout {
    name: "plain",
    shape: Shape::Paired,
    columns: &[],
    marks: &[],
    unit: TimeUnit::Milliseconds,
    clock: |time| time,
    label: |_| None,
    runs: false,
    return_ends_entry: false,
    directions: [
        &["down", "keydown", "press", "pressed", "keypressed"],
        &["up", "keyup", "release", "released", "keyreleased"],
    ],
    virtual_keys: false,
    not_keys: &[],
};

/// The first that fits a header is used.
pub(crate) const LAYOUTS: &[Layout] = &[
    PLAIN,
    Layout {
        name: "lsia",
        shape: Shape::Intervals,
        columns: &[("vk", Field::Key), ("ht", Field::Hold), ("ft", Field::Flight)],
        virtual_keys: true,
        ..PLAIN
    },
    Layout {
        name: "klicke",
        columns: &[
            ("downevent", Field::Key),
            ("downtime", Field::Press),
            ("uptime", Field::Release),
        ],
        not_keys: &[
            (
                &["leftclick", "rightclick", "middleclick", "unknownclick"],
                Repair::new("mouse_clicks", "mouse clicks dropped"),
            ),
            (&["shift"], Repair::new("shift_rows", "Shift rows dropped, since they have no hold")),
        ],
        ..PLAIN
    },
    Layout {
        name: "mobikey",
        columns: &[
            ("downtime", Field::Press),
            ("uptime", Field::Release),
            ("passwordtype", Field::Phrase),
            ("repetition", Field::Entry),
        ],
        runs: true,
        ..PLAIN
    },
    Layout {
        name: "cmu",
        shape: Shape::Wide,
        columns: &[
            ("subject", Field::User),
            ("sessionindex", Field::Session),
            ("rep", Field::Entry),
        ],
        unit: TimeUnit::Seconds,
        ..PLAIN
    },
    Layout {
        name: "bb-mas",
        shape: Shape::Events,
        columns: &[("direction", Field::Event)],
        marks: &["eid"],
        directions: [&["0"], &["1"]],
        ..PLAIN
    },
    Layout {
        name: "poster",
        shape: Shape::Events,
        columns: &[("timestamp", Field::Time), ("correct", Field::Correct)],
        unit: TimeUnit::Seconds,
        clock: poster::clock,
        label: poster::label,
        return_ends_entry: true,
        not_keys: &[(&[""], Repair::new("blank_keys", "events with a blank key dropped"))],
        ..PLAIN
    },
    Layout { name: "key-events", shape: Shape::Events, ..PLAIN },
    Layout {
        name: UL_KEYSTROKE,
        shape: Shape::Logins(Collection::Records),
        marks: &["rawpasswordkeydown"],
        ..PLAIN
    },
    Layout {
        name: UL_KEYSTROKE,
        shape: Shape::Logins(Collection::Processed),
        marks: &["pptime"],
        ..PLAIN
    },
    Layout {
        name: UL_KEYSTROKE,
        shape: Shape::Logins(Collection::Users),
        marks: &["isimposedpassword"],
        ..PLAIN
    },
    Layout { name: "touch", shape: Shape::Points, ..PLAIN },
    Layout {
        name: "serwadda",
        shape: Shape::Points,
        columns: &[("swipeid", Field::Gesture), ("eventtime", Field::Time)],
        ..PLAIN
    },
    Layout {
        name: "touchalytics",
        shape: Shape::Actions,
        columns: &[("action", Field::Event)],
        ..PLAIN
    },
    Layout { name: "aitouch-features", shape: Shape::Described, marks: &["hv", "vv"], ..PLAIN },
    Layout {
        name: "aitouch-features",
        shape: Shape::Described,
        marks: &["horizontalvelocity"],
        ..PLAIN
    },
    Layout {
        name: "poster",
        shape: Shape::Samples,
        columns: &[("timestamp", Field::Time), ("event", Field::Event)],
        marks: &["emg1"],
        unit: TimeUnit::Seconds,
        clock: poster::clock,
        label: poster::label,
        ..PLAIN
    },
    Layout { name: "emg", shape: Shape::Samples, marks: &["emg1"], ..PLAIN },
    Layout { name: "intervals", shape: Shape::Intervals, ..PLAIN },
    Layout { name: "scores", shape: Shape::Scores, ..PLAIN },
    Layout {
        name: "bob-scores",
        shape: Shape::Scores,
        columns: &[("biorefsubjectid", Field::Claimed), ("probesubjectid", Field::Actual)],
        ..PLAIN
    },
    Layout {
        name: "bob-scores",
        shape: Shape::Scores,
        columns: &[("real", Field::Actual)],
        ..PLAIN
    },
    Layout { name: "labelled-scores", shape: Shape::LabelledScores, ..PLAIN },
    Layout { name: "word-results", shape: Shape::Verdicts, ..PLAIN },
    Layout {
        name: "word-results",
        shape: Shape::Verdicts,
        columns: &[("result", Field::Verdict)],
        ..PLAIN
    },
    Layout {
        name: "word-results",
        shape: Shape::TrainingTable,
        columns: &[("ht0", Field::Hold)],
        ..PLAIN
    },
    Layout { name: "word-results", shape: Shape::WordList, ..PLAIN },
];

/// The columns of Touchalytics' files, which have no header. The first is the phone.
pub(crate) const TOUCHALYTICS: [Option<Field>; 11] = {
    use Field::{Area, Event, Held, Orientation, Pressure, Session, Time, User, X, Y};
    [
        None,
        Some(User),
        Some(Session),
        Some(Time),
        Some(Event),
        Some(Held),
        Some(X),
        Some(Y),
        Some(Pressure),
        Some(Area),
        Some(Orientation),
    ]
};

/// Other names for a plain column, which count where the header lacks it.
pub(crate) const SYNONYMS: &[(&str, Field)] = &[
    ("userid", Field::User),
    ("subject", Field::User),
    ("subjectid", Field::User),
    ("participant", Field::User),
    ("participantid", Field::User),
    ("sessionid", Field::Session),
    ("timestamp", Field::Time),
    ("fingerarea", Field::Area),
];

impl Field {
    pub fn named(folded: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|field| field.name() == folded)
    }
}

impl Shape {
    pub fn needs(self) -> &'static [Field] {
        match self {
            Self::Paired => &[Field::Key, Field::Press, Field::Release],
            Self::Intervals => &[Field::Key, Field::Hold, Field::Flight],
            Self::Events => &[Field::Key, Field::Event, Field::Time],
            Self::Wide | Self::Logins(_) => &[],
            Self::Points => &[Field::Gesture, Field::Time, Field::X, Field::Y],
            Self::Actions => &[Field::Event, Field::Time, Field::X, Field::Y],
            Self::Described => &[Field::User],
            Self::Samples => &[Field::Time],
            Self::Scores => &[Field::Claimed, Field::Actual, Field::Score],
            Self::LabelledScores => &[Field::Label, Field::Score],
            Self::Verdicts => &[Field::User, Field::Sample, Field::Word, Field::Verdict],
            Self::WordList => &[Field::Word],
            Self::TrainingTable => &[Field::User, Field::Hold],
        }
    }
}

impl Layout {
    /// The repair, if this cell of the key column is something else, such as a mouse click.
    pub fn not_a_key(&self, cell: &str) -> Option<Repair> {
        let is_among =
            |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(cell.trim()));
        self.not_keys.iter().find(|(names, _)| is_among(names)).map(|&(_, repair)| repair)
    }
}
