//! A device and an off-screen target of our own.
