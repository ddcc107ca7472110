//! Damaged files of every layout, and damaged profiles, give a result or an error and never a panic.
//!
//! `PROPTEST_CASES=100000 cargo test --test fuzz` searches for longer.

use std::io::{Read, sink};
use std::sync::LazyLock;

use kinesig::io::{Options, ScoreFiles, Target};
use kinesig::{
    AnyProfile, Evaluate, Extract, Input, Measure, Methods, Simulate, Simulation, Whose,
};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/profiles-1");
const NASTY: &[&str] = &[
    "",
    "0",
    "-1",
    "-0",
    "NaN",
    "inf",
    "-inf",
    "1e308",
    "-1e308",
    "1e-320",
    "1e15",
    "4294967296",
    "99999999999999999999",
    "0,5",
    "\"",
    "\n",
    ",",
    ";",
    "[",
    "{",
    "[]",
    "null",
    "ñ",
    "\0",
    "Shift",
    "Enter",
    "up",
    "2024-05-31 14:07:09",
    "9999-12-31T23:59:60Z",
];
const TABLES: &[&str] = &[
    "key,event,time,code,entry\na,down,0,KeyA,1\nA,down,40,KeyA,1\nb,down,60,,1\na,up,90,KeyA,1\nb,up,150,,1\n",
    "VK,HT,FT\n72,80,-1\n73,70,150\n32,60,1500\n",
    "DownTime,UpTime,DownEvent\n10,90,a\n120,120,Leftclick\n200,280,Space\n",
    "UserId,SessionId,Key,DownTime,UpTime,Pressure,FingerArea,PasswordType,Repetition\n1,1,a,0,70,0.5,0.1,0,0\n1,1,b,99,180,0.4,0.2,0,0\n",
    "subject,sessionIndex,rep,H.a,DD.a.b,UD.a.b,H.b\ns1,1,1,0.08,0.2,0.12,0.07\ns1,1,2,0.09,0.1,0.01,0.06\n",
    "EID,key,direction,time\n0,t,0,2017-04-14 18:09:41.538\n1,t,1,2017-04-14 18:09:41.679\n",
    "timestamp,event,key,correct\n59.9,keyPressed,a,1\n120.1,keyReleased,a,1\n120.2,keyPressed,Return,0\n",
    "1,2,3,1334893336544,0,1,272,269,0.21,0.04,0\n1,2,3,1334893336560,2,1,262,271,0.32,0.04,0\n1,2,3,1334893336577,1,1,123,327,0.28,0.04,0\n",
    "user,scene,type,hv,vv\nu,GearMatching,pan,0.1,0.2\nv,FruitNinja,swipe,0.3,0.4\n",
    "user,sample,tested,word,verdict,accuracy\nu,1,legitimate,the,legitimate,0.9\nu,1,impostor,the,impostor,0.8\n",
    "_id,belongedUserId,performedUserId,valid,ppTime,rrTime,prTime,rpTime\n1,u,u,true,[90 80],[85 70],[60 55 45],[30 25]\n",
    "claimed,actual,score,part,method\na,a,2,1,m\na,b,1,1,m\nb,b,0.5,1,m\nb,a,0.7,1,m\n",
    "a a x 2.5\na b y 1.5\n",
    "1 2.5\n-1 1.5\n",
];

#[derive(Clone, Debug)]
enum Damage {
    /// Puts one of [`NASTY`] in place of a word or a number.
    Word(Index, Index),
    /// The same wherever that word stands.
    EveryWord(Index, Index),
    Byte(Index, u8),
    Cut(Index),
    Drop(Index, usize),
    Repeat(Index, usize),
}

impl Damage {
    fn apply(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let is_end = |byte: &u8| b",;\n:\"[]{} ".contains(byte);
        let mut words = Vec::from_iter(bytes.split_inclusive(is_end));
        let stretch = |at: &Index, length: usize| {
            at.index(bytes.len())..bytes.len().min(at.index(bytes.len()) + length)
        };
        match self {
            _ if bytes.is_empty() => {}
            Self::Word(at, with) | Self::EveryWord(at, with) => {
                let (place, old) = (at.index(words.len()), *at.get(&words));
                let new = [with.get(NASTY).as_bytes(), &old[old.len() - 1..]].concat();
                let is_hit = |&(own, ref word): &(usize, &mut &[u8])| {
                    own == place || (matches!(self, Self::EveryWord(..)) && **word == old)
                };
                words.iter_mut().enumerate().filter(is_hit).for_each(|(_, word)| *word = &new);
                return words.concat();
            }
            Self::Byte(at, byte) => *at.get_mut(&mut bytes) = *byte,
            Self::Cut(at) => bytes.truncate(at.index(bytes.len())),
            Self::Drop(at, length) => drop(bytes.drain(stretch(at, *length))),
            Self::Repeat(at, length) => bytes.extend_from_within(stretch(at, *length)),
        }
        bytes
    }
}

fn damages() -> impl Strategy<Value = Vec<Damage>> {
    let at = any::<Index>;
    let one = prop_oneof![
        6 => (at(), at()).prop_map(|(at, with)| Damage::Word(at, with)),
        3 => (at(), at()).prop_map(|(at, with)| Damage::EveryWord(at, with)),
        2 => (at(), any::<u8>()).prop_map(|(at, byte)| Damage::Byte(at, byte)),
        1 => at().prop_map(Damage::Cut),
        1 => (at(), 1..200usize).prop_map(|(at, length)| Damage::Drop(at, length)),
        1 => (at(), 1..200usize).prop_map(|(at, length)| Damage::Repeat(at, length)),
    ];
    prop::collection::vec(one, 1..4)
}

/// The files of the layouts that can be simulated, unpacked.
static SIMULATED: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let layouts = [
        (Simulation::FreeText, Target::Plain, Some(120), ""),
        (Simulation::FreeText, Target::LsiaBinary, Some(20), ""),
        (Simulation::FixedText, Target::Plain, Some(3), ""),
        (Simulation::Logins, Target::UlKeystroke, Some(1), "/1_raw/records.json"),
        (Simulation::Logins, Target::UlKeystroke, Some(1), "/1_raw/records.csv"),
        (Simulation::Touch, Target::Plain, None, ""),
        (Simulation::Touch, Target::AiTouch, None, ""),
        (Simulation::Emg, Target::Plain, Some(1), ""),
    ];
    let file = |(number, (kind, to, length, inside)): (usize, (_, _, _, &str))| {
        let (mut data, path) = (
            Simulate { users: Some(4), sessions: Some(2), length, ..Simulate::new(kind) }
                .data()
                .unwrap(),
            folder.path().join(number.to_string()),
        );
        match &mut data {
            kinesig::io::Data::Touch(all) => {
                *all = all.select(|_, session| session.units[..10].to_vec())
            }
            kinesig::io::Data::Emg(all) => {
                *all = all.select(|user, session| {
                    session.units[..if user.user == 0 { 2 } else { 0 }].to_vec()
                })
            }
            _ => {}
        }
        kinesig::io::write(&data, &Default::default(), to, &path).unwrap();
        unpacked(&format!("{}{inside}", path.display()))
    };
    layouts.into_iter().enumerate().map(file).collect()
});

/// A profile of each kind, and a table that it accepts.
static PROFILES: LazyLock<[(Vec<u8>, Vec<u8>); 4]> = LazyLock::new(|| {
    ["free-text", "fixed-text", "touch", "emg"].map(|kind| {
        (
            unpacked(&format!("{FIXTURES}/{kind}.profile")),
            unpacked(&format!("{FIXTURES}/{kind}.csv.gz")),
        )
    })
});

fn unpacked(path: &str) -> Vec<u8> {
    let (stored, mut bytes) = (std::fs::read(path).unwrap(), Vec::new());
    flate2::read::GzDecoder::new(&stored[..])
        .read_to_end(&mut bytes)
        .map_or(stored.clone(), |_| bytes)
}

fn read(bytes: &[u8]) -> Result<Input, kinesig::Error> {
    Input::from_bytes("file", bytes.into(), &Options::default())
}

/// Does with a file what each command would. Whatever is read can be written, and an error says something.
fn use_as_data(bytes: &[u8]) -> Result<(), kinesig::Error> {
    let mut request = Evaluate::default();
    request.measure.settings.intervals = false;
    drop(kinesig::metrics_of(
        &ScoreFiles::Bytes(bytes.into()),
        &Options::default(),
        &Measure::default(),
    ));
    let input = read(bytes)?;
    assert!(!kinesig::inspect(&input).to_string().is_empty());
    input
        .reading
        .data
        .plain(&input.reading.key_names)
        .map(|table| table.write_csv(&mut sink()))
        .transpose()
        .unwrap();
    drop(kinesig::draw_data(&input, &[]).map(|report| report.files()));
    kinesig::features(&input, &Extract::default())?.write(&mut sink(), false).unwrap();
    let evaluations = kinesig::evaluate(&input, &request, &())?;
    assert!(
        evaluations
            .parts
            .iter()
            .flat_map(|part| &part.rates)
            .all(|rates| (0.0..=1.0).contains(&rates.eer))
    );
    Ok(())
}

fn config(cases: u32) -> ProptestConfig {
    let usual = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => usual,
        None => ProptestConfig { cases, rng_seed: RngSeed::Fixed(0), ..usual },
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn small_tables(table in prop::sample::select(TABLES), damages in damages()) {
        let error = use_as_data(&damages.iter().fold(table.into(), |bytes, damage| damage.apply(bytes))).err();
        prop_assert!(error.is_none_or(|error| !error.to_string().is_empty()));
    }

    #[test]
    fn simulated_files(file in any::<Index>(), damages in damages()) {
        let error = use_as_data(&damages.iter().fold(file.get(&SIMULATED).clone(), |bytes, damage| damage.apply(bytes))).err();
        prop_assert!(error.is_none_or(|error| !error.to_string().is_empty()));
    }

    #[test]
    fn probes_and_streams(kind in 0..4usize, damages in damages()) {
        let (profile, table) = &PROFILES[kind];
        let profile = AnyProfile::from_bytes(profile, &Methods::default()).unwrap();
        let table = damages.iter().fold(table.clone(), |bytes, damage| damage.apply(bytes));
        drop(kinesig::watch(&profile, &table[..], &Options::default(), |_| Ok(true)));
        if let Ok(verified) = read(&table).and_then(|input| kinesig::verify(&profile, &input, &Whose::default())) {
            prop_assert!(verified.verdict.judgement.score.is_finite());
        }
    }

    /// The checksum is made to fit, so that the damage reaches the loader. Most goes where lengths are.
    #[test]
    fn profiles(kind in 0..4usize, changes in prop::collection::vec((any::<Index>(), 6..22u32, any::<u8>()), 1..4)) {
        let (mut bytes, table) = PROFILES[kind].clone();
        bytes.truncate(bytes.len() - 4);
        let counts = Vec::from_iter((1..bytes.len() - 2).filter(|&at| bytes[at] == 1 && bytes[at + 1] < 200));
        for (at, reach, byte) in changes {
            let place = if reach % 2 == 0 { at.index(bytes.len().min(1 << reach)) } else { at.get(&counts) + reach as usize % 3 };
            bytes[place] = byte;
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let verified = AnyProfile::from_bytes(&bytes, &Methods::default()).map(|own| kinesig::verify(&own, &read(&table)?, &Whose::default()));
        prop_assert!(verified.into_iter().flatten().all(|verified| !verified.to_string().is_empty()));
    }
}
