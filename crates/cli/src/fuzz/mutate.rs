//! Seeded damage that knows enough of a file's structure to get past its first check.

use rand::RngExt;
use rand_pcg::Pcg32;
use serde_json::{Value, json};

/// Values at which arithmetic and indexing go wrong.
const NUMBERS: [&str; 24] = [
    "0",
    "1",
    "-1",
    "2",
    "3",
    "255",
    "256",
    "4097",
    "65535",
    "65536",
    "2147483648",
    "4294967295",
    "1e-30",
    "0.5",
    "-0.0",
    "1e5",
    "1e9",
    "1e20",
    "3e38",
    "-3e38",
    "1e39",
    "nan",
    "inf",
    "18446744073709551615",
];
const MARKS: [&str; 14] = ["{", "}", "[", "]", "\"", "=", ",", "\r", "\n", "#", "-", "\u{0}", "é", "../"];
const FLOATS: [f32; 8] = [0.0, -1.0, 1e-30, 1e6, 1e20, f32::MAX, f32::INFINITY, f32::NAN];

pub(super) fn pick<'a, T>(items: &'a [T], random: &mut Pcg32) -> &'a T {
    &items[random.random_range(0..items.len())]
}

/// A bit, a number, a run or the end.
pub(super) fn bytes(bytes: &mut Vec<u8>, random: &mut Pcg32) {
    if bytes.len() < 8 {
        return bytes.push(random.random());
    }
    let at = random.random_range(0..bytes.len() - 4);
    match random.random_range(0..16) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..at + random.random_range(1..4))),
        2..=4 => bytes.copy_within(at..at + 4, at / 2),
        5..=9 => bytes[at & !3..][..4].copy_from_slice(&pick(&FLOATS, random).to_le_bytes()),
        10 | 11 => bytes[at] = *pick(&[0, 1, 0x7f, 0x80, 0xff], random),
        _ => bytes[at] ^= 1 << random.random_range(0..8),
    }
}

/// A line or a word: dropped, repeated, swapped or replaced.
pub(super) fn text(bytes: &mut Vec<u8>, random: &mut Pcg32) {
    let is_gap = |byte: &u8| byte.is_ascii_whitespace() || b",[]{}\"=/:".contains(byte);
    let piece = |random: &mut Pcg32, is_end: &dyn Fn(&u8) -> bool| {
        let at = random.random_range(0..bytes.len());
        let start = bytes[..at].iter().rposition(is_end).map_or(0, |end| end + 1);
        start..bytes[at..].iter().position(is_end).map_or(bytes.len(), |length| at + length)
    };
    if bytes.is_empty() || random.random_range(0..12) == 0 {
        return self::bytes(bytes, random);
    }
    let is_line_end = |byte: &u8| *byte == b'\n';
    let (line, other_line) = (piece(random, &is_line_end), piece(random, &is_line_end));
    let mut words = std::iter::repeat_with(|| piece(random, &is_gap)).take(64).collect::<Vec<_>>();
    let other_word = words[0].clone();
    words.retain(|word| bytes[word.clone()].last().is_some_and(u8::is_ascii_digit));
    let number = words.pop().unwrap_or(other_word.clone());
    let word = piece(random, &is_gap);
    let (place, new) = match random.random_range(0..12) {
        0 => (line, Vec::new()),
        1 => (line.clone(), [&bytes[line], b"\n"].concat().repeat(*pick(&[2, 3, 40], random))),
        2 => (line, bytes[other_line].to_vec()),
        3 | 4 => (word, bytes[other_word].to_vec()),
        5 => (word.start..word.start, pick(&MARKS, random).as_bytes().to_vec()),
        6 => (word, Vec::new()),
        _ => (number, pick(&NUMBERS, random).as_bytes().to_vec()),
    };
    bytes.splice(place, new);
}

/// One value anywhere in a document: replaced, removed or repeated.
pub(super) fn json(root: &mut Value, random: &mut Pcg32) {
    let mut pointers = Vec::new();
    list_pointers(root, String::new(), &mut pointers);
    let other = root.pointer(pick(&pointers, random).as_str()).cloned().unwrap_or_default();
    let Some(value) = root.pointer_mut(pick(&pointers, random).as_str()) else { return };
    match value {
        _ if random.random_range(0..12) == 0 => *value = other,
        Value::Number(number) if random.random() => {
            *value = json!(number.as_u64().unwrap_or(0).saturating_add_signed(random.random_range(-2..=2)));
        }
        Value::Number(_) => *value = pick(&NUMBERS, random).parse().unwrap_or_default(),
        Value::Array(items) if !items.is_empty() => {
            let (index, other) = (random.random_range(0..items.len()), random.random_range(0..items.len()));
            match random.random_range(0..4) {
                0 => drop(items.remove(index)),
                1 => items.swap(index, other),
                2 => items.clear(),
                _ => items.push(items[index].clone()),
            }
        }
        Value::Object(entries) if !entries.is_empty() => {
            let key = entries.keys().nth(random.random_range(0..entries.len())).cloned();
            entries.remove(&key.unwrap());
        }
        Value::Bool(flag) => *flag = !*flag,
        _ => {
            let words =
                ["", "VEC4", "SCALAR", "STEP", "CUBICSPLINE", "weights", "scale", "hips", "leftHand", "head"];
            *value = json!(pick(&words, random));
        }
    }
}

fn list_pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| list_pointers(item, format!("{pointer}/{index}"), all));
        }
        Value::Object(entries) => {
            entries.iter().for_each(|(key, item)| list_pointers(item, format!("{pointer}/{key}"), all));
        }
        _ => {}
    }
    all.push(pointer);
}

/// The JSON or the binary chunk of a GLB, with its header mended; seldom, the header itself.
pub(super) fn glb(file: &mut Vec<u8>, random: &mut Pcg32) {
    let Some((mut document, mut binary)) = split_glb(file).filter(|_| random.random_range(0..40) > 0) else {
        return bytes(file, random);
    };
    if random.random_range(0..3) == 0 {
        bytes(&mut binary, random)
    } else {
        json(&mut document, random)
    }
    *file = join_glb(&document, &binary);
}

pub(super) fn split_glb(file: &[u8]) -> Option<(Value, Vec<u8>)> {
    let length = u32::from_le_bytes(*file.get(12..)?.first_chunk()?) as usize;
    let (text, rest) = file.get(20..)?.split_at_checked(length)?;
    Some((serde_json::from_slice(text).ok()?, rest.get(8..).unwrap_or_default().to_vec()))
}

pub(super) fn join_glb(document: &Value, binary: &[u8]) -> Vec<u8> {
    let text = document.to_string();
    let size = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [*b"glTF", size(2), size(28 + text.len() + binary.len()), size(text.len()), *b"JSON"];
    [header.as_flattened(), text.as_bytes(), &size(binary.len()), b"BIN\0", binary].concat()
}
