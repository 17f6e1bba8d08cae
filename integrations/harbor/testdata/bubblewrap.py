"""An environment for Harbor that needs no container engine: the host's programs, read-only, over a root of its own.

It shares the host's network, so that the agent reaches the test's model on loopback.
"""

import asyncio
import os
import shutil
import tempfile
from pathlib import Path

from harbor.environments.base import BaseEnvironment, ExecResult

# /usr/local is left out, since the agent is installed there.
SYSTEM = ["/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/etc/alternatives"]


class Bubblewrap(BaseEnvironment):
    @staticmethod
    def type():
        return "bubblewrap"

    def _validate_definition(self):
        """A task needs no definition of an image here."""

    async def start(self, force_build):
        self.root = Path(tempfile.mkdtemp(prefix="root-"))
        for folder in ["app", "tmp", "root", "logs/agent", "logs/verifier", "logs/artifacts"]:
            (self.root / folder).mkdir(parents=True)

    async def stop(self, delete):
        shutil.rmtree(self.root)

    def inside(self, path):
        return self.root / str(path).lstrip("/")

    async def upload_file(self, source_path, target_path):
        shutil.copyfile(source_path, self.inside(target_path))

    async def upload_dir(self, source_dir, target_dir):
        shutil.copytree(source_dir, self.inside(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path, target_path):
        shutil.copyfile(self.inside(source_path), target_path)

    async def download_dir(self, source_dir, target_dir):
        shutil.copytree(self.inside(source_dir), target_dir, dirs_exist_ok=True)

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        options = ["--bind", self.root, "/", "--dev", "/dev", "--ro-bind", "/proc", "/proc", "--die-with-parent"]
        for path in filter(os.path.exists, SYSTEM):
            options += ["--ro-bind", path, path]
        process = await asyncio.create_subprocess_exec(
            shutil.which("bwrap"),
            *options,
            *["--chdir", cwd or "/app", "bash", "-c", command],
            env={"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/root", **(self._merge_env(env) or {})},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        stdout, stderr = await asyncio.wait_for(process.communicate(), timeout_sec)
        return ExecResult(stdout=stdout.decode(), stderr=stderr.decode(), return_code=process.returncode)
