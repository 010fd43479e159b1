//! No run changes or loses a file of the user's.
