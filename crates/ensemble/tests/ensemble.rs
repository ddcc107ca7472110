//! The ensemble on simulated people.

use std::sync::Mutex;

use kinesig_data::{DataSet, Keystroke, Seed};
use kinesig_ensemble::{
    Experiment, Learner, Observer, TestedSample, TrainingTable, Verdict, Votes, WordEnsemble,
};
use kinesig_verify::MethodError;
use kinesig_words::{Rules, Word};

fn people(keys: usize) -> DataSet<Keystroke> {
    kinesig_sim::FreeText { users: 4, sessions: 3, keys, seed: Seed::new(1) }.simulate()
}

fn experiment<'a>() -> Experiment<'a> {
    Experiment::new(WordEnsemble::default(), Seed::new(0))
}

#[test]
fn both_learners_accept_more_genuine_than_impostor_words() {
    for learner in [Learner::Forest, Learner::LinfaTrees] {
        let ensemble = WordEnsemble { learner, ..Default::default() };
        let results = Experiment::new(ensemble, Seed::new(0)).run(&people(1000), &()).unwrap();
        let mean = |genuine| {
            let side = results.samples.iter().filter(|tested| tested.is_genuine() == genuine);
            side.map(|tested| tested.score.value).sum::<f64>() / 12.0
        };
        assert!(mean(true) > mean(false) + 0.2, "{learner:?}: {} {}", mean(true), mean(false));
    }
}

/// Marks each sample by the fraction of its holds, and checks where each table's rows are from.
#[test]
fn no_tested_word_and_no_own_word_is_among_the_wrong_training_rows() {
    struct Audit<'a>(&'a DataSet<Keystroke>, Mutex<usize>);
    impl Observer for Audit<'_> {
        fn tested(
            &self,
            tested: &TestedSample,
            _: &[&Word],
            tables: &[&TrainingTable],
        ) -> Result<(), MethodError> {
            for table in tables {
                let own = table.legitimate().iter().filter(|&&own| own).count();
                assert!(own >= 10 && table.legitimate().len() <= 2 * own);
                for (row, &legitimate) in table.records().rows().into_iter().zip(table.legitimate())
                {
                    let mark = (row[row.len() - 1].fract() * 64.0).round() as usize;
                    let (from, _) = self.0.sessions().nth(mark).unwrap();
                    assert_eq!(legitimate, from.user == tested.beside.user);
                    assert!(!tested.is_genuine() || from != tested.sample);
                    *self.1.lock().unwrap() += 1;
                }
            }
            Ok(())
        }
    }
    let mut users = people(1200).into_users();
    for (session, mark) in users.iter_mut().flat_map(|user| &mut user.sessions).zip(0..) {
        session.units.iter_mut().for_each(|keystroke| keystroke.release += f64::from(mark) / 64.0);
    }
    let data = DataSet::new(users);
    let audit = Audit(&data, Mutex::new(0));
    Experiment { observer: Some(&audit), ..experiment() }.run(&data, &()).unwrap();
    assert!(*audit.1.lock().unwrap() > 1000);
}

#[test]
fn cross_validation_adds_accuracies_and_changes_no_verdict() {
    let data = people(1200);
    let plain = experiment().run(&data, &()).unwrap();
    let measured = Experiment { cross_validate: true, ..experiment() }.run(&data, &()).unwrap();
    assert_eq!(plain.trials(&data), measured.trials(&data));
    let accuracies: Vec<f64> = measured
        .samples
        .iter()
        .flat_map(|s| &s.verdicts)
        .map(|(_, v)| v.accuracy.unwrap())
        .collect();
    let mean = accuracies.iter().sum::<f64>() / accuracies.len() as f64;
    assert!((0.6..0.97).contains(&mean), "{mean}");
    let kept: usize =
        data.sessions().map(|(_, s)| Rules::default().split(&s.units).words.len()).sum();
    assert_eq!(plain.kept, kept);
}

#[test]
fn votes_are_shares_and_no_vote_is_neutral() {
    let verdicts = [(true, 0.9), (false, 0.6)]
        .map(|(legitimate, a)| Verdict { legitimate, accuracy: Some(a) });
    assert_eq!(Votes::Equal.score(verdicts).value, 0.5);
    assert_eq!(Votes::Accuracy.score(verdicts).value, 0.6);
    assert_eq!((Votes::Equal.score([]).value, Votes::Equal.score([]).evidence), (0.5, 0));
}

#[test]
fn too_little_text_is_explained() {
    let error =
        Experiment { training_keys: Some(20), ..experiment() }.run(&people(400), &()).unwrap_err();
    assert!(error.to_string().starts_with("no word is frequent enough"));
    assert!(experiment().run(&people(50), &()).unwrap_err().to_string().contains("150 keys"));
}
