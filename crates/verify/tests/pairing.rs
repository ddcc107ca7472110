//! The paper's trials.

use kinesig_data::{DataSet, Seed, Session, User};
use kinesig_verify::Pairings;

fn data(lengths: &[&[usize]]) -> DataSet<()> {
    let session = |(i, &units): (usize, &usize)| Session::new(i.to_string(), vec![(); units]);
    let user = |(i, own): (usize, &&[usize])| {
        User::new(i.to_string(), own.iter().enumerate().map(session).collect())
    };
    DataSet::new(lengths.iter().enumerate().map(user).collect())
}

#[test]
fn impostors_are_long_samples_of_other_users_and_all_can_be_drawn() {
    let data = data(&[&[200], &[151, 150, 300], &[200, 10], &[400, 400]]);
    let mut attackers = std::collections::BTreeSet::new();
    for seed in 0..30 {
        let pairings = Pairings::draw(&data, Seed::new(seed));
        assert_eq!((pairings.samples.len(), pairings.pairs.len()), (6, 4));
        assert!(pairings.pairs.iter().all(|pair| pair.legitimate.user != pair.impostor.user));
        attackers.extend(pairings.pairs.iter().map(|pair| pair.impostor));
    }
    assert!(attackers.into_iter().eq(Pairings::draw(&data, Seed::new(0)).samples));
}

#[test]
fn enrolment_skips_the_tested_sample_and_stops_at_the_limit() {
    let data = data(&[&[200, 200, 200, 200], &[200]]);
    let pairs = Pairings::draw(&data, Seed::new(0)).pairs;
    let used = Pairings::enrolment(&data, &pairs, Some(pairs[1].legitimate), Some(250));
    assert_eq!(used, [(pairs[0].legitimate, 200), (pairs[2].legitimate, 50)]);
}
