use maud::{Markup, html};

use crate::Cell;
use crate::axis::MOST_NAMES;
use crate::figure::{Figure, LETTER, WIDTH, document, label};

/// With more names than this, a cell has no room for its count.
const MOST_NUMBERED: usize = 12;

/// A confusion matrix. Each cell is as dark as its share of its row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    /// The people, in the order of the rows and of the columns.
    pub names: Vec<String>,
    /// A row for each true person, and a column for each who was named.
    pub counts: Vec<Vec<usize>>,
}

impl Matrix {
    pub(crate) fn svg(&self, figure: &Figure) -> Markup {
        let shown = if self.names.len() <= MOST_NAMES { &self.names[..] } else { &[] };
        let longest = shown.iter().map(|name| label(name).chars().count()).max().unwrap_or(0);
        let margin = (36.0 + 0.8 * LETTER * longest as f64).round();
        let side = WIDTH - margin - 18.0;
        let cell = side / self.names.len().max(1) as f64;
        let at = |place: f64| (place * cell * 100.0).round() / 100.0;
        let shade = |share: f64| format!("{:.2}", share.sqrt());
        let drawing = html! {
            g transform={"translate(" (margin) " 46)"} {
                @for (row, counts) in self.counts.iter().enumerate() {
                    @let (y, total) = (row as f64, counts.iter().sum::<usize>() as f64);
                    @for (x, &count) in (0..).map(f64::from).zip(counts).filter(|(_, count)| **count > 0) {
                        @let share = count as f64 / total;
                        rect x=(at(x)) y=(at(y)) width=(at(1.0)) height=(at(1.0)) fill="#08407a" fill-opacity=(shade(share)) {}
                        @if self.names.len() <= MOST_NUMBERED {
                            text x=(at(x + 0.5)) y=(at(y + 0.5) + 4.0) text-anchor="middle" font-size="11" fill=(if share > 0.35 { "#fff" } else { "#000" }) { (count) }
                        }
                    }
                }
                rect width=(side) height=(side) fill="none" stroke="#444" {}
                @for (place, name) in (0..).map(f64::from).zip(shown) {
                    text x="-5" y=(at(place + 0.5) + 3.5) text-anchor="end" font-size="10" { (label(name)) }
                    text transform={"translate(" (at(place + 0.5) + 3.5) " " (side + 5.0) ") rotate(-90)"} text-anchor="end" font-size="10" { (label(name)) }
                }
                text x=(side / 2.0) y=(side + margin - 12.0) text-anchor="middle" { "Named as" }
                text transform={"translate(" (16.0 - margin) " " (side / 2.0) ") rotate(-90)"} text-anchor="middle" { "True user" }
                text y="-18" { "Share of the row" }
                @for (place, percent) in (0..).zip([1, 5, 25, 50, 100]) {
                    rect x=(112 + 38 * place) y="-32" width="38" height="18" fill="#08407a" fill-opacity=(shade(f64::from(percent) / 100.0)) {}
                    text x=(131 + 38 * place) y="-19" text-anchor="middle" font-size="11" fill=(if percent > 35 { "#fff" } else { "#000" }) { (percent) "%" }
                }
            }
        };
        document(figure, 46.0 + side + margin, drawing)
    }

    pub(crate) fn rows(&self) -> (Vec<String>, Vec<Vec<Cell>>) {
        let rows = self.names.iter().zip(&self.counts).flat_map(|(actual, counts)| {
            let named = self.names.iter().zip(counts).filter(|(_, count)| **count > 0);
            named.map(|(named, &count)| {
                vec![actual.as_str().into(), named.as_str().into(), Cell::Count(count)]
            })
        });
        (["actual", "named", "probes"].map(Into::into).into(), rows.collect())
    }
}
