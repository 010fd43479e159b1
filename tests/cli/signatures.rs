//! How a function is found in a file.
