// A tool that hands tasks to other agents, each with a context of its own and an ordinary session.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import type { AssistantMessage, Usage } from "@earendil-works/pi-ai";
import { type ExtensionAPI, type ExtensionContext, truncateHead } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { sessionVariable } from "tau/shell";
import { Type } from "typebox";
import { headOf, settleWorktree } from "./subagent/worktree.ts";

const NAME = "subagent";
const MAX_TASKS = 16;
const AT_ONCE = 4;
const ERROR_TAIL = 2000;
/** Tau waits a second for an aborted tool. A later result would be dropped, and its cost with it. */
const STOP_MS = 600;

interface Child {
	task: string;
	state: "waiting" | "working" | "done" | "failed" | "stopped";
	/** What it is doing, or at the end its answer or what went wrong. */
	text: string;
	sessionId?: string;
	/** The branch of its worktree, if it has one, and its working directory. */
	branch?: string;
	cwd?: string;
	/** What it has left in its worktree. */
	work?: string;
	usage: Usage;
}

interface Request {
	tasks: string[];
	model?: string;
	worktrees?: boolean;
}

interface Launch {
	args: string[];
	cwd: string;
	parent: string;
	key?: string;
}

/** The members of `tau --mode json` records that matter here. */
interface ChildEvent {
	type: string;
	id?: string;
	cwd?: string;
	toolName?: string;
	args?: unknown;
	message?: { role: string; usage?: Usage };
	result?: { usage?: Usage };
	entry?: { type: string; usage?: Usage };
}

export default function (pi: ExtensionAPI) {
	// This entry keeps --continue from taking a child's session for the user's.
	const parent = process.env.TAU_SUBAGENT;
	if (parent) {
		pi.on("session_start", (_event, { sessionManager }) => {
			const isNew = !sessionManager.getEntries().some(({ type }) => type === "message");
			if (isNew) pi.appendEntry("tau.subagent", { session: sessionManager.getSessionId(), parent });
		});
	}

	pi.registerTool({
		name: NAME,
		label: "Subagent",
		description: `Hand tasks to other agents that work in this folder with your tools, and get their answers. \
Use it for searches and independent work whose details you need not see. An agent knows only its task, so write each in full. \
Tasks run at the same time: give no two the same file to change, unless they have worktrees.`,
		parameters: Type.Object({
			tasks: Type.Array(Type.String({ minLength: 1 }), { minItems: 1, maxItems: MAX_TASKS }),
			model: Type.Optional(Type.String({ description: "provider/id; yours by default" })),
			worktrees: Type.Optional(
				Type.Boolean({
					description: "Give each a git worktree and branch from HEAD, without uncommitted changes. You merge them.",
				}),
			),
		}),
		async execute(_id, { tasks, model, worktrees }: Request, signal, onUpdate, ctx) {
			const children = tasks.map((task): Child => ({ task, state: "waiting", text: "", usage: sum([]) }));
			const base = worktrees && (await headOf(pi, ctx.cwd));
			const id = randomUUID().slice(0, 8);
			if (base) for (const [i, child] of children.entries()) child.branch = `subagent/${id}-${i + 1}`;
			const [args, key] = [childArguments(pi, ctx, model), await givenKey(ctx, model)];
			const launch = { args, key, cwd: ctx.cwd, parent: ctx.sessionManager.getSessionId() };
			const spent = () => sum(children.map(({ usage }) => usage));
			// With the usage in each report, --max-cost can stop the children while they work.
			const report = () =>
				onUpdate?.({ content: [{ type: "text", text: overview(children) }], details: children, usage: spent() });
			const waiting = children.values();
			await Promise.all(
				Array.from({ length: AT_ONCE }, async () => {
					for (const child of waiting) await run(child, launch, signal, report);
				}),
			);
			// After an abort there is no time to look, so every worktree stays.
			for (const child of children) {
				if (!base || !child.branch || !child.cwd) continue;
				const worktree = { branch: child.branch, dir: child.cwd, base };
				child.work = signal?.aborted
					? `Its branch is ${child.branch}, in ${child.cwd}.`
					: await settleWorktree(pi, ctx.cwd, worktree);
			}
			return {
				content: [{ type: "text", text: children.map(answer).join("\n\n") }],
				details: children,
				usage: spent(),
				isError: children.every(({ state }) => state !== "done"),
			};
		},
		renderCall: ({ tasks }, theme) =>
			new Text(theme.fg("toolTitle", theme.bold(NAME)) + theme.fg("muted", ` ${tasks?.length ?? ""}`), 0, 0),
		renderResult({ content, details }, { expanded }, theme) {
			const whole = content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
			const text = expanded || !Array.isArray(details) ? whole : overview(details);
			return new Text(theme.fg("toolOutput", text.replace(/[^\P{Cc}\n]/gu, " ")), 0, 0);
		},
	});
}

/** A child has its parent's extensions, so the same gates, but cannot start children of its own. */
function childArguments(pi: ExtensionAPI, ctx: ExtensionContext, model?: string): string[] {
	const tools = pi.getActiveTools().filter((name) => name !== NAME);
	const sessions = ctx.sessionManager;
	return [
		...(JSON.parse(process.env.TAU_INHERITED_ARGS ?? "[]") as string[]),
		"--mode=json",
		`--model=${model ?? `${ctx.model?.provider}/${ctx.model?.id}`}`,
		`--thinking=${ctx.thinkingLevel}`,
		tools.length > 0 ? `--tools=${tools.join(",")}` : "--no-tools",
		ctx.isProjectTrusted() ? "--approve" : "--no-approve",
		sessions.getSessionFile() ? `--session-dir=${sessions.getSessionDir()}` : "--no-session",
	];
}

/** Returns the key of --api-key, which is stored nowhere, if it is for the provider of the child's model. */
async function givenKey({ modelRegistry, model: own }: ExtensionContext, name?: string): Promise<string | undefined> {
	const model = name ? modelRegistry.getAvailable().find(({ provider, id }) => `${provider}/${id}` === name) : own;
	if (!model || modelRegistry.getProviderAuthStatus(model.provider).source !== "runtime") return undefined;
	return modelRegistry.getApiKeyForProvider(model.provider);
}

async function run(child: Child, launch: Launch, signal: AbortSignal | undefined, report: () => void) {
	const { args, cwd, parent, key } = launch;
	if (signal?.aborted) {
		child.state = "stopped";
		return;
	}
	child.state = "working";
	report();
	const own = [`--name=subagent: ${brief(child.task)}`, ...(child.branch ? [`--worktree=${child.branch}`] : [])];
	const agent = spawn(process.env.PI_SUBAGENT_PI_BINARY ?? "pi", [...args, ...own], {
		cwd,
		// The key is no argument, because other users can read those.
		env: {
			...process.env,
			TAU_SUBAGENT: parent,
			TAU_PARENT_PID: `${process.pid}`,
			TAU_API_KEY: key ?? "",
			TAU_SKIPPED_FAULTS: sessionVariable("TAU_SKIPPED_FAULTS") ?? "",
		},
		// The terminal's signal and then this process's would be two, and on a second one Tau exits without tidying up.
		detached: process.platform !== "win32",
	});
	let stop = () => {};
	let errors = "";
	agent.stderr.on("data", (data) => {
		errors = (errors + data).slice(-ERROR_TAIL);
	});
	createInterface({ input: agent.stdout }).on("line", (line) => {
		if (child.state === "working" && !line.startsWith('{"type":"message_update"') && follow(child, line)) report();
	});
	agent.stdin.on("error", () => {}); // an agent that exits early says why on stderr
	const closing = child.branch
		? "\n\nYou have a git worktree of your own. Work only there, and commit what you change."
		: "";
	agent.stdin.end(`Your task:\n\n${child.task}${closing}`); // the first words keep a task from being taken for a /command
	const code = await new Promise((resolve) => {
		stop = () => {
			agent.kill("SIGTERM");
			setTimeout(() => resolve(1), STOP_MS);
		};
		signal?.addEventListener("abort", stop);
		agent.on("close", resolve).on("error", (error) => {
			errors = error.message;
			resolve(1);
		});
	});
	signal?.removeEventListener("abort", stop);
	child.state = code === 0 ? "done" : signal?.aborted ? "stopped" : "failed";
	if (child.state === "failed") child.text = errors.trim();
	report();
}

/** Notes what an event says of a child, and returns whether that is news. */
function follow(child: Child, line: string): boolean {
	let event: ChildEvent;
	try {
		event = JSON.parse(line) as ChildEvent;
	} catch {
		return false; // the last line of a child that was killed
	}
	if (event.type === "session") [child.sessionId, child.cwd] = [event.id, event.cwd];
	else if (event.type === "tool_execution_start") child.text = `${event.toolName} ${JSON.stringify(event.args)}`;
	else if (event.type === "compaction_end" && event.result?.usage) child.usage = sum([child.usage, event.result.usage]);
	else if (event.entry?.type === "usage" && event.entry.usage) child.usage = sum([child.usage, event.entry.usage]);
	else if (event.type !== "message_end" || !event.message?.usage) return false;
	else {
		child.usage = sum([child.usage, event.message.usage]);
		if (event.message.role === "assistant") {
			const { content } = event.message as AssistantMessage;
			child.text = truncateHead(content.map((block) => (block.type === "text" ? block.text : "")).join("")).content;
		}
	}
	return true;
}

function answer({ state, text, sessionId, work }: Child, index: number): string {
	return `## Task ${index + 1}: ${state}${sessionId ? ` (session ${sessionId})` : ""}\n${text}${work ? `\n\n${work}` : ""}`;
}

function overview(children: Child[]): string {
	const lines = ({ state, task, text, usage, work }: Child) =>
		`${state.padEnd(7)} $${usage.cost.total.toFixed(3)}  ${brief(task)}${text && `\n        ${brief(text)}`}${work ? `\n        ${work}` : ""}`;
	return children.map(lines).join("\n");
}

function brief(text: string): string {
	const line = text.replace(/\s+/g, " ").trim();
	return line.length > 60 ? `${line.slice(0, 59)}…` : line;
}

function sum(usages: Usage[]): Usage {
	const total = (part: (usage: Usage) => number) => usages.reduce((sofar, usage) => sofar + part(usage), 0);
	const kinds = (of: (usage: Usage) => Usage["cost"] | Usage) => ({
		input: total((usage) => of(usage).input),
		output: total((usage) => of(usage).output),
		cacheRead: total((usage) => of(usage).cacheRead),
		cacheWrite: total((usage) => of(usage).cacheWrite),
	});
	const cost = { ...kinds((usage) => usage.cost), total: total((usage) => usage.cost.total) };
	return { ...kinds((usage) => usage), totalTokens: total((usage) => usage.totalTokens), cost };
}
