//! The report as one page that needs no other file and no network.

use anyhow::Result;
use askama::Template;

use super::{Report, Verdict, charts};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    has_passed: bool,
    timeline: Option<String>,
    throughput: Option<String>,
}

pub fn render(report: &Report) -> Result<String> {
    let page = Page {
        report,
        has_passed: report.verdict == Verdict::Pass,
        timeline: charts::timeline(&report.timeline)?,
        throughput: charts::throughput(&report.comparison)?,
    };
    Ok(page.render()?)
}
