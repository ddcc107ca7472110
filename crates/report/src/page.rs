use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{Figure, Table, printable};

/// A page of figures and tables.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Its heading.
    pub title: String,
    /// What it takes to repeat the work, as names and values.
    pub facts: Vec<(String, String)>,
    /// Its content.
    pub sections: Vec<Section>,
}

/// A part of a [`Report`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// Its heading.
    pub title: String,
    /// Its content.
    pub items: Vec<Item>,
}

/// A paragraph, a figure or a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// A paragraph.
    Text(String),
    /// A figure.
    Figure(Figure),
    /// A table.
    Table(Table),
}

impl Report {
    /// An empty report.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Starts a section.
    pub fn section(&mut self, title: impl Into<String>) -> &mut Section {
        self.sections.push_mut(Section { title: title.into(), items: Vec::new() })
    }

    /// The page, which needs no other file.
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="generator" content="Kinesig";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (printable(&self.title)) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { (printable(&self.title)) }
                    dl { @for (name, value) in &self.facts { dt { (name) } dd { (printable(value)) } } }
                    @for section in &self.sections {
                        h2 { (printable(&section.title)) }
                        section { @for item in &section.items { (item.html()) } }
                    }
                }
            }
        };
        page.into_string()
    }

    /// The name and the content of the page, of each figure as SVG, and of each table as LaTeX.
    pub fn files(&self) -> Vec<(String, String)> {
        let file = |item: &Item| match item {
            Item::Text(_) => None,
            Item::Figure(figure) => Some((format!("{}.svg", figure.name), figure.svg())),
            Item::Table(table) => Some((format!("{}.tex", table.name), table.latex())),
        };
        [("index.html".into(), self.html())]
            .into_iter()
            .chain(self.items().filter_map(file))
            .collect()
    }

    /// Each table, and each figure's points, to be saved as data.
    pub fn tables(&self) -> impl Iterator<Item = Table> {
        self.items().filter_map(|item| match item {
            Item::Text(_) => None,
            Item::Figure(figure) => Some(figure.data()),
            Item::Table(table) => Some(table.clone()),
        })
    }

    fn items(&self) -> impl Iterator<Item = &Item> {
        self.sections.iter().flat_map(|section| &section.items)
    }
}

impl Section {
    /// Adds a paragraph, a figure or a table.
    pub fn add(&mut self, item: impl Into<Item>) -> &mut Self {
        self.items.push(item.into());
        self
    }

    /// Adds a sentence to each table's caption, and writes it on each figure.
    pub fn remark(&mut self, remark: &str) {
        for item in &mut self.items {
            match item {
                Item::Figure(figure) => figure.remark = remark.into(),
                Item::Table(table) => table.caption = format!("{} {remark}", table.caption),
                Item::Text(_) => {}
            }
        }
    }

    /// Puts this before the names of its files, to tell them from another section's.
    pub fn prefix(&mut self, prefix: &str) {
        for item in &mut self.items {
            if let Item::Figure(Figure { name, .. }) | Item::Table(Table { name, .. }) = item {
                name.insert_str(0, prefix);
            }
        }
    }
}

impl Item {
    fn html(&self) -> Markup {
        let caption = |caption: &str, name: &str, ending: &str| {
            html! { figcaption { (printable(caption)) " " span.files { (name) "." (ending) ", .csv" } } }
        };
        match self {
            Self::Text(text) => html! { p { (printable(text)) } },
            Self::Figure(own) => {
                html! { figure { (PreEscaped(own.svg())) (caption(&own.caption, &own.name, "svg")) } }
            }
            Self::Table(own) => {
                html! { figure.wide { (caption(&own.caption, &own.name, "tex")) (own.html()) } }
            }
        }
    }
}

impl From<String> for Item {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Figure> for Item {
    fn from(figure: Figure) -> Self {
        Self::Figure(figure)
    }
}

impl From<Table> for Item {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}
