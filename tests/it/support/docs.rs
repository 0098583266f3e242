//! The pages of `docs/` whose examples the tests run.

pub const AUDIT_DOCS: &str = include_str!("../../../docs/audit.md");
pub const POLICY_DOCS: &str = include_str!("../../../docs/policy.md");

/// Each line of a page's code blocks that runs redlq, from a prompt or from cron.
pub fn command_lines(page: &str) -> Vec<&str> {
    let blocks = page.split("```").skip(1).step_by(2);
    let lines = blocks
        .flat_map(str::lines)
        .map(|line| line.trim_start_matches(|c| "*/0123456789 ".contains(c)));
    lines.filter(|line| line.starts_with("redlq ")).collect()
}
