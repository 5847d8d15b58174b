//! One frame of the Live workspace: its panels, the house, and what is drawn over it.

use akimbo_core::Result;
use akimbo_life::time::TICKS_PER_MINUTE;
use akimbo_life::{Target, Venue};
use akimbo_render::{OVER_FLOOR, Piece};
use akimbo_stage::lot_camera;
use akimbo_stage::scenery::placement;
use egui::{Align2, Color32, Panel, Ui, vec2};
use glam::{Vec3, Vec4};

use super::album::AlbumPanel;
use super::build::Builder;
use super::game::{Game, level_colour};
use super::household::Page;
use super::menu::Popup;
use super::move_in::MoveInDialog;
use super::thumbnails::Thumbnails;
use super::town::TownView;
use super::why::Why;
use super::{LotView, upright};
use crate::{Pane, Studio, theme, widgets};

const HINT: &str = "Click anything for its menu  ·  Drag to pan  ·  Right-drag to orbit  ·  Wheel to zoom";
/// Of the view in a window of the usual size.
const ASPECT: f32 = 1.55;
/// How long news stays over the house, in game minutes, and how many lines of it.
const NEWS: (u32, usize) = (12, 3);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Play,
    Build,
    Town,
}

pub(super) struct Play {
    pub game: Game,
    pub view: LotView,
    pub aspect: f32,
    pub follows: bool,
    pub mode: Mode,
    /// Where the household was on the last frame.
    venue: Venue,
    pub town: TownView,
    pub builder: Builder,
    pub page: Page,
    pub why: Why,
    pub popup: Option<Popup>,
    pub move_in: Option<MoveInDialog>,
    pub dragged_autonomy: Option<f32>,
    pub thumbnails: Thumbnails,
    pub album: AlbumPanel,
    #[cfg(feature = "audio")]
    voices: super::voices::Voices,
}

pub(super) fn tint(colour: Color32) -> Vec4 {
    colour.to_normalized_gamma_f32().into()
}

impl Play {
    pub fn new(game: Game) -> Self {
        Self {
            view: LotView::new(lot_camera(&game.world.lot, ASPECT)),
            venue: game.world.venue,
            game,
            aspect: ASPECT,
            follows: false,
            mode: Mode::Play,
            town: TownView::default(),
            builder: Builder::default(),
            page: Page::default(),
            why: Why::default(),
            popup: None,
            move_in: None,
            dragged_autonomy: None,
            thumbnails: Thumbnails::default(),
            album: AlbumPanel::default(),
            #[cfg(feature = "audio")]
            voices: Default::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio) -> Result<()> {
        if std::mem::take(&mut studio.is_moving_in) {
            self.move_in = Some(MoveInDialog::default());
        }
        let game = &mut self.game;
        if !game.clock.is_paused && self.move_in.is_none() && !studio.dialogs.is_busy() && !studio.is_closing
        {
            game.clock.advance(&mut game.world, ui.input(|input| input.stable_dt));
            ui.ctx().request_repaint();
        }
        if game.sim().is_none() {
            game.choose_next();
        }
        if std::mem::replace(&mut self.venue, game.world.venue) != game.world.venue {
            game.stage.change_lot(&game.world);
            (self.view.camera, self.popup) = (lot_camera(&game.world.lot, self.aspect), None);
        }
        game.stage.animator.update(&game.world, game.clock.between);
        game.stage.take_faults().iter().for_each(|fault| studio.messages.warn(fault.summary()));

        let bar = theme::panel().inner_margin(egui::Margin::symmetric(10, 0));
        theme::fixed(Panel::top("toolbar"), 38.0).frame(bar).show(ui, |ui| self.toolbar(ui, studio));
        theme::fixed(Panel::right("side"), 312.0).show(ui, |ui| match self.mode {
            Mode::Play => self.household(ui, studio),
            Mode::Build => self.shop(ui, studio),
            Mode::Town => self.town_panel(ui, studio),
        });
        if self.mode == Mode::Town {
            theme::stage().show(ui, |ui| self.town_map(ui, studio));
        } else {
            theme::stage().show(ui, |ui| self.house(ui, studio)).inner?;
        }
        self.move_in.take_if(|move_in| move_in.show(ui.ctx(), &mut self.game, &mut self.thumbnails, studio));
        self.album.update(&mut self.game, self.view.camera, studio)?;
        #[cfg(feature = "audio")]
        self.voices.update(&self.game.world, !self.game.clock.is_paused && self.game.clock.speed == 1)?;
        self.thumbnails.draw_wanted(ui, &mut studio.graphics)
    }

    fn house(&mut self, ui: &mut Ui, studio: &mut Studio) -> Result<()> {
        self.view.left_pans = self.mode != Mode::Build || !self.builder.drags();
        self.follows &= !self.view.walk(ui);
        self.view.confine(self.game.world.lot.size.as_vec2());
        let pane = self.view.show_at(ui, ui.available_rect_before_wrap(), "House");
        (self.aspect, self.follows) = (pane.aspect(), self.follows && !self.view.is_panning(&pane));
        if let Some(head) = self.game.chosen.and_then(|id| self.game.head(id)).filter(|_| self.follows) {
            self.view.follow(&pane, head.with_y(0.9));
        }

        let mut signs = self.marker();
        let caption = if self.mode == Mode::Build {
            self.popup = None;
            self.builder.work(&pane, &mut self.game, studio, &mut signs)
        } else {
            studio.messages.hint(HINT);
            let target = self.point(ui, &pane, studio);
            signs.extend(target.and_then(|target| highlight(&mut self.game, target)));
            let name = target.filter(|_| self.popup.is_none()).and_then(|target| self.game.name_of(target));
            name.map(|name| (widgets::capitalised(name), theme::TEXT))
        };

        let Game { world, stage, clock, .. } = &mut self.game;
        stage.scenery.grid = self.mode == Mode::Build;
        let mut scene = stage.scene(world, clock.between, pane.camera)?;
        scene.props.extend(signs);
        self.view.draw(ui, &mut studio.graphics, &pane, &scene)?;

        if self.mode != Mode::Build {
            self.queue(ui, &pane, studio);
        }
        self.captions(&pane);
        if let Some(((text, colour), at)) = caption.zip(pane.response.hover_pos()) {
            widgets::tag(&pane.painter, at + vec2(16.0, 18.0), Align2::LEFT_TOP, &text, colour);
        }
        Ok(())
    }

    /// Over the chosen Sim, in the colour of its mood.
    fn marker(&mut self) -> Vec<Piece> {
        let Some((sim, head)) = self.game.sim().and_then(|sim| Some((sim, self.game.head(sim.id)?))) else {
            return Vec::new();
        };
        let (colour, size) = (level_colour(sim.mood), (self.view.camera.distance / 19.0).max(0.7));
        let bob = 0.04 * (0.3 * ((self.game.world.tick % 10_000) as f32 + self.game.clock.between)).sin();
        let place = upright(head + Vec3::Y * (0.1 + bob), 0.0, size);
        vec![Piece::sign(&self.game.stage.scenery.models.get("marker").still, place, tint(colour))]
    }

    fn captions(&self, pane: &Pane) {
        let (world, clock) = (&self.game.world, &self.game.clock);
        let latest = world.news.iter().rev().take(NEWS.1);
        let recent = latest.filter(|news| world.tick - news.tick < NEWS.0 * TICKS_PER_MINUTE);
        for (line, news) in recent.enumerate() {
            pane.tag(Align2::LEFT_BOTTOM, [10.0, 10.0 + 26.0 * line as f32], &news.text, theme::TEXT);
        }
        let wishes = world.wishes().into_iter().filter(|wish| wish.wanted >= 0.5).map(|wish| {
            let label = world.catalogue[wish.motive].label.to_lowercase();
            format!("It wants {:.0} to {label}, and has {}.", wish.wanted, wish.has)
        });
        let away = (world.venue != Venue::Home).then(|| world.lot.name.clone());
        for (line, text) in away.into_iter().chain(wishes).enumerate() {
            pane.tag(Align2::RIGHT_TOP, [10.0, 12.0 + 26.0 * line as f32], &text, theme::TEXT);
        }
        if clock.is_paused || clock.is_skipping(world) {
            let state = if clock.is_paused { "Paused" } else { "All are asleep or away, so time flies." };
            pane.tag(Align2::CENTER_TOP, [0.0, 12.0], state, theme::GOLD);
        }
    }
}

/// An object brightened, or a ring on the floor.
pub(super) fn highlight(game: &mut Game, target: Target) -> Option<Piece> {
    let Game { world, stage, .. } = game;
    let (under, radius) = match target {
        Target::Object(id) => {
            let object = world.lot.object(id)?;
            let model = stage.scenery.models.of(&world.catalogue[object.kind]);
            let piece = Piece::new(&model.still, stage.animator.shift(id) * placement(world, object));
            return Some(Piece { highlight: 1.0, casts_shadow: false, ..piece });
        }
        Target::Sim(id) => {
            (stage.animator.sims().find(|sim| sim.id == id)?.figure.placement.translation.into(), 0.5)
        }
        Target::Spot(point) => (Vec3::new(point.x, 0.0, point.y), 0.2),
        Target::Own => return None,
    };
    let place = upright(Vec3::with_y(under, OVER_FLOOR), 0.0, radius);
    Some(Piece::sign(&stage.scenery.models.get("ring").still, place, Vec4::ONE))
}
