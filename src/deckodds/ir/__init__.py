"""The typed intermediate form that the compiler writes and every engine reads."""
