//! Key events and fixed text in each layout.

mod common;

use common::{Folder, read, read_with, refusal, zip};
use kinesig_data::{DataSet, Entry};
use kinesig_io::{Data, Error, LoginField, Options, Reading, Target};

fn entries(reading: &Result<Reading, Error>) -> &DataSet<Entry> {
    match &reading.as_ref().unwrap().data {
        Data::FixedText(data) => data,
        other => panic!("{other:?}"),
    }
}

/// Each entry as `user/session>account`, then `!` if it is marked wrong, then each key with its hold.
fn rows(data: &DataSet<Entry>) -> Vec<String> {
    let rows = data
        .sessions()
        .flat_map(|(id, session)| session.units.iter().map(move |entry| (id, entry)));
    let row = |(id, entry): (kinesig_data::SessionId, &Entry)| {
        let keys = entry
            .keystrokes
            .iter()
            .map(|k| format!(" {}:{:.1}", k.key.name(), k.hold().unwrap_or(f64::NAN)));
        let (account, mark) = (
            entry.claimed.as_deref().unwrap_or_default(),
            if entry.marked_wrong { "!" } else { "" },
        );
        format!(
            "{}/{}>{account}{mark}{}",
            data.users()[id.user].id,
            data[id].id,
            String::from_iter(keys)
        )
    };
    rows.map(row).collect()
}

#[test]
fn paired_rows_events_and_cmu_give_the_same_entries() {
    let layouts = [
        "user,session,entry,key,press,release\nu,1,10,R,0,70\nu,1,9,.,0,130.5\nu,1,9,r,60,100\nu,1,10,period,-200,-120\n",
        "user,session,entry,key,event,time\nu,1,9,.,down,0\nu,1,9,.,down,30\nu,1,9,R,KeyDown,60\nu,1,9,.,up,130.5\nu,1,9,r,up,100\n\
         u,1,10,.,down,0\nu,1,10,.,up,80\nu,1,10,r,down,200\nu,1,10,r,up,270\n",
        "subject,sessionIndex,rep,H.period,DD.period.Shift.r,UD.period.Shift.r,H.Shift.r\nu,1,10,0.08,0.2,0.12,0.07\nu,1,9,0.1305,0.06,-0.0705,0.04\n",
        "DD.period.Shift.r,H.Shift.r,H.period,rep,sessionIndex,subject\n0.2,0.07,0.08,10.0,1,u\n0.06,0.04,0.1305,9,1.0,u\n",
        "user,session,entry,key,event,time\nu,1,9,190,down,0\nu,1,9,82,down,60\nu,1,10,190,down,0\nu,1,10,82,down,200\n\
         u,1,9,190,up,130.5\nu,1,9,82.0,up,100\nu,1,10,190,up,80\nu,1,10,82,up,270\n",
    ];
    for content in layouts {
        assert_eq!(
            rows(entries(&read(content))),
            ["u/1> .:130.5 r:40.0", "u/1> .:80.0 r:70.0"],
            "{content}"
        );
    }
}

#[test]
fn a_mobikey_entry_is_a_run_of_rows() {
    let header = "UserId, SessionId, Key, DownTime, UpTime, Pressure, FingerArea, PasswordType, Repetition\n";
    let reading = read(format!(
        "{header}7,0, k,100,180,0.5,0.25,0,0\n7,0, Shift↑,300,390,0.5,0.25,1,0\n7,0, k,500,570,0.5,0.75,0,0\n"
    ));
    let session = &entries(&reading).users()[0].sessions[0];
    let found = session
        .units
        .iter()
        .map(|entry| (entry.phrase.as_deref().unwrap(), entry.contacts[0].area));
    assert_eq!(Vec::from_iter(found), [("0", 0.25), ("1", 0.25), ("0", 0.75)]);
}

#[test]
fn bb_mas_events_are_paired_and_counted() {
    let reading = read("EID,key,direction,time\n0,t,1,1000\n1,,0,1010\n2,,1,1050\n3,T,0,1100\n4,T,0,1600\n5,t,1,1620\n").unwrap();
    let counts = ["orphan_releases", "auto_repeats"].map(|name| reading.repairs.count(name));
    assert!(
        reading.layout == "bb-mas"
            && counts == [1, 1]
            && matches!(reading.data, Data::FreeText(data) if data.units() == 2)
    );
}

#[test]
fn the_posters_files_are_cut_at_return_across_the_jump_of_the_clock() {
    let keyboard = "timestamp,event,key,correct\n1.0 ,keyReleased ,Return ,1 \n59.95 ,keyPressed ,p  ,1 \n120.02 ,keyPressed ,Return ,1 \n\
        120.05 ,keyReleased ,P ,1 \n120.1 ,keyReleased ,Return ,1 \n121.0 ,keyPressed ,  ,1 \n122.0 ,keyPressed ,x ,0 \n122.08 ,keyReleased ,X ,0 \n\
        123.0 ,keyPressed ,Return ,0 \n124.0 ,keyPressed ,p ,1 \n";
    let reading = Folder::with(&[(
        "Exp1_2myo_hardTypePP/Subject2/Maria_20201205_1810/keyboard.csv",
        keyboard,
    )])
    .read();
    assert_eq!(
        rows(entries(&reading)),
        ["Subject2/20201205_1810> p:100.0", "Subject2/20201205_1810>! x:80.0"]
    );
    assert_eq!(entries(&reading).tasks(), [Some("strong")]);
    assert_eq!(
        ["blank_keys", "unfinished_entries"].map(|name| reading
            .as_ref()
            .unwrap()
            .repairs
            .count(name)),
        [1, 1]
    );
}

#[test]
fn entries_join_across_files_unless_they_collide() {
    let file = |entry| format!("user,session,entry,key,press,release\nu,1,{entry},a,0,8{entry}\n");
    assert_eq!(
        rows(entries(&Folder::with(&[("a", file(2)), ("b", file(1))]).read())),
        ["u/1> a:81.0", "u/1> a:82.0"]
    );
    assert!(
        Folder::with(&[("a", file(1)), ("b", file(1))])
            .read()
            .unwrap_err()
            .message
            .contains("number 1 in session 1")
    );
}

fn events(events: &[(char, u32)]) -> String {
    let event = |&(key, time): &(char, u32)| {
        format!(
            r#"{{"_id":{{"$oid":"e"}},"keyCode":{},"name":"Key{key}","timeStamp":"1601671650{time:03}.500000000074"}}"#,
            key as u8
        )
    };
    format!("[{}]", Vec::from_iter(events.iter().map(event)).join(","))
}

/// A valid login with rollover, and on the next day an invalid one with a lost release.
fn records(as_json: bool) -> String {
    let name = [events(&[('N', 0)]), events(&[('N', 60)])];
    let down = events(&[('A', 100), ('B', 150)]);
    let rows = [
        ("r1", "ana", "02", true, events(&[('B', 190), ('A', 220)])),
        ("r2", "eva", "03", false, events(&[('B', 190)])),
    ];
    let rows = rows.map(|(id, owner, day, valid, up)| {
        if as_json {
            format!(
                r#"{{"_id":{{"$oid":"{id}"}},"rawUsernameKeydown":{},"rawUsernameKeyup":{},"rawPasswordKeydown":{down},"rawPasswordKeyup":{up},
                "belongedUserId":{{"$oid":"{owner}"}},"performedUserId":{{"$oid":"ana"}},"date":{{"$date":"2020-10-{day}T20:47:30.000Z"}},
                "valid":{valid},"password":"hunter2","ipAddress":"192.0.2.1"}}"#,
                name[0], name[1]
            )
        } else {
            let lists = [&name[0], &name[1], &down, &up].map(|list| format!("\"{}\"", list.replace('"', "\"\""))).join(",");
            format!("{id},{lists},{owner},ana,2020-10-{day}T20:47:30.000Z,{valid},hunter2,192.0.2.1,0\n")
        }
    });
    let header = "_id,rawUsernameKeydown,rawUsernameKeyup,rawPasswordKeydown,rawPasswordKeyup,belongedUserId,performedUserId,date,valid,password,ipAddress,__v";
    if as_json { format!("[{}]", rows.join(",")) } else { format!("{header}\n{}", rows.concat()) }
}

#[test]
fn ul_keystroke_reads_alike_in_every_form_and_loads_nothing_private() {
    let users = "_id,name,dni,email,age,genre,isImposedPassword,password\nana,Zoila,70112233,z@example.org,21,female,true,hunter2\n";
    let both = zip(&[
        ("ul/1_raw/records.json", &*records(true)),
        ("ul/1_raw/records.csv", &records(false)),
        ("ul/1_raw/users.csv", users),
    ]);
    for content in [records(true).into_bytes(), records(false).into_bytes(), both] {
        let reading = read(content);
        assert_eq!(
            rows(entries(&reading)),
            ["ana/2020-10-02>ana a:120.0 b:40.0", "ana/2020-10-03>eva! a:NaN b:40.0"]
        );
        let reading = reading.unwrap();
        assert_eq!(reading.repairs.count("unequal_lists"), 1);
        assert!(
            !["Zoila", "70112233", "example.org", "192.0.2", "hunter"]
                .iter()
                .any(|private| format!("{reading:?}").contains(private))
        );
        let login = &reading.logins.unwrap().records[0];
        assert_eq!(
            (login.by_position().vector(), &login.attempt.password),
            (vec![50.0, 30.0, 120.0, -40.0], &None)
        );
    }
    let field = |field| {
        rows(entries(&read_with(records(true), &Options { field, ..Options::default() }))).remove(0)
    };
    assert_eq!(field(LoginField::UserName), "ana/2020-10-02>ana n:60.0");
    assert_eq!(field(LoginField::Both), "ana/2020-10-02>ana n:60.0 a:120.0 b:40.0");
}

#[test]
fn the_feature_table_alone_gives_entries() {
    let table = "_id,belongedUserId,performedUserId,valid,ppTime,rrTime,prTime,rpTime\np,ana,eva,True,\"[ 50.\n 100. ]\",\"[30, 90]\",[1.2e+02 160.],[-40. 30.]\n";
    assert_eq!(
        rows(entries(&read(table))),
        ["eva/1>ana Unidentified:90.0 Unidentified:70.0 Unidentified:60.0"]
    );
}

#[test]
fn faults_name_the_place_and_no_password() {
    let json = records(true);
    for (content, cause) in [
        (json[..json.len() - 30].to_owned(), "cut short"),
        (
            json.replace("\"rawPasswordKeyup\":[", "\"rawPasswordKeyup\":[\"hunter2\","),
            "wrong type",
        ),
        (
            json.replace("1601671650150.500000000074", "1.6017E+12"),
            "in object 1, a timeStamp is in short scientific notation",
        ),
        (json.replace("1601671650", "1601671650.").replace(".500000000074", ""), "--time-unit s"),
        (records(false).replace("]\",ana", "\",ana"), "rawPasswordKeyup is not a JSON list"),
        (
            format!("[{{\"rawPasswordKeydown\":[],\"date\":{}", "[".repeat(100_000)),
            "nested too deeply",
        ),
        ("key,event,time\na,hunter2,0\n".into(), "neither down nor up"),
        ("key,event,time\na,down,0\na,up,0.09\nb,down,0.2\nb,up,0.28\n".into(), "--time-unit s"),
    ] {
        let (_, message) = refusal(content);
        assert!(message.contains(cause) && !message.contains("hunter"), "{cause}: {message}");
    }
}

#[test]
fn logins_read_back_from_both_layouts() {
    let original = read(records(true));
    for target in [Target::Plain, Target::UlKeystroke] {
        let folder = Folder::empty();
        kinesig_io::write(
            &original.as_ref().unwrap().data,
            &Default::default(),
            target,
            folder.join("out"),
        )
        .unwrap();
        let undated = |data| {
            Vec::from_iter(rows(data).iter().map(|row| row.split_once('>').unwrap().1.to_owned()))
        };
        assert_eq!(
            undated(entries(&kinesig_io::read(folder.join("out"), &Options::default()))),
            undated(entries(&original))
        );
    }
}
