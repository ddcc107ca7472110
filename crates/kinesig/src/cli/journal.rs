//! Resuming a long evaluation: its finished tasks go to a file in the user's cache until it ends.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use etcetera::BaseStrategy;
use kinesig_data::Seed;
use kinesig_verify::Progress;

use super::{Bar, note};
use crate::{Evaluate, Input};

/// A run that ends before this touches no disk, and an interrupted one loses this much.
const QUIET: Duration = Duration::from_secs(2);
/// Journals that nobody resumed are removed after this long.
const SHELF_LIFE: Duration = Duration::from_secs(14 * 24 * 3600);

/// The stage, the task, its result, and a hash of all three.
type Record<'a> = (u64, u64, &'a [u8], u64);

/// A progress bar that also keeps and recalls results. It holds scores and verdicts, and no text. Where
/// the cache cannot be written, the run goes on without it.
pub(super) struct Journal<'a> {
    bar: Bar,
    run: (&'a Input, &'a Evaluate),
    begun: Instant,
    stage: AtomicU64,
    known: Mutex<HashMap<(u64, u64), Vec<u8>>>,
    path: OnceLock<Option<PathBuf>>,
    file: OnceLock<Option<Mutex<File>>>,
}

impl<'a> Journal<'a> {
    pub fn new(input: &'a Input, request: &'a Evaluate) -> Self {
        let (bar, stage, known, path, file) = Default::default();
        let journal =
            Self { bar, run: (input, request), begun: Instant::now(), stage, known, path, file };
        let files =
            folder().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let is_old = |file: &fs::DirEntry| {
            file.metadata()
                .and_then(|own| own.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SHELF_LIFE))
        };
        let kept = files.filter(|file| !is_old(file) || fs::remove_file(file.path()).is_err());
        // Naming the run takes a pass over the data, which is needless unless one on data of its name is kept.
        if kept
            .filter(|file| file.file_name().to_string_lossy().starts_with(&prefix(input)))
            .count()
            > 0
        {
            journal.resume();
        }
        journal
    }

    /// The run has ended, so there is nothing to resume.
    pub fn finish(self) {
        self.path.into_inner().flatten().iter().for_each(|path| _ = fs::remove_file(path));
    }

    fn path(&self) -> Option<&PathBuf> {
        let (input, request) = self.run;
        let name = || {
            // A build that is not released has no version of its own.
            let built =
                std::env::current_exe().and_then(fs::metadata).and_then(|own| own.modified()).ok();
            let own = format!("{:?} {built:?} {}", request.shard, request.measure.out.is_some());
            Some(folder()?.join(format!(
                "{}-{}-{:016x}",
                prefix(input),
                request.fingerprint(input).ok()?,
                Seed::new(0).child(&own).value()
            )))
        };
        self.path.get_or_init(name).as_ref()
    }

    fn resume(&self) -> Option<()> {
        let (bytes, mut known) = (fs::read(self.path()?).ok()?, self.known.lock().ok()?);
        let mut rest = &bytes[..];
        while let Ok(((stage, task, result, sum), after)) =
            postcard::take_from_bytes::<Record>(rest)
            && sum == hash(stage, task, result)
        {
            known.insert((stage, task), result.into());
            rest = after;
        }
        self.file()?.lock().ok()?.set_len((bytes.len() - rest.len()) as u64).ok()?;
        note(&format!(
            "resuming an interrupted run, of which {} tasks are done",
            crate::count(known.len())
        ));
        Some(())
    }

    fn file(&self) -> Option<&Mutex<File>> {
        let open = || {
            let (path, mut options) = (self.path()?, File::options());
            fs::create_dir_all(path.parent()?).ok()?;
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            options.create(true).append(true).open(path).ok().map(Mutex::new)
        };
        self.file.get_or_init(open).as_ref()
    }
}

impl Progress for Journal<'_> {
    fn start(&self, steps: u64) {
        self.stage.fetch_add(1, Ordering::Relaxed);
        self.bar.start(steps);
    }

    fn advance(&self, steps: u64) {
        self.bar.advance(steps);
    }

    fn recall(&self, task: u64) -> Option<Vec<u8>> {
        self.known.lock().ok()?.remove(&(self.stage.load(Ordering::Relaxed), task))
    }

    fn keep(&self, task: u64, result: &dyn Fn() -> Option<Vec<u8>>) {
        let append = || {
            let (stage, result) = (self.stage.load(Ordering::Relaxed), result()?);
            let record =
                postcard::to_stdvec::<Record>(&(stage, task, &result, hash(stage, task, &result)))
                    .ok()?;
            self.file()?.lock().ok()?.write_all(&record).ok()
        };
        if self.begun.elapsed() > QUIET {
            append();
        }
    }
}

fn prefix(input: &Input) -> String {
    format!("{:08x}", Seed::new(0).child(&input.name()).value() as u32)
}

fn folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("kinesig").join("runs"))
}

fn hash(stage: u64, task: u64, result: &[u8]) -> u64 {
    result.iter().fold(Seed::new(stage).index(task), |hash, &byte| hash.absorb(byte.into())).value()
}
