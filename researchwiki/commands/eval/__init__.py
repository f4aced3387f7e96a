"""`eval`: how well the checks and the pages do, so that a new prompt or a cheaper model can be tried."""
