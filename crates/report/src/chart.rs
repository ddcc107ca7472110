use std::fmt::Write;

use maud::{Markup, html};

use crate::axis::MOST_NAMES;
use crate::figure::{Figure, LETTER, WIDTH, document, label};
use crate::{Axis, Cell, Scale};

/// Okabe and Ito's colours, without their yellow, which is faint on white.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#e69f00", "#56b4e9"];
const DASHES: [&str; 5] = ["none", "7 3", "2 2.5", "9 3 2 3", "13 4"];
/// A circle, a square, a triangle and a diamond, around the current point.
const MARKERS: [&str; 4] = [
    "m-3.3 0a3.3 3.3 0 1 0 6.6 0a3.3 3.3 0 1 0-6.6 0",
    "m-3-3h6v6h-6z",
    "m0-4l4 7h-8z",
    "m0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z",
];
const LEFT: f64 = 68.0;
const RIGHT: f64 = WIDTH - 18.0;
const LINE: f64 = 19.0;

/// Series of points on two axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical one.
    pub y: Axis,
    /// What is drawn. Those that have names get a legend.
    pub series: Vec<Series>,
    /// The height of the plot over its width.
    pub aspect: f64,
    /// Whether to draw the line where x equals y.
    pub diagonal: bool,
}

/// Points that belong together.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// How it is drawn.
    pub style: Style,
    /// Each point's x and y. A NaN breaks the line.
    pub points: Vec<[f64; 2]>,
}

/// How a [`Series`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// As a line.
    Line,
    /// As a thin line without dashes, for signals and strokes.
    Trace,
    /// As markers.
    Dots,
    /// As a line with markers.
    LineAndDots,
    /// As a line with a tint below it.
    Area,
}

impl Series {
    /// A series of these points.
    pub fn new(
        name: impl Into<String>,
        style: Style,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        Self { name: name.into(), style, points: points.into_iter().collect() }
    }
}

impl Chart {
    /// A chart that is somewhat wider than high.
    pub fn new(x: Axis, y: Axis, series: impl IntoIterator<Item = Series>) -> Self {
        Self { x, y, series: series.into_iter().collect(), aspect: 0.7, diagonal: false }
    }

    pub(crate) fn svg(&self, figure: &Figure) -> Markup {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let (x, y) = (self.x.fit(points().map(|p| p[0])), self.y.fit(points().map(|p| p[1])));
        let legend = self.legend();
        let top = 14.0 + legend.last().map_or(0.0, |&(_, _, y)| y);
        let bottom = top + (self.aspect.clamp(0.3, 1.6) * (RIGHT - LEFT)).round();
        let tenths = |place: f64| (place * 10.0).round() / 10.0;
        let across = |value: f64| tenths(LEFT + x.share(value) * (RIGHT - LEFT));
        let up = |value: f64| tenths(bottom - y.share(value) * (bottom - top));

        let is_named = matches!(&self.x.scale, Scale::Names(names) if names.len() <= MOST_NAMES);
        let longest =
            x.ticks.iter().map(|(_, name)| label(name).chars().count()).max().unwrap_or(0);
        let below = if is_named { 10.0 + 0.8 * LETTER * longest as f64 } else { 22.0 }.round();
        let drawing = html! {
            @for (tick, name) in &x.ticks {
                @let at = across(*tick);
                path d={"M" (at) " " (top) "V" (bottom)} stroke="#e2e2e2" {}
                @if is_named {
                    text transform={"translate(" (at + 3.5) " " (bottom + 6.0) ") rotate(-90)"} text-anchor="end" font-size="10" { (label(name)) }
                } @else {
                    text x=(at) y=(bottom + 17.0) text-anchor="middle" { (name) }
                }
            }
            @for (tick, name) in &y.ticks {
                path d={"M" (LEFT) " " (up(*tick)) "H" (RIGHT)} stroke="#e2e2e2" {}
                text x=(LEFT - 6.0) y=(up(*tick) + 4.5) text-anchor="end" { (label(name)) }
            }
            @if self.diagonal { path d={"M" (LEFT) " " (bottom) "L" (RIGHT) " " (top)} stroke="#999" stroke-dasharray="1 3" {} }
            rect x=(LEFT) y=(top) width=(RIGHT - LEFT) height=(bottom - top) fill="none" stroke="#444" {}
            @for (place, series) in self.series.iter().enumerate() {
                (draw(place, series.style, &Vec::from_iter(series.points.iter().map(|p| [across(p[0]), up(p[1])])), bottom))
            }
            @for &(place, x, y) in &legend {
                @let style = self.series[place].style;
                @if style != Style::Dots { (draw(place, if style == Style::Trace { style } else { Style::Line }, &[[x, y - 4.0], [x + 28.0, y - 4.0]], y)) }
                @if matches!(style, Style::Dots | Style::LineAndDots) { (draw(place, Style::Dots, &[[x + 14.0, y - 4.0]], y)) }
                text x=(x + 33.0) y=(y) { (label(&self.series[place].name)) }
            }
            text x=((LEFT + RIGHT) / 2.0) y=(bottom + below + 16.0) text-anchor="middle" { (self.x.title) }
            text transform={"translate(16 " ((top + bottom) / 2.0) ") rotate(-90)"} text-anchor="middle" { (self.y.title) }
        };
        document(figure, bottom + below + 26.0, drawing)
    }

    pub(crate) fn rows(&self) -> (Vec<String>, Vec<Vec<Cell>>) {
        let title = |axis: &Axis| axis.title.trim_end_matches(" (%)").to_owned();
        let x = |value: f64| match &self.x.scale {
            Scale::Names(names) => names
                .get((value as usize).wrapping_sub(1))
                .map_or(Cell::Empty, |name| name.as_str().into()),
            _ => Cell::Number(value),
        };
        let rows = self.series.iter().flat_map(|series| {
            series
                .points
                .iter()
                .map(|point| vec![series.name.as_str().into(), x(point[0]), Cell::Number(point[1])])
        });
        (vec!["series".into(), title(&self.x), title(&self.y)], rows.collect())
    }

    /// Each named series, with where it starts in the rows above the plot.
    fn legend(&self) -> Vec<(usize, f64, f64)> {
        let (mut x, mut y) = (LEFT, LINE);
        let entry = |(place, series): (usize, &Series)| {
            let width = 46.0 + LETTER * label(&series.name).chars().count() as f64;
            if x > LEFT && x + width > WIDTH {
                (x, y) = (LEFT, y + LINE);
            }
            x += width;
            (place, x - width, y)
        };
        self.series
            .iter()
            .enumerate()
            .filter(|(_, series)| !series.name.is_empty())
            .map(entry)
            .collect()
    }
}

/// The series with this place in its chart. An area is tinted down to `floor`.
fn draw(place: usize, style: Style, points: &[[f64; 2]], floor: f64) -> Markup {
    let colour = COLOURS[place % COLOURS.len()];
    let (mut line, mut dots) = (String::new(), String::new());
    for run in points.split(|[x, y]| x.is_nan() || y.is_nan()) {
        for (step, [x, y]) in run.chunk_by(|a, b| a == b).map(|equal| equal[0]).enumerate() {
            let _ = write!(line, "{}{x} {y}", if step == 0 { 'M' } else { 'L' });
            if matches!(style, Style::Dots | Style::LineAndDots) {
                let _ = write!(dots, "M{x} {y}{}", MARKERS[place % MARKERS.len()]);
            }
        }
    }
    let (width, dashes) =
        if style == Style::Trace { (0.8, "none") } else { (2.0, DASHES[place % DASHES.len()]) };
    html! {
        @if let (Style::Area, [first, ..]) = (style, points) {
            path d={(line) "V" (floor) "H" (first[0]) "z"} fill=(colour) fill-opacity="0.15" {}
        }
        @if style != Style::Dots {
            path d=(line) fill="none" stroke=(colour) stroke-width=(width) stroke-dasharray=(dashes) stroke-linejoin="round" {}
        }
        @if !dots.is_empty() { path d=(dots) fill=(colour) {} }
    }
}
