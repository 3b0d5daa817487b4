"""Commits our files and no others, whatever the user has staged."""

import os
import tempfile
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from topogitops.model.errors import ExternalError, InputError, Problem
from topogitops.repo.paths import find_git_dir
from topogitops.repo.session import HELD_VARIABLE, guarded_folder

# While one of these is under way, a commit would conclude it or land in the middle of it.
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}
_ROBOT = {"NAME": "topogitops", "EMAIL": "topogitops@localhost"}


class _Git:
    def __init__(self, root: Path) -> None:
        try:
            from git.cmd import Git  # slow to import, and it runs git as it loads
        except ImportError:
            raise ExternalError(Problem("git is not installed", "Install git, and put it on PATH.")) from None
        self._git = Git(root)
        self.env = {HELD_VARIABLE: str(guarded_folder(root))}

    def attempt(self, *arguments: str, stdin: str = "") -> tuple[int, str, str]:
        with tempfile.TemporaryFile() as stream:
            stream.write(os.fsencode(stdin))
            stream.seek(0)
            result: tuple[int, str, str] = self._git.execute(
                ["git", *arguments], istream=stream, env=self.env, with_extended_output=True, with_exceptions=False
            )
        return result

    def run(self, *arguments: str, stdin: str = "") -> str:
        status, output, complaints = self.attempt(*arguments, stdin=stdin)
        if status:
            lines = f"{output}\n{complaints}".strip().splitlines()
            raise ExternalError(Problem(f"`git {arguments[0]}` failed", "\n  ".join(lines[-30:])))
        return output

    def succeeds(self, *arguments: str) -> bool:
        return self.attempt(*arguments)[0] == 0

    def listed(self, *arguments: str) -> set[str]:
        return set(filter(None, self.run(*arguments).split("\0")))

    def stage(self, paths: Iterable[str]) -> None:
        # Unlike `git add`, this takes exact names and overlooks .gitignore.
        self.run(
            "update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin="\0".join([*sorted(paths), ""])
        )


def init_if_needed(root: Path) -> None:
    if find_git_dir(root) is None:
        git = _Git(root)
        branch = git.attempt("config", "init.defaultBranch")[1] or "main"
        git.run("init", "--quiet", f"--initial-branch={branch}")


def check_can_commit(root: Path) -> None:
    git_dir = find_git_dir(root)
    if git_dir is None:
        raise InputError(Problem(f"--commit needs a git repository, and {root} is in none", "Run `git init` there."))
    for marker, operation in _UNFINISHED.items():
        if (git_dir / marker).exists():
            raise InputError(Problem(f"a git {operation} is under way", "Finish or abort it, or leave out --commit."))


def commit(
    root: Path, is_ours: Callable[[str], bool], files: Collection[str], folders: list[str], message: str
) -> str | None:
    """Commits `files`, and the removal of our other files in `folders`. Gives the commit, if one was due."""
    git = _Git(root)
    for role in ("AUTHOR", "COMMITTER"):
        if not git.succeeds("var", f"GIT_{role}_IDENT"):  # as under cron, or in a container
            git.env |= {f"GIT_{role}_{key}": value for key, value in _ROBOT.items()}

    def ours() -> set[str]:
        return set(files).union(filter(is_ours, git.listed("ls-files", "-z", "--", *folders)))

    # An index of our own keeps the user's staged work out of the commit, and leaves nothing behind if we are killed.
    with tempfile.TemporaryDirectory() as scratch:
        git.env["GIT_INDEX_FILE"] = str(Path(scratch, "index"))
        git.run("read-tree", "HEAD" if git.succeeds("rev-parse", "--verify", "HEAD") else "--empty")
        git.stage(ours())
        changed = not git.succeeds("diff", "--cached", "--quiet", "--no-ext-diff", "--no-textconv")
        if changed:
            git.run("commit", "--quiet", "--cleanup=whitespace", "--file=-", stdin=message)
        del git.env["GIT_INDEX_FILE"]
    # Also with no commit, in case the last run was killed just here.
    git.stage(ours())
    return git.run("rev-parse", "--short", "HEAD") if changed else None
