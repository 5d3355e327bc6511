//! The page's charts, as inline SVG. No text of the user's goes into them.

use anyhow::Result;
use plotters::prelude::*;

use super::figures::{clients, whole};
use crate::load_test::compare::{Contender, Standing};
use crate::load_test::samples::Interval;

const WIDTH: u32 = 920;
const FONT: (&str, u32) = ("sans-serif", 16);
const OWN: RGBColor = RGBColor(0x1f, 0x66, 0xc1);
const PEER: RGBColor = RGBColor(0xa3, 0xab, 0xb5);
const GRID: RGBColor = RGBColor(0xe3, 0xe6, 0xea);
const BAR_HEIGHT: u32 = 24;

/// Calls a second as the load went on. An outage shows as a trough.
pub fn timeline(intervals: &[Interval]) -> Result<Option<String>> {
    let [_, .., last] = intervals else { return Ok(None) };
    let top = intervals.iter().map(|interval| interval.calls_per_second).fold(1.0, f64::max);
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (WIDTH, 240)).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(16)
            .x_label_area_size(24)
            .y_label_area_size(64)
            .build_cartesian_2d(0.0..last.until_second, 0.0..top * 1.05)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style(FONT)
            .x_label_formatter(&|second| format!("{} s", (second * 100.0).round() / 100.0))
            .y_labels(6)
            .y_label_formatter(&|rate| whole(*rate))
            .draw()?;
        let points = intervals.iter().map(|interval| (interval.until_second, interval.calls_per_second));
        chart.draw_series(LineSeries::new(points, OWN.stroke_width(2)))?;
    }
    Ok(Some(svg))
}

/// A panel of bars for each client count, side by side and on one scale.
pub fn throughput(standings: &[Standing]) -> Result<Option<String>> {
    let Some(Standing { contenders, .. }) = standings.first() else { return Ok(None) };
    let rate = |contender: &Contender| contender.speed.calls_per_second;
    let top = standings.iter().flat_map(|standing| &standing.contenders).map(rate).fold(1.0, f64::max);
    let rows = contenders.len() as f64;
    let beside = |row: usize| rows - row as f64 - 0.5;
    let label = |text: String| Text::new(text, (6, -6), FONT);

    let mut svg = String::new();
    {
        let height = BAR_HEIGHT * (contenders.len() as u32 + 1);
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        let (names, panels) = area.split_horizontally(110);
        let (_, names) = names.split_vertically(BAR_HEIGHT);
        ChartBuilder::on(&names).build_cartesian_2d(0.0..1.0, 0.0..rows)?.draw_series(
            (contenders.iter().enumerate())
                .map(|(row, it)| EmptyElement::at((0.0, beside(row))) + label(it.name.into())),
        )?;
        for (panel, standing) in panels.split_evenly((1, standings.len())).iter().zip(standings) {
            let (heading, panel) = panel.split_vertically(BAR_HEIGHT);
            heading.draw(&Text::new(clients(standing.clients), (0, 4), FONT.into_font().style(FontStyle::Bold)))?;
            // The room past the longest bar is for its figure.
            let mut chart = ChartBuilder::on(&panel).build_cartesian_2d(0.0..top * 1.35, 0.0..rows)?;
            let bars = || standing.contenders.iter().enumerate().map(|(row, contender)| (beside(row), contender));
            chart.draw_series(bars().map(|(y, it)| {
                Rectangle::new([(0.0, y - 0.35), (rate(it), y + 0.35)], if it.is_peer { PEER } else { OWN }.filled())
            }))?;
            chart.draw_series(bars().map(|(y, it)| EmptyElement::at((rate(it), y)) + label(whole(rate(it)))))?;
        }
    }
    Ok(Some(svg))
}
