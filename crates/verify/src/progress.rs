use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::MethodError;

/// Is told how a long job is going, from any thread, and may stop it or spare it work. `()` does nothing.
pub trait Progress: Sync {
    /// A stage of this many steps begins.
    fn start(&self, _steps: u64) {}

    /// This many more steps are done.
    fn advance(&self, _steps: u64) {}

    /// Whether the job should end, with an error.
    fn is_stopped(&self) -> bool {
        false
    }

    /// What an interrupted run of the same job kept for this task of the current stage.
    fn recall(&self, _task: u64) -> Option<Vec<u8>> {
        None
    }

    /// May keep the result of a task, in case the job is interrupted. It holds no typed text.
    fn keep(&self, _task: u64, _result: &dyn Fn() -> Option<Vec<u8>>) {}
}

impl Progress for () {}

impl dyn Progress + '_ {
    /// Does a task of so many steps, unless the job is stopped or the result is known.
    pub fn task<T: Serialize + DeserializeOwned>(
        &self,
        task: u64,
        steps: u64,
        work: impl FnOnce() -> Result<T, MethodError>,
    ) -> Result<T, MethodError> {
        self.check()?;
        let result = match self.recall(task).and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            Some(result) => result,
            None => {
                work().inspect(|result| self.keep(task, &|| postcard::to_stdvec(result).ok()))?
            }
        };
        self.advance(steps);
        Ok(result)
    }

    /// An error if the job is stopped.
    pub fn check(&self) -> Result<(), MethodError> {
        if self.is_stopped() {
            Err(MethodError::Unsuitable("the work was stopped".into()))
        } else {
            Ok(())
        }
    }
}
