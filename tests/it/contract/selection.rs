//! A selection takes the same entries from every container, and leaves the rest in order.

use serde_json::{Value, json};

use crate::support::{Container, DLQ, QUEUE, column, failed, listed, redrive, revived, summary};

#[test]
fn a_selection_and_a_limit_hold_across_many_pages() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(3000);
        let order = container.path_of_the_order();
        let flags =
            format!("--max 900 --max-backlog none --where '{order}|tostring|test(\"[05]$\")|not'");
        redrive(&server, container.dlq(), &flags).exits(0);
        let (moved, kept): (Vec<_>, Vec<_>) =
            (0..3000).partition(|order| order % 5 != 0 && *order < 1125);
        container.assert_letters(&server, container.dead(kept), container.redriven(moved));
    }
}

#[test]
fn redrive_of_a_cause_moves_what_triage_lists_and_leaves_the_rest_in_order() {
    let mut random = fastrand::Rng::with_seed(4);
    // Numbers repeat, so the list holds identical elements; the length spans several pages.
    let letters: Vec<_> = (0..3000)
        .map(|_| (random.usize(..3), random.usize(..400)))
        .collect();
    let dead = |&(cause, n): &(usize, usize)| match cause {
        0 => failed(n, &format!("HTTP 429 for order {}", 100_000 + n)),
        1 => failed(n, &format!("HTTP 500 for order {}", 100_000 + n)),
        _ => failed(n, &format!("connect to 10.0.{}.7:5432 refused", n % 250)),
    };
    let (chosen, rest): (Vec<&(usize, usize)>, Vec<_>) =
        letters.iter().partition(|letter| letter.0 == 1);
    for container in Container::ALL {
        let server = container.stage(letters.iter().map(dead));
        let report = summary(&server, "orders:dlq --error 'HTTP 500'");
        let cause = report["causes"][0]["id"].as_str().unwrap();
        let entries = listed(&server, &format!("{DLQ} --cause {cause}"));
        let payloads: Value = chosen.iter().map(|letter| json!({"n": letter.1})).collect();
        assert_eq!(column(&entries, "payload"), payloads);

        let records = server
            .redlq(&format!(
                "redrive {DLQ} --create --cause {cause} --max-backlog none --yes -o jsonl"
            ))
            .run()
            .exits(0);
        assert_eq!(column(&records.jsonl(), "id"), column(&entries, "id"));
        container.assert_holds(
            &server,
            QUEUE,
            chosen.iter().map(|letter| revived(letter.1)),
        );
        container.assert_holds(&server, DLQ, rest.iter().copied().map(dead));
    }
}
