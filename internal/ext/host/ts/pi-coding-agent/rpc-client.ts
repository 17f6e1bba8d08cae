// A second agent in a process of its own, driven through docs/rpc.md.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { ask } from "../host/ipc.ts";
import type { AgentEvent } from "../sdk/events.ts";
import type { AgentMessage, BashExecutionMessage, ImageContent } from "../types/messages.ts";
import type { Model, ScopedModel, ThinkingLevel } from "../types/models.ts";
import type { CompactionResult, SessionEntry, SessionTreeNode } from "../types/session.ts";

export interface RpcClientOptions {
	/** A script for Node to run. Without one, or with the path of Pi's own, the agent is Tau. */
	cliPath?: string;
	cwd?: string;
	env?: Record<string, string>;
	provider?: string;
	model?: string;
	args?: string[];
}

type Reply = { success: boolean; data?: unknown; error?: string };
type Moved = { cancelled: boolean };
type QueueMode = "all" | "one-at-a-time";

const PI_SCRIPT = /(^|[\\/])dist[\\/](bundle[\\/])?cli\.js$/;
const SETTLE_MS = 60_000;
/** How long an agent has to end after it is asked to. */
const STOP_MS = 3000;

export class RpcClient {
	readonly #options: RpcClientOptions;
	readonly #listeners = new Set<(event: AgentEvent) => void>();
	readonly #replies = new Map<string, (reply: Reply) => void>();
	/** Each fails something that waits for the agent. */
	readonly #waiting = new Set<(error: Error) => void>();
	#child: ChildProcessWithoutNullStreams | undefined;
	#stderr = "";
	#lastId = 0;

	constructor(options: RpcClientOptions = {}) {
		this.#options = options;
	}

	/** Resolves when the agent takes commands. */
	async start(): Promise<void> {
		if (this.#child) throw new Error("The agent has been started already");
		const { cliPath, cwd, env, provider, model, args = [] } = this.#options;
		const [program, ...script] = cliPath && !PI_SCRIPT.test(cliPath) ? ["node", cliPath] : [ask("host.program")];
		const choice = [...(provider ? ["--provider", provider] : []), ...(model ? ["--model", model] : [])];
		this.#child = spawn(program, [...script, "--mode", "rpc", ...choice, ...args], {
			cwd,
			env: { ...process.env, ...env },
		});
		this.#listen(this.#child);
		await this.getState();
	}

	async stop(): Promise<void> {
		const child = this.#child;
		if (!child) return;
		const closed = once(child, "close");
		const overdue = setTimeout(() => child.kill("SIGKILL"), STOP_MS);
		child.kill("SIGTERM");
		await closed.finally(() => clearTimeout(overdue));
	}

	onEvent(listener: (event: AgentEvent) => void): () => void {
		this.#listeners.add(listener);
		return () => void this.#listeners.delete(listener);
	}

	getStderr = () => this.#stderr;

	prompt = (message: string, images?: ImageContent[], streamingBehavior?: "steer" | "followUp") =>
		this.#get<string>("disposition", "prompt", { message, images, streamingBehavior });
	steer = (message: string, images?: ImageContent[]) => this.#get<string>("disposition", "steer", { message, images });
	followUp = (message: string, images?: ImageContent[]) =>
		this.#get<string>("disposition", "follow_up", { message, images });
	abort = () => this.#send("abort");
	abortRetry = () => this.#send("abort_retry");
	abortBash = () => this.#send("abort_bash");
	clearQueue = () => this.#send<Record<"steering" | "followUp", string[]>>("clear_queue");
	bash = (command: string) => this.#send<BashExecutionMessage>("bash", { command });
	compact = (customInstructions?: string) => this.#send<CompactionResult>("compact", { customInstructions });

	setModel = (provider: string, modelId: string) => this.#send<Model>("set_model", { provider, modelId });
	cycleModel = () => this.#send<ScopedModel | null>("cycle_model");
	getAvailableModels = () => this.#get<Model[]>("models", "get_available_models");
	setThinkingLevel = (level: ThinkingLevel) => this.#send("set_thinking_level", { level });
	cycleThinkingLevel = () => this.#send<{ level: ThinkingLevel } | null>("cycle_thinking_level");
	getAvailableThinkingLevels = () => this.#get<ThinkingLevel[]>("levels", "get_available_thinking_levels");
	setSteeringMode = (mode: QueueMode) => this.#send("set_steering_mode", { mode });
	setFollowUpMode = (mode: QueueMode) => this.#send("set_follow_up_mode", { mode });
	setAutoCompaction = (enabled: boolean) => this.#send("set_auto_compaction", { enabled });
	setAutoRetry = (enabled: boolean) => this.#send("set_auto_retry", { enabled });

	newSession = (parentSession?: string) => this.#send<Moved>("new_session", { parentSession });
	switchSession = (sessionPath: string) => this.#send<Moved>("switch_session", { sessionPath });
	fork = (entryId: string) => this.#send<Moved & { text: string }>("fork", { entryId });
	clone = () => this.#send<Moved>("clone");
	setSessionName = (name: string) => this.#send("set_session_name", { name });
	exportHtml = (outputPath?: string) => this.#send<{ path: string }>("export_html", { outputPath });

	getState = () => this.#send<Record<string, unknown>>("get_state");
	getSessionStats = () => this.#send<Record<string, unknown>>("get_session_stats");
	getMessages = () => this.#get<AgentMessage[]>("messages", "get_messages");
	getForkMessages = () => this.#get<{ entryId: string; text: string }[]>("messages", "get_fork_messages");
	getEntries = (since?: string) =>
		this.#send<{ entries: SessionEntry[]; leafId: string | null }>("get_entries", { since });
	getTree = () => this.#send<{ tree: SessionTreeNode[]; leafId: string | null }>("get_tree");
	getLastAssistantText = async () => (await this.#get<string | null>("text", "get_last_assistant_text")) ?? null;
	getCommands = () => this.#get<{ name: string; source: string }[]>("commands", "get_commands");

	async waitForIdle(timeout = SETTLE_MS): Promise<void> {
		await this.collectEvents(timeout);
	}

	/** Returns the events from now until the agent has settled. */
	collectEvents(timeout = SETTLE_MS): Promise<AgentEvent[]> {
		return this.#collect(timeout).events;
	}

	async promptAndWait(message: string, images?: ImageContent[], timeout = SETTLE_MS): Promise<AgentEvent[]> {
		const { events, finish } = this.#collect(timeout);
		// A command of an extension starts no run, and neither does a prompt that is refused.
		const sent = this.prompt(message, images).then((disposition) => disposition === "handled" && finish());
		return (await Promise.all([events, sent]).finally(finish))[0];
	}

	#collect(timeout: number): { events: Promise<AgentEvent[]>; finish(): void } {
		const { promise, resolve, reject } = Promise.withResolvers<AgentEvent[]>();
		const seen: AgentEvent[] = [];
		const timer = setTimeout(() => reject(new Error(`The agent did not settle in ${timeout} ms`)), timeout);
		const unsubscribe = this.onEvent((event) => {
			seen.push(event);
			if (event.type === "agent_settled") resolve(seen);
		});
		this.#waiting.add(reject);
		const events = promise.finally(() => {
			clearTimeout(timer);
			unsubscribe();
			this.#waiting.delete(reject);
		});
		return { events, finish: () => resolve(seen) };
	}

	async #get<T>(member: string, type: string, fields?: object): Promise<T> {
		return Object(await this.#send(type, fields))[member];
	}

	async #send<T = void>(type: string, fields?: object): Promise<T> {
		if (!this.#child) throw new Error(`The agent is not running. ${this.#stderr}`.trim());
		const id = String(++this.#lastId);
		const { promise, resolve, reject } = Promise.withResolvers<Reply>();
		this.#replies.set(id, resolve);
		this.#waiting.add(reject);
		this.#child.stdin.write(`${JSON.stringify({ ...fields, type, id })}\n`);
		const { success, data, error } = await promise.finally(() => {
			this.#replies.delete(id);
			this.#waiting.delete(reject);
		});
		if (!success) throw new Error(error);
		return data as T;
	}

	#listen(child: ChildProcessWithoutNullStreams): void {
		const ended = (why: string) => {
			if (this.#child === child) this.#child = undefined;
			for (const fail of this.#waiting) fail(new Error(`The agent ended (${why}). ${this.#stderr}`.trim()));
		};
		child.on("error", (error) => ended(error.message)).on("close", (code, signal) => ended(signal ?? `exit ${code}`));
		child.stdin.on("error", () => undefined); // Its end says more than a broken pipe does.
		child.stderr.setEncoding("utf8").on("data", (text: string) => {
			this.#stderr += text;
		});
		// Only a line feed ends a record. Node's readline would also split at U+2028.
		let unfinished = "";
		child.stdout.setEncoding("utf8").on("data", (text: string) => {
			const lines = text.split("\n");
			lines[0] = unfinished + lines[0];
			unfinished = lines.pop() ?? "";
			for (const line of lines) if (line.startsWith("{")) this.#receive(JSON.parse(line));
		});
	}

	#receive(record: AgentEvent & Reply): void {
		const reply = record.type === "response" && this.#replies.get(String(record.id));
		if (reply) reply(record);
		else for (const listener of [...this.#listeners]) listener(record);
	}
}
