use maud::{Markup, html};

use crate::{Chart, Matrix, Table, printable};

/// In pixels. At the width of a journal's column, text is then about 7 points high.
pub(crate) const WIDTH: f64 = 460.0;
/// The usual width of a letter.
pub(crate) const LETTER: f64 = 7.4;
const LONGEST_LABEL: usize = 28;

/// A drawing with its caption.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// The name of its files, without their ending.
    pub name: String,
    /// What it shows.
    pub caption: String,
    /// A few words in its corner, which stay with it when its caption does not.
    pub remark: String,
    /// The drawing.
    pub plot: Plot,
}

/// What a [`Figure`] draws.
#[derive(Clone, Debug, PartialEq)]
pub enum Plot {
    /// Series on two axes.
    Chart(Chart),
    /// A confusion matrix.
    Matrix(Matrix),
}

impl Figure {
    /// A figure of a chart.
    pub fn new(name: impl Into<String>, caption: impl Into<String>, chart: Chart) -> Self {
        Self {
            name: name.into(),
            caption: caption.into(),
            remark: String::new(),
            plot: Plot::Chart(chart),
        }
    }

    /// The drawing as an SVG document.
    pub fn svg(&self) -> String {
        match &self.plot {
            Plot::Chart(chart) => chart.svg(self),
            Plot::Matrix(matrix) => matrix.svg(self),
        }
        .into_string()
    }

    /// Its points, for drawing it with another tool. Rates are fractions.
    pub fn data(&self) -> Table {
        let (columns, rows) = match &self.plot {
            Plot::Chart(chart) => chart.rows(),
            Plot::Matrix(matrix) => matrix.rows(),
        };
        Table { name: self.name.clone(), caption: self.caption.clone(), columns, rows }
    }
}

pub(crate) fn document(figure: &Figure, height: f64, drawing: Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={"0 0 " (WIDTH) " " (height)} width=(WIDTH) height=(height)
            role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#111" {
            title { (printable(&figure.caption)) }
            rect width=(WIDTH) height=(height) fill="#fff" {}
            (drawing)
            @if !figure.remark.is_empty() {
                text x=(WIDTH - 18.0) y=(height - 2.0) text-anchor="end" font-size="10" fill="#555" { (printable(&figure.remark)) }
            }
        }
    }
}

/// A name that fits beside an axis.
pub(crate) fn label(name: &str) -> String {
    let is_long = name.chars().count() > LONGEST_LABEL;
    let kept = name.chars().take(LONGEST_LABEL - usize::from(is_long));
    printable(&String::from_iter(kept.chain(is_long.then_some('…'))))
}
