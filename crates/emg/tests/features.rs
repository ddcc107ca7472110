//! Features and faults of simulated signals.

use kinesig_data::Signal;
use kinesig_emg::{Fault, Form, Mfcc, Statistics, faults, ring_features, turned};

fn signal() -> Signal {
    let data =
        kinesig_sim::Emg { users: 1, sessions: 1, entries: 2, ..Default::default() }.simulate();
    (*data.users()[0].sessions[0].units[0].signal).clone()
}

#[test]
fn turning_the_armband_moves_the_features_round() {
    let mut arm = signal().channels[..8].to_vec();
    let expected = turned(&ring_features(&arm, 100..200), 8, 3);
    arm.rotate_right(3);
    assert!(ring_features(&arm, 100..200).iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-8));
    for channels in [1, 3] {
        assert!(
            ring_features(&vec![vec![0.0; 50]; channels], 0..50)
                .iter()
                .all(|feature| feature.is_finite())
        );
    }
}

#[test]
fn a_window_depends_on_its_own_samples_alone() {
    let (signal, range) = (signal(), 172..516);
    let cut = Signal {
        channels: signal.channels.iter().map(|channel| channel[range.clone()].to_vec()).collect(),
        ..signal.clone()
    };
    for form in [Form::Standard, Form::Authors] {
        let mut mfcc = Mfcc::new(&signal, form);
        assert_eq!(mfcc.within(&signal, range.clone()), mfcc.within(&cut, 0..344));
    }
    let mut mfcc = Mfcc::new(&cut, Form::Standard);
    assert_eq!(mfcc.within(&cut, 0..344), mfcc.frames(&cut)[..1]);
}

#[test]
fn copied_flat_and_clipped_channels_are_found() {
    let mut signal = signal();
    assert_eq!(faults(&signal), []);
    signal.channels[1] = signal.channels[0].clone();
    signal.channels[2].fill(3.0);
    signal.channels[3].iter_mut().for_each(|sample| *sample = sample.clamp(-4.0, 4.0));
    signal.channels.truncate(8);
    signal.channels.extend_from_within(..);
    assert_eq!(
        faults(&signal),
        [Fault::CopiedChannel(0, 1), Fault::Flat(2), Fault::Clipped(3), Fault::CopiedArm(0, 1)]
    );

    let small = Signal { channels: vec![vec![-4.0, 0.0, 1.0, 2.0, 2.0]], ..Signal::default() };
    let expected = Statistics {
        maximum: 2.0,
        minimum: -4.0,
        median: 1.0,
        mean_absolute: 1.8,
        rms: 5f64.sqrt(),
    };
    assert_eq!(Statistics::of([&small]), Some(expected));
}
