#!/usr/bin/env python3
"""Runs Referee from this folder, first installing its dependencies in the user's cache if needed.

Every command passes through here, so the warm path imports nothing that Python has not already
loaded (pathlib alone costs more than the rest of it). Python 3.6 must be able to load this file.
"""

# ruff: noqa: PTH103, PTH104, PTH110, PTH111, PTH112, PTH118, PTH120, PTH123, PTH208
import os
import sys
import zlib
from importlib.machinery import FileFinder, SourceFileLoader

OLDEST_PYTHON = (3, 14)
PINS = "constraints.txt"
ABANDONED_AFTER_SECONDS = 24 * 3600

LAUNCHER = os.path.realpath(__file__)
SCRIPTS = os.path.dirname(LAUNCHER)
ROOT = os.path.dirname(SCRIPTS)
PACKAGE = os.path.join(SCRIPTS, "referee")


class SetupError(Exception):
    """The environment cannot be made. The message is one line that names the cause."""


def launch(*leading_arguments: str) -> None:
    """Run the command line on these arguments and then this process's own. Never returns."""
    arguments = [*leading_arguments, *sys.argv[1:]]
    with_mcp = arguments[:1] == ["mcp"] or arguments[:2] == ["setup", "--mcp"]
    try:
        wanted = requirements(with_mcp)
        environment = environment_folder(with_mcp)
        inside = os.path.realpath(sys.prefix) == environment
        if sys.version_info < OLDEST_PYTHON or not is_installed(wanted):
            if inside:
                raise SetupError(f"{environment} is damaged; delete it, and it will be made again")
            if not os.path.exists(python_of(environment)):
                set_up(environment, wanted)
            hand_over(python_of(environment), arguments)
    except (SetupError, OSError) as error:
        print(f"referee: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    if inside:
        keep_bytecode_in(environment)
    sys.path.insert(0, SCRIPTS)
    from referee.cli import main

    main(arguments)


def read(name: str) -> str:
    with open(os.path.join(ROOT, name), encoding="utf-8") as file:
        return file.read()


def requirements(with_mcp: bool) -> "list[str]":
    """The lists in pyproject.toml, read without tomllib, which is slow to import."""
    project = read("pyproject.toml")
    keys = ("dependencies", "mcp") if with_mcp else ("dependencies",)
    lists = (project.partition(f"\n{key} = [")[2].partition("]")[0] for key in keys)
    return [requirement for listed in lists for requirement in listed.split('"')[1::2]]


def is_installed(wanted: "list[str]") -> bool:
    """Whether this interpreter meets requirements of the form `name>=1.2` or `name>=1.2,<2`."""
    versions: dict[str, str] = {}
    for folder in filter(os.path.isdir, sys.path):
        for entry in os.listdir(folder):
            if entry.endswith(".dist-info"):
                name, _, version = entry.rpartition(".")[0].lower().partition("-")
                versions.setdefault(name, version)
    for requirement in wanted:
        name, _, bounds = requirement.partition(">=")
        least, _, beyond = bounds.partition(",<")
        found = release(versions.get(name.lower().replace("-", "_"), ""))
        if not found or found < release(least) or (beyond and found >= release(beyond)):
            return False
    return True


def release(version: str) -> "list[int]":
    return [int(part) for part in version.split(".") if part.isdigit()]


def environment_folder(with_mcp: bool) -> str:
    """One folder for each set of pins, shared by every copy of the plugin."""
    usual = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}.get(sys.platform, "~/.cache")
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(usual)
    name = f"{zlib.crc32(read(PINS).encode()):08x}{'-mcp' if with_mcp else ''}"
    return os.path.realpath(os.path.join(cache, "referee", "environments", name))


def python_of(environment: str) -> str:
    return os.path.join(environment, "Scripts/python.exe" if os.name == "nt" else "bin/python")


def hand_over(python: str, arguments: "list[str]") -> None:
    # Isolated, so that PYTHONPATH cannot put other versions ahead of the pinned ones.
    command = [python, "-I", LAUNCHER, *arguments]
    if os.name == "nt":  # where exec does not wait
        import subprocess

        sys.exit(subprocess.call(command))
    os.execv(python, command)


def keep_bytecode_in(environment: str) -> None:
    """Cache the package's bytecode in the environment, as the plugin's folder may be read-only."""

    def moved(path: str) -> str:
        if not path.endswith(".pyc"):
            return path
        return os.path.join(environment, "bytecode", os.path.splitdrive(path)[1].lstrip(os.sep))

    class Loader(SourceFileLoader):
        def get_data(self, path: str) -> bytes:
            return super().get_data(moved(path))

        def set_data(self, path: str, data: bytes, *, _mode: int = 0o666) -> None:  # type: ignore[override]
            super().set_data(moved(path), data, _mode=_mode)

    def find_in(folder: str) -> FileFinder:
        if not folder.startswith(SCRIPTS):
            raise ImportError(folder)
        return FileFinder(folder, (Loader, [".py"]))

    sys.path_hooks.insert(0, find_in)
    # Each copy of the plugin is compiled whole, once, so that later commands write nothing.
    compiled = os.path.dirname(moved(os.path.join(PACKAGE, "__init__.pyc")))
    if not os.path.isdir(compiled) and os.access(environment, os.W_OK):
        for folder, _, names in os.walk(PACKAGE):
            for name in names:
                if name.endswith(".py"):
                    Loader(name, os.path.join(folder, name)).get_code(name)


def set_up(environment: str, wanted: "list[str]") -> None:
    """Build aside and rename, so that a rival or a kill never leaves half an environment."""
    import shlex
    import shutil
    import tempfile
    import time

    setup = f"{shlex.quote(LAUNCHER)} setup{' --mcp' if environment.endswith('-mcp') else ''}"
    if sys.version_info < OLDEST_PYTHON:
        raise SetupError(
            f"Python 3.14 or later is needed, and this is {sys.version.split()[0]}; "
            f"run this once with a newer one, such as: python3.12 {setup}"
        )
    advice = f"run this once in your own terminal: {shlex.quote(sys.executable)} {setup}"
    if os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED"):
        raise SetupError(f"Codex's sandbox cannot install the dependencies; {advice}")
    parent = os.path.dirname(environment)
    try:
        os.makedirs(parent, exist_ok=True)
        draft = tempfile.mkdtemp(prefix="unfinished-", dir=parent)
    except OSError as error:
        raise SetupError(f"cannot write to {parent} ({error.strerror}); {advice}") from error
    print(f"Installing Referee's dependencies, once, in {environment}", file=sys.stderr)
    try:
        install(draft, wanted)
        if os.path.isdir(environment) and not os.path.exists(python_of(environment)):
            shutil.rmtree(environment, ignore_errors=True)  # its interpreter was uninstalled
        os.rename(draft, environment)
    except OSError:
        if not os.path.exists(python_of(environment)):
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    try:
        for entry in os.scandir(parent):
            if entry.name.startswith("unfinished-") and (
                time.time() - entry.stat().st_mtime > ABANDONED_AFTER_SECONDS
            ):
                shutil.rmtree(entry.path, ignore_errors=True)
    except FileNotFoundError:
        pass  # a rival has just finished, and tidies up in its turn


def install(folder: str, wanted: "list[str]") -> None:
    import shutil
    import subprocess

    # Through a link, an upgrade of Python would leave an environment that starts but is empty.
    base, python, uv = os.path.realpath(sys.executable), python_of(folder), shutil.which("uv")
    if uv:
        create = [uv, "venv", "--quiet", "--python", base, folder]
        add = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
    else:
        create = [base, "-I", "-m", "venv", folder]
        add = [python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    for command in (create, [*add, "--constraint", PINS, *wanted]):
        # Not in the paper's folder, where a stranger's uv.toml could choose the packages.
        done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            said = " ".join((done.stdout + done.stderr).decode(errors="replace").split())
            raise SetupError(f"cannot install the dependencies: {said[-500:]}")


if __name__ == "__main__":
    launch()
