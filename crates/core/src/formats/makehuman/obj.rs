//! The part of Wavefront OBJ that MakeHuman uses. Vertices keep the file's numbers, because targets,
//! weights and garments refer to them.

use glam::{Vec2, Vec3};

use super::{METRES, damaged, keyword, lines, numbers, words};
use crate::body::{Influence, Material, Mesh, Section};
use crate::formats::limits;
use crate::{QuickMap, Result};

/// A point's number and a texture coordinate's, from 0.
type Corner = (u32, Option<u32>);

#[derive(Debug, Default, PartialEq)]
pub(super) struct Obj {
    /// Metres.
    pub points: Vec<Vec3>,
    /// The origin is the image's top left.
    uvs: Vec<Vec2>,
    triangles: Vec<[Corner; 3]>,
}

impl Obj {
    pub fn parse(text: &str) -> Result<Self> {
        let mut obj = Self::default();
        let mut corners = Vec::new();
        for (number, line) in lines(text) {
            obj.add(line, &mut corners).map_err(|error| error.at_line(number))?;
        }
        if obj.triangles.is_empty() {
            return Err(damaged("the mesh has no faces"));
        }
        Ok(obj)
    }

    fn add(&mut self, line: &str, corners: &mut Vec<Corner>) -> Result<()> {
        let (key, rest) = keyword(line);
        match key {
            "v" => self.points.push(Vec3::from(numbers(&mut words(rest))?) * METRES),
            "vt" => self.uvs.push(numbers(&mut words(rest)).map(|[u, v]| Vec2::new(u, 1.0 - v))?),
            "f" => {
                corners.clear();
                for word in words(rest) {
                    corners.push(self.corner(word)?);
                }
                if corners.len() < 3 {
                    return Err(damaged("a face has fewer than three corners"));
                }
                self.triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
            }
            _ => {}
        }
        limits::at_most(self.points.len().max(self.uvs.len()), limits::VERTICES, "vertices")?;
        limits::at_most(self.triangles.len(), 2 * limits::VERTICES, "triangles")
    }

    /// `point`, `point/uv`, `point/uv/normal` or `point//normal`; a negative number counts from the end.
    fn corner(&self, word: &str) -> Result<Corner> {
        let index = |part: &str, count: usize| {
            let number: i64 = part.parse().unwrap_or(0);
            let index = if number < 0 { number + count as i64 } else { number - 1 };
            let known = (0..count as i64).contains(&index).then_some(index as u32);
            known.ok_or_else(|| damaged(format!("the corner `{word}` names a vertex that the file lacks")))
        };
        let mut parts = word.split('/');
        let point = index(parts.next().unwrap_or(""), self.points.len())?;
        let uv = parts.next().filter(|part| !part.is_empty()).map(|part| index(part, self.uvs.len()));
        Ok((point, uv.transpose()?))
    }

    /// The faces whose points are all `wanted`, split along texture seams. `positions` and `influences`
    /// have one entry for each point.
    pub fn mesh(
        &self,
        name: &str,
        wanted: impl Fn(u32) -> bool,
        (positions, influences): (&[Vec3], &[Influence]),
        material: Material,
    ) -> Mesh {
        let mut corners: Vec<Corner> = Vec::new();
        let mut vertices: QuickMap<Corner, u32> = QuickMap::default();
        let mut vertex = |corner: Corner| {
            *vertices.entry(corner).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            })
        };
        let faces = self.triangles.iter().filter(|triangle| triangle.iter().all(|&(point, _)| wanted(point)));
        let triangles = faces.map(|triangle| triangle.map(&mut vertex)).collect();
        Mesh {
            name: name.to_owned(),
            positions: corners.iter().map(|&(point, _)| positions[point as usize]).collect(),
            uvs: corners.iter().map(|&(_, uv)| uv.map_or(Vec2::ZERO, |uv| self.uvs[uv as usize])).collect(),
            influences: corners.iter().map(|&(point, _)| influences[point as usize]).collect(),
            points: corners.iter().map(|&(point, _)| point).collect(),
            sections: vec![Section { triangles, material }],
            ..Mesh::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POINTS: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\n";

    #[test]
    fn every_spelling_of_a_quad_gives_the_same_triangles() {
        let parse = |face| Obj::parse(&format!("{POINTS}{face}")).unwrap();
        assert_eq!(parse("f 1/1 2/1 3/1 4/1").triangles.len(), 2);
        assert_eq!(parse("f 1/1 2/1 3/1 4/1"), parse("f\t-4/-1/1  -3/1/1 -2/1/1 -1/1/1 # a quad\r\n"));
        assert_eq!(parse("f 1 2 3 4"), parse("f 1//1 2//1 3//1 4//1"));
    }

    #[test]
    fn a_corner_outside_the_file_names_its_line() {
        for face in ["f 1 2 5", "f 0 1 2", "f 1/2 2/1 3/1", "f 1 2", "v 1 nan 0"] {
            assert!(Obj::parse(&format!("{POINTS}{face}")).unwrap_err().to_string().starts_with("line 6: "));
        }
    }
}
