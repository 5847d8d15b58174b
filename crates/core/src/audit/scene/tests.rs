//! Scenes whose faults are known from how they are set up.
