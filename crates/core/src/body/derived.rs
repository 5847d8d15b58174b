//! What other modules work out from a body or a character, kept with it.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// At most one value of each type.
#[derive(Debug, Default)]
pub(crate) struct Derived(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Derived {
    /// The value must not hold its owner, which would then never be dropped. A second thread waits for the first to `make` it.
    pub fn get<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let cell = {
            let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let known = all.iter().find_map(|it| Arc::clone(it).downcast::<OnceLock<Arc<T>>>().ok());
            known.unwrap_or_else(|| {
                let cell = Arc::new(OnceLock::new());
                all.push(cell.clone());
                cell
            })
        };
        Arc::clone(cell.get_or_init(|| Arc::new(make())))
    }
}
