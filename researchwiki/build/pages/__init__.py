"""The kinds of page. Each gathers the values that its template shows."""
