//! Score files in each format.

mod common;

use common::Folder;
use kinesig_io::{Error, Options, read_scores};

/// Whether each trial is genuine, and its score.
fn trials(files: &[(&str, &str)]) -> Result<Vec<(bool, f64)>, Error> {
    let (folder, mut trials) = (Folder::with(files), Vec::new());
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.join(name)).collect();
    read_scores(&paths, &Options::default(), |row| {
        trials.push((row.claimed == row.actual, row.score))
    })?;
    trials.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(trials)
}

#[test]
fn all_formats_give_the_same_trials() {
    let formats: &[&[(&str, &str)]] = &[
        &[("a", "claimed,actual,score\n007,007,2.5\n007,7,-1\n")],
        &[("a", "Scores\n\nScore;Actual;Claimed\n2,5;x;x\n-1;y;x\n")],
        &[("a", "probe_key,probe_subject_id,bio_ref_subject_id,score\nk,x,x,2.5\nk,y,x,-1e0\n")],
        &[("a", "# bob\nx x p1 2.5\nx  y\tp2 -1\n")],
        &[("a", "x m x p1 2.5\nx m y p2 -1\n")],
        &[("a", "1 2.5\n-1 -1\n")],
        &[("a", "label,score\n1,2.5\n0,-1\n")],
        &[("a", "1,2.5\n-1,-1\n")],
        &[("a", "2.5\n"), ("b", "-1\n")],
        &[("a", "2,5\n"), ("b", "-1,0\n")],
        &[("impostor.txt", "t1 t9 -1\n"), ("genuine.txt", "t1 t2 2.5\n")],
        &[("simple.txt", "2.5\n"), ("b", "-1\n")],
        &[("zeroeffort", "-1\n"), ("improved_genuine", "2.5\n")],
        &[("a", "1.000e+00 2.5e+00\n-1.000e+00 -1e+00\n")],
        &[("a", "x y p2 -1\n"), ("b", "x x p1 2.5\n")],
        &[("a", "claimed,actual,score\nx,y,-1\n"), ("b", "claimed,actual,score\nx,x,2.5\n")],
    ];
    for files in formats {
        assert_eq!(trials(files), Ok(vec![(true, 2.5), (false, -1.0)]), "{files:?}");
    }
}

#[test]
fn a_missing_score_is_an_error_that_names_its_line() {
    for content in [
        "claimed,actual,score\nx,x,1\nx,y,NaN\n",
        "claimed,actual,score\nx,x,1\nx,y,\n",
        "1 1\n\n-1 nan\n",
    ] {
        let error = trials(&[("a", content)]).unwrap_err();
        assert!(error.line == Some(3) && error.message.contains("NaN"), "{error}");
    }
}

#[test]
fn other_files_are_refused() {
    for content in [
        "0.5\n0.7\n",
        "key,press,release\na,0,80\n",
        "some words\n",
        "7,1,0.9\n7,0,0.1\n",
        "0.9,0.8,0.7\n",
    ] {
        assert!(
            trials(&[("a", content)]).unwrap_err().message.contains("not a score file"),
            "{content}"
        );
    }
    assert!(trials(&[("a", "0.9 1\n0.1 0\n"), ("b", "0.8 1\n0.2 0\n")]).is_err());
    assert!(trials(&[("a", "1 1\n-1 0\n"); 2]).unwrap_err().message.contains("twice"));
    assert!(
        trials(&[("a", "who,actual,score\nx,x,1\n")])
            .unwrap_err()
            .message
            .contains("no column for claimed")
    );
}
