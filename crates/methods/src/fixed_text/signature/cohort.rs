//! How other people type one phrase.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1, Axis, s};
use rand::Rng;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::layout::Kind;
use super::typist::{CLIP, Typist, Whitener, cleaned, split};

/// Features of one kind correlate about this much within a person.
const CORRELATION: f64 = 0.2;
/// What is assumed of any typing counts as this many people.
const ASSUMED_PEOPLE: f64 = 2.0;
const MOST_MEMBERS: usize = 32;
/// Each member types at three stages of practice: as in these of their entries.
const STAGES: [Range<usize>; 3] = [0..usize::MAX, 0..5, 5..20];
/// Stock typists have each of these holds with each of these up-down times, in milliseconds, and
/// scatter this much more than a person. With no background they are the whole cohort.
const STOCK: [[f64; 3]; 2] = [[60.0, 90.0, 130.0], [20.0, 100.0, 400.0]];
const STOCK_SCATTER: f64 = 1.6;

/// The rival hypothesis for a phrase. It holds timings by position, and no key.
#[derive(Serialize, Deserialize)]
pub(super) struct Cohort {
    /// A middling centre, and the scatter within a person.
    pub usual: Typist,
    pub correlation: Array2<f64>,
    pub whitener: Whitener,
    /// How many real people it rests on.
    pub people: usize,
    /// The kind of each feature.
    pub kinds: Vec<Kind>,
    members: Vec<Typist>,
    shares: Vec<f64>,
}

impl Cohort {
    /// From each person's entries, whose features are of these kinds.
    pub fn fit(people: Vec<Array2<f64>>, kinds: &[Kind], whitens: bool) -> Self {
        let stock = |hold: f64, gap: f64, scatter: f64| {
            let centre = |kind: &Kind| match kind {
                Kind::Hold => kind.scaled(hold),
                Kind::UpDown => kind.scaled(gap),
                Kind::Pressure | Kind::Area => 0.0,
            };
            Typist {
                centre: kinds.iter().map(centre).collect(),
                deviations: kinds.iter().map(|kind| scatter * kind.deviation()).collect(),
            }
        };
        let assumed = stock(STOCK[0][1], STOCK[1][1], 1.0);
        let people = Vec::from_iter(people.into_iter().map(|rows| cleaned(rows, &assumed, CLIP)));
        let mut covariance = Array2::from_shape_fn((kinds.len(), kinds.len()), |(a, b)| {
            let correlation =
                if a == b { 1.0 } else { CORRELATION * f64::from(kinds[a] == kinds[b]) };
            ASSUMED_PEOPLE * correlation * assumed.deviations[a] * assumed.deviations[b]
        });
        for rows in &people {
            let centred = rows - rows.sum_axis(Axis(0)) / rows.nrows() as f64;
            covariance += &(centred.t().dot(&centred) / (rows.nrows() - 1) as f64);
        }
        let total = ASSUMED_PEOPLE + people.len() as f64;
        let (deviations, correlation) = split(covariance / total);

        let kept = people.len().min(MOST_MEMBERS);
        let real = (0..kept).map(|member| &people[member * people.len() / kept]);
        let real = real.flat_map(|rows| {
            STAGES.map(|Range { start, end }| {
                let start = if start + 4 <= rows.nrows() { start } else { 0 };
                rows.slice(s![start..end.min(rows.nrows()), ..])
            })
        });
        let real = real.map(|rows| {
            (
                Typist::fit(rows, &deviations, f64::INFINITY).0,
                people.len() as f64 / (STAGES.len() * kept) as f64 / total,
            )
        });
        let made = STOCK[0].into_iter().flat_map(|hold| {
            STOCK[1].map(|gap| (stock(hold, gap, STOCK_SCATTER), ASSUMED_PEOPLE / 9.0 / total))
        });
        let (members, shares) = real.chain(made).unzip();
        let whitener = if whitens { Whitener::new(&correlation) } else { Whitener::default() };
        Self {
            usual: Typist { deviations, ..assumed },
            correlation,
            whitener,
            people: people.len(),
            kinds: kinds.into(),
            members,
            shares,
        }
    }

    /// From 0 without real people, towards 1 with many.
    pub fn trust(&self) -> f64 {
        self.people as f64 / (self.people as f64 + 3.0)
    }

    /// Each feature's share in the mixture's log density of the row.
    pub fn log_density(&self, row: ArrayView1<f64>) -> Array1<f64> {
        let each = self.whitener.log_densities(&self.members, row, &self.kinds);
        // A dense cohort has someone close to any typist, so the closest counts for more.
        let temperature = 0.35 - 0.25 * self.trust();
        let logs = each.sum_axis(Axis(1)) / temperature;
        let top = logs.fold(f64::MIN, |top, &log| top.max(log));
        let weights = (logs - top).exp() * ArrayView1::from(&self.shares);
        let terms = weights.dot(&each) / weights.sum();
        // The terms are the members' own, by how well each fits; what mixing costs is spread evenly.
        let known = row.mapv(|value| f64::from(!value.is_nan()));
        let rest = (temperature * (top + weights.sum().ln()) - terms.sum()) / known.sum();
        terms + known * rest
    }

    /// Entries as the members would type them.
    pub fn simulate(&self, entries: usize, rng: &mut impl Rng) -> Array2<f64> {
        let mut rows = Array2::from_shape_simple_fn((entries, self.usual.centre.len()), || {
            rng.sample(StandardNormal)
        });
        if let Some(factor) = crate::linear::root(&self.correlation) {
            rows = rows.dot(&factor.t());
        }
        let (mut members, mut below) = (self.members.iter().zip(&self.shares), 0.0);
        let mut member = &self.usual;
        for (place, mut row) in rows.rows_mut().into_iter().enumerate() {
            while below * (entries as f64) < place as f64 + 0.5
                && let Some((next, share)) = members.next()
            {
                (member, below) = (next, below + share);
            }
            row *= &member.deviations;
            row += &member.centre;
        }
        rows
    }

    pub fn has_length(&self, features: usize) -> bool {
        self.members.iter().chain([&self.usual]).all(|typist| typist.has_length(features))
            && self.whitener.has_length(features)
            && (self.shares.len(), self.kinds.len()) == (self.members.len(), features)
    }
}
