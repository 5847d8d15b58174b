//! What all of Akimbo's own TOML files share: `format = N`, and errors that name the line.

mod exact;

use std::borrow::Cow;
use std::ops::Range;

use serde::de::DeserializeOwned;
use toml_edit::Document;
use toml_edit::de::Deserializer;
use toml_parser::lexer::TokenKind;

use self::exact::Exact;
use super::limits;
use crate::{Error, Result, Topic};

/// Parses a `kind` of file, such as "body file", whose `format` must lie between 1 and `newest`.
/// `T` must accept a `format` key.
pub fn parse<T: DeserializeOwned>(text: &str, kind: &str, newest: i64) -> Result<T> {
    limits::at_most(text.len(), limits::TOML_BYTES, "bytes")?;
    let text = &*with_line_feeds(text);
    deserialize(document(text, kind, newest)?)
        .map_err(|error| fault(text, kind, error.message(), error.span()).with_source(error))
}

/// The document, if its syntax and its `format` are right.
fn document(text: &str, kind: &str, newest: i64) -> Result<Document<String>> {
    let document = Document::parse(text.to_owned()).map_err(|error| {
        let pasted = error.span().and_then(|span| Some((span.start, lookalike(text, span.start)?)));
        let Some((at, (name, plain))) = pasted else {
            return fault(text, kind, error.message(), error.span()).with_source(error);
        };
        Error::new(invalid(kind, &format!("the line has {name}")), format!("replace it with {plain}"))
            .at_line(line_of(text, at))
    })?;
    match document.get("format").and_then(toml_edit::Item::as_integer) {
        Some(format) if (1..=newest).contains(&format) => {}
        Some(format) if format > newest => {
            let cause = format!("this {kind} has format {format}, and this Akimbo reads up to {newest}");
            return Err(Error::unsupported(cause, "upgrade Akimbo"));
        }
        _ => {
            let cause = format!("this {kind} does not give its format as a whole number, without quotes");
            return Err(Error::new(cause, format!("make `format = {newest}` its first line")));
        }
    }
    Ok(document)
}

/// The parser's or serde's `message`, for someone who edits the file.
fn fault(text: &str, kind: &str, message: &str, span: Option<Range<usize>>) -> Error {
    // Serde speaks of Rust's types.
    let plain = [("f32", "a number"), ("usize", "a whole number"), ("a sequence", "a list in [ ]")];
    let message = plain.iter().fold(message.to_owned(), |message, (rust, words)| {
        message.replace(&format!("expected {rust}"), &format!("expected {words}"))
    });
    let error = Error::new(
        invalid(kind, &message.trim().replace('\n', ", ")),
        nearest(&message).unwrap_or_else(|| {
            format!("correct it; docs/animator/formats.md leads to an example of a {kind}")
        }),
    );
    match span {
        Some(span) => error.at_line(line_of(text, span.start)),
        None => error,
    }
}

fn invalid(kind: &str, why: &str) -> String {
    format!("this is not a valid {kind}: {why}")
}

/// The values of a document, none of which is passed over.
pub fn deserialize<T: DeserializeOwned>(
    document: impl Into<Deserializer>,
) -> Result<T, toml_edit::de::Error> {
    T::deserialize(Exact(document.into()))
}

/// On the line of a byte, a character that a web page or a word processor has put in place of a plain one; and that
/// plain one. The parser's message would point at something that looks right. In a string or a comment, it is harmless.
fn lookalike(text: &str, byte: usize) -> Option<(&'static str, &'static str)> {
    let start = text.get(..byte)?.rfind('\n').map_or(0, |feed| feed + 1);
    let line = start..start + text[start..].lines().next()?.len();
    let bare = toml_parser::Source::new(text).lex().filter(|token| token.kind() == TokenKind::Atom);
    let spans = bare.map(|token| token.span()).filter(|span| line.contains(&span.start()));
    spans.flat_map(|span| text[span.start()..span.end()].chars()).find_map(|letter| match letter {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some(("a no-break space", "a plain space")),
        '“' | '”' | '„' | '‘' | '’' => Some(("a curly quote", "a straight one, \"")),
        '−' | '–' => Some(("a typesetter's dash", "a plain minus, -")),
        _ => None,
    })
}

/// "Did you mean", from serde's list of the keys or words that it expected.
fn nearest(message: &str) -> Option<String> {
    let rest =
        ["unknown field ", "unknown variant "].iter().find_map(|start| Some(message.split_once(start)?.1))?;
    let mut quoted = rest.split('`').skip(1).step_by(2);
    let unknown = Error::unknown("key", quoted.next()?, quoted);
    (unknown.topic() == Some(&Topic::Misspelling)).then(|| unknown.remedy().to_owned())
}

/// TOML knows LF and CRLF, and old Macs end a line with CR. Every byte keeps its place.
pub(super) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\n') { text.into() } else { text.replace('\r', "\n").into() }
}

/// The line, counted from 1, on which a byte of `text` stands.
pub fn line_of(text: &str, byte: usize) -> usize {
    1 + text.bytes().take(byte).filter(|&byte| byte == b'\n').count()
}

/// sRGB, written as `"#rrggbb"`.
#[derive(serde::Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Color(pub [u8; 3]);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits =
            text.trim().strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, srgb @ ..] =
            number.ok_or_else(|| format!("`{text}` is not a colour of the form \"#rrggbb\""))?.to_be_bytes();
        Ok(Self(srgb))
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    fn message(line: &str) -> String {
        parse::<serde::de::IgnoredAny>(&format!("format = 1\n{line}\n"), "body file", 1)
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn a_list_that_is_too_long_is_refused_at_any_depth() {
        #[derive(Debug, serde::Deserialize)]
        #[expect(dead_code, reason = "only the reading is tested")]
        enum Form {
            Line([f32; 2]),
            Box { size: Option<serde_spanned::Spanned<glam::Vec2>> },
        }
        type File = std::collections::BTreeMap<String, Vec<Form>>;
        let read = |form: &str| {
            let document = toml_edit::Document::parse(format!("forms = [{form}]")).unwrap();
            super::deserialize::<File>(document)
        };
        for form in ["{ Line = [0, 0.75] }", "{ Box = { size = [0, 0.75] } }"] {
            read(form).unwrap();
            let error = read(&form.replace('.', ",")).unwrap_err();
            assert!(error.message().contains("decimal comma"), "{error}");
        }
    }

    #[test]
    fn a_pasted_lookalike_is_named_unless_it_is_in_quotes_or_a_comment() {
        assert!(message("height\u{a0}= 1").contains("no-break space"));
        assert!(message("height =\u{a0}1").contains("no-break space"));
        assert!(message("name = “Ada”").contains("curly quote"));
        assert!(message("height = −1").contains("dash"));
        assert!(!message("name = \"Ada’s\" 1 # it’s wrong").contains("curly quote"));
        assert!(!message(r#"name = "\"Ada’s" 1"#).contains("curly quote"));
        assert!(!message("why = '''\nAda’s''' 1").contains("curly quote"));
    }
}
