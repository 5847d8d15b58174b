//! Challenges: a question, and the runs that answer it. No answer is written down; each is found by playing.

use akimbo_core::{Error, Result};
use serde::Deserialize;

use super::home::Size;
use super::{Kit, Order, Recipe, Run, Scene};
use crate::think::Kind;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Challenge {
    pub title: String,
    pub question: String,
    /// Shown with the verdict.
    pub lesson: String,
    /// Its `tick` is when the measure is taken.
    pub run: Recipe,
    pub ask: Ask,
    /// Left out where a measure is asked, they are the four brains.
    #[serde(default)]
    choices: Vec<Answer>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    label: String,
    /// Given at the start.
    #[serde(default)]
    orders: Vec<Order>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    Least(Metric),
    Most(Metric),
    /// The first choice at which the measure is 0.
    FirstWithout(Metric),
    /// The choice whose label is what the main character is then about.
    Activity,
    /// The part of the brains that grows most with this need.
    Growth(String),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Distress,
    BackAndForths,
    Deaths,
    /// In the hero's plan.
    Fights,
}

/// What became of one choice.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What was measured, in words. It may be empty.
    pub figure: String,
    pub is_right: bool,
    /// To watch it.
    pub recipe: Recipe,
}

impl Metric {
    fn take(self, scene: &Scene) -> u32 {
        match (self, scene) {
            (Self::Distress, _) => scene.counts().distress,
            (Self::BackAndForths, _) => scene.counts().back_and_forths,
            (Self::Deaths, _) => scene.counts().deaths,
            (Self::Fights, Scene::Heist(heist)) => {
                let steps = heist.hero.course.iter().flat_map(|course| &course.steps);
                steps.filter(|step| step.deed == super::heist::rules::HeroAction::Fight).count() as u32
            }
            (Self::Fights, _) => 0,
        }
    }

    fn words(self, count: u32) -> String {
        let (one, rest) = match self {
            Self::Distress => ("tick", " in distress"),
            Self::BackAndForths => ("back-and-forth", ""),
            Self::Deaths => ("death", ""),
            Self::Fights => ("fight", " planned"),
        };
        format!("{count} {one}{}{rest}", if count == 1 { "" } else { "s" })
    }
}

impl Challenge {
    /// Whether its choices are the four brains.
    pub fn compares_brains(&self) -> bool {
        self.choices.is_empty() && !matches!(self.ask, Ask::Growth(_))
    }

    pub fn labels(&self) -> Vec<String> {
        match self.ask {
            Ask::Growth(_) => Size::PARTS.map(str::to_owned).into(),
            _ if self.compares_brains() => Kind::ALL.map(|kind| kind.to_string()).into(),
            _ => self.choices.iter().map(|choice| choice.label.clone()).collect(),
        }
    }

    fn recipe(&self, choice: usize) -> Recipe {
        if self.compares_brains() {
            return self.run.with_brain(Kind::ALL[choice]);
        }
        let mut recipe = self.run.clone();
        let orders = self.choices.get(choice).into_iter().flat_map(|choice| &choice.orders);
        let end = recipe.orders.partition_point(|(tick, _)| *tick == 0);
        recipe.orders.splice(end..end, orders.map(|order| (0, order.clone())));
        recipe
    }

    /// Plays the runs. There is a finding for each label, and several are right if they tie.
    pub fn judge(&self, kit: &Kit) -> Result<Vec<Finding>> {
        let labels = self.labels();
        let recipes: Vec<Recipe> = (0..labels.len()).map(|choice| self.recipe(choice)).collect();
        let (figures, counts): (Vec<String>, Vec<u32>) = match &self.ask {
            Ask::Least(measure) | Ask::Most(measure) | Ask::FirstWithout(measure) => {
                let count = |recipe| Ok(measure.take(Run::new(kit, recipe)?.scene()));
                let counts = recipes.iter().map(count).collect::<Result<Vec<_>>>()?;
                counts.into_iter().map(|count| (measure.words(count), count)).unzip()
            }
            Ask::Activity => {
                let run = Run::new(kit, &self.run)?;
                let is_it = |label: &String| label.eq_ignore_ascii_case(run.scene().activity());
                labels.iter().map(|label| (String::new(), u32::from(!is_it(label)))).unzip()
            }
            Ask::Growth(need) => {
                let run = Run::new(kit, &self.run)?;
                let Scene::Home(home) = run.scene() else {
                    return Err(Error::new("only the home scene has needs to add", "set `scene = \"home\"`"));
                };
                let [before, after] = home.cost_of(need).map(Size::parts);
                let growth = |(before, after): (usize, usize)| {
                    (format!("{before} → {after}"), after.saturating_sub(before) as u32)
                };
                before.into_iter().zip(after).map(growth).unzip()
            }
        };
        let is_right = |choice: usize| match self.ask {
            Ask::Least(_) => counts.iter().min() == counts.get(choice),
            Ask::Most(_) | Ask::Growth(_) => counts.iter().max() == counts.get(choice),
            Ask::FirstWithout(_) | Ask::Activity => {
                counts.iter().position(|&count| count == 0) == Some(choice)
            }
        };
        let finding = |(choice, (figure, recipe))| Finding { figure, is_right: is_right(choice), recipe };
        Ok(figures.into_iter().zip(recipes).enumerate().map(finding).collect())
    }
}
