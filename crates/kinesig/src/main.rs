//! The `kinesig` command.

fn main() -> std::process::ExitCode {
    kinesig::cli::run(std::env::args_os()).into()
}
