//! Grading and searching from a statement.
