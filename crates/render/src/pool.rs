//! Where uploaded things live: a paged pool for what each body owns, and a cache for what bodies share.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use akimbo_core::{QuickMap, Result};

use super::gpu::Gpu;

/// About ninety bodies of MakeHuman's size.
const PAGE_BYTES: u64 = 16 << 20;

/// Vertex memory in a few large buffers. A page is released with the last of its blocks.
#[derive(Default)]
pub(super) struct Pool {
    pages: Vec<Weak<Page>>,
}

struct Page {
    buffer: wgpu::Buffer,
    gaps: Mutex<Gaps>,
}

/// A part of a page, given back when it is dropped.
pub(super) struct Block {
    page: Arc<Page>,
    bytes: Range<u64>,
}

impl Pool {
    /// The length of `contents` must be a multiple of 4, and not 0.
    pub fn store(&mut self, gpu: &Gpu, contents: &[u8]) -> Result<Block> {
        let length = contents.len() as u64;
        self.pages.retain(|page| page.strong_count() > 0);
        let vacancy = self.pages.iter().filter_map(Weak::upgrade).find_map(|page| {
            let bytes = page.gaps().take(length)?;
            Some(Block { page, bytes })
        });
        let block = vacancy.map_or_else(|| self.start_page(gpu, length), Ok)?;
        gpu.queue.write_buffer(&block.page.buffer, block.bytes.start, contents);
        Ok(block)
    }

    fn start_page(&mut self, gpu: &Gpu, length: u64) -> Result<Block> {
        let size = length.max(PAGE_BYTES);
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.blank("vertices of one mesh", usage, size as usize)?;
        let page = Arc::new(Page { buffer, gaps: Mutex::default() });
        page.gaps().give(length..size);
        self.pages.push(Arc::downgrade(&page));
        Ok(Block { page, bytes: 0..length })
    }

    #[cfg(test)]
    pub fn page_count(&self) -> usize {
        self.pages.iter().filter(|page| page.strong_count() > 0).count()
    }
}

impl Page {
    fn gaps(&self) -> MutexGuard<'_, Gaps> {
        self.gaps.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Block {
    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.page.buffer.slice(self.bytes.clone())
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.page.gaps().give(self.bytes.clone());
    }
}

/// The free ranges of a page: ascending, and never adjacent.
#[derive(Default)]
pub(super) struct Gaps(Vec<Range<u64>>);

impl Gaps {
    pub fn take(&mut self, length: u64) -> Option<Range<u64>> {
        let gap = self.0.iter_mut().find(|gap| gap.end - gap.start >= length)?;
        let taken = gap.start..gap.start + length;
        gap.start = taken.end;
        self.0.retain(|gap| !gap.is_empty());
        Some(taken)
    }

    pub fn give(&mut self, range: Range<u64>) {
        self.0.insert(self.0.partition_point(|gap| gap.start < range.start), range);
        self.0.dedup_by(|next, gap| {
            let adjacent = gap.end == next.start;
            if adjacent {
                gap.end = next.end;
            }
            adjacent
        });
    }
}

/// Hands out one value for each key, for as long as anyone holds it.
pub(super) struct WeakCache<K, V>(QuickMap<K, Weak<V>>);

impl<K, V> Default for WeakCache<K, V> {
    fn default() -> Self {
        Self(QuickMap::default())
    }
}

impl<K: Hash + Eq, V> WeakCache<K, V> {
    pub fn get_or_make<Q>(&mut self, key: &Q, make: impl FnOnce() -> Result<V>) -> Result<Arc<V>>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        if let Some(value) = self.0.get(key).and_then(Weak::upgrade) {
            return Ok(value);
        }
        self.0.retain(|_, value| value.strong_count() > 0);
        let value = Arc::new(make()?);
        self.0.insert(key.to_owned(), Arc::downgrade(&value));
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_neighbours_merge_into_one_gap() {
        let mut gaps = Gaps::default();
        gaps.give(0..30);
        let [first, second, third] = [10, 10, 10].map(|length| gaps.take(length).unwrap());
        assert_eq!(gaps.take(1), None);
        gaps.give(third);
        gaps.give(first);
        assert_eq!(gaps.take(11), None);
        gaps.give(second);
        assert_eq!(gaps.take(30), Some(0..30));
    }

    #[test]
    fn a_value_is_shared_until_the_last_holder_lets_go() {
        let mut shared = WeakCache::<u8, &str>::default();
        let held = shared.get_or_make(&1, || Ok("first")).unwrap();
        assert_eq!(*shared.get_or_make(&1, || Ok("second")).unwrap(), "first");
        drop(held);
        assert_eq!(*shared.get_or_make(&1, || Ok("third")).unwrap(), "third");
    }
}
