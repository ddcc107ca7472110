/// Is told how a long job is going, from any thread. `()` ignores it.
pub trait Progress: Sync {
    /// A stage of this many steps begins.
    fn start(&self, _steps: u64) {}
    /// This many more steps are done.
    fn advance(&self, _steps: u64) {}
}

impl Progress for () {}
