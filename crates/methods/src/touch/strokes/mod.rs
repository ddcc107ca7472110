mod direction;
mod waves;

use direction::{Density, Direction, MEAN_PRIOR};
use kinesig_data::{Gesture, Seed, User};
use kinesig_touch::strokes::{COUNT, GROUPS, Stroke, strokes};
use kinesig_verify::{Method, MethodError, Part, Score, Storable};
use ndarray::{Array1, Array2, Axis, concatenate};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A direction counts if the background has this many strokes in it, or half as many as in any other.
const FEWEST_STROKES: usize = 20;
/// The model is fitted on at most this many people, and a profile on the latest so many strokes.
const MOST_PEOPLE: usize = 200;
const MOST_STROKES: usize = 4000;

/// The default for touch: two views of a window, each by direction.
///
/// *Habits* is the cosine between the window's mean features and the person's, in a space where what
/// changes between a person's sessions counts for little. *Single strokes* is their mean log-likelihood
/// ratio, under Student's t, of the person against anyone. A direction in which the person hardly
/// swiped is filled in from their others. Strokes in one that the background lacks are no evidence.
///
/// The fields are there to measure what each ingredient is worth.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Strokes {
    /// How many cosines of its rank stand for a feature: 4 by default.
    pub harmonics: usize,
    /// How much variation between sessions counts beside that between strokes: 15 by default.
    pub drift: f32,
    /// The weight of the habits: 15 by default.
    pub habits: f64,
    /// The weight of the single strokes: 1 by default.
    pub singles: f64,
}

/// The background, by direction.
#[derive(Serialize, Deserialize)]
pub struct Swipers {
    directions: Vec<(usize, Direction)>,
    /// For each column of waves, how sessions' means go together across those directions.
    #[serde(skip)]
    coupling: Vec<Array2<f64>>,
}

/// A person, in each of the model's directions, and their strokes for when more are enrolled.
#[derive(Serialize, Deserialize)]
pub struct Swiper {
    directions: Vec<(Array1<f32>, Density)>,
    strokes: Vec<(usize, Vec<f32>)>,
}

/// A window, in each of the model's directions.
pub struct Window {
    /// The sum of its waves, scaled so that all sums together have unit length when whitened.
    sums: Vec<Option<Array1<f32>>>,
    projected: Vec<Array2<f32>>,
    /// The sum of the strokes' log densities for anyone.
    anyone: f64,
    strokes: usize,
}

impl Default for Strokes {
    fn default() -> Self {
        Self { harmonics: 4, drift: 15.0, habits: 15.0, singles: 1.0 }
    }
}

impl Method<Gesture> for Strokes {
    type Model = Swipers;
    type Profile = Swiper;
    type Probe = Window;

    fn learn(&self, background: &[&User<Gesture>], _: Seed) -> Result<Swipers, MethodError> {
        let people = background.par_iter().step_by(background.len().div_ceil(MOST_PEOPLE).max(1));
        let people: Vec<Vec<Vec<Stroke>>> =
            people.map(|user| user.sessions.iter().map(|s| strokes(&s.units)).collect()).collect();
        let count = |side: usize| {
            people.iter().flatten().flatten().filter(|stroke| stroke.direction == side).count()
        };
        let counts = [0, 1, 2, 3].map(count);
        let fewest = FEWEST_STROKES.min(counts.into_iter().fold(0, usize::max) / 2).max(1);
        let fit = |side: usize| {
            let own = people
                .iter()
                .filter(|own| !own.is_empty())
                .map(|own| own.iter().map(|strokes| towards(side, strokes)).collect());
            let (direction, means) =
                Direction::fit(&Vec::from_iter(own), self.harmonics, self.drift)?;
            Some(((side, direction), means))
        };
        let (directions, means): (Vec<_>, Vec<_>) =
            (0..4).into_par_iter().filter(|&side| counts[side] >= fewest).filter_map(fit).unzip();
        let needs = || {
            MethodError::Unsuitable("this method needs other people's strokes as background".into())
        };
        let (sessions, columns) = means.first().ok_or_else(needs)?.dim();
        let coupling = |column: usize| {
            let product = |(a, b): (usize, usize)| {
                f64::from(means[a].column(column).dot(&means[b].column(column)))
            };
            Array2::from_shape_fn((means.len(), means.len()), product) / (sessions + 5) as f64
        };
        Ok(Swipers { directions, coupling: (0..columns).map(coupling).collect() })
    }

    fn enrol(
        &self,
        model: &Swipers,
        sessions: &[&[Gesture]],
        _: Seed,
    ) -> Result<Swiper, MethodError> {
        model.swiper(sessions.iter().flat_map(|gestures| strokes(gestures)).collect())
    }

    fn prepare(&self, model: &Swipers, window: &[Gesture]) -> Window {
        let (strokes, mut squares) = (strokes(window), 0.0);
        let mut window =
            Window { sums: Vec::new(), projected: Vec::new(), anyone: 0.0, strokes: 0 };
        for (side, direction) in &model.directions {
            let waves = direction.waves.of(&towards(*side, &strokes));
            let (sum, projected) = (
                (!waves.is_empty()).then(|| waves.sum_axis(Axis(0))),
                direction.project(waves.view()),
            );
            squares += sum.as_ref().map_or(0.0, |sum| direction.whitener.dot(sum).pow2().sum());
            window.anyone += f64::from(direction.anyone.logs(projected.clone()).sum());
            window.strokes += waves.nrows();
            window.sums.push(sum);
            window.projected.push(projected);
        }
        window.sums.iter_mut().flatten().for_each(|sum| *sum /= squares.sqrt() + 1e-9);
        window
    }

    fn score(
        &self,
        _: &Swipers,
        own: &Swiper,
        probes: &[&Window],
    ) -> Result<Vec<Score>, MethodError> {
        let score = |(window, singles): (&&Window, f64)| {
            let products = own
                .directions
                .iter()
                .zip(&window.sums)
                .filter_map(|((habits, _), sum)| Some(habits.dot(sum.as_ref()?)));
            Score::new(
                self.singles * singles + self.habits * f64::from(products.sum::<f32>()),
                window.strokes,
                0.0,
            )
        };
        Ok(probes
            .iter()
            .zip(probes.chunks(64).flat_map(|some| own.singles(some)))
            .map(score)
            .collect())
    }
}

impl Storable<Gesture> for Strokes {
    fn enrol_again(
        &self,
        model: &Swipers,
        (_, earlier): (&Swipers, &Swiper),
        sessions: &[&[Gesture]],
        _: Seed,
    ) -> Result<Swiper, MethodError> {
        let stroke = |(direction, features): &(usize, Vec<f32>)| {
            Some(Stroke { direction: *direction, features: features[..].try_into().ok()? })
        };
        let later = sessions.iter().flat_map(|gestures| strokes(gestures));
        model.swiper(earlier.strokes.iter().filter_map(stroke).chain(later).collect())
    }

    fn explain(&self, _: &Swipers, own: &Swiper, window: &Window) -> Vec<Part> {
        let mut terms = [0.0; COUNT];
        for ((habits, _), sum) in own.directions.iter().zip(&window.sums) {
            let products = habits.iter().zip(sum.iter().flatten()).map(|(a, b)| f64::from(a * b));
            products
                .enumerate()
                .for_each(|(column, product)| terms[column % COUNT] += self.habits * product);
        }
        let habits = GROUPS.map(|(name, features)| Part::new(name, terms[features].iter().sum()));
        let singles = own.singles(&[window]).into_iter().filter(|_| window.strokes > 0);
        habits
            .into_iter()
            .chain(singles.map(|ratio| Part::new("single strokes", self.singles * ratio)))
            .collect()
    }

    fn is_sound(&self, model: &Swipers, own: &Swiper) -> bool {
        model.directions.len() == own.directions.len()
            && model.directions.iter().zip(&own.directions).all(
                |((_, direction), (habits, density))| {
                    direction.is_sound()
                        && density.is_sound()
                        && habits.len() == direction.waves.columns()
                },
            )
    }
}

impl Swipers {
    fn swiper(&self, strokes: Vec<Stroke>) -> Result<Swiper, MethodError> {
        let strokes = &strokes[strokes.len().saturating_sub(MOST_STROKES)..];
        let tables = Vec::from_iter(
            self.directions.iter().map(|(side, own)| own.waves.of(&towards(*side, strokes))),
        );
        let too_few = || {
            MethodError::TooLittleData(
                "a profile needs five strokes in directions that the background has".into(),
            )
        };
        if tables.iter().map(Array2::nrows).sum::<usize>() < 5 {
            return Err(too_few());
        }
        let sums = Vec::from_iter(
            tables.iter().map(|table| (table.sum_axis(Axis(0)), table.nrows() as f32)),
        );
        let person = |(place, (_, direction)): (usize, &(usize, Direction))| {
            let (sum, count) = &sums[place];
            let guess = Array1::from_shape_fn(sum.len(), |column| {
                self.guess(place, column, &sums).unwrap_or(0.0)
            });
            let mean = (sum + MEAN_PRIOR * guess) / (count + MEAN_PRIOR);
            let waves = tables[place].view();
            Some((direction.habits(waves, &mean), direction.density(waves, &mean)?))
        };
        Ok(Swiper {
            directions: self
                .directions
                .iter()
                .enumerate()
                .map(person)
                .collect::<Option<_>>()
                .ok_or_else(too_few)?,
            strokes: strokes
                .iter()
                .map(|stroke| (stroke.direction, stroke.features.into()))
                .collect(),
        })
    }

    /// A column's mean in one direction, as the person's sums and counts in the others predict it.
    fn guess(&self, place: usize, column: usize, sums: &[(Array1<f32>, f32)]) -> Option<f32> {
        let others =
            Vec::from_iter((0..sums.len()).filter(|&other| other != place && sums[other].1 > 0.0));
        let coupling = self.coupling.get(column).filter(|_| !others.is_empty())?;
        let noisy = Array2::from_shape_fn((others.len(), others.len()), |(a, b)| {
            let shared = coupling[[others[a], others[b]]];
            if a == b { 1.3 * shared + 2.0 / f64::from(sums[others[a]].1) } else { shared }
        });
        let means = Array2::from_shape_fn((others.len(), 1), |(a, _)| {
            f64::from(sums[others[a]].0[column] / sums[others[a]].1)
        });
        let weights = crate::linear::solve(&noisy, &means)?;
        Some(
            others
                .iter()
                .zip(&weights)
                .map(|(&other, weight)| coupling[[place, other]] * weight)
                .sum::<f64>() as f32,
        )
    }
}

impl Swiper {
    /// Each window's mean log-likelihood ratio. One product for all their strokes is much the quickest.
    fn singles(&self, windows: &[&Window]) -> Vec<f64> {
        let mut sums = Vec::from_iter(windows.iter().map(|window| -window.anyone));
        for (place, (_, density)) in self.directions.iter().enumerate() {
            let tables =
                Vec::from_iter(windows.iter().map(|window| window.projected[place].view()));
            let Ok(all) = concatenate(Axis(0), &tables) else { continue };
            let mut logs = density.logs(all).into_iter();
            sums.iter_mut().zip(&tables).for_each(|(sum, own)| {
                *sum += f64::from(logs.by_ref().take(own.nrows()).sum::<f32>())
            });
        }
        sums.iter().zip(windows).map(|(sum, window)| sum / window.strokes as f64).collect()
    }
}

fn towards(side: usize, strokes: &[Stroke]) -> Vec<&Stroke> {
    strokes.iter().filter(|stroke| stroke.direction == side).collect()
}
