//! The table layouts that are recognised. A new one is one more item in [`LAYOUTS`].

use kinesig_data::Repair;

use crate::TimeUnit;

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
    User "user", Session "session",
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
    pub unit: TimeUnit,
    /// Whether keys are always Windows virtual keys.
    pub virtual_keys: bool,
    /// Rows whose key, in lower case, ends like this are no keystrokes.
    pub not_keys: &'static [(&'static str, Repair)],
}

const PLAIN: Layout = Layout {
    name: "plain",
    shape: Shape::Paired,
    columns: &[],
    unit: TimeUnit::Milliseconds,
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
            ("click", Repair::new("mouse_clicks", "mouse clicks dropped")),
            ("shift", Repair::new("shift_rows", "Shift rows dropped, since they have no hold")),
        ],
        ..PLAIN
    },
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
            Self::Scores => &[Field::Claimed, Field::Actual, Field::Score],
            Self::LabelledScores => &[Field::Label, Field::Score],
            Self::Verdicts => &[Field::User, Field::Sample, Field::Word, Field::Verdict],
            Self::WordList => &[Field::Word],
            Self::TrainingTable => &[Field::User, Field::Hold],
        }
    }
}
