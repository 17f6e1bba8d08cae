"""Tau as an agent of Harbor: `harbor run --agent tau_harbor:Tau`. See docs/headless.md."""

import json
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, override

import certifi
from harbor.agents.installed.base import with_prompt_template
from harbor.agents.installed.pi import Pi, PiOptions
from harbor.agents.options import Cli
from harbor.environments.base import BaseEnvironment
from harbor.models.agent.context import AgentContext
from pydantic import DirectoryPath, Field, FilePath

PROGRAM = "/usr/local/bin/tau"
AGENT_DIR = PurePosixPath("/tmp/harbor-tau")

# The providers that Harbor knows by another name than Tau does.
PROVIDERS = {
    "fireworks_ai": "fireworks",
    "gemini": "google",
    "moonshot": "moonshotai",
    "vercel_ai_gateway": "vercel-ai-gateway",
    "vertex_ai": "google-vertex",
}


class TauOptions(PiOptions):
    """What `--agent-kwarg` takes."""

    binary: FilePath | None = Field(default=None, description="A Linux build of Tau. By default, the tau on PATH.")
    agent_dir: DirectoryPath | None = Field(
        default=None, description="A folder like ~/.pi/agent, of which each trial gets a copy."
    )
    max_turns: Annotated[int | None, Cli("--max-turns")] = Field(
        default=None, ge=1, description="Stop after this many replies."
    )
    max_cost: Annotated[float | None, Cli("--max-cost")] = Field(
        default=None, gt=0, description="Stop when a trial has spent this many dollars."
    )
    until: Annotated[str | None, Cli("--until")] = Field(
        default=None, description="Keep the model working until this command passes."
    )

    def program(self) -> Path:
        """Returns the file to upload."""
        path = self.binary or shutil.which("tau")
        if path is None:
            raise ValueError("tau is not on PATH. Name a Linux build with --agent-kwarg binary=PATH.")
        with open(path, "rb") as file:
            if file.read(4) != b"\x7fELF":
                raise ValueError(f"{path} is not a Linux program. Name one with --agent-kwarg binary=PATH.")
        return Path(path).resolve()


class Tau(Pi):
    """Tau has Pi's options and session files, so Harbor's code for Pi finds the key and reads the results."""

    _OUTPUT_FILENAME = "tau.txt"
    _SESSIONS_DIRECTORY = Path("sessions")

    capabilities = Pi.capabilities.model_copy(update={"mcp_http_headers": True})
    options_model = TauOptions
    options: TauOptions

    @staticmethod
    @override
    def name() -> str:
        return "tau"

    @classmethod
    @override
    def preflight(cls, kwargs: dict[str, Any] | None = None, env: Mapping[str, str] | None = None) -> None:
        """Fails the job before any container starts, if there is nothing to upload."""
        options = cls.parse_options(kwargs, env)
        if isinstance(options, TauOptions) and not options.skip_install:
            options.program()

    @override
    def get_version_command(self) -> str:
        return "tau --version"

    @override
    def parse_version(self, stdout: str) -> str:
        return stdout.split()[1]

    @override
    async def install(self, environment: BaseEnvironment) -> None:
        await self.exec_as_root(environment, "mkdir -p /usr/local/bin")
        await environment.upload_file(self.options.program(), PROGRAM)
        # A build for another processor fails here, as an error of the set-up and not as a failed task.
        await self.exec_as_root(environment, f"chmod 755 {PROGRAM} && {PROGRAM} --version")

    @override
    async def configure(self, environment: BaseEnvironment) -> None:
        await self.exec_as_agent(environment, f"mkdir -p -m 700 {AGENT_DIR}")
        if self.options.agent_dir:
            await environment.upload_dir(self.options.agent_dir, str(AGENT_DIR))
            if environment.default_user is not None:
                owner = shlex.quote(str(environment.default_user))
                await self.exec_as_root(environment, f"chown -R {owner} {AGENT_DIR}")
        if self.mcp_servers:
            await self._write(environment, "mcp.json", json.dumps({"mcpServers": self._mcp_entries()}))
        # Many tasks' images have no certificates, and Pi brings Node's.
        await self._write(environment, "authorities.pem", certifi.contents())

    @override
    @with_prompt_template
    async def run(self, instruction: str, environment: BaseEnvironment, context: AgentContext) -> None:
        arguments = ["--print", "--session-dir", str(self.environment_logs_dir / self._SESSIONS_DIRECTORY)]
        arguments += await self._model_arguments(environment)
        if self.skills_dir:
            arguments += ["--skill", self.skills_dir]
        if self._resume:
            arguments.append("--continue")
        self._session_usage_start = await self._session_positions(environment) if self._resume else {}

        # As an argument, the instruction could be too long, or be taken for an option or an @file.
        await self._write(environment, "instruction.md", instruction)
        answer = shlex.quote(str(self.environment_logs_dir / self._OUTPUT_FILENAME))
        log = shlex.quote(str(self.environment_logs_dir / "tau.log"))
        # Harbor searches a failed command's output for phrases such as "rate limit" to decide whether the
        # trial counts. So it gets only Tau's reason for failing, and not what the model or its commands wrote.
        await self.exec_as_agent(
            environment,
            f'NODE_EXTRA_CA_CERTS="${{NODE_EXTRA_CA_CERTS:-{AGENT_DIR}/authorities.pem}}" '
            f"tau --agent-dir {AGENT_DIR} {shlex.join(arguments)} {self.build_cli_flags()} "
            f"<{AGENT_DIR}/instruction.md >{answer} 2>{log} "
            f"|| {{ status=$?; grep '^tau: ' {log} >&2; exit $status; }}",
            env=self._variables(),
        )

    async def _model_arguments(self, environment: BaseEnvironment) -> list[str]:
        """Names the model. One at an address of its own is first declared in models.json."""
        if not self.model_name:
            raise ValueError("Name a model with --model PROVIDER/ID.")
        provider, model = self._parse_model_name(self.model_name)
        provider = self.model_connection.provider or provider
        if declared := self._build_custom_models_json(self.model_connection, model):
            await self._write(environment, "models.json", json.dumps(declared))
            (provider,) = declared["providers"]
        if provider is None:
            return ["--model", model]
        return ["--provider", PROVIDERS.get(provider, provider), "--model", model]

    def _variables(self) -> dict[str, str]:
        variables = {**self.model_connection.env, **self.mcp_header_env.env}
        if self.model_connection.provider == "anthropic" and (token := self._get_env("ANTHROPIC_OAUTH_TOKEN")):
            variables["ANTHROPIC_OAUTH_TOKEN"] = token
        return variables

    def _mcp_entries(self) -> dict[str, dict[str, object]]:
        entries: dict[str, dict[str, object]] = {}
        for server in self.mcp_servers:
            if server.transport == "stdio":
                entries[server.name] = {"command": server.command, "args": server.args}
            else:
                variables = self.mcp_header_env.refs.get(server.name, {})
                headers = {header: f"${{{variable}}}" for header, variable in variables.items()}
                entries[server.name] = {"url": server.url, "headers": headers}
        return entries

    async def _write(self, environment: BaseEnvironment, name: str, text: str) -> None:
        await self._upload_config_text(environment, content=text, remote_path=str(AGENT_DIR / name), filename=name)
