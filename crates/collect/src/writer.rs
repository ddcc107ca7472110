//! The one thread that writes to the database.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::oneshot;

use crate::Refusal;

/// With this many jobs waiting, further ones are refused: at most 250 MB of uploads.
const MOST_WAITING: usize = 1000;
const MOST_AT_ONCE: usize = 128;
/// After this long without a job, the log is folded into the database's own file.
const IDLE: Duration = Duration::from_millis(500);
/// How long everyone may wait for a reader that holds a withdrawal up, and how soon that is tried again.
const PATIENCE: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(10);

/// Is given the database, or why there is none. It gives whether to keep its changes, and what to do once
/// they are on disk or lost.
type Job = Box<dyn FnOnce(Result<&Connection, Refusal>) -> (bool, Reply) + Send>;
type Reply = Box<dyn FnOnce(Result<(), Refusal>)>;

pub(crate) struct Writer(mpsc::SyncSender<(Job, Durability)>);

/// When a job is answered.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Durability {
    /// When its changes are on disk.
    Synced,
    /// When, besides, nothing that was deleted is in any file.
    Scrubbed,
}

impl Writer {
    /// Also finishes a withdrawal that a crash cut off.
    pub fn start(db: Connection) -> Result<Self, Refusal> {
        scrub(&db)?;
        db.busy_timeout(PATIENCE)?;
        let (sender, receiver) = mpsc::sync_channel(MOST_WAITING);
        std::thread::spawn(move || serve(db, &receiver));
        Ok(Self(sender))
    }

    /// Does `work` whole or not at all.
    pub async fn call<T: Send + 'static>(
        &self,
        durability: Durability,
        work: impl FnOnce(&Connection) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, receiver) = oneshot::channel();
        let job: Job = Box::new(|db| {
            let result = db.and_then(work);
            (
                result.is_ok(),
                Box::new(|stored| {
                    drop(sender.send(result.and_then(|value| stored.map(|()| value))))
                }),
            )
        });
        self.0.try_send((job, durability)).map_err(|_| Refusal::TooFast)?;
        receiver.await.map_err(|_| Refusal::Storage("the writer has stopped".into()))?
    }
}

/// What fails between the jobs is tried again later.
fn serve(mut db: Connection, jobs: &Receiver<(Job, Durability)>) {
    let mut scrubbed = Instant::now();
    loop {
        match jobs.recv_timeout(IDLE) {
            Ok(first) => run(
                &mut db,
                [first].into_iter().chain(jobs.try_iter()).take(MOST_AT_ONCE).collect(),
            ),
            Err(RecvTimeoutError::Timeout) => {
                drop(db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)"))
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
        if scrubbed.elapsed() > RETRY {
            drop(scrub(&db));
            scrubbed = Instant::now();
        }
    }
}

fn run(db: &mut Connection, jobs: Vec<(Job, Durability)>) {
    let mut transaction =
        db.transaction_with_behavior(TransactionBehavior::Immediate).map_err(Refusal::from);
    let mut replies = Vec::new();
    for (job, durability) in jobs {
        // A full disk may roll the whole transaction back. What follows must then not commit by itself.
        let point = match transaction.as_mut() {
            Ok(open) if open.is_autocommit() => {
                Err(Refusal::Storage("the disk failed or is full".into()))
            }
            Ok(open) => open.savepoint().map_err(Refusal::from),
            Err(error) => Err(error.clone()),
        };
        let (keeps, reply) = job(point.as_deref().map_err(Clone::clone));
        let kept = point.and_then(|point| Ok(if keeps { point.commit() } else { point.finish() }?));
        replies.push((reply, durability, kept));
    }
    let committed = transaction.and_then(|transaction| Ok(transaction.commit()?));
    let (later, now): (Vec<_>, Vec<_>) =
        replies.into_iter().partition(|(_, durability, _)| *durability == Durability::Scrubbed);
    now.into_iter().for_each(|(reply, _, kept)| reply(kept.and(committed.clone())));
    if !later.is_empty() {
        let scrubbed = committed.and_then(|()| scrub(db));
        later.into_iter().for_each(|(reply, _, kept)| reply(kept.and(scrubbed.clone())));
    }
}

/// Rewrites the file and empties the log, if a withdrawal asks for it.
fn scrub(db: &Connection) -> Result<(), Refusal> {
    if db.query_row("SELECT needs_scrub FROM study", [], |row| row.get(0))? {
        db.execute_batch("VACUUM")?;
        if db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
            return Err(Refusal::Storage("another program is still reading the study".into()));
        }
        db.execute("UPDATE study SET needs_scrub = 0", [])?;
    }
    Ok(())
}
