//! Reading the catalogue: the built-in files, and then each content folder's.
//!
//! A first pass collects every name, so that any file may refer to any other. A later entry replaces an earlier one
//! of the same name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use akimbo_core::formats::{file, toml};
use akimbo_core::{Access, Error, Result};
use akimbo_house::CATALOGUE;
use akimbo_mind::machine::{Machine, Transition};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_spanned::Spanned;
use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

use super::clips;
use super::source::Source;
use crate::catalogue::{
    Career, Catalogue, Conditions, Emotion, EmotionId, Happening, Interaction, InteractionId, Kind, Manner,
    Moodlet, Motive, Names, RoomPlan, Rule, Section, Skill, Speech, Topic, Trait, Tuning,
};

const KIND: &str = "content file";

/// The files that a catalogue is read from, in order, and what their models may name.
#[derive(Clone, Debug)]
pub struct Content(Vec<Source>, Access);

type Entries<T> = BTreeMap<String, Spanned<T>>;
type Field<T> = fn(&mut File) -> &mut Entries<T>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: i64,
    /// Tags that only lots bear.
    #[serde(rename = "tags")]
    _tags: Vec<String>,
    #[serde(rename = "tuning")]
    _tuning: Option<IgnoredAny>,
    motives: Entries<Motive>,
    objects: Entries<Kind>,
    rooms: Entries<RoomPlan>,
    interactions: Entries<Interaction>,
    careers: Entries<Career>,
    traits: Entries<Trait>,
    skills: Entries<Skill>,
    moodlets: Entries<Moodlet>,
    emotions: Entries<Emotion>,
    manners: Entries<Manner>,
    happenings: Entries<Happening>,
    topics: Entries<Topic>,
    speech: Entries<Speech>,
    rules: Entries<Rule>,
    feelings: Vec<Transition<EmotionId, Conditions>>,
}

impl Content {
    pub fn built_in() -> Self {
        Self(Source::built_in(&CATALOGUE), Access::default())
    }

    /// The built-in catalogue, which is read only once.
    pub fn plain() -> Result<Arc<Catalogue>> {
        static PLAIN: OnceLock<Result<Arc<Catalogue>>> = OnceLock::new();
        PLAIN.get_or_init(|| Self::built_in().load()).clone()
    }

    /// The same with each folder's on top.
    pub fn catalogue(folders: &[PathBuf], access: &Access) -> Result<Arc<Catalogue>> {
        if folders.is_empty() {
            return Self::plain();
        }
        let built_in = Self(Source::built_in(&CATALOGUE), access.clone());
        folders.iter().try_fold(built_in, |content, folder| content.with_folder(folder))?.load()
    }

    /// Adds the TOML files that lie directly in a folder, in order of name.
    pub fn with_folder(mut self, folder: &Path) -> Result<Self> {
        let unreadable = |error| {
            Error::io("this content folder cannot be read", error, "name a folder of TOML files")
                .in_file(folder)
        };
        let entries = std::fs::read_dir(folder).map_err(unreadable)?;
        let mut paths: Vec<PathBuf> =
            entries.map(|entry| Ok(entry?.path())).collect::<Result<_, _>>().map_err(unreadable)?;
        // Hidden files are what editors and other systems leave beside the real ones.
        paths.retain(|path| file::extension(path) == "toml" && !file::stem(path).starts_with('.'));
        paths.sort();
        for path in paths {
            self.0.push(Source::read(&path)?);
        }
        Ok(self)
    }

    /// Adds a file that the program holds.
    pub fn with_text(mut self, name: &str, text: &str) -> Self {
        self.0.push(Source { path: name.into(), text: text.to_owned(), folder: None });
        self
    }

    pub fn load(&self) -> Result<Arc<Catalogue>> {
        let documents = self.0.iter().map(|source| {
            // The reader of whole files words a fault of syntax better, and gives its line.
            Document::parse(source.text.as_str()).map_err(|error| {
                source
                    .parse::<IgnoredAny>(KIND)
                    .err()
                    .unwrap_or_else(|| Error::new(error.message(), "correct it"))
            })
        });
        let documents: Vec<_> = documents.collect::<Result<_>>()?;
        let values = documents.iter().map(|document| document.as_item().clone().into_value().ok());
        let values: Vec<Value> = values.map(|value| value.unwrap_or_else(|| Value::from(false))).collect();
        let names = Arc::new(self.names(&documents, &values)?);
        let mut files: Vec<File> =
            names.in_force(|| self.0.iter().map(|source| source.parse(KIND)).collect::<Result<_>>())?;
        let folders: BTreeSet<&Path> = self.0.iter().filter_map(|source| source.folder.as_deref()).collect();
        let known = clips::known(folders.into_iter())?;
        for ((source, file), value) in self.0.iter().zip(&mut files).zip(&values) {
            check(source, file, &names, &self.1)?;
            clips::check(source, value, false, &known)?;
        }
        let tuning = names.in_force(|| self.tuning(&documents))?;
        let mut version = blake3::Hasher::new();
        for line in self.0.iter().flat_map(|source| source.text.lines()) {
            version.update(line.trim().as_bytes());
        }
        let written = self.0.iter().zip(&files).flat_map(|(source, file)| {
            file.interactions.iter().map(move |(name, entry)| (name.clone(), (source, entry.span().start)))
        });
        let written: BTreeMap<_, _> = written.collect();
        let mut files = Files(files, &names);
        let mut catalogue = Catalogue {
            version: version.finalize().to_hex()[..8].to_owned(),
            motives: files
                .last(Section::Motive, |file| &mut file.motives)
                .map(Option::unwrap_or_default)
                .collect(),
            kinds: files.gather(Section::Kind, |file| &mut file.objects),
            rooms: files.gather(Section::RoomPlan, |file| &mut file.rooms),
            interactions: files.gather(Section::Interaction, |file| &mut file.interactions),
            careers: files.gather(Section::Career, |file| &mut file.careers),
            traits: files.gather(Section::Trait, |file| &mut file.traits),
            skills: files.gather(Section::Skill, |file| &mut file.skills),
            moodlets: files.gather(Section::Moodlet, |file| &mut file.moodlets),
            emotions: files.gather(Section::Emotion, |file| &mut file.emotions),
            manners: files.gather(Section::Manner, |file| &mut file.manners),
            happenings: files.gather(Section::Happening, |file| &mut file.happenings),
            topics: files.gather(Section::Topic, |file| &mut file.topics),
            speech: files.gather(Section::Speech, |file| &mut file.speech),
            rules: files.gather(Section::Rule, |file| &mut file.rules),
            rule_index: Default::default(),
            adverts: Default::default(),
            lasting: Vec::new(),
            warnings: Vec::new(),
            // A folder's transitions come first, so that they win.
            feelings: Machine::new(
                tuning.calm,
                files.0.into_iter().rev().flat_map(|file| file.feelings).collect(),
            ),
            tuning,
            names: names.clone(),
        };
        for (name, (source, byte)) in written {
            let interaction = &catalogue[catalogue.id::<InteractionId>(&name)?];
            interaction
                .grow(&catalogue.tuning.cancel, &catalogue.interactions)
                .map_err(|error| source.blame(error, byte))?;
        }
        catalogue.link()?;
        Ok(Arc::new(catalogue))
    }

    fn names(&self, documents: &[Document<&str>], values: &[Value]) -> Result<Names> {
        let mut names = Names::default();
        for ((source, document), value) in self.0.iter().zip(documents).zip(values) {
            let mut declare = |section, name: &str| {
                names.declare(section, name).map_err(|error| error.in_file(&source.path))
            };
            for &section in Section::ALL {
                let implied = match section {
                    Section::Trait => Some(Section::Motive),
                    Section::Kind | Section::Interaction | Section::Topic => Some(Section::Tag),
                    _ => None,
                };
                let entries = document.get(section.key()).and_then(Item::as_table_like);
                for (name, _) in entries.into_iter().flat_map(TableLike::iter) {
                    implied.into_iter().chain([section]).try_for_each(|section| declare(section, name))?;
                }
            }
            tags(value).into_iter().try_for_each(|tag| declare(Section::Tag, tag))?;
        }
        Ok(names)
    }

    /// The first file with a tuning gives it whole, and later ones replace single keys.
    fn tuning(&self, documents: &[Document<&str>]) -> Result<Tuning> {
        let (mut merged, mut is_first) = (DocumentMut::new(), true);
        let fault = |error: toml_edit::de::Error| {
            let cause = format!("this tuning is not valid: {}", error.message());
            Error::new(cause, "correct it; docs/modder/modding.md lists the keys")
        };
        let read = |merged: &DocumentMut| toml::deserialize::<Tuning>(merged.clone()).map_err(fault);
        for (source, document) in self.0.iter().zip(documents) {
            let Some(table) = document.get("tuning").and_then(Item::as_table_like) else { continue };
            for (key, item) in table.iter() {
                merged[key] = item.clone();
                if !is_first && source.folder.is_some() {
                    let byte = table.key(key).and_then(|key| key.span()).map_or(0, |span| span.start);
                    read(&merged).map_err(|error| source.blame(error, byte))?;
                }
            }
            is_first = false;
        }
        read(&merged)
    }
}

struct Files<'a>(Vec<File>, &'a Names);

impl Files<'_> {
    /// The last entry of each name in a section, in the order of their ids.
    fn last<T>(&mut self, section: Section, of: Field<T>) -> impl Iterator<Item = Option<T>> {
        let mut all: Entries<T> = self.0.iter_mut().flat_map(|file| std::mem::take(of(file))).collect();
        self.1.of(section).iter().map(move |name| all.remove(name).map(Spanned::into_inner))
    }

    /// The same, of a section in which every name has an entry.
    fn gather<T>(&mut self, section: Section, of: Field<T>) -> Vec<T> {
        self.last(section, of).flatten().collect()
    }
}

/// The words of every `tags` list, at any depth.
fn tags(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(list) => list.iter().flat_map(tags).collect(),
        Value::InlineTable(table) => {
            let own =
                table.get("tags").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
            own.chain(table.iter().flat_map(|(_, value)| tags(value))).collect()
        }
        _ => Vec::new(),
    }
}

/// What the types alone cannot refuse.
fn check(source: &Source, file: &mut File, names: &Names, access: &Access) -> Result<()> {
    for (name, kind) in &mut file.objects {
        let (byte, kind) = (kind.span().start, kind.get_mut());
        kind.folder.clone_from(&source.folder);
        kind.check().map_err(|error| source.blame(error, byte))?;
        // Tests hold the built-in models, which would take a while to build on every start.
        if let Some(folder) = &source.folder {
            let model = if kind.model.is_empty() { name } else { &kind.model };
            super::library()?
                .model(model, Some((folder, access)))
                .map_err(|error| if error.file().is_none() { source.blame(error, byte) } else { error })?;
        }
    }
    let line_ends: Vec<usize> = source.text.match_indices('\n').map(|(byte, _)| byte).collect();
    for rule in file.rules.values_mut() {
        let line = 1 + line_ends.partition_point(|&end| end < rule.span().start);
        rule.get_mut().place = format!("{}, line {line}", source.path.display());
    }
    for interaction in file.interactions.values() {
        interaction.get_ref().check().map_err(|error| source.blame(error, interaction.span().start))?;
    }
    if let Some((name, motive)) =
        file.motives.iter().find(|(name, _)| names.of(Section::Trait).contains(name))
    {
        let cause = format!("the trait `{name}` already adds a motive of this name");
        return Err(source.blame(Error::new(cause, "rename one of them"), motive.span().start));
    }
    Ok(())
}
