"""Result rows that can be compared across papers."""
