//! Figures and tables, read back by an XML parser.

use kinesig_metrics::{Roc, Scores, UserEer, normal_deviate};
use kinesig_report::{Cell, Figure, Matrix, Report, Table, figures};

const NAMES: [&str; 5] = ["<script>", "=1+1", "a_b%", "\\input{x}&\"", "[bell\u{7}"];

fn texts(figure: &Figure) -> Vec<String> {
    let svg = figure.svg();
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().all(|node| !node.has_tag_name("script")));
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text().map(Into::into))
        .collect()
}

#[test]
fn names_stay_text() {
    let users = NAMES.map(|name| UserEer { user: name.into(), eer: 0.1 });
    let matrix = Matrix { names: NAMES.map(Into::into).into(), counts: vec![vec![1; 5]; 5] };
    let mut table = Table::new("users", NAMES[0], ["user"]);
    table.rows.extend(NAMES.map(|name| vec![Cell::from(name)]));
    assert!(table.latex().contains(
        "\\textless{}script\\textgreater{} \\\\\n=1+1 \\\\\na\\_b\\% \\\\\n\\textbackslash{}input\\{x\\}\\&\" \\\\\n{}[bell\u{fffd} \\\\\n"
    ));

    let mut report = Report::new(NAMES[0]);
    for figure in
        [figures::eer_by_user(&[(NAMES[0], &users)]), figures::confusion(NAMES[0], matrix)]
    {
        assert!(NAMES[..4].iter().all(|name| texts(&figure).contains(&name.to_string())));
        report.section(NAMES[0]).add(figure).add(table.clone()).add(NAMES[0].to_owned());
    }
    assert!(!report.html().contains("<script"));
}

/// Two normal distributions of one deviation give a straight line on normal-deviate axes.
#[test]
fn the_det_curve_of_normal_scores_is_straight() {
    let normal =
        |mean: f64| (1..100_000).map(|i| mean + normal_deviate(f64::from(i) / 1e5)).collect();
    let svg = figures::det(&[(
        "",
        &Roc::new(Scores { genuine: normal(3.0), impostor: normal(0.0) }).unwrap(),
    )])
    .svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let line =
        document.descendants().find(|node| node.attribute("stroke-width") == Some("2")).unwrap();
    let numbers = Vec::from_iter(
        line.attribute("d").unwrap()[1..].split(['L', ' ']).map(|n| n.parse::<f64>().unwrap()),
    );
    let inside = numbers
        .chunks(2)
        .filter(|p| (80.0..430.0).contains(&p[0]) && (25.0..380.0).contains(&p[1]));
    let offsets = Vec::from_iter(inside.map(|p| p[0] - p[1]));
    assert!(
        (100..5000).contains(&offsets.len())
            && offsets.iter().all(|offset| (offset - offsets[0]).abs() < 1.0)
    );
}

#[test]
fn odd_scores_still_give_figures() {
    for (genuine, impostor) in [
        (vec![1.0], vec![1.0]),
        (vec![f64::INFINITY], vec![f64::NEG_INFINITY]),
        (vec![1e300, 3.0], vec![-1e300]),
        (vec![1e-300, 2e-300], vec![0.0]),
        (vec![1e15 + 1.0], vec![1e15]),
    ] {
        let scores = Scores { genuine, impostor };
        let roc = Roc::new(scores.clone()).unwrap();
        let all = [
            figures::det(&[("a", &roc)]),
            figures::roc(&[("a", &roc)]),
            figures::scores("a", &scores),
            figures::rates_by_threshold("a", &roc, 1.0),
            figures::eer_by_user(&[]),
            figures::cmc(&[("a", &[1.0])]),
        ];
        assert!(all.iter().all(|figure| texts(figure).len() >= 4));
    }
}
