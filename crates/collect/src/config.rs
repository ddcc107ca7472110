//! `study.toml`.

use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Table;

use crate::Error;

/// The file of a new study, and so the defaults.
pub(crate) const TEMPLATE: &str = include_str!("study.toml");
const WORDING: &str = include_str!("wording.toml");
const LARGEST: u64 = 1 << 20;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    pub language: String,
    pub title: String,
    pub consent: String,
    pub tasks: Vec<Task>,
    pub sessions: u32,
    pub days_between_sessions: u32,
    pub most_participants: u32,
    pub public_url: Option<String>,
    pub login: Login,
    pub phrase: Phrase,
    pub free_text: FreeText,
    pub touch: Touch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Task {
    Login,
    Phrase,
    FreeText,
    Touch,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Login {
    pub cycles: u32,
    pub others: u32,
    pub repeats: u32,
    pub fixed_length: usize,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Phrase {
    pub text: String,
    pub repeats: u32,
    pub instructions: Vec<Instruction>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Instruction {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FreeText {
    pub keys: u32,
    pub per_session: u32,
    pub prompts: Vec<Prompt>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Prompt {
    Answer(String),
    Copy(String),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Touch {
    pub scenes: Vec<Scene>,
    pub seconds: u32,
    pub plays: u32,
    pub sessions: u32,
}

/// By the names in AITouch's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Scene {
    FruitNinja,
    CountrySearch,
    PuzzleSliding,
    GearMatching,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = kinesig_io::read_text(path, LARGEST)?;
        let own: Table = text.parse().map_err(|error: toml::de::Error| {
            let line = error.span().map(|span| text[..span.start].matches('\n').count() as u64 + 1);
            Error { line, ..Error::new(path, error.message()) }
        })?;
        Self::over_defaults(own)
            .and_then(Self::checked)
            .map_err(|message| Error::new(path, message))
    }

    fn over_defaults(own: Table) -> Result<Self, String> {
        let [mut all, mut wording] =
            [TEMPLATE, WORDING].map(|text| text.parse::<Table>().unwrap_or_default());
        let language = own.get("language").map_or(Some("en"), |language| language.as_str());
        let texts = language
            .and_then(|language| wording.remove(language))
            .ok_or("the language is \"en\" or \"es\"")?;
        let text = |name: &str| texts[name].clone();
        let (title, consent, phrase) = (text("title"), text("consent"), text("phrase"));
        let (instructions, prompts) = (text("instructions"), text("prompts"));
        merge(
            &mut all,
            toml::toml! {
                title = title
                consent = consent
                phrase = { text = phrase, instructions = instructions }
                free_text = { prompts = prompts }
            },
        );
        merge(&mut all, own);
        all.try_into().map_err(|error: toml::de::Error| error.to_string().trim().replace('\n', " "))
    }

    fn checked(self) -> Result<Self, String> {
        let Self { login, phrase, free_text, touch, .. } = &self;
        let ranges = [
            ("sessions", self.sessions, 1, 1000),
            ("days_between_sessions", self.days_between_sessions, 0, 365),
            ("most_participants", self.most_participants, 1, 100_000),
            ("the number of tasks", self.tasks.len() as u32, 1, 4),
            ("login.cycles", login.cycles, 1, 20),
            ("login.others", login.others, 0, 20),
            ("login.repeats", login.repeats, 1, 100),
            ("login.fixed_length", login.fixed_length.min(1000) as u32, 4, 40),
            ("the length of phrase.text", phrase.text.chars().count() as u32, 2, 200),
            ("phrase.repeats", phrase.repeats, 1, 1000),
            ("the number of phrase.instructions", phrase.instructions.len() as u32, 1, 20),
            ("free_text.keys", free_text.keys, 1, 100_000),
            ("free_text.per_session", free_text.per_session, 1, 20),
            ("the number of free_text.prompts", free_text.prompts.len() as u32, 1, 1000),
            ("the number of touch.scenes", touch.scenes.len() as u32, 1, 4),
            ("touch.seconds", touch.seconds, 1, 3600),
            ("touch.plays", touch.plays, 1, 20),
        ];
        if let Some((name, _, least, most)) =
            ranges.iter().find(|(_, value, least, most)| !(least..=most).contains(&value))
        {
            return Err(format!("{name} must be from {least} to {most}"));
        }
        let names =
            Vec::from_iter(phrase.instructions.iter().map(|own| own.name.as_str()).chain([
                "login",
                "free-text",
                "touch",
                "participants",
            ]));
        let is_plain = |name: &&str| {
            (1..=30).contains(&name.len())
                && name.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'-')
        };
        if !names.iter().all(is_plain) || has_repeats(&names) {
            Err("each instruction needs a name of its own, in a-z, 0-9 and -, which is not that of a task".into())
        } else if has_repeats(&self.tasks) || has_repeats(&touch.scenes) {
            Err("name each task and each scene once".into())
        } else if phrase.text.contains(char::is_control) || phrase.text.trim() != phrase.text {
            Err("phrase.text is one line, with no space at either end".into())
        } else if self.public_url.is_some() && self.public_host().is_none() {
            Err("public_url is an address such as \"https://study.example.org\"".into())
        } else if self.tasks == [Task::Touch] {
            Ok(Self { sessions: self.sessions.min(touch.sessions), ..self })
        } else {
            Ok(self)
        }
    }

    /// The host of `public_url`, with any port.
    pub fn public_host(&self) -> Option<&str> {
        let (scheme, rest) = self.public_url.as_deref()?.split_once("://")?;
        rest.split('/')
            .next()
            .filter(|host| !host.is_empty() && ["http", "https"].contains(&scheme))
    }
}

fn merge(all: &mut Table, own: Table) {
    for (name, value) in own {
        match (all.get_mut(&name), value) {
            (Some(toml::Value::Table(all)), toml::Value::Table(own)) => merge(all, own),
            (_, value) => drop(all.insert(name, value)),
        }
    }
}

fn has_repeats<T: PartialEq>(items: &[T]) -> bool {
    items.iter().enumerate().any(|(place, item)| items[..place].contains(item))
}
