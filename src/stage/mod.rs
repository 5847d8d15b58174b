//! Acts life out: which clip, which prop, which seat, whose hand.
