//! What the sites run, in Python, JavaScript, TypeScript, Java, Kotlin and C#.
