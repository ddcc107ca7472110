//! The `kinesig` command.

// Entries and gestures are many small allocations, which the system allocator makes slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kinesig::cli::run(std::env::args_os()).into()
}
