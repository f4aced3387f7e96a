"""Word rules that stand in where no critic could be asked. They are frozen: a model judges meaning."""
