//! The `redlq` command.

// A reply is many small allocations, which this allocator makes markedly cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    redlq::run_command_line()
}
