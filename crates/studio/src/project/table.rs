//! The list of clips. Only the rows in view are drawn, so its length costs little.

use akimbo_core::audit::Finding;
use akimbo_core::formats::source::Source;
use egui::accesskit::Role;
use egui::{Align2, Color32, FontId, Rect, ScrollArea, Sense, Ui, WidgetInfo, vec2};

use super::clips::{ClipList, Row, Status};
use crate::document::BodyId;
use crate::widgets::{self, chip};
use crate::{Studio, theme};

/// Points.
const ROW: f32 = 24.0;
const CELL: f32 = 18.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Filter {
    #[default]
    All,
    Is(Status),
    NoMarkup,
}

const FILTERS: [(Filter, &str); 6] = [
    (Filter::All, "All"),
    (Filter::Is(Status::Faulty), "Faulty"),
    (Filter::Is(Status::Stale), "Stale"),
    (Filter::NoMarkup, "No markup"),
    (Filter::Is(Status::Clean), "Clean"),
    (Filter::Is(Status::Unreadable), "Unreadable"),
];

impl Filter {
    fn passes(self, row: &Row) -> bool {
        match self {
            Self::All => true,
            Self::Is(status) => row.status() == status,
            Self::NoMarkup => row.lacks_markup(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum SortOrder {
    #[default]
    Name,
    Length,
    Markup,
    /// Worst first.
    Result,
}

#[derive(Default)]
pub(super) struct ClipTable {
    search: String,
    filter: Filter,
    order: SortOrder,
    /// The row last stepped to, while it is being opened.
    stepped: Option<Source>,
    /// The place of a row to scroll to.
    wanted: Option<usize>,
    /// The finding to go to once its clip is open.
    visit: Option<(Source, BodyId, f32)>,
}

/// Where a row's parts stand.
struct Columns {
    name: Rect,
    length: Rect,
    markup: Rect,
    result: Rect,
    bodies: Rect,
}

impl Columns {
    fn new(row: Rect, bodies: usize) -> Self {
        let mut name = row.shrink2(vec2(8.0, 0.0));
        let mut cut = |width: f32| {
            let column;
            (name, column) = name.split_left_right_at_x((name.right() - width).max(name.left()));
            column
        };
        let [bodies, result, markup, length] =
            [(CELL * bodies as f32).min(0.3 * row.width()), 92.0, 82.0, 66.0].map(&mut cut);
        Self { name, length, markup, result, bodies }
    }

    fn cell(&self, index: usize, count: usize) -> Rect {
        let width = self.bodies.width() / count as f32;
        let corner = self.bodies.min + vec2(width * index as f32, 0.0);
        Rect::from_min_size(corner, vec2(width, self.bodies.height()))
    }
}

fn write(ui: &Ui, rect: Rect, text: &str, colour: Color32) {
    let galley = widgets::line(ui.painter(), text, 13.5, rect.width() - 8.0);
    ui.painter().galley(rect.left_center() - vec2(0.0, galley.size().y / 2.0), galley, colour);
}

/// The words of a row's columns for its markup and its result.
fn words(row: &Row) -> [(String, Color32); 2] {
    let markup = match &row.info {
        _ if row.unsaved.is_some() => ("unsaved", theme::ACCENT),
        Some(Ok(info)) if info.is_stale => ("stale", theme::GOLD),
        Some(Ok(info)) if info.has_markup => ("yes", theme::TEXT),
        Some(Ok(_)) => ("none", theme::WEAK),
        _ => ("", theme::WEAK),
    };
    let result = match (row.status(), row.faults()) {
        (Status::Unreadable, _) => ("unreadable".into(), theme::FAULT),
        (_, faults @ 1..) => (widgets::counted(faults, "fault"), theme::FAULT),
        (Status::Stale, _) => ("stale".into(), theme::GOLD),
        (Status::Clean, _) if row.warnings() > 0 => {
            (widgets::counted(row.warnings(), "warning"), theme::GOLD)
        }
        (Status::Clean, _) => ("clean".into(), theme::GOOD),
        _ => ("unchecked".into(), theme::WEAK),
    };
    [(markup.0.into(), markup.1), result]
}

impl ClipTable {
    fn rows<'a>(&self, list: &'a ClipList) -> Vec<&'a Row> {
        let is_shown = |row: &&Row| self.filter.passes(row) && widgets::matches(&self.search, &row.name);
        let mut rows: Vec<&Row> = list.rows.iter().filter(is_shown).collect();
        match self.order {
            SortOrder::Name => {}
            SortOrder::Length => {
                rows.sort_by(|a, b| b.duration().unwrap_or(0.0).total_cmp(&a.duration().unwrap_or(0.0)))
            }
            SortOrder::Markup => rows.sort_by_key(|row| {
                (row.unsaved.is_none(), row.status() != Status::Stale, !row.lacks_markup())
            }),
            SortOrder::Result => rows.sort_by_key(|row| (row.status(), std::cmp::Reverse(row.faults()))),
        }
        rows
    }

    /// Opens the clip this many on. Scenes are passed over, as they open in another workspace.
    pub fn step(&mut self, by: isize, list: &ClipList, studio: &mut Studio) {
        let from = self.stepped.as_ref().unwrap_or(studio.document.source());
        let rows: Vec<_> =
            self.rows(list).into_iter().enumerate().filter(|(_, row)| !row.source.is_scene()).collect();
        let at = rows.iter().position(|(_, row)| row.source == *from);
        if let Some(&(place, row)) = rows.get(at.map_or(0, |at| at.saturating_add_signed(by))) {
            (self.stepped, self.wanted) = (Some(row.source.clone()), Some(place));
            studio.document.open_clip(row.source.clone());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, list: &mut ClipList, studio: &mut Studio) {
        if studio.document.busy().is_none() {
            let is_ready = studio.transport.duration() == studio.document.animation().duration();
            if let Some((source, body, time)) = self.visit.take_if(|_| is_ready)
                && source == *studio.document.source()
            {
                studio.document.select(body);
                studio.transport.seek(time);
            }
            self.stepped.take_if(|stepped| stepped == studio.document.source());
        }
        ui.visuals_mut().text_edit_bg_color = Some(theme::PANEL);
        widgets::search(ui, &mut self.search, "Search clips");
        ui.horizontal_wrapped(|ui| {
            for (filter, label) in FILTERS {
                let count = list.rows.iter().filter(|row| filter.passes(row)).count();
                if (count > 0 || filter != Filter::Is(Status::Unreadable) || filter == self.filter)
                    && chip(ui, &format!("{label}  {count}"), filter == self.filter).clicked()
                {
                    self.filter = filter;
                }
            }
            if list.is_paused && ui.button("Go on checking").clicked() {
                list.is_paused = false;
            }
        });
        self.heading(ui, studio);
        let rows = self.rows(list);
        if rows.is_empty() {
            ui.weak(if list.is_listed() { "No clip matches." } else { "Looking for clips…" });
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let always = egui::scroll_area::ScrollBarVisibility::AlwaysVisible;
        let area = ScrollArea::vertical().auto_shrink(false).scroll_bar_visibility(always);
        area.show_rows(ui, ROW, rows.len(), |ui, seen| {
            if let Some(place) = self.wanted.take() {
                let top = ui.max_rect().min + vec2(0.0, ROW * (place as f32 - seen.start as f32));
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, ROW)), None);
            }
            seen.for_each(|place| self.row(ui, rows[place], place, studio));
        });
    }

    fn heading(&mut self, ui: &mut Ui, studio: &Studio) {
        let width = ui.available_width() - ui.spacing().scroll.allocated_width();
        let (rect, bodies) = (ui.allocate_space(vec2(width, ROW)).1, studio.document.bodies());
        let columns = Columns::new(rect, bodies.len());
        let titles = [
            (SortOrder::Name, "Clip", columns.name),
            (SortOrder::Length, "Length", columns.length),
            (SortOrder::Markup, "Markup", columns.markup),
            (SortOrder::Result, "Result", columns.result),
        ];
        for (order, title, rect) in titles {
            let response = ui.interact(rect, ui.make_persistent_id(title), Sense::click());
            response.widget_info(|| {
                WidgetInfo::selected(Role::Button, true, self.order == order, format!("Sort by {title}"))
            });
            let colour = if self.order == order || response.hovered() { theme::TEXT } else { theme::WEAK };
            write(ui, rect, &format!("{title}{}", if self.order == order { " ▾" } else { "" }), colour);
            if response.clicked() {
                self.order = order;
            }
        }
        for (index, test) in bodies.iter().enumerate() {
            let cell = columns.cell(index, bodies.len());
            let font = FontId::monospace(11.5);
            ui.painter_at(cell).text(cell.center(), Align2::CENTER_CENTER, index + 1, font, theme::WEAK);
            ui.interact(cell, ui.make_persistent_id(index), Sense::hover()).on_hover_text(&test.name);
        }
        ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, theme::LINE));
    }

    fn row(&mut self, ui: &mut Ui, row: &Row, place: usize, studio: &mut Studio) {
        let (rect, mut response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
        let is_open = row.source == *self.stepped.as_ref().unwrap_or(studio.document.source());
        let ([markup, result], bodies) = (words(row), studio.document.bodies());
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, is_open, format!("{}: {}", row.name, result.0))
        });
        let stripe = if place % 2 == 1 { Color32::from_white_alpha(5) } else { Color32::TRANSPARENT };
        let fill = if is_open {
            theme::CHOSEN.gamma_multiply(0.6)
        } else if response.hovered() {
            theme::RAISED
        } else {
            stripe
        };
        ui.painter().rect_filled(rect, 3, fill);
        let columns = Columns::new(rect, bodies.len());
        write(ui, columns.name, &row.name, theme::TEXT);
        let length = row.duration().map(|seconds| format!("{seconds:.1} s")).unwrap_or_default();
        write(ui, columns.length, &length, theme::WEAK);
        write(ui, columns.markup, &markup.0, markup.1);
        write(ui, columns.result, &result.0, result.1);

        let mut pointed = None;
        // A scene has its own cast.
        let by_body = row.findings.iter().filter(|_| !row.source.is_scene()).flatten();
        for (index, (findings, test)) in by_body.zip(bodies).enumerate() {
            let (cell, worst) = (columns.cell(index, bodies.len()), worst(findings));
            let colour = match worst.map(|finding| finding.kind.is_fault()) {
                Some(true) => theme::FAULT,
                Some(false) => theme::GOLD.gamma_multiply(0.55),
                None => theme::GOOD.gamma_multiply(0.3),
            };
            ui.painter().rect_filled(cell.shrink2(vec2(1.5, 4.5)), 2, colour);
            if response.hover_pos().is_some_and(|at| cell.contains(at)) {
                pointed = Some((test, worst));
            }
        }
        if let Some((test, worst)) = pointed {
            let verdict = worst
                .map_or("clean".into(), |finding| format!("{} at {:.2} s", finding.describe(), finding.time));
            response = response.on_hover_text_at_pointer(format!("{}: {verdict}", test.name));
        } else if let Some(Err(error)) = &row.info {
            response = response.on_hover_text_at_pointer(error.to_string());
        }
        if response.clicked() {
            self.visit = pointed.map(|(test, worst)| {
                (row.source.clone(), test.id, worst.map_or(0.0, |finding| finding.time))
            });
            self.stepped = None;
            studio.document.open_clip(row.source.clone());
        }
        if response.double_clicked() && !row.source.is_scene() {
            studio.go_to("Markup");
        }
    }
}

fn worst(findings: &[Finding]) -> Option<&Finding> {
    findings.iter().max_by(|a, b| a.kind.is_fault().cmp(&b.kind.is_fault()).then(a.mm.total_cmp(&b.mm)))
}
