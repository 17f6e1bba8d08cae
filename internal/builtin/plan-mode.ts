// /plan limits the model to reading until it has a plan that the user accepts.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const ENTRY = "tau.plan-mode";
const READING = ["read", "grep", "find", "ls"];
const INSTRUCTIONS = `You are planning. You can read and search, but not change files or run commands.
Study what the task touches, ask about anything that would change your approach, and end with a numbered plan: \
the files to change, how, and how to check the result.`;
const CARRY_OUT = "Carry out the plan";

/** While planning, the tools to go back to. */
type State = { resume?: string[] };

export default function (pi: ExtensionAPI) {
	let state: State = {};
	const readOnly = () =>
		pi
			.getAllTools()
			.filter(
				({ name, annotations }) =>
					READING.includes(name) || (annotations?.readOnlyHint && state.resume?.includes(name)),
			)
			.map(({ name }) => name);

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
		if (event.reason === "startup" && pi.getFlag("plan") && !state.resume) toggle(ctx);
	});
	pi.on("session_tree", (_event, ctx) => restore(ctx));

	pi.on("before_agent_start", (event) => {
		if (state.resume) event.systemPromptOptions.sections.planning = INSTRUCTIONS;
	});

	// Another extension may activate tools meanwhile, or call them itself.
	pi.on("tool_call", ({ toolName }) => {
		if (state.resume && !readOnly().includes(toolName)) {
			return { block: true, reason: "Only reading is allowed until the user accepts a plan." };
		}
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

function endsWithPlan(ctx: ExtensionContext): boolean {
	const last = ctx.sessionManager.getBranch().findLast((entry) => entry.type === "message")?.message;
	return (
		last?.role === "assistant" &&
		last.content.some((block) => block.type === "text" && /^[\s#*]*1[.)]/m.test(block.text))
	);
}
