//! Four ways to decide. Generic: nothing here knows about Sims, or uses another layer.
