//! `judge init --listen`.
