//! Drawings of the data itself. None shows a key.

use kinesig_data::{Clip, DataSet, Gesture, Keystroke, Unit, User};
use kinesig_io::Data;
use kinesig_keystroke::Latency;
use kinesig_report::{
    Axis, Cell, Chart, Figure, Report, Scale, Section, Series, Style, Table, figures,
};
use kinesig_touch::path;

use super::start;
use crate::{Error, Input};

/// So many users' strokes or signals are drawn: this many strokes, or seconds.
const DRAWN_USERS: usize = 4;
const STROKES: usize = 60;
const SECONDS: f64 = 3.0;

/// A report that draws the data: timing distributions, strokes or signals. `flags` are those that it was
/// read with.
pub fn draw_data(input: &Input, flags: &[String]) -> Result<Report, Error> {
    let mut report = start(
        format!("The data in {}", input.name()),
        vec![(input.name(), input.checksum()?)],
        None,
        "inspect",
        flags,
    );
    for own in input.tasks(None)? {
        let title = own
            .task()
            .map_or(format!("Layout {}", own.reading.layout), |task| format!("Task {task}"));
        let section = report.section(format!("{title}, {}", own.reading.data.kind()));
        draw(section, own)?;
        own.task()
            .iter()
            .for_each(|task| section.prefix(&format!("{}-", kinesig_io::file_name(task))));
    }
    Ok(report)
}

fn draw(section: &mut Section, input: &Input) -> Result<(), Error> {
    section.items.extend(crate::text::described(&input.reading.repairs).map(Into::into));
    match &input.reading.data {
        Data::FreeText(data) => people(typing(section, data, |typed| vec![typed]), data),
        Data::FixedText(data) => people(
            typing(section, data, |entries| {
                entries.iter().map(|entry| &entry.keystrokes[..]).collect()
            }),
            data,
        ),
        Data::Touch(data) => people(touch(section, data), data),
        Data::TouchFeatures(data) => people(section, data),
        Data::Emg(data) => people(signals(section, data), data),
        Data::WordResults(_) => {
            return Err(Error::Usage(
                "these are results, with no recordings to draw; use `kinesig evaluate --out`"
                    .into(),
            ));
        }
    }
    Ok(())
}

fn people<U: Unit>(section: &mut Section, data: &DataSet<U>) {
    let row = |user: &User<U>| {
        vec![
            user.id.as_str().into(),
            Cell::Count(user.sessions.len()),
            Cell::Count(user.units() / U::STEPS),
        ]
    };
    section.add(Table {
        rows: data.users().iter().map(row).collect(),
        ..Table::new("people", "Who is in the data.", ["user", "sessions", U::NAME])
    });
    if crate::simulate::are_simulated(&Vec::from_iter(
        data.users().iter().map(|user| user.id.clone()),
    )) {
        section.remark("Simulated people.");
    }
}

fn distribution(
    name: &str,
    what: &str,
    unit: &str,
    values: &[f64],
    range: Option<[f64; 2]>,
) -> Figure {
    let chart = figures::histogram(
        Axis { range, ..Axis::new(format!("{what} ({unit})"), Scale::Linear) },
        "Share (%)",
        &[("", values)],
    );
    Figure::new(
        name,
        format!("{what}, over everyone. The outer bins hold all that lies beyond."),
        chart,
    )
}

fn typing<'s, U>(
    section: &'s mut Section,
    data: &DataSet<U>,
    runs: impl Fn(&[U]) -> Vec<&[Keystroke]>,
) -> &'s mut Section {
    let (mut all, mut medians) = ([(); 3].map(|()| Vec::new()), Vec::new());
    for user in data.users() {
        let runs = Vec::from_iter(user.sessions.iter().flat_map(|session| runs(&session.units)));
        let latencies = |kind: Latency| {
            Vec::from_iter(
                runs.iter()
                    .flat_map(|run| run.array_windows().filter_map(|[a, b]| kind.between(a, b))),
            )
        };
        let mut own = [
            runs.iter().copied().flatten().filter_map(Keystroke::hold).collect(),
            latencies(Latency::DownDown),
            latencies(Latency::UpDown),
        ];
        medians.push([1, 0].map(|kind| crate::inspect::median(&mut own[kind]).unwrap_or(f64::NAN)));
        all.iter_mut().zip(own).for_each(|(all, own)| all.extend(own));
    }
    let [x, y] = ["Median down-down time (ms)", "Median hold (ms)"]
        .map(|title| Axis::new(title, Scale::Linear));
    section
        .add(distribution("holds", "Hold", "ms", &all[0], Some([0.0, 300.0])))
        .add(distribution("down-down", "Down-down time", "ms", &all[1], Some([0.0, 1000.0])))
        .add(distribution("up-down", "Up-down time", "ms", &all[2], Some([-200.0, 800.0])))
        .add(Figure::new(
            "medians",
            "One dot for each user.",
            Chart::new(x, y, [Series::new("", Style::Dots, medians)]),
        ))
}

fn touch<'s>(section: &'s mut Section, data: &DataSet<Gesture>) -> &'s mut Section {
    let gestures = || data.sessions().flat_map(|(_, session)| &session.units);
    let durations = Vec::from_iter(
        gestures().filter_map(|own| Some(own.points.last()?.time - own.points[0].time)),
    );
    let lengths = Vec::from_iter(
        gestures().map(|own| path(own).array_windows().map(|[a, b]| a.distance(b)).sum()),
    );
    section.add(distribution("durations", "Duration of a gesture", "ms", &durations, None));
    section.add(distribution("lengths", "Length of a gesture", "px", &lengths, None));
    let points = || gestures().flat_map(|own| &own.points);
    let [width, height] = points()
        .fold([1.0, 1.0], |[width, height], point| [point.x.max(width), point.y.max(height)]);
    for (user, number) in data.users().iter().take(DRAWN_USERS).zip(1..) {
        let own = Vec::from_iter(user.sessions.iter().flat_map(|session| &session.units));
        let some = Vec::from_iter(
            own.iter().step_by(own.len().div_ceil(STROKES).max(1)).map(|gesture| path(gesture)),
        );
        let lines = some
            .iter()
            .flat_map(|path| path.iter().map(|point| [point.x, point.y]).chain([[f64::NAN; 2]]));
        let starts = some.iter().filter_map(|path| path.first().map(|point| [point.x, point.y]));
        let series =
            [Series::new("path", Style::Trace, lines), Series::new("start", Style::Dots, starts)];
        let chart = Chart::new(
            Axis::new("x (px)", Scale::Linear).between(0.0, width),
            Axis::new("y (px)", Scale::Linear).between(height, 0.0),
            series,
        );
        section.add(Figure::new(
            format!("strokes-{number}"),
            format!("Some gestures of user {}.", user.id),
            Chart { aspect: height / width, ..chart },
        ));
    }
    section
}

fn signals<'s>(section: &'s mut Section, data: &DataSet<Clip>) -> &'s mut Section {
    for (user, number) in data.users().iter().take(DRAWN_USERS).zip(1..) {
        let Some((signal, _)) =
            user.sessions.first().and_then(|session| Clip::span(&session.units))
        else {
            continue;
        };
        let length = signal.samples_in(SECONDS).min(signal.samples());
        let start = (signal.samples() - length) / 2;
        let channels =
            || signal.channels.iter().take(16).map(|channel| &channel[start..start + length]);
        let peak =
            channels().flatten().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
        let trace = |(channel, level): (&[f32], u8)| {
            let point = |(at, sample): (usize, &f32)| {
                [
                    (start + at) as f64 / signal.rate,
                    f64::from(f32::from(level) + 0.6 * sample / peak),
                ]
            };
            Vec::from_iter(channel.iter().enumerate().map(point).chain([[f64::NAN; 2]]))
        };
        let y = Axis::new(
            "Channel",
            Scale::Names((1..=channels().count()).map(|channel| channel.to_string()).collect()),
        );
        let x = Axis::new("Time (s)", Scale::Linear)
            .between(start as f64 / signal.rate, (start + length) as f64 / signal.rate);
        let chart =
            Chart::new(x, y, [Series::new("", Style::Trace, channels().zip(1..).flat_map(trace))]);
        section.add(Figure::new(
            format!("signal-{number}"),
            format!("The middle of the first session of user {}.", user.id),
            chart,
        ));
    }
    section
}
