//! The files and folders that are still being written. A signal ends a program without running its
//! destructors, so whoever handles one needs this list.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A temporary file or folder, which is listed for as long as it lives.
pub(super) struct Draft<T: AsRef<Path>>(T);

/// Removes all that an [`Output`](crate::Output) of this process has begun and not finished, and then
/// calls `end`, which should end the process. Meanwhile nothing further is begun or finished.
pub fn discard_drafts(end: impl FnOnce()) {
    let drafts = lock();
    drafts.iter().for_each(|draft| remove(draft));
    end();
}

/// Does what must not happen while drafts are being removed.
pub(super) fn unless_discarding<T>(work: impl FnOnce() -> T) -> T {
    let _drafts = lock();
    work()
}

impl<T: AsRef<Path>> Draft<T> {
    pub fn new(make: impl FnOnce() -> io::Result<T>) -> io::Result<Self> {
        let mut drafts = lock();
        make().inspect(|draft| drafts.push(draft.as_ref().into())).map(Self)
    }

    pub fn rename(self, place: &Path) -> io::Result<()> {
        unless_discarding(|| fs::rename(&self.0, place))
    }
}

impl<T: AsRef<Path>> Deref for Draft<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: AsRef<Path>> Drop for Draft<T> {
    fn drop(&mut self) {
        let mut drafts = lock();
        remove(self.0.as_ref());
        drafts.retain(|draft| draft != self.0.as_ref());
    }
}

fn remove(draft: &Path) {
    let _ = fs::remove_file(draft).or_else(|_| fs::remove_dir_all(draft));
}

fn lock() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}
