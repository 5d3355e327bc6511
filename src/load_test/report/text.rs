//! The report for a terminal. The verdict comes last, where the eye lands.

use comfy_table::{CellAlignment, presets};

use super::Report;
use super::figures::Table;
use crate::text::printable;

pub fn render(report: &Report) -> String {
    let tables = [report.workload_table()].into_iter().chain(report.comparison_tables()).chain(report.error_table());
    let mut lines: Vec<String> = tables.map(draw).collect();
    for finding in &report.findings {
        lines.push(finding.heading());
        lines.extend(finding.examples.iter().map(|example| format!("  {}", printable(example))));
    }
    lines.extend(report.notes.iter().cloned());
    lines.extend([report.outcomes_sentence(), report.headline()]);
    lines.join("\n")
}

fn draw(table: Table) -> String {
    let mut drawn = comfy_table::Table::new();
    drawn.load_style(presets::NOTHING).set_header(table.header);
    drawn.add_rows(table.rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
    drawn.column_iter_mut().skip(table.text_columns).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    format!("{}\n{}\n", table.title, drawn.trim_fmt())
}
