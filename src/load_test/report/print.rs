//! The report for a terminal, and as one page that needs no other file and no network.

use askama::Template;
use comfy_table::{CellAlignment, presets};
use strum::EnumMessage;

use super::Report;
use super::figures::{Table, whole};
use crate::text::printable;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    /// The ends of the charts' scales: the ratio furthest from 1, as a logarithm, and the highest rate.
    widest: f64,
    peak: f64,
}

impl Report {
    /// The verdict comes last, where the eye lands.
    pub fn text(&self) -> String {
        let tables = [self.conclusion_table(), self.rate_table(), self.workload_table(), self.error_table()];
        let mut lines: Vec<String> = tables.into_iter().flatten().map(draw).collect();
        for finding in &self.findings {
            lines.push(finding.heading());
            lines.extend(finding.examples.iter().map(|example| format!("  {}", printable(example))));
        }
        lines.extend(self.notes.iter().map(|note| printable(note)));
        lines.extend([self.outcomes_sentence(), self.headline()]);
        lines.join("\n")
    }

    pub fn html(&self) -> askama::Result<String> {
        let cells = self.conclusion_table().into_iter().flat_map(|table| table.rows).flatten();
        let widest = cells
            .filter_map(|cell| cell.ratio)
            .filter(|&ratio| ratio > 0.0)
            .fold(1.0, |most, ratio| ratio.ln().abs().max(most));
        let peak = self.timeline.iter().map(|interval| interval.calls_per_second).fold(1.0, f64::max);
        Page { report: self, widest, peak }.render()
    }
}

fn draw(table: Table) -> String {
    let mut drawn = comfy_table::Table::new();
    drawn.load_style(presets::NOTHING).set_header(table.header);
    drawn.add_rows(table.rows.iter().map(|row| row.iter().map(|cell| printable(&cell.text))));
    drawn.column_iter_mut().skip(table.text_columns).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    format!("{}\n{}\n", table.title, drawn.trim_fmt())
}
