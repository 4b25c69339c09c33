//! The `nim-arena` command.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
