//! Free text in each layout, as people save it, and written back.

mod common;

use common::{Folder, gzip, read, read_with, refusal, zip};
use kinesig_data::{DataSet, Key, Keystroke, Session, User};
use kinesig_io::{Data, Error, Options, Reading, Target, file_name};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLEAN: &str = "user,session,key,press,release\nana,1,ñ,1000,1080.5\nana,1,space,1200,1290\nana,1,8,1400,1470\n";
const LSIA: &str = "VK,HT,FT\r\n72,80,-1\r\n73,-1,140\r\n32,0,-1\r\n";

fn typing(reading: Result<Reading, Error>) -> DataSet<Keystroke> {
    match reading.unwrap().data {
        Data::FreeText(data) => data,
        other => panic!("{other:?}"),
    }
}

/// Each keystroke as `user/session key hold flight`.
fn rows(data: &DataSet<Keystroke>) -> Vec<String> {
    let mut rows = Vec::new();
    for (id, session) in data.sessions() {
        for (i, keystroke) in session.units.iter().enumerate() {
            let flight = session.units[..i].last().and_then(|previous| keystroke.since(previous));
            let [hold, flight] =
                [keystroke.hold(), flight].map(|time| time.map_or("?".into(), |t| t.to_string()));
            rows.push(format!(
                "{}/{} {} {hold} {flight}",
                data.users()[id.user].id,
                session.id,
                keystroke.key.name()
            ));
        }
    }
    rows
}

fn sessions(data: &DataSet<Keystroke>) -> Vec<String> {
    data.sessions()
        .map(|(id, session)| format!("{}/{}", data.users()[id.user].id, session.id))
        .collect()
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_data() {
    let expected = ["ana/1 ñ 80.5 ?", "ana/1 space 90 200", "ana/1 8 70 200"];
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let lines: Vec<&str> = CLEAN.lines().collect();
    let variants = [
        CLEAN.into(),
        CLEAN.replace(',', ";").replace('.', ",").replace('\n', "\r\n"),
        CLEAN.replace(',', "\t").replace("space", " "),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', "  "),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("user,session", "Participant,session_id") + "Total,,,3600,3840.5\n",
        CLEAN.replace('\n', ",,\n,,,,\n\n"),
        format!("\u{feff}Typing study, 2024\n\n{}", CLEAN.to_uppercase().replace("ANA", "ana")),
        [lines[0], lines[3], lines[1], lines[0], lines[2]].join("\n"),
        "Release (ms),note,Key,\"Press (ms)\",Session,User\n1080.5,\"a,b\",Ñ,1000,1,ana\n1290,,\" \",1200,1,ana\n1470,,Digit8,1400,1,ana".into(),
        "user,session,key,press,release\nana,1,ñ,2024-05-31T23:59:59.900Z,2024-05-31 23:59:59.9805\nana,1,space,2024-06-01T02:00:00.100+02:00,2024/06/01 00:00:00.190\nana,1,8,2024-06-01 00:00:00.3,2024-06-01 00:00:00.37".into(),
    ];
    for content in variants.map(String::into_bytes).into_iter().chain([
        utf16,
        gzip(CLEAN),
        zip(&[("a.csv", CLEAN)]),
    ]) {
        assert_eq!(
            rows(&typing(read(&content))),
            expected,
            "{}",
            String::from_utf8_lossy(&content)
        );
    }
}

#[test]
fn options_say_what_a_file_cannot() {
    let content = b"Who;key;Char;Down;Up\nana;x;\xf1;1,000;1,080\nana;x;a;1,2;1,29\n";
    let mut options = Options::default();
    let mut refused = |remedy: &str, fix: &dyn Fn(&mut Options)| {
        let error = read_with(content, &options).unwrap_err();
        assert!(error.message.contains(remedy), "{error}");
        fix(&mut options);
    };
    refused("no column for press, release", &|o| {
        o.columns = "user=who,Char=key,press=Down,release=Up".parse().unwrap()
    });
    refused("--encoding", &|o| o.encoding = "latin1".parse().ok());
    refused("--time-unit s", &|o| o.time_unit = "s".parse().ok());
    assert_eq!(
        rows(&typing(read_with(content, &options))),
        ["ana/file ñ 80 ?", "ana/file a 90 200"]
    );
}

#[test]
fn bad_tables_are_refused_with_the_line_and_without_their_text() {
    let header = "title\nuser,session,key,press,release\n";
    for (row, cause) in [
        ("ana,1,a,hunter2,80", "neither a number nor a date"),
        ("ana,1,a,1.6017E+12,1.6017E+12", "precision is lost"),
        ("ana,1,a,\"1,234\",\"1,300\"", "thousands separator"),
        ("ana,1,a,05/06/2024 10:00:00,0", "date such as"),
        ("ana,1,hunter2", "cut short"),
        ("ana,1,,,0,80", "6 cells instead of 5"),
        (",1,a,0,80", "user is empty"),
    ] {
        let (line, message) = refusal(format!("{header}ana,1,a,0,80\n{row}\n"));
        assert!(
            line == Some(4) && message.contains(cause) && !message.contains("hunter"),
            "{row}: {line:?} {message}"
        );
    }
    assert!(refusal("").1.contains("empty"));
    assert!(refusal(header).1.contains("no data"));
    assert!(refusal(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01").1.contains("not a known layout"));
    assert!(refusal("claimed,actual,score\na,a,1\n").1.contains("kinesig metrics"));
    assert!(refusal(&gzip(CLEAN)[..30]).1.contains("cut short"));
    assert!(refusal(&zip(&[("a.csv", CLEAN)])[..60]).1.contains("cut short"));
}

#[test]
fn a_stray_quote_in_an_unused_column_swallows_no_rows() {
    for end in ["\n", "\r\n"] {
        let table = |notes: [&str; 4]| {
            let rows = notes.iter().zip(1..).map(|(note, i)| format!("{end}a,{i}00,{note},{i}80,"));
            format!("key,press,note,release,more{}", String::from_iter(rows))
        };
        for notes in [["", "\"", "", "\""], ["", "\"", "\"", ""], ["", "\"x", "", ""]] {
            let (line, message) = refusal(table(notes));
            assert!(line == Some(3) && message.contains("a quote opens"), "{line:?} {message}");
        }
        assert!(refusal(table([""; 4]) + "\"").1.contains("a quote opens"));
        let written = table(["\"\"\"\"", "\"one, two, three\nfour, five, six\"", "5\"", "\"\n\""]);
        assert_eq!(typing(read(written)).units(), 4);
    }
}

#[test]
fn input_past_the_limits_is_refused() {
    assert!(refusal(format!("{CLEAN}{}", "x".repeat(2 << 20))).1.contains("1 MiB"));
    let endless = format!("{CLEAN}{}", "\n".repeat(20 << 20));
    assert!(refusal(gzip(&endless)).1.contains("expands"));
    // What follows, here as another member that is never reached, does not excuse it.
    assert!(refusal([gzip(&endless), vec![0; 1 << 20]].concat()).1.contains("expands"));
    assert!(refusal(format!("{CLEAN}\"{}", CLEAN.repeat(20_000))).1.contains("1 MiB"));
    assert!(refusal(zip(&[("a.csv", &endless)])).1.contains("expands"));
}

#[test]
fn numeric_keys_are_codes_only_if_the_whole_column_is() {
    let keys = |keys: &[&str]| {
        let table: String = keys.iter().map(|key| format!("{key},0,80\n")).collect();
        let data = typing(read(format!("key,press,release\n{table}")));
        Vec::from_iter(data.users()[0].sessions[0].units.iter().map(|k| k.key.name())).join(" ")
    };
    assert_eq!(keys(&["8", "5"]), "8 5");
    assert_eq!(keys(&["8", "65.0", "190"]), "Backspace a .");
    assert_eq!(keys(&["115", "111", "108", "32"]), "s o l space");
}

#[test]
fn a_clock_that_restarts_does_not_shuffle_two_texts_into_each_other() {
    let stretch = |text: &str| {
        String::from_iter(
            text.chars().zip(0..).map(|(key, i)| format!("{key},{},{}\n", i * 100, i * 100 + 50)),
        )
    };
    let reading = read(format!(
        "key,press,release\n{}{}",
        stretch("abcdefghijklmnopqrst"),
        stretch("0123456789")
    ));
    assert_eq!(reading.as_ref().unwrap().repairs.count("clock_restarts"), 1);
    let data = typing(reading);
    let text: String =
        data.users()[0].sessions[0].units.iter().filter_map(|k| k.key.character()).collect();
    assert_eq!(text, "abcdefghijklmnopqrst0123456789");
}

#[test]
fn lsia_folders_keep_unknown_times_and_skip_other_files() {
    let folder = Folder::with(&[
        ("007/10.csv", LSIA),
        ("007/9.csv", LSIA),
        ("7/1.csv", LSIA),
        ("plain.csv", CLEAN),
        ("notes.txt", "hello"),
        ("7/.DS_Store", "x"),
    ]);
    let reading = folder.read().unwrap();
    assert_eq!((reading.layout, reading.files, reading.skipped.len()), ("lsia", 3, 2));
    assert_eq!(
        (reading.repairs.count("unknown_holds"), reading.repairs.count("unknown_flights")),
        (3, 3)
    );
    let data = typing(Ok(reading));
    assert_eq!(sessions(&data), ["007/9", "007/10", "7/1"]);
    assert_eq!(rows(&data)[..3], ["007/9 h 80 ?", "007/9 i ? 140", "007/9 space 0 ?"]);
}

#[test]
fn a_session_in_two_files_is_an_error() {
    let error = Folder::with(&[("a.csv", CLEAN), ("b.csv", CLEAN)]).read().unwrap_err();
    assert!(error.path.ends_with("b.csv") && error.message.contains("a.csv"), "{error}");
}

#[test]
fn sessions_without_numbers_sort_by_absolute_time() {
    let order = |ids: [&str; 2], start: u64| {
        let row = |id, press: u64| format!("u,{id},a,{press},{}\n", press + 80);
        sessions(&typing(read(format!(
            "user,session,key,press,release\n{}{}",
            row(ids[0], start + 500),
            row(ids[1], start)
        ))))
    };
    assert_eq!(order(["3fa8", "c91e"], 1_700_000_000_000), ["u/c91e", "u/3fa8"]);
    assert_eq!(order(["3fa8", "c91e"], 0), ["u/3fa8", "u/c91e"]);
    assert_eq!(order(["s2", "s10"], 1_700_000_000_000), ["u/s2", "u/s10"]);
}

#[test]
fn klicke_drops_clicks_and_shift() {
    let content = "\"\",DownTime,UpTime,DownEvent,TextChange\n1,0,90,Leftclick,x\n2,100,100,Shift,x\n3,150,230,I,\"\u{fffd}\"\n4,300,390,Space, \n";
    let reading = read(content).unwrap();
    assert_eq!(
        (reading.repairs.count("mouse_clicks"), reading.repairs.count("shift_rows")),
        (1, 1)
    );
    assert_eq!(rows(&typing(Ok(reading))), ["file/file i 80 ?", "file/file space 90 150"]);
}

#[test]
fn the_mendeley_zip_gives_one_corpus_and_no_forgery() {
    let archive = zip(&[
        ("LSIA/s-1/LSIA-s-1-12-HUMAN.csv", LSIA),
        ("LSIA/s-1/LSIA-s-1-12-AverageSynthesizer.csv", LSIA),
        ("LSIA/s-1/LSIA-s-1-3-HUMAN.csv", LSIA),
        ("KM/s-1/KM-s-1-3-HUMAN.csv", LSIA),
        ("__MACOSX/LSIA/._x.csv", "x"),
    ]);
    assert!(refusal(&archive).1.contains("KM, LSIA; choose with --corpus"));
    let corpora = |names: &[&str]| {
        read_with(
            &archive,
            &Options { corpora: names.iter().map(|&n| n.into()).collect(), ..Options::default() },
        )
    };
    assert_eq!(corpora(&["lsia"]).unwrap().repairs.count("forgeries"), 1);
    assert_eq!(sessions(&typing(corpora(&["lsia"]))), ["s-1/3", "s-1/12"]);
    assert_eq!(
        sessions(&typing(corpora(&["KM", "LSIA"]))),
        ["KM-s-1/3", "LSIA-s-1/3", "LSIA-s-1/12"]
    );
    assert!(corpora(&["GUN"]).is_err());
}

#[test]
fn the_binary_form_is_read_and_a_lying_length_refused() {
    let file = |keys: i32| {
        let ints =
            |numbers: &[i32]| numbers.iter().flat_map(|n| n.to_le_bytes()).collect::<Vec<u8>>();
        let user = [ints(&[1, 42, 2, 0, 0]), b"\x03eva".to_vec()].concat();
        gzip(
            [
                user,
                ints(&[5, 42, 0, 0, 0, keys]),
                vec![72, 73],
                ints(&[2, i32::MAX, 70, 2, i32::MIN, 130]),
            ]
            .concat(),
        )
    };
    assert_eq!(rows(&typing(read(file(2)))), ["eva/5 h ? ?", "eva/5 i 70 130"]);
    assert!(refusal(file(i32::MAX)).1.contains("cut short"));
    assert!(refusal(file(-2)).1.contains("negative length"));
}

#[test]
fn file_names_suit_windows() {
    assert_eq!(
        ["con", "aux", "nul", "COM1", "cone", "año"].map(file_name),
        ["%63on", "%61ux", "%6Eul", "%43OM1", "cone", "año"]
    );
    assert_eq!(
        ["..", "a/b", "a:b", "_words"].map(file_name),
        ["%2E%2E", "a%2Fb", "a%3Ab", "%5Fwords"]
    );
    assert!(file_name(&"ñ".repeat(999)).len() < 240);
}

#[test]
fn plain_keeps_keys_that_lsia_refuses() {
    let reading = read("key,press,release\nñ,0,80\nMediaPlay,100,190\n=,200,280\n").unwrap();
    let folder = Folder::empty();
    let write =
        |target| kinesig_io::write(&reading.data, &reading.key_names, target, folder.join("out"));
    assert!(write(Target::Lsia).unwrap_err().message.contains("2 keystrokes"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    write(Target::Plain).unwrap();
    let written = std::fs::read_to_string(folder.join("out")).unwrap();
    assert!(written.contains(",MediaPlay,") && written.contains(",equal,"));
}

fn any_session() -> impl Strategy<Value = Vec<Keystroke>> {
    let time = || prop::option::weighted(0.9, 1u32..2000);
    prop::collection::vec((any::<u8>(), time(), time()), 1..30).prop_map(|rows| {
        let mut press = 0.0;
        let keystroke = |(code, hold, flight): (u8, Option<u32>, Option<u32>)| {
            press += f64::from(flight.unwrap_or(7));
            let release = press + hold.map_or(f64::NAN, f64::from);
            Keystroke {
                key: Key::from_virtual_key(code),
                press,
                release,
                after_gap: flight.is_none(),
            }
        };
        rows.into_iter().map(keystroke).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_layout_reads_back_what_it_wrote(
        users in prop::collection::btree_map("con|\\.\\.|=1\\+1|'=a|<b>|[a-z%/,\"ñ]{1,5}", prop::collection::vec(any_session(), 1..3), 1..4),
    ) {
        let user = |(id, own): (String, Vec<_>)| User::new(id, own.into_iter().zip(9..).map(|(units, n): (_, u8)| Session::new(n.to_string(), units)).collect());
        let data = DataSet::new(users.into_iter().map(user).collect());
        for target in [Target::Plain, Target::Lsia, Target::LsiaBinary] {
            let folder = Folder::empty();
            kinesig_io::write(&Data::FreeText(data.clone()), &Default::default(), target, folder.join("out")).unwrap();
            prop_assert_eq!(rows(&typing(kinesig_io::read(folder.join("out"), &Options::default()))), rows(&data));
        }
    }

    #[test]
    fn damage_gives_data_or_an_error_and_no_panic(edits in prop::collection::vec((0..CLEAN.len(), any::<u8>()), 1..6), cut in 0..CLEAN.len()) {
        let mut content = CLEAN.as_bytes().to_vec();
        edits.into_iter().for_each(|(place, byte)| content[place] = byte);
        for content in [&content[..], &content[..cut]] {
            prop_assert!(read(content).map_or_else(|error| !error.message.is_empty(), |reading| reading.files == 1));
        }
    }
}

#[test]
fn what_would_be_misread_in_silence_is_read_or_refused() {
    let table = |header: &str, row: fn(usize, char) -> String| {
        header.to_owned()
            + &String::from_iter(('a'..='z').enumerate().map(|(i, key)| row(i, key) + "\n"))
    };
    let downs = table("key,event,time\n", |i, key| format!("{key},down,{}", 200 * i));
    let by_event = table(&downs, |i, key| format!("{key},up,{}", 200 * i + 70));
    let as_text = |text: &str| {
        let mut lines = Vec::from_iter(text.split_inclusive('\n'));
        lines[1..].sort_by_key(|line| line.split(',').nth(1));
        lines.concat()
    };
    let paired =
        table("key,press,release\n", |i, key| format!("{key},{},{}", 200 * i, 200 * i + 70));
    assert!(
        [by_event, as_text(&paired)]
            .iter()
            .all(|other| typing(read(other)) == typing(read(&paired)))
    );

    let coded = typing(read("key,press,release\n65,0,1\n-1,2,3\nNA,4,5\n59,6,7\n"));
    let names = coded.users()[0].sessions[0].units.iter().map(|own| own.key.name());
    assert_eq!(Vec::from_iter(names), ["a", "Unidentified", "Unidentified", ";"]);

    let in_microseconds = table("key,event,time\n", |i, key| {
        format!("{key},down,{}\n{key},up,{}", 200_000 * i, 200_000 * i + 70_000)
    });
    for (content, line, cause) in [
        (&*in_microseconds, None, "--time-unit us"),
        (
            "key;hold;flight\na;70;0\nb;80;135\nb;80;90\nc;75;1.529\n",
            Some(5),
            "thousands separator",
        ),
        ("key,press,release\r\n\r\na,soon,1\r\nb,2,3\r\n", Some(3), "neither a number"),
        (
            &format!("[{{\"user\": \"{}\", \"eventType\"", "x".repeat(2 << 20)).replacen(
                "[{",
                "[{\"eventType\": 1, ",
                1,
            ),
            None,
            "limit of 1 MiB",
        ),
    ] {
        let (at, message) = refusal(content);
        assert!(at == line && message.contains(cause), "{at:?} {message}");
    }
}
