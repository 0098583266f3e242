//! What redlq can do, for any front end.
//!
//! An operation takes its options, a cancel handle and a sink for its events, and gives a report
//! of typed values. It prints nothing, asks nothing, and knows no flag.

pub(crate) mod access;
pub(crate) mod audit;
pub(crate) mod baseline;
pub(crate) mod enforce;
pub(crate) mod export;
pub(crate) mod identify;
pub(crate) mod journal;
mod long_list;
pub(crate) mod pause;
pub(crate) mod purge;
mod quarantine;
pub(crate) mod redrive;
pub(crate) mod repair;
pub(crate) mod restore;
mod sources;
pub(crate) mod status;
pub(crate) mod trend;
pub(crate) mod triage;
pub(crate) mod trim;

use crate::cancel::Cancel;
use crate::engine::{Agreement, Report, Run, Sink};
use crate::model::Result;
use crate::policy::Policy;
use crate::store::{Reader, Writer};

/// What a front end brings to every operation.
pub(crate) struct Client<'a> {
    pub policy: &'a Policy,
    pub cancel: &'a Cancel,
    pub sink: &'a mut dyn Sink,
}

/// The options of an operation that writes.
pub(crate) trait Operation: Send {
    fn carry_out(&self, run: &mut Run) -> Result<()>;

    /// Reports what `execute` would do. It is given no means to write.
    fn plan(&self, reader: &Reader, client: Client) -> Report {
        reader.obey(client.cancel);
        Run::dry(reader, client.policy, client.sink).perform(|run| self.carry_out(run))
    }

    /// The same, for a plan that the user is asked to accept.
    fn propose(&self, reader: &Reader, client: Client) -> (Report, Agreement) {
        reader.obey(client.cancel);
        Run::dry(reader, client.policy, client.sink).propose(|run| self.carry_out(run))
    }

    /// `agreed` comes from a plan that the user accepted. What that did not count is left alone.
    fn execute(&self, writer: &Writer, agreed: Option<Agreement>, client: Client) -> Report {
        writer.reader().obey(client.cancel);
        let run = Run::live(writer, client.policy, client.sink).held_to(agreed);
        run.perform(|run| self.carry_out(run))
    }
}
