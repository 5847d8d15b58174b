//! Which bodies an edit is for.

use crate::body::{Body, Character};

/// The bodies that an [`Edit`](crate::contact::Edit) is for. All others play as they would without it.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Scope {
    /// Every body.
    #[default]
    All,
    /// Those that wear this garment: one of the wardrobe, or a file by its name without the extension.
    Garment(String),
    /// Those whose slider is past one end of a range.
    Slider {
        /// The slider's.
        name: String,
        /// The edit has no weight up to the first value, and all from the second on. They may run up or down.
        range: [f32; 2],
    },
}

impl Scope {
    /// The shares of the way from a slider's default to a body's value between which a proposed fade may start.
    const STARTS: [f32; 2] = [0.3, 0.8];

    /// From 0 to 1.
    pub fn weight(&self, body: &Body) -> f32 {
        match self {
            Self::All => 1.0,
            Self::Garment(name) => {
                f32::from(body.worn().iter().any(|worn| worn.name.eq_ignore_ascii_case(name)))
            }
            Self::Slider { name, range: [none, all] } => {
                body.slider(name).map_or(0.0, |value| ((value - none) / (all - none)).clamp(0.0, 1.0))
            }
        }
    }

    /// The name of its slider, if the character has none such.
    pub fn missing_slider(&self, character: &Character) -> Option<&str> {
        let Self::Slider { name, .. } = self else { return None };
        character.slider_names().all(|known| !known.eq_ignore_ascii_case(name)).then_some(name)
    }

    /// For an edit that is made on `body`, and should leave the `others` alone: the slider that best tells it from them, or
    /// else its outermost garment. An edit on the neutral body is for all.
    pub fn proposed(body: &Body, others: &[Body]) -> Self {
        let sliders = body.character().data().sliders.iter().filter_map(|slider| {
            let value = body.moved_slider(&slider.name)?;
            let end = if value > slider.default { slider.max } else { slider.min };
            let extent = (value - slider.default) / (end - slider.default);
            Some((slider, extent * (1.5 - nearest(body, others, &slider.name).min(1.0))))
        });
        // Of equals the first is taken, as the sliders of the whole body come first.
        let best = sliders.reduce(|best, next| if next.1 > best.1 { next } else { best });
        match best {
            Some((slider, _)) => Self::on_slider(body, others, &slider.name),
            None => body
                .worn()
                .last()
                .filter(|_| !body.is_neutral())
                .map_or(Self::All, |worn| Self::Garment(worn.name.clone())),
        }
    }

    /// In full from `body`'s value of a slider on, and if possible not at all at the values of the `others`.
    pub fn on_slider(body: &Body, others: &[Body], name: &str) -> Self {
        let slider = body.character().data().sliders.iter().find(|slider| slider.name == name);
        let (Some(slider), Some(value)) = (slider, body.moved_slider(name)) else { return Self::All };
        let share = nearest(body, others, name).clamp(Self::STARTS[0], Self::STARTS[1]);
        let start = slider.default + (value - slider.default) * share;
        let tidy = Some((start * 100.0).round() / 100.0 + 0.0).filter(|&tidy| tidy != value);
        Self::Slider { name: name.to_owned(), range: [tidy.unwrap_or(start), value] }
    }
}

/// The greatest share of the way from a slider's default to `body`'s value that any of the `others` has gone.
fn nearest(body: &Body, others: &[Body], name: &str) -> f32 {
    let slider = body.character().data().sliders.iter().find(|slider| slider.name == name);
    let away = |body: &Body| Some(body.slider(name)? - slider?.default);
    others.iter().filter_map(|other| Some(away(other)? / away(body)?)).fold(0.0, f32::max)
}
