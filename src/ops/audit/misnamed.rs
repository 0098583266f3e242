//! A DLQ that was named and does not exist is empty, unless the name or the database is plainly a slip.

use std::collections::BTreeSet;

use super::Audit;
use super::scope::Scope;
use crate::framework;
use crate::model::{Error, KeyType, Kind, Name};
use crate::store::query;

const SEPARATORS: [char; 5] = [':', '.', '_', '-', '/'];
/// How many of a name's separators are tried one by one, from its end.
const VARIED: usize = 3;

impl Audit<'_> {
    pub(super) fn check_dlq_names(&mut self, scope: &Scope) {
        if !self.options.wants(Kind::DeadLetters) {
            return;
        }
        for key in std::mem::take(&mut self.report.missing_dlqs) {
            if !self.policy.dead_letters.contains_key(&key)
                && let Some(error) = self
                    .misspelt(&key, scope)
                    .or_else(|| self.elsewhere(&key, scope))
            {
                self.report.fail(error);
            }
        }
    }

    /// An audit never scans unasked, so each spelling is asked for.
    fn misspelt(&self, key: &Name, scope: &Scope) -> Option<Error> {
        let mut spellings = spellings(key);
        spellings.retain(|other| !scope.has_dlq(other));
        let types = self.reader.ask_all(spellings.iter().map(query::key_type));
        let (found, _) = spellings
            .into_iter()
            .zip(types)
            .find(|(_, found)| matches!(found, Ok(KeyType::Queue(_))))?;
        Some(Error::MisspeltDlq {
            key: key.clone(),
            found,
        })
    }

    /// Where its queue is in this database, a DLQ of the same name in another is another application's.
    fn elsewhere(&self, key: &Name, scope: &Scope) -> Option<Error> {
        let others = &self.report.other_databases;
        let is_of_a_job_queue = self.report.queues.iter().any(|queue| {
            queue.dlq.as_ref() == Some(key) && (queue.length > Some(0) || queue.workers != Some(0))
        });
        let has_its_queue = |queue: Name| {
            scope.keys.contains(&queue) || self.reader.ask(query::exists(&queue)) == Ok(true)
        };
        if others.is_empty()
            || is_of_a_job_queue
            || framework::dlq_stem(key).is_some_and(has_its_queue)
        {
            return None;
        }
        let db = *others
            .iter()
            .find(|&&db| self.reader.exists_in(db, key) == Ok(true))?;
        Some(Error::DlqElsewhere {
            key: key.clone(),
            db,
        })
    }
}

/// The name with other punctuation, in another case, or both.
fn spellings(key: &Name) -> BTreeSet<Name> {
    let name = key.to_string();
    let mut punctuated = BTreeSet::from([name.clone()]);
    for separator in SEPARATORS.map(String::from) {
        punctuated.insert(name.replace(SEPARATORS, &separator));
        for (at, _) in name.rmatch_indices(SEPARATORS).take(VARIED) {
            punctuated.insert(format!("{}{separator}{}", &name[..at], &name[at + 1..]));
        }
    }
    let mut spellings = BTreeSet::new();
    for name in punctuated {
        let (stem, last) = name.split_at(name.rfind(SEPARATORS).map_or(0, |at| at + 1));
        for stem in cases(stem) {
            spellings.extend(cases(last).map(|last| Name::from(stem.as_str()).with_suffix(last)));
        }
    }
    spellings.remove(key);
    spellings
}

fn cases(text: &str) -> [String; 4] {
    let lower = text.to_ascii_lowercase();
    let mut capitalised = lower.clone();
    if let Some(first) = capitalised.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    [
        text.to_owned(),
        lower,
        capitalised,
        text.to_ascii_uppercase(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_vary_punctuation_and_case_and_no_letter() {
        let found = spellings(&"shop_orders:dlq".into());
        for near in [
            "shop_orders.dlq",
            "shop-orders-dlq",
            "shop.orders:dlq",
            "Shop_orders.DLQ",
        ] {
            assert!(found.contains(&near.into()), "{near}");
        }
        for far in ["shop_orders:dlq", "shop_order:dlq", "shop_orders"] {
            assert!(!found.contains(&far.into()), "{far}");
        }
    }
}
