//! The Live workspace: a house of Sims to watch, order about and build in.

mod lot_view;

pub(super) use self::lot_view::LotView;
