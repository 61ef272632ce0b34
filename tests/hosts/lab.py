"""Where the real hosts run: a scratch home, no inherited variables, and no network but the mock."""

import os
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.hosts.mock import Mock, say
from tests.support import missing, program, write_files

CODEX_SETTINGS = """model_provider = "mock"
check_for_update_on_startup = false
[analytics]
enabled = false
[feedback]
enabled = false
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


@dataclass
class Run:
    status: int
    out: str
    err: str
    requests: list

    def __repr__(self):
        return f"exit {self.status}, {len(self.requests)} requests\n{self.out[-2000:]}\n{self.err}"


class Lab:
    def __init__(self, root, mock, enter, path):
        self.root, self.home, self.work = root, root / "home", root / "work"
        self.mock, self._enter = mock, enter
        self.work.mkdir()
        (root / "tmp").mkdir()
        settings = CODEX_SETTINGS.format(url=mock.url)
        write_files(self.home, {".codex/config.toml": settings, ".claude/settings.json": "{}"})
        self.variables = {
            "PATH": os.pathsep.join(map(str, path)),
            "HOME": str(self.home),
            "TMPDIR": str(root / "tmp"),
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "CODEX_HOME": str(self.home / ".codex"),
            "ANTHROPIC_BASE_URL": mock.url,
            "ANTHROPIC_API_KEY": "dummy",
            "MOCK_API_KEY": "dummy",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_AUTOUPDATER": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        self.put_first_on_path(Path(sys.executable).parent)

    def put_first_on_path(self, folder):
        self.variables["PATH"] = f"{folder}{os.pathsep}{self.variables['PATH']}"
        # Codex runs a login shell, which sets its own.
        write_files(self.home, {".bash_profile": f"PATH={shlex.quote(self.variables['PATH'])}\n"})

    def install(self, host, source):
        """Runs the README's two commands, and returns the host's copy of the plugin."""
        verb = {"claude": "install", "codex": "add"}[host]
        for arguments in (("marketplace", "add", source), (verb, "referee@referee")):
            run = self.run(host, "plugin", *arguments)
            assert run.status == 0, run
        (copy,) = self.home.glob(f".{host}/plugins/cache/referee/referee/*")
        return copy

    @contextmanager
    def start(self, *command, brain=lambda request: [say("ok")]):
        self.mock.requests, self.mock.brain = [], brain
        with subprocess.Popen(
            [*self._enter, *map(str, command)],
            env=self.variables,
            cwd=self.work,
            text=True,
            start_new_session=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                if self.mock.faults:
                    raise self.mock.faults[0]

    def run(self, *command, stdin="", timeout=120, **options):
        with self.start(*command, **options) as process:
            out, err = process.communicate(stdin, timeout)
        return Run(process.returncode, out, err, self.mock.requests)


@contextmanager
def open_lab():
    hosts = Path(os.environ.get("REFEREE_HOSTS", ""), "node_modules", ".bin").absolute()
    if not all((hosts / name).exists() for name in ("claude", "codex")):
        missing("REFEREE_HOSTS does not name an npm prefix that holds both hosts")
    path = [hosts, Path(program("node")).parent, os.defpath]
    unprivileged = os.geteuid() != 0
    unshare = [program("unshare"), "--net", *["--map-root-user"] * unprivileged]
    ours, theirs = socket.socketpair()
    with theirs:
        holder = subprocess.Popen(
            [*unshare, sys.executable, "-I", Path(__file__).with_name("namespace.py")], stdin=theirs
        )
    # Codex wants its home outside the system's temporary folder.
    with holder, ours, TemporaryDirectory(prefix="lab-", dir=hosts.parent.parent) as root:
        descriptors = socket.recv_fds(ours, 1, 1)[1] or missing("no network namespace can be made")
        enter = [program("nsenter"), f"--target={holder.pid}", "--net"]
        enter += ["--user", "--preserve-credentials"] * unprivileged
        with Mock(socket.socket(fileno=descriptors[0])) as mock:
            try:
                yield Lab(Path(root), mock, enter, path)
            finally:
                mock.shutdown()
