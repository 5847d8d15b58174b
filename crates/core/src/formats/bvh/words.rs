//! The text of a BVH file as words and lines, counted for error messages.

use crate::Error;

pub(super) struct Words<'a> {
    rest: &'a str,
    /// Of the last word or line taken, from 1.
    line: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        // Some tools pad a file with NULs, or end it with the DOS end-of-file mark.
        Self { rest: text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']), line: 1 }
    }

    /// The next word. A brace is a word even where no space sets it apart.
    pub fn word(&mut self) -> Option<&'a str> {
        self.skip_space();
        let end = self.rest.find(|letter: char| letter.is_whitespace() || "{}".contains(letter));
        let length = if self.rest.starts_with(['{', '}']) { 1 } else { end.unwrap_or(self.rest.len()) };
        self.take(length)
    }

    /// The next word if it starts with `start` in any letter case. Only that start is taken.
    pub fn accept(&mut self, start: &str) -> bool {
        self.skip_space();
        let fits = self.rest.get(..start.len()).is_some_and(|word| word.eq_ignore_ascii_case(start));
        fits && self.take(start.len()).is_some()
    }

    /// A name, which may hold spaces: what is left of the line, up to a brace.
    pub fn name(&mut self) -> &'a str {
        self.take(self.rest.find(['\n', '\r', '{']).unwrap_or(self.rest.len())).unwrap_or_default().trim()
    }

    /// The next line that is not blank.
    pub fn line(&mut self) -> Option<&'a str> {
        self.skip_space();
        self.take(
            self.rest.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(self.rest.len()),
        )
    }

    pub fn is_done(&self) -> bool {
        self.rest.trim_start().is_empty()
    }

    /// An error on the line of the last word taken.
    pub fn error(&self, cause: impl Into<String>, remedy: &str) -> Error {
        self.here(Error::new(cause, remedy))
    }

    pub fn here(&self, error: Error) -> Error {
        error.at_line(self.line)
    }

    /// The next word, as the number that `what` needs.
    pub fn number(&mut self, what: &str) -> Result<f32, Error> {
        let word = self.word().ok_or_else(|| self.cut())?;
        self.parse(word, what)
    }

    pub fn parse(&self, word: &str, what: &str) -> Result<f32, Error> {
        // Far above any real value, and low enough that sums of squares stay finite.
        const LARGEST: f32 = 1e9;
        // A tool that follows its user's locale writes a decimal comma.
        let number = word.parse::<f32>().or_else(|_| word.replace(',', ".").parse());
        let fault = match number {
            Ok(number) if number.abs() <= LARGEST => return Ok(number),
            Ok(number) if number.is_finite() => "is too large",
            Ok(_) => "is not a finite number",
            Err(_) => "is not a number",
        };
        Err(self
            .error(format!("{} in {what} {fault}", quoted(word)), "mend the value, or export the clip again"))
    }

    pub fn cut(&self) -> Error {
        self.error(
            "the file is cut short before its first frame",
            "get a whole copy, or export the clip again",
        )
    }

    /// The error for the next word, where `expected` should have come.
    pub fn unexpected(&mut self, expected: &str) -> Error {
        match self.word() {
            Some(word) if !self.is_done() => self.error(
                format!("expected {expected}, but found {}", quoted(word)),
                "mend the line, or export the clip again",
            ),
            _ => self.cut(),
        }
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        (length > 0).then_some(taken)
    }

    /// LF, CRLF and a lone CR each end one line.
    fn skip_space(&mut self) {
        let space = self.take(self.rest.len() - self.rest.trim_start().len()).unwrap_or_default();
        if !self.rest.is_empty() {
            self.line += space.matches(['\n', '\r']).count() - space.matches("\r\n").count();
        }
    }
}

/// A word of the file, made short and safe to print.
pub(super) fn quoted(word: &str) -> String {
    const LONGEST: usize = 32;
    format!("`{}`", word.chars().take(LONGEST).flat_map(char::escape_debug).collect::<String>())
}
