// /plan limits the model to reading until it has a plan that the user accepts.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { whyNotReadOnly } from "tau/shell";

const ENTRY = "tau.plan-mode";
const READING = ["read", "grep", "find", "ls"];
const INSTRUCTIONS = `You are planning. You can read, search, and run commands that only read, such as git log. You cannot change files.
Study what the task touches, ask about anything that would change your approach, and end with a numbered plan: \
the files to change, how, and how to check the result.`;
const CARRY_OUT = "Carry out the plan";
/** Outlasts a reload, which a variable of this module would not. */
const FLAG_OBEYED = "TAU_PLAN_FLAG_OBEYED";

/** While planning, the tools to go back to. */
type State = { resume?: string[] };

export default function (pi: ExtensionAPI) {
	let state: State = {};
	const readOnly = () => planningTools(pi, state.resume ?? []);

	function enter(next: State, ctx: ExtensionContext) {
		const previous = state;
		state = next;
		const tools = next.resume ? readOnly() : previous.resume;
		if (tools) pi.setActiveTools(tools);
		ctx.ui.setStatus("plan-mode", next.resume && "planning");
	}

	function toggle(ctx: ExtensionContext) {
		enter(state.resume ? {} : { resume: pi.getActiveTools() }, ctx);
		pi.appendEntry(ENTRY, state);
	}

	function restore(ctx: ExtensionContext) {
		const saved = ctx.sessionManager
			.getBranch()
			.findLast((entry) => entry.type === "custom" && entry.customType === ENTRY);
		enter(saved?.type === "custom" ? (saved.data as State) : {}, ctx);
	}

	pi.registerFlag("plan", { type: "boolean", description: "Start by planning, with reading tools only" });
	pi.registerShortcut("ctrl+alt+p", { description: "Start or stop planning", handler: toggle });
	pi.registerCommand("plan", {
		description: "Start or stop planning; with a task, plan that",
		handler(task, ctx) {
			if (!task || !state.resume) toggle(ctx);
			if (task) pi.sendUserMessage(task, { deliverAs: "followUp" });
		},
	});

	pi.on("session_start", (event, ctx) => {
		restore(ctx);
		// An extension that was turned on because of its flag starts with a reload.
		if (!pi.getFlag("plan") || (event.reason !== "startup" && process.env[FLAG_OBEYED])) return;
		process.env[FLAG_OBEYED] = "1";
		if (!state.resume) toggle(ctx);
	});
	pi.on("session_tree", (_event, ctx) => restore(ctx));

	pi.on("before_agent_start", (event) => {
		if (state.resume) event.systemPromptOptions.sections.planning = INSTRUCTIONS;
	});

	// Another extension may activate tools meanwhile, or call them itself.
	pi.on("tool_call", ({ toolName, input }) => {
		if (!state.resume) return;
		const reason = "Only reading is allowed until the user accepts a plan.";
		if (!readOnly().includes(toolName)) return { block: true, reason };
		const why = toolName === "bash" && whyNotReadOnly(String(input.command));
		if (why) return { block: true, reason: `${reason} This command did not run: ${why}.` };
	});

	pi.on("agent_settled", (event, ctx) => {
		if (!state.resume || event.aborted || !endsWithPlan(ctx)) return;
		// Not awaited, so that the session is idle while the user reads the plan.
		void ctx.ui.select("The plan is ready.", ["Keep planning", CARRY_OUT]).then((choice) => {
			if (choice !== CARRY_OUT || !state.resume) return;
			toggle(ctx);
			pi.sendUserMessage(`${CARRY_OUT}.`, { deliverAs: "followUp" });
		});
	});
}

/** Returns the reading tools, and those of the usual ones that are marked read-only or are checked at each call. */
function planningTools(pi: ExtensionAPI, usual: string[]): string[] {
	return pi
		.getAllTools()
		.filter(
			({ name, annotations }) =>
				READING.includes(name) || ((name === "bash" || annotations?.readOnlyHint) && usual.includes(name)),
		)
		.map(({ name }) => name);
}

function endsWithPlan(ctx: ExtensionContext): boolean {
	const last = ctx.sessionManager.getBranch().findLast((entry) => entry.type === "message")?.message;
	if (last?.role !== "assistant") return false;
	return last.content.some((block) => block.type === "text" && numberedLists(block.text).some(isPlan));
}

interface List {
	/** The last line of text before the list. */
	intro: string;
	/** Each has the lines that belong to it. */
	items: string[];
}

/** Finds the numbered lists in Markdown, leaving out code. */
function numberedLists(markdown: string): List[] {
	const lists: List[] = [];
	let [intro, inItem] = ["", false];
	for (const line of markdown.replace(/```[\s\S]*?```|`[^`\n]*`/g, "").split("\n")) {
		const number = /^ ?[#*][#* ]*(?:Step )?(\d+)[.):]|^ {0,2}(?:Step )?(\d+)[.):]/.exec(line)?.slice(1).join("");
		if (number === "1") lists.push({ intro, items: [] });
		const items = lists.at(-1)?.items;
		if (number && items) items.push(line);
		else if (inItem && items && /^(\s|[-*] |$)/.test(line)) items[items.length - 1] += `\n${line}`;
		else if (line.trim()) [intro, inItem] = [line, false];
		inItem ||= Boolean(number);
	}
	return lists;
}

/** A list is no plan if it asks, or if it gives the possible answers to a question. */
function isPlan({ intro, items }: List): boolean {
	const asks = (text: string) => /[?？؟][*_)"”]*(\s|$)/.test(text);
	const announcesQuestions = asks(intro) || (/\b(questions?|clarify)\b/i.test(intro) && !/\bplan\W*$/i.test(intro));
	return !announcesQuestions && items.filter(asks).length * 2 < items.length;
}
