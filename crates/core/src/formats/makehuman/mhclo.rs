//! The `.mhclo` file, which ties each vertex of a garment's mesh to the base mesh.

use glam::Vec3;

use super::{METRES, damaged, keyword, lines, numbers, vertex, words};
use crate::body::Binding;
use crate::{Error, Result};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Mhclo {
    pub obj_file: String,
    pub material: Option<String>,
    /// For each axis, two points and the span between them, in metres, at which offsets are true.
    pub spans: [Option<([u32; 2], f32)>; 3],
    pub z_depth: i32,
    pub bindings: Vec<Binding>,
    pub hides: Vec<u32>,
}

/// What rows of numbers mean, since the last heading.
#[derive(Clone, Copy)]
enum RowKind {
    Unread,
    Bindings,
    Hidden,
}

impl Mhclo {
    /// For a base mesh of `points` vertices.
    pub fn parse(text: &str, points: usize) -> Result<Self> {
        let mut file = Self { z_depth: 50, ..Self::default() };
        let mut rows = RowKind::Unread;
        let mut hidden = vec![false; points];
        for (number, line) in lines(text) {
            let read = match (line.starts_with(|first: char| first.is_ascii_digit() || first == '-'), rows) {
                (false, _) => file.set(line, &mut rows, points),
                (true, RowKind::Bindings) => binding(line, points).map(|binding| file.bindings.push(binding)),
                (true, RowKind::Hidden) => hide(line, &mut hidden),
                (true, RowKind::Unread) => Ok(()),
            };
            read.map_err(|error| error.at_line(number))?;
        }
        if file.obj_file.is_empty() || file.bindings.is_empty() {
            let cause = "this is not a whole MakeHuman garment: it lacks `obj_file` or `verts`";
            return Err(Error::new(cause, "name a .mhclo file, or get a new copy of this one"));
        }
        file.hides = (0..points as u32).filter(|&point| hidden[point as usize]).collect();
        Ok(file)
    }

    /// Other settings may stand between `verts` and its rows, so only a heading ends a list.
    fn set(&mut self, line: &str, rows: &mut RowKind, points: usize) -> Result<()> {
        let (key, rest) = keyword(line);
        match key.to_ascii_lowercase().as_str() {
            "verts" => *rows = RowKind::Bindings,
            "delete_verts" => *rows = RowKind::Hidden,
            "weights" | "faces" => *rows = RowKind::Unread,
            "obj_file" => rest.clone_into(&mut self.obj_file),
            "material" => self.material = Some(rest.to_owned()),
            "z_depth" => self.z_depth = numbers(&mut words(rest)).map(|[depth]| depth as i32)?,
            "x_scale" => self.spans[0] = span(rest, points)?,
            "y_scale" => self.spans[1] = span(rest, points)?,
            "z_scale" => self.spans[2] = span(rest, points)?,
            "basemesh" if !words(rest).next().is_some_and(|mesh| mesh.eq_ignore_ascii_case("hm08")) => {
                return Err(Error::unsupported(
                    format!("this garment is for the base mesh `{rest}`"),
                    "choose one made for hm08",
                ));
            }
            _ => {}
        }
        Ok(())
    }
}

fn span(text: &str, points: usize) -> Result<Option<([u32; 2], f32)>> {
    let mut words = words(text);
    let ends = [vertex(words.next(), points)?, vertex(words.next(), points)?];
    let [length] = numbers(&mut words)?;
    Ok((length > 1e-4).then_some((ends, length * METRES)))
}

/// One vertex to stand on, or three with their weights and an offset.
fn binding(line: &str, points: usize) -> Result<Binding> {
    let (count, mut words) = (words(line).count(), words(line));
    let mut point = || vertex(words.next(), points);
    match count {
        1 => Ok(Binding { points: [point()?; 3], weights: [1.0, 0.0, 0.0], offset: Vec3::ZERO }),
        9 => Ok(Binding {
            points: [point()?, point()?, point()?],
            weights: numbers(&mut words)?,
            offset: Vec3::from(numbers(&mut words)?) * METRES,
        }),
        _ => Err(damaged(format!("a row of `verts` has {count} numbers, not 9 or 1"))),
    }
}

/// Vertices, and ranges such as `4793 - 4846`.
fn hide(line: &str, hidden: &mut [bool]) -> Result<()> {
    let spaced = line.replace('-', " - ");
    let mut words = words(&spaced).peekable();
    while words.peek().is_some() {
        let first = vertex(words.next(), hidden.len())?;
        let last = if words.next_if_eq(&"-").is_some() { vertex(words.next(), hidden.len())? } else { first };
        hidden[first.min(last) as usize..=first.max(last) as usize].fill(true);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_go_on_after_a_setting_and_ranges_include_both_ends() {
        let text = "obj_file my hat.obj\nverts 0\nmaterial a.mhmat\n7\n1 2 3 .5 .25 .25 1 0 0\ndelete_verts\n1 - 3 5\n7-8";
        let file = Mhclo::parse(text, 10).unwrap();
        assert_eq!((file.obj_file.as_str(), file.bindings.len()), ("my hat.obj", 2));
        assert_eq!((file.bindings[0].points[0], file.bindings[1].offset), (7, Vec3::X * 0.1));
        assert_eq!(file.hides, [1, 2, 3, 5, 7, 8]);
    }

    #[test]
    fn a_bad_row_names_its_line() {
        for row in ["10", "1 2 3 .5 .5", "-1", "x_scale 1 99 2", "basemesh alpha7"] {
            let error = Mhclo::parse(&format!("obj_file a.obj\nverts 0\n{row}"), 10).unwrap_err();
            assert!(error.to_string().starts_with("line 3: "), "{error}");
        }
    }
}
