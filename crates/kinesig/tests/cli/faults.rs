//! Bad data, bad flags and bad luck.

use std::process::Stdio;

use crate::Desk;

#[test]
fn bad_data_gets_one_message_and_status_2() {
    let desk = Desk::with_typing();
    desk.write("empty.csv", "");
    desk.write("cut.csv", desk.read("typing.csv") + "sim6,3,a");
    desk.write("picture.png", b"\x89PNG\r\n\x1a\n\0\0");
    desk.run("simulate free-text --users 2 --out two.csv");
    desk.run("simulate free-text --users 4 --sessions 2 --keys 200 --out short.csv");
    for (line, cause) in [
        ("evaluate nowhere", "nowhere"),
        ("evaluate empty.csv", "empty.csv: the file is empty"),
        ("evaluate cut.csv", "cut short"),
        ("inspect picture.png", "not a known layout"),
        ("evaluate two.csv", "too few users"),
        ("evaluate short.csv --method word-ensemble", "no word is frequent enough"),
        (
            "evaluate short.csv --method word-ensemble --protocol paper",
            "no word is frequent enough",
        ),
        ("evaluate typing.csv --window 9000", "smaller --window"),
        ("evaluate typing.csv --window 0", "at least 1"),
        ("evaluate typing.csv --protocol paper --window 50", "takes no --window"),
        ("evaluate typing.csv --method svm", "itad"),
        ("evaluate typing.csv --learner linfa-trees", "--method word-ensemble"),
        ("evaluate typing.csv --export-words out --scores out/_results.csv", "outside the folder"),
        ("evaluate typing.csv --method itad --export-words out", "--method word-ensemble"),
        ("simulate free-text --users 999999999 --out huge.csv", "limit"),
    ] {
        desk.refuses(line, cause);
    }
}

#[test]
fn the_input_is_never_written_over_and_a_failure_leaves_nothing() {
    let desk = Desk::with_typing();
    let before = desk.read("typing.csv");
    desk.refuses("convert typing.csv --to plain --out ./typing.csv", "this is an input");
    desk.refuses("evaluate . --scores typing.csv", "this is an input");
    desk.refuses("evaluate typing.csv --training-keys 10 --export-words words", "no word");
    assert_eq!(desk.read("typing.csv"), before);
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1);

    // Earlier output in the data folder is skipped, and may be replaced.
    assert_eq!(
        desk.json("evaluate . --scores scores.csv"),
        desk.json("evaluate . --scores scores.csv")
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_a_full_disk_leave_nothing() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    let desk = Desk::new();
    let left = || desk.path("").read_dir().unwrap().count();
    for (signal, layout) in [(2, "plain"), (15, "lsia")] {
        let line = format!(
            "simulate free-text --users 300 --sessions 20 --keys 500 --to {layout} --out big"
        );
        let mut child = desk.command(&line).spawn().unwrap();
        while left() == 0 {
            std::thread::yield_now();
        }
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{signal} {}", child.id()))
            .status()
            .unwrap();
        assert_eq!((child.wait().unwrap().signal(), left()), (Some(signal), 0));

        let limited = Command::new("sh")
            .args([
                "-c",
                &format!("ulimit -f 2; exec \"$0\" simulate free-text --to {layout} --out big"),
            ])
            .arg(env!("CARGO_BIN_EXE_kinesig"))
            .current_dir(desk.path(""))
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&limited.stderr).contains("big: cannot be written"));
        assert_eq!((limited.status.code(), left()), (Some(2), 0));
    }
}

#[test]
fn a_closed_pipe_is_success() {
    let desk = Desk::with_typing();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ended =
        desk.command("inspect typing.csv").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(ended.status.success() && ended.stderr.is_empty());
}

#[test]
fn every_command_has_an_example_and_completes() {
    let desk = Desk::new();
    let (help, script) = (desk.run("--help"), desk.run("completions bash"));
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands = Vec::from_iter(
        commands
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|name| !["", "help"].contains(name)),
    );
    assert!(commands.len() >= 10);
    for command in commands {
        assert!(
            desk.run(&format!("{command} --help")).contains(&format!("  kinesig {command} "))
                && script.contains(command),
            "{command}"
        );
    }
}
