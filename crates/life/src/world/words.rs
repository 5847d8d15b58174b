//! Acts as sentences.

use crate::{Cause, Choice, PhaseKind, Presence, Sim, State, Target};

impl State {
    /// Such as "use the toilet", or "hug Mei".
    pub fn phrase(&self, choice: Choice) -> String {
        let interaction = &self.catalogue[choice.interaction];
        let target = match choice.target {
            Target::Sim(id) => self.sim(id).map(|other| other.name().to_owned()),
            target => target.on(&self.lot).map(|object| uncapitalised(&self.catalogue[object.kind].label)),
        };
        // A loose thing is off the lot once it is in the hand, and the interaction's tag is all that names it.
        let tag = || interaction.on.map(|tag| self.catalogue.name(tag).replace('-', " "));
        let target = target.or_else(tag).unwrap_or_default();
        match &interaction.phrase {
            Some(phrase) => phrase.replace("{target}", &target),
            None if interaction.social => format!("{} with {target}", uncapitalised(&interaction.label)),
            None => uncapitalised(&interaction.label),
        }
    }

    /// Such as "Mei is using the toilet". The partner in another's act has that one's sentence.
    pub fn sentence(&self, sim: &Sim) -> String {
        let name = sim.name();
        match (&sim.act, sim.person.career) {
            (_, Some(career)) if sim.presence == Presence::Working => match sim.person.age {
                crate::Age::Adult => format!("{name} is at work"),
                crate::Age::Child => format!("{name} is at {}", uncapitalised(&self.catalogue[career].label)),
            },
            (Some(act), _) if act.cause == Cause::Partner => {
                self.doing(self.leader(sim), Choice { target: Target::Sim(sim.id), ..act.choice })
            }
            (Some(act), _) if act.failing => format!("{name} cannot {}", self.phrase(act.choice)),
            (Some(act), _) => self.doing(sim, act.choice),
            (None, _) => format!("{name} is wondering what to do"),
        }
    }

    fn doing(&self, sim: &Sim, choice: Choice) -> String {
        let act = sim.act.as_ref();
        let phrase =
            act.and_then(|act| act.phrase.as_deref()).map_or_else(|| self.phrase(choice), str::to_owned);
        let is_on_the_way = sim.phase.kind == PhaseKind::Walk && act.is_some_and(|act| !act.has_begun);
        match is_on_the_way && !phrase.starts_with("go ") {
            true => format!("{} is going to {phrase}", sim.name()),
            false => format!("{} is {}", sim.name(), progressive(&phrase)),
        }
    }
}

/// A word in capitals, such as TV, keeps them.
pub(crate) fn uncapitalised(words: &str) -> String {
    let mut letters = words.chars();
    match letters.next() {
        Some(first) if !letters.as_str().starts_with(char::is_uppercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => words.to_owned(),
    }
}

/// Gives the English verb that starts a phrase its "-ing". Any other first word stays.
fn progressive(phrase: &str) -> String {
    let (verb, rest) = phrase.split_at(phrase.find(' ').unwrap_or(phrase.len()));
    let is_vowel = |letter: &u8| b"aeiou".contains(letter);
    let sounds = verb.replace("qu", "q").into_bytes();
    let stem = match sounds[..] {
        _ if verb.is_empty() || !verb.bytes().all(|letter| letter.is_ascii_lowercase()) => {
            return phrase.to_owned();
        }
        [.., b'i', b'e'] => format!("{}y", &verb[..verb.len() - 2]),
        [_, .., before, b'e'] if before != b'e' => verb[..verb.len() - 1].to_owned(),
        [.., vowel, last]
            if is_vowel(&vowel)
                && !b"wxy".contains(&last)
                && sounds.iter().filter(|it| is_vowel(it)).count() == 1 =>
        {
            format!("{verb}{}", char::from(last))
        }
        _ => verb.to_owned(),
    };
    format!("{stem}ing{rest}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn verbs_take_their_endings_and_other_words_stay() {
        let verbs = [
            "use the toilet",
            "sit",
            "quit work",
            "lie down",
            "see off",
            "be",
            "go home",
            "listen",
            "play",
            "read",
            "料理 する",
            "",
        ];
        assert_eq!(
            verbs.map(super::progressive).join(", "),
            "using the toilet, sitting, quitting work, lying down, seeing off, being, going home, listening, playing, reading, 料理 する, "
        );
    }
}
