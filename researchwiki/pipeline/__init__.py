"""The commands as sequences of stages. Each is one library call for the CLI and other fronts."""
