"""What each command does, from reading the repository to writing it."""
