// The real program under test, driven over RPC.

import { type ChildProcessWithoutNullStreams, execSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ask, type Result } from "../host/ipc.ts";
import type { AgentToolResult } from "../types/session.ts";

/** What the scripted model does in one turn. Once the script has run out, it says "done". */
export interface Reply {
	text?: string;
	calls?: { name: string; arguments: object }[];
	/** Fail instead. Start with an HTTP status, as in "400 refused". */
	error?: string;
	/** Never finish. */
	hang?: boolean;
}

export interface CallResult extends AgentToolResult {
	/** The tool did not run: a gate blocked it, or the model has no such tool. Wrong arguments are only an error. */
	blocked: boolean;
	text: string;
}

/** A line of the RPC protocol; see `tau docs rpc`. */
export type RpcRecord = { type: string } & Record<string, unknown>;

type Fixture = Result<"test.begin">;

const POLL_MS = 10;
const DIALOGS = ["select", "confirm", "input", "editor"];

/** The agent starts at the first command, so write files and settings before that. */
export class Tau {
	/** The project's folder, and what stands for ~/.pi/agent. */
	readonly dir: string;
	readonly agentDir: string;
	/** More options for the next start. */
	args: string[] = [];
	/** Every record that the agent has sent. */
	readonly records: RpcRecord[] = [];
	/** Set this if the extension is meant to throw. Otherwise its error fails the test. */
	expectErrors = false;

	private readonly fixture: Fixture;
	private readonly answers: (string | boolean | undefined)[] = [];
	private readonly watchers = new Set<() => void>();
	private agent: ChildProcessWithoutNullStreams | undefined;
	private stderr = "";

	constructor(fixture: Fixture) {
		this.fixture = fixture;
		this.dir = fixture.dir;
		this.agentDir = fixture.agentDir;
	}

	/** Writes a file. A relative path is in the project. */
	write(path: string, content: string | Uint8Array): void {
		mkdirSync(dirname(resolve(this.dir, path)), { recursive: true });
		writeFileSync(resolve(this.dir, path), content);
	}

	read(path: string): string {
		return readFileSync(resolve(this.dir, path), "utf8");
	}

	/** Runs a shell command in the project, outside the agent, and returns its output. */
	sh(command: string): string {
		return execSync(command, { cwd: this.dir, env: this.fixture.env, encoding: "utf8" }).trim();
	}

	settings(settings: object): void {
		this.write(resolve(this.agentDir, "settings.json"), JSON.stringify(settings));
	}

	/** Adds to the model's script. */
	reply(...replies: Reply[]): void {
		ask("test.plan", replies);
	}

	/** Answers the next dialogs: an option, a text, or true or false. Without an answer, a dialog is dismissed. */
	answer(...answers: (string | boolean | undefined)[]): void {
		this.answers.push(...answers);
	}

	/** Has the model call a tool, and returns what came of it. */
	async call(name: string, args: object): Promise<CallResult> {
		this.reply({ calls: [{ name, arguments: args }] });
		const [result] = await this.prompt(`Call ${name}`);
		if (!result) throw new Error(`the model did not get to call ${name}`);
		return result;
	}

	/** Sends a message or a /command, waits until the agent is idle, and returns the results of its calls. */
	async prompt(message: string): Promise<CallResult[]> {
		const since = this.records.length;
		await this.send({ type: "prompt", message });
		// A command, or the end of a run, may start a run. One counts as over a moment before that is announced.
		const busy = () =>
			this.records.findLast(({ type }) => type === "agent_start" || type === "agent_settled")?.type === "agent_start";
		while ((await this.send({ type: "get_state" })).isStreaming || busy()) {
			await new Promise((resume) => setTimeout(resume, POLL_MS));
		}
		return this.records
			.slice(since)
			.flatMap((record) => (record.type === "tool_execution_end" ? [callResult(record)] : []));
	}

	/** Sends an RPC command and returns the data of its response. */
	async send(command: RpcRecord): Promise<Record<string, unknown>> {
		const id = crypto.randomUUID();
		this.running().stdin.write(`${JSON.stringify({ ...command, id })}\n`);
		const response = await this.until((record) => record.id === id && record.type === "response");
		if (!response.success) throw new Error(`${command.type}: ${response.error}`);
		return (response.data ?? {}) as Record<string, unknown>;
	}

	/** Returns the first record from an index on that matches, waiting for it if need be. */
	until(matches: (record: RpcRecord) => unknown, since = 0): Promise<RpcRecord> {
		return new Promise((done, fail) => {
			const look = () => {
				const found = this.records.slice(since).find(matches);
				if (!found && this.agent) return;
				this.watchers.delete(look);
				if (found) done(found);
				else fail(new Error(`the agent has exited: ${this.stderr}`));
			};
			this.watchers.add(look);
			look();
		});
	}

	/** The bodies of the requests that the model got, in Chat Completions form. */
	get requests(): string[] {
		return ask("test.requests");
	}

	/** The titles of the dialogs so far. */
	get dialogs(): string[] {
		return this.records.flatMap(({ method, title }) => (DIALOGS.includes(String(method)) ? [String(title)] : []));
	}

	get notices(): string[] {
		return this.records.flatMap(({ method, message }) => (method === "notify" ? [String(message)] : []));
	}

	/** Ends the agent. The next command starts it again, with `args`. */
	async stop(): Promise<void> {
		const agent = this.agent;
		if (agent) await new Promise((done) => agent.on("close", done).stdin.end());
	}

	/** Drops the waits of a test that has ended, and returns whether there were any. */
	abandon(): boolean {
		const waiting = this.watchers.size > 0;
		this.watchers.clear();
		return waiting;
	}

	/** Describes an error of the extension that the test did not expect. */
	unexpectedError(): { message: string } | undefined {
		const error = this.records.find(({ type }) => type === "extension_error");
		return error && !this.expectErrors
			? { message: `${error.extensionPath} (${error.event}): ${error.error}` }
			: undefined;
	}

	private running(): ChildProcessWithoutNullStreams {
		if (this.agent) return this.agent;
		const { program, args, dir, env } = this.fixture;
		const agent = spawn(program, [...args, ...this.args], { cwd: dir, env });
		let partial = "";
		agent.stdout.setEncoding("utf8").on("data", (chunk) => {
			const lines = (partial + chunk).split("\n");
			partial = lines.pop() ?? "";
			for (const line of lines) this.receive(JSON.parse(line));
		});
		agent.stderr.on("data", (chunk) => {
			this.stderr += chunk;
		});
		agent.stdin.on("error", () => {}); // `until` tells of an agent that has exited
		agent.on("close", () => {
			this.agent = undefined;
			for (const look of this.watchers) look();
		});
		this.agent = agent;
		return agent;
	}

	private receive(record: RpcRecord): void {
		this.records.push(record);
		if (record.type === "extension_ui_request" && DIALOGS.includes(String(record.method))) {
			const answer = this.answers.shift();
			const members =
				answer === undefined ? { cancelled: true } : { [typeof answer === "string" ? "value" : "confirmed"]: answer };
			this.agent?.stdin.write(`${JSON.stringify({ type: "extension_ui_response", id: record.id, ...members })}\n`);
		}
		for (const look of this.watchers) look();
	}
}

function callResult({ result, isError, durationMs }: RpcRecord): CallResult {
	const { content } = result as AgentToolResult;
	const text = content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
	const blocked = durationMs === undefined && !text.startsWith("invalid arguments for ");
	return { ...(result as AgentToolResult), isError: Boolean(isError), blocked, text };
}
