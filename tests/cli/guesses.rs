//! A guess about a statement or a comparison decides no verdict.
