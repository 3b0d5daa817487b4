"""`serve`: Topograph's HTTP protocol in front of `discover`. It proposes commits, and never writes to a scheduler."""
