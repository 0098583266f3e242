use clap::Args;

use super::consent::Safety;
use super::flags::{self, Output, TextOrJson};
use super::request::Request;
use super::session::Session;
use crate::model::Name;
use crate::ops::pause;

const EXAMPLES: &str = "\
Exit: 0 done or nothing to do, 3 error.

Examples:
  redlq pause emails
  redlq resume emails --note 'the provider is back' --yes";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Pause {
    /// The name of a queue of BullMQ, Bull or asynq
    #[arg(value_parser = flags::name())]
    queue: Name,
    #[command(flatten)]
    safety: Safety,
    #[command(flatten)]
    output: Output<TextOrJson>,
}

impl Pause {
    /// `pause` is false to resume.
    pub(super) fn request(&self, pause: bool) -> Request {
        let (command, queue) = (if pause { "pause" } else { "resume" }, self.queue.clone());
        let request = Request::new(
            command,
            Some(&self.queue),
            format!("{command} {queue}"),
            Ok(pause::Pause { queue, pause }),
        );
        let caveat = pause.then(|| {
            "Running jobs will finish, and new ones will wait until `redlq resume`.".into()
        });
        Request { caveat, ..request }
    }

    pub(super) fn run(&self, session: &Session, pause: bool) -> u8 {
        self.safety
            .writing(session, self.output.format(), self.request(pause))
            .run()
    }
}
