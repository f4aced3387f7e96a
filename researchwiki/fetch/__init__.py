"""Works out what the user named, gets it, and has it parsed."""
