//! The tables of `docs/accuracy.md`, and the README's figure.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use kinesig::eval::{Lockout, Unseen};
use kinesig::io::{Access, Output};
use kinesig::methods::fixed_text::Signature;
use kinesig::methods::free_text::Cadence;
use kinesig::methods::touch::Strokes;
use kinesig::metrics::{Interval, Roc};
use kinesig::report::figures::det;
use kinesig::verify::{AnyMethod, Method, Registry};
use kinesig::{Evaluate, Evaluation, Input, MethodSettings, Methods, Protocol, Selection, count};

use crate::tools::root;

const PAGE: &str = "docs/accuracy.md";
const SENSED: &str = "with pressure and area";
const FIGURE: &str = "docs/det.svg";

#[derive(clap::Args)]
pub struct Accuracy {
    /// A folder of real data sets, as datasets/README.md lays it out
    #[arg(long, env = "KINESIG_DATA")]
    data: PathBuf,
}

/// A data set under a protocol.
struct Case {
    title: String,
    input: Input,
    request: Evaluate,
}

/// A kind of data: its cases, its methods with the default first, and the default's variants.
struct Kind {
    name: &'static str,
    cases: Vec<Case>,
    methods: Vec<String>,
    variants: Vec<String>,
}

impl Accuracy {
    pub fn run(self) -> Result<()> {
        let path = root().join(PAGE);
        let (mut page, mut thresholds) = (std::fs::read_to_string(&path)?, Vec::new());
        for Kind { name, cases, methods, variants } in kinds(&self.data)? {
            if name == "free text" {
                draw(&cases[0], &methods[..3])?;
            }
            let header = |first: &str| {
                Vec::from_iter(
                    [first.into()].into_iter().chain(cases.iter().map(|case| case.title.clone())),
                )
            };
            let [mut all, mut worth] = [vec![header("method")], vec![header("the default")]];
            for method in methods.iter().chain(&variants) {
                eprintln!("{name}: {method}");
                let is_variant = variants.contains(method);
                let results =
                    Vec::from_iter(cases.iter().map(|case| case.evaluate(method, !is_variant)));
                let row = |title: String, intervals| {
                    Vec::from_iter(
                        [title]
                            .into_iter()
                            .chain(results.iter().map(|result| eers(result, intervals))),
                    )
                };
                if *method == methods[0] {
                    worth.push(row("as it is".into(), false));
                    thresholds.extend(
                        cases
                            .iter()
                            .zip(&results)
                            .filter_map(|(case, result)| at_threshold(case, result.as_ref()?)),
                    );
                }
                if is_variant {
                    worth.push(row(method.clone(), false))
                } else {
                    all.push(row(format!("`{method}`"), true))
                }
            }
            page = replace(&page, name, &all)?;
            if !variants.is_empty() {
                page = replace(&page, &format!("{name} ingredients"), &worth)?;
            }
        }
        let header = [
            "data",
            "FAR",
            "FRR",
            "FRR in hindsight",
            "impostors locked out",
            "half within",
            "owners locked out",
            "once in",
        ];
        thresholds.insert(0, header.map(Into::into).into());
        page = replace(&page, "thresholds", &thresholds)?;
        Output::new(&path, Access::Usual).file(|file| file.write_all(page.as_bytes()))?;
        println!("rewrote {PAGE} and {FIGURE}");
        Ok(())
    }
}

fn draw(case: &Case, methods: &[String]) -> Result<()> {
    let request = Evaluate {
        method: Some(methods[0].clone()),
        compare: methods[1..].into(),
        ..case.request.clone()
    };
    let all = kinesig::evaluate(&case.input, &request, &())?.parts;
    let rocs: Vec<Roc> =
        all.iter().map(|own| Roc::new(own.outcome.trials.pooled())).collect::<Result<_, _>>()?;
    let svg = det(&Vec::from_iter(methods.iter().map(String::as_str).zip(&rocs))).svg();
    Ok(Output::new(root().join(FIGURE), Access::Usual)
        .file(|file| file.write_all(svg.as_bytes()))?)
}

fn kinds(data: &Path) -> Result<[Kind; 4]> {
    let mut all = Methods::default();
    let Methods { free_text, fixed_text, touch, emg, .. } = all.clone();
    let (cadence, strokes) = (Cadence::default(), Strokes::default());
    let signature = |change: fn(&mut Signature)| {
        let mut signature = Signature::default();
        change(&mut signature);
        signature
    };
    let free_variants = register(
        &mut all.free_text,
        [
            ("without trigraphs", Cadence { longest_graph: 2, ..cadence }),
            ("without digraphs either", Cadence { longest_graph: 1, ..cadence }),
            ("without forgiving tempo", Cadence { tempo: false, ..cadence }),
            ("without the cohort", Cadence { cohort: 0, ..cadence }),
            ("without the stranger", Cadence { stranger: false, ..cadence }),
            ("against the population alone", Cadence { cohort: 0, stranger: false, ..cadence }),
        ],
    );
    let fixed_variants = register(
        &mut all.fixed_text,
        [
            ("without favouring late entries", signature(|own| own.half_life = f64::INFINITY)),
            ("without correlations", signature(|own| own.whitens = false)),
            ("without the kernel view", signature(|own| own.kernel = false)),
            (
                "without the cohort either",
                signature(|own| (own.kernel, own.cohort) = (false, false)),
            ),
            (SENSED, Signature::of("both,pressure,area".parse().map_err(anyhow::Error::msg)?)),
        ],
    );
    let touch_variants = register(
        &mut all.touch,
        [
            ("with one harmonic", Strokes { harmonics: 1, ..strokes }),
            ("without discounting sessions", Strokes { drift: 0.0, ..strokes }),
            ("without habits", Strokes { habits: 0.0, ..strokes }),
            ("without single strokes", Strokes { singles: 0.0, ..strokes }),
        ],
    );

    let usual = || Evaluate { methods: all.clone(), ..Evaluate::default() };
    let case = |folder: &str, detail: &str, request: Evaluate| {
        let input = Input::read(data.join(folder), &Default::default())?;
        anyhow::Ok(Case { title: format!("`{folder}`{detail}"), input, request })
    };
    let under = |protocol| Evaluate { protocol: Some(protocol), ..usual() };
    let phrase = |number: u8| {
        let selection = Selection { phrase: Some(number.to_string()), ..Selection::default() };
        case("mobikey", &format!(" {number}"), Evaluate { selection, ..usual() })
    };
    let held_out =
        Evaluate { unseen: Unseen { hold_out: Some(0.25), ..Unseen::default() }, ..usual() };
    let fixed_cases = vec![
        case("cmu", ", benchmark", under(Protocol::KillourhyMaxion))?,
        case("cmu", ", with background", under(Protocol::KillourhyMaxionBackground))?,
        phrase(0)?,
        phrase(1)?,
        phrase(2)?,
    ];
    let kind = |name, cases, methods: Vec<&str>, variants| Kind {
        name,
        cases,
        methods: methods.into_iter().map(Into::into).collect(),
        variants,
    };
    Ok([
        kind(
            "free text",
            vec![case("km", "", usual())?, case("klicke", "", held_out)?],
            free_text.names().collect(),
            free_variants,
        ),
        kind("fixed text", fixed_cases, fixed_text.names().collect(), fixed_variants),
        kind(
            "touch",
            vec![case("serwadda", "", usual())?, case("touchalytics", "", usual())?],
            touch.names().collect(),
            touch_variants,
        ),
        kind("emg", vec![case("myo", "", usual())?], emg.names().take(1).collect(), Vec::new()),
    ])
}

fn register<U: Sync + 'static, M: Method<U> + Clone + 'static>(
    registry: &mut Registry<U, MethodSettings>,
    variants: impl IntoIterator<Item = (&'static str, M)>,
) -> Vec<String> {
    let add = |(name, method): (&str, M)| {
        *registry = std::mem::take(registry).with(name, move |_| AnyMethod::new(method.clone()));
        name.into()
    };
    variants.into_iter().map(add).collect()
}

impl Case {
    /// `None` where the method cannot run under the protocol, or on the data.
    fn evaluate(&self, method: &str, intervals: bool) -> Option<Evaluation> {
        if method == SENSED && !self.input.has_contacts() {
            return None;
        }
        let mut request = Evaluate { method: Some(method.into()), ..self.request.clone() };
        request.measure.settings.intervals = intervals;
        kinesig::evaluate(&self.input, &request, &())
            .inspect_err(|error| eprintln!("  {}: {error}", self.title))
            .ok()?
            .parts
            .pop()
    }
}

fn eers(evaluation: &Option<Evaluation>, intervals: bool) -> String {
    let Some(rates) = evaluation.as_ref().and_then(|evaluation| evaluation.rates.as_ref()) else {
        return "–".into();
    };
    let figure = |rate: f64, interval: Option<Interval>| match interval.filter(|_| intervals) {
        Some(Interval { low, high }) => {
            format!("{:.2} ({:.1}–{:.1})", 100.0 * rate, 100.0 * low, 100.0 * high)
        }
        None => format!("{:.2}", 100.0 * rate),
    };
    let per_user = figure(rates.eer_per_user.unwrap_or(f64::NAN), rates.eer_per_user_interval);
    format!("{per_user} / {}", figure(rates.eer, rates.eer_interval))
}

fn at_threshold(case: &Case, evaluation: &Evaluation) -> Option<Vec<String>> {
    let (at, unit) = (evaluation.at_threshold.as_ref()?, evaluation.unit);
    let (Lockout { locked_out, median_units, .. }, owner) =
        (at.deployed.impostor_lockout.clone(), &at.deployed.owner_lockout);
    let percent = |rate: f64| format!("{:.1}%", 100.0 * rate);
    let units = |units: Option<usize>| {
        units.map_or("–".into(), |units| format!("{} {unit}", count(units)))
    };
    Some(vec![
        case.title.clone(),
        kinesig::percent(at.deployed.far),
        percent(at.deployed.frr),
        percent(at.frr_in_hindsight),
        percent(locked_out),
        units(median_units),
        percent(owner.locked_out),
        units(owner.mean_units.map(|mean| mean.round() as usize)),
    ])
}

/// The page with this table between the comments that have its name.
fn replace(page: &str, name: &str, rows: &[Vec<String>]) -> Result<String> {
    let (start, end) = (format!("<!-- {name} -->\n"), "<!-- end -->");
    let parts =
        page.split_once(&start).and_then(|(before, rest)| Some((before, rest.split_once(end)?.1)));
    let (before, after) =
        parts.with_context(|| format!("{PAGE} has no place for the table `{name}`"))?;
    let mut lines = Vec::from_iter(rows.iter().map(|row| format!("| {} |\n", row.join(" | "))));
    lines.insert(1, format!("|{}\n", "---|".repeat(rows[0].len())));
    Ok(format!("{before}{start}{}{end}{after}", lines.concat()))
}
