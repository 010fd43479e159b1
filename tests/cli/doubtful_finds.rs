//! A search exits with 1 only when it is sure, and drops no difference in silence.
