//! GIF's LZW compression, with leave to swap a pixel for a like one when that makes a longer match.

const INDEX_BITS: u8 = 8;
const CLEAR: u16 = 1 << INDEX_BITS;
const END: u16 = CLEAR + 1;
const MOST_CODES: usize = 4096;

/// Packs a frame's indices, at least one, and leaves in them what a decoder will get. `harm` says how bad
/// another index would look at a place, or `None` if it may not stand there.
pub(super) fn pack(indices: &mut [u8], harm: impl Fn(usize, u8) -> Option<f32>) -> Vec<u8> {
    let mut stream = Stream { bytes: vec![INDEX_BITS], pending: 0, pending_bits: 0 };
    // For each code, the indices that lengthen its string, with the codes of the longer strings.
    let mut sequels: Vec<Vec<(u8, u16)>> = vec![Vec::new(); MOST_CODES];
    let (mut newest, mut code) = (END, u16::from(indices[0]));
    stream.put(CLEAR, newest);
    for (place, index) in indices.iter_mut().enumerate().skip(1) {
        let known = &mut sequels[usize::from(code)];
        let exact = known.iter().find(|sequel| sequel.0 == *index);
        let alike = || {
            let harms = known.iter().filter_map(|sequel| Some((harm(place, sequel.0)?, sequel)));
            harms.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sequel)| sequel)
        };
        if let Some(&sequel) = exact.or_else(alike) {
            (*index, code) = sequel;
            continue;
        }
        stream.put(code, newest);
        if usize::from(newest) + 1 < MOST_CODES {
            newest += 1;
            known.push((*index, newest));
        } else {
            stream.put(CLEAR, newest);
            sequels.iter_mut().for_each(Vec::clear);
            newest = END;
        }
        code = u16::from(*index);
    }
    stream.put(code, newest);
    // The decoder has added a code on reading the last, which may widen this one.
    stream.put(END, (newest + 1).min(MOST_CODES as u16 - 1));
    stream.bytes.push(stream.pending as u8);
    stream.bytes
}

struct Stream {
    bytes: Vec<u8>,
    pending: u32,
    pending_bits: u32,
}

impl Stream {
    /// A code takes as many bits as the newest in the table, lowest first.
    fn put(&mut self, code: u16, newest: u16) {
        self.pending |= u32::from(code) << self.pending_bits;
        self.pending_bits += newest.ilog2() + 1;
        while self.pending_bits >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_bits -= 8;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn unpacked(packed: Vec<u8>, width: u16) -> Vec<u8> {
        let mut encoder = gif::Encoder::new(Vec::new(), width, 1, &[0; 3 * 256]).unwrap();
        let frame = gif::Frame { width, height: 1, buffer: packed.into(), ..Default::default() };
        encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
        let file = encoder.into_inner().unwrap();
        let mut options = gif::DecodeOptions::new();
        options.check_lzw_end_code(true);
        options.read_info(file.as_slice()).unwrap().read_next_frame().unwrap().unwrap().buffer.to_vec()
    }

    #[test]
    fn noise_comes_back_exactly_at_every_width_of_code() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for length in (1..600).chain([5000, 60000]) {
            let noise: Vec<u8> = (0..length).map(|_| random.random()).collect();
            assert!(unpacked(pack(&mut noise.clone(), |_, _| None), length) == noise, "{length}");
        }
    }

    #[test]
    fn leave_to_swap_packs_smaller_and_is_kept_to() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(2);
        let noise: Vec<u8> = (0..20000).map(|_| random.random_range(0..16)).collect();
        let mut swapped = noise.clone();
        let packed = pack(&mut swapped, |place, index| (noise[place].abs_diff(index) <= 2).then_some(1.0));
        assert!(packed.len() * 5 < pack(&mut noise.clone(), |_, _| None).len() * 4);
        assert!(swapped.iter().zip(&noise).all(|(a, b)| a.abs_diff(*b) <= 2));
        assert!(unpacked(packed, 20000) == swapped);
    }
}
