"""The command line. It holds no logic that the studio would need too."""
