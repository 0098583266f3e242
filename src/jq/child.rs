//! Runs a program in a process of its own. jaq has no limits, and one step of a program can exhaust
//! the memory or the stack. Only another process can survive that, or stop it.
//!
//! The child is this same binary. It is sent the program, and then one request after another. Each
//! message is a tag, a length and that many bytes.

use std::io::{self, BufReader, Read, Write};
use std::process::{ChildStdin, Command, ExitCode, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::{Failure, Jq, Request};
use crate::cancel::Cancel;
use crate::limits;
use crate::model::Error;

/// As the only argument, this makes redlq the child.
pub(crate) const ARGUMENT: &str = "--serve-jq";
/// Time is counted in steps, so that a process which was suspended is not taken for slow.
const STEP: Duration = Duration::from_millis(50);
const STEPS: u32 = 100;
const TIME_LIMIT: &str = "5 seconds";
const STACK_BYTES: usize = 32 << 20;
/// This leaves a program 256 MiB, beside its stack and what the process needs anyway.
const MEMORY_BYTES: u64 = 320 << 20;
const MEMORY_LIMIT: &str = "256 MiB of memory, or of nesting,";

const DONE: u8 = 0;
const FAILED: u8 = 1;

fn send(pipe: &mut impl Write, tag: u8, bytes: &[u8]) -> io::Result<()> {
    let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    pipe.write_all(&[&[tag][..], &length.to_le_bytes(), bytes].concat())?;
    pipe.flush()
}

fn receive(pipe: &mut impl Read) -> io::Result<(u8, Vec<u8>)> {
    let mut head = [0; 5];
    pipe.read_exact(&mut head)?;
    let [tag, length @ ..] = head;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    pipe.read_exact(&mut bytes)?;
    Ok((tag, bytes))
}

/// It is killed when it is dropped.
pub(super) struct Child {
    process: std::process::Child,
    requests: ChildStdin,
    answers: Receiver<(u8, Vec<u8>)>,
}

impl Child {
    pub(super) fn start(source: &str) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(ARGUMENT).stderr(Stdio::null());
        // By default the allocator would set aside more memory than the limit allows.
        command.env("MIMALLOC_ARENA_RESERVE", "32MiB");
        // Ctrl-C is for the parent, which must not take its child's end for a failure.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (Some(requests), Some(output)) = (process.stdin.take(), process.stdout.take()) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let (sender, answers) = mpsc::channel();
        let mut child = Self {
            process,
            requests,
            answers,
        };
        std::thread::Builder::new().spawn(move || {
            let mut output = BufReader::new(output);
            while receive(&mut output).is_ok_and(|answer| sender.send(answer).is_ok()) {}
        })?;
        send(&mut child.requests, DONE, source.as_bytes())?;
        Ok(child)
    }

    /// After any failure but `Failed`, the child is of no more use.
    pub(super) fn ask(
        &mut self,
        request: Request,
        input: &[u8],
        cancel: &Cancel,
    ) -> Result<Vec<u8>, Failure> {
        let passed = |limit| Failure::Fatal(Error::Runaway(limit).into());
        send(&mut self.requests, request as u8, input).map_err(|_| passed(MEMORY_LIMIT))?;
        for _ in 0..STEPS {
            match self.answers.recv_timeout(STEP) {
                Ok((DONE, result)) => return Ok(result),
                Ok((_, why)) => return Err(Failure::Failed(String::from_utf8_lossy(&why).into())),
                Err(_) if cancel.is_requested() => return Err(Failure::Interrupted),
                Err(RecvTimeoutError::Disconnected) => return Err(passed(MEMORY_LIMIT)),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(passed(TIME_LIMIT))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The child's whole life.
pub(crate) fn serve() -> ExitCode {
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES);
    let Ok(worker) = limit_memory().and_then(|()| worker.spawn(answer_requests)) else {
        return ExitCode::FAILURE;
    };
    // A program that loops reads no more requests, and so would outlive a parent that was killed.
    let parent = parent_id();
    while !worker.is_finished() && parent_id() == parent {
        std::thread::sleep(STEP);
    }
    ExitCode::SUCCESS
}

fn answer_requests() -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let (_, source) = receive(&mut input)?;
    let program = Jq::compile(&String::from_utf8_lossy(&source)).map_err(io::Error::other)?;
    loop {
        let (tag, document) = receive(&mut input)?;
        let request = if tag == Request::Test as u8 {
            Request::Test
        } else {
            Request::Single
        };
        match program.run_here(request, &document) {
            Ok(result) if result.len() > 2 * limits::ENTRY_BYTES => {
                send(
                    &mut output,
                    FAILED,
                    b"its result is larger than any entry may be",
                )?;
            }
            Ok(result) => send(&mut output, DONE, &result)?,
            Err(why) => send(&mut output, FAILED, why.as_bytes())?,
        }
    }
}

#[cfg(unix)]
fn limit_memory() -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    for (resource, bytes) in [(Resource::Core, 0), (Resource::Data, MEMORY_BYTES)] {
        let limit = getrlimit(resource);
        let current = Some(bytes.min(limit.current.unwrap_or(u64::MAX)));
        setrlimit(resource, Rlimit { current, ..limit })?;
    }
    Ok(())
}

#[cfg(unix)]
use std::os::unix::process::parent_id;

#[cfg(not(unix))]
fn limit_memory() -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
fn parent_id() -> u32 {
    0
}
