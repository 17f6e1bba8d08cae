// Makes the session's tree hold the files too. Each turn snapshots the work tree into a git store of
// Tau's own. /tree, /fork and /undo offer to restore it, and /diff shows what has changed.

import type {
	ExtensionAPI,
	ExtensionCommandContext,
	ExtensionContext,
	SessionEntry,
} from "@earendil-works/pi-coding-agent";
import { KEEP_DAYS } from "./checkpoints/store.ts";
import { Timeline } from "./checkpoints/timeline.ts";

const DIFF_LINES = 5000;
const DIFF_LENGTH = 500_000;
const UNDO_CHOICES = 50;
const READING = ["read", "grep", "find", "ls"];
const [KEEP, RESTORE] = ["Keep the files as they are", "Restore the files"];
const SINCE = { session: "the session began", last: "the last prompt" };

export default function (pi: ExtensionAPI) {
	let timeline: Timeline | undefined;

	async function arrive(ctx: ExtensionContext) {
		if (!timeline || !ctx.hasUI) return;
		await timeline.ready(ctx);
		const tree = timeline.treeAfter(ctx, ctx.sessionManager.getBranch());
		if (tree !== undefined) await offer(timeline, ctx, "The files were different at this point.", tree);
	}

	/** Set while /undo moves in the tree, since it has asked about the files already. */
	let undoing = false;

	pi.on("session_start", async (event, ctx) => {
		timeline = await Timeline.open(pi, ctx);
		if (event.reason === "fork") await arrive(ctx);
	});
	pi.on("session_shutdown", () => timeline?.close());
	pi.on("session_tree", (_event, ctx) => (undoing ? undefined : arrive(ctx)));
	pi.on("agent_start", () => timeline?.beginRun());
	pi.on("tool_call", ({ toolName }, ctx) => (READING.includes(toolName) ? undefined : timeline?.ready(ctx)));
	pi.on("user_bash", (_event, ctx) => timeline?.ready(ctx));
	pi.on("turn_end", (event, ctx) => timeline?.endTurn(ctx, event.toolResultEntryIds));

	const command = (run: Command) => async (argument: string, ctx: ExtensionCommandContext) => {
		if (!timeline) return ctx.ui.notify("Checkpoints are off in this folder.", "warning");
		await timeline.ready(ctx);
		await run(timeline, ctx, argument.trim());
	};
	pi.registerCommand("diff", {
		description: "Show what changed in this session, or with 'last' since the last prompt",
		getArgumentCompletions: (prefix) =>
			Object.keys(SINCE).flatMap((value) => (value.startsWith(prefix) ? { value, label: value } : [])),
		handler: command(showDiff),
	});
	pi.registerCommand("undo", {
		description: "Take back the last prompt, and what changed in the files since",
		handler: command((timeline, ctx) =>
			undo(timeline, ctx, async (entryId) => {
				undoing = true;
				try {
					return !(await ctx.navigateTree(entryId)).cancelled;
				} finally {
					undoing = false;
				}
			}),
		),
	});
	pi.registerCommand("undo-restore", {
		description: "Bring back the files as they were before a restore",
		handler: command(undoRestore),
	});
}

type Command = (timeline: Timeline, ctx: ExtensionCommandContext, argument: string) => Promise<void>;

async function showDiff(timeline: Timeline, ctx: ExtensionCommandContext, argument: string) {
	const since = argument || "session";
	if (since !== "session" && since !== "last") return ctx.ui.notify("Use /diff or /diff last.", "error");
	const tree = since === "last" ? lastPrompt(timeline, ctx)?.tree : timeline.firstTree(ctx.sessionManager.getBranch());
	if (tree === undefined) return ctx.ui.notify("There is no checkpoint yet. One is made with each prompt.");
	const missing = await whyMissing(timeline, tree);
	if (missing) return ctx.ui.notify(missing, "warning");
	const diff = await timeline.store.changesSince(tree);
	if (!diff) return ctx.ui.notify(`No file has changed since ${SINCE[since]}.`);
	const other = since === "last" ? "session" : "last";
	const options = ["Close", `Show the changes since ${SINCE[other]}`];
	if ((await askWithDiff(ctx, `Changes since ${SINCE[since]}`, diff, options)) === options[1])
		await showDiff(timeline, ctx, other);
}

async function undo(timeline: Timeline, ctx: ExtensionCommandContext, moveTo: (entryId: string) => Promise<boolean>) {
	if (!ctx.isIdle()) return ctx.ui.notify("Stop the run first, or wait for its end.", "warning");
	const prompt = lastPrompt(timeline, ctx);
	if (!prompt) return ctx.ui.notify("There is no prompt to take back.");
	const { tree, text } = prompt;
	const missing = tree === undefined ? "No checkpoint was made before it." : await whyMissing(timeline, tree);
	const diff = tree && !missing ? await timeline.store.preview(tree) : "";
	const files = missing ? `The files stay as they are. ${missing}` : diff ? "" : "No file has changed since.";
	const title = `Take back “${text.replace(/\s+/g, " ").replace(/^(.{50}).{2,}/u, "$1…")}”? ${files}`.trim();
	const agree = diff ? "Take it back, and restore the files" : "Take it back";
	if ((await askWithDiff(ctx, title, diff, ["Keep it", agree])) !== agree) return;
	// Another front end may have sent a prompt while the question was open.
	if (lastPrompt(timeline, ctx)?.id !== prompt.id) return ctx.ui.notify("Nothing was undone: a new prompt came first.");
	if (!(await moveTo(prompt.id))) return;
	if (ctx.mode !== "tui") ctx.ui.setEditorText(text); // the terminal does that at every move
	if (tree && diff) await timeline.store.restore(tree);
	ctx.ui.notify(`The prompt is taken back, and stays in /tree.${diff && " /undo-restore brings its files back."}`);
}

async function undoRestore(timeline: Timeline, ctx: ExtensionCommandContext) {
	await ctx.waitForIdle();
	const states = timeline.store.replaced().slice(-UNDO_CHOICES).reverse();
	if (states.length === 0) return ctx.ui.notify("Nothing has been restored in this project.");
	const labels = states.map(({ time }, i) => `${i + 1}. ${new Date(time).toLocaleString("sv")}`);
	const label = labels.length === 1 ? labels[0] : await ctx.ui.select("Undo which restore?", labels);
	const state = states[labels.indexOf(label ?? "")];
	if (state) await offer(timeline, ctx, "Undo the restore?", state.tree);
}

async function offer(timeline: Timeline, ctx: ExtensionContext, title: string, tree: string) {
	const missing = await whyMissing(timeline, tree);
	if (missing) return ctx.ui.notify(missing, "warning");
	const diff = await timeline.store.preview(tree);
	if (!diff || (await askWithDiff(ctx, title, diff, [KEEP, RESTORE])) !== RESTORE) return;
	await timeline.store.restore(tree);
	ctx.ui.notify("The files are restored. /undo-restore brings the others back.");
}

async function whyMissing({ store }: Timeline, tree: string): Promise<string | undefined> {
	if (!tree) return "No checkpoint could be made at this point.";
	if (!(await store.has(tree)))
		return `The files of this point are not stored here. They are kept for ${KEEP_DAYS} days.`;
}

/** Returns the user's latest message on this branch, and the tree from before it. */
function lastPrompt(
	timeline: Timeline,
	ctx: ExtensionContext,
): { id: string; text: string; tree?: string } | undefined {
	const branch = ctx.sessionManager.getBranch();
	const index = branch.findLastIndex((entry) => entry.type === "message" && entry.message.role === "user");
	const entry: SessionEntry | undefined = branch[index];
	if (entry?.type !== "message" || entry.message.role !== "user") return undefined;
	const { content } = entry.message;
	const text = typeof content === "string" ? content : content.map((b) => (b.type === "text" ? b.text : "")).join("");
	return { id: entry.id, text, tree: timeline.treeAfter(ctx, branch.slice(0, index)) };
}

/** Front ends draw the unified diff at the end of a question's title as one. */
function askWithDiff(ctx: ExtensionContext, title: string, diff: string, options: string[]) {
	const all = diff.trimEnd();
	const start = all.slice(0, DIFF_LENGTH).split("\n", DIFF_LINES).join("\n");
	const cut = start.length < all.length ? " The diff is too long to show in full." : "";
	const shown = start.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]/gu, "?");
	return ctx.ui.select(`${title}${cut}\n\n${shown}`.trimEnd(), options);
}
