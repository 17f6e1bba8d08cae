// Blocks of Tau's transcript that are drawn here, with Pi's classes, because an extension has patched those.
// Go's half is hosted.go in its extui package.

import type { ExtensionSet } from "../host/extension-set.ts";
import { direct } from "../host/ipc.ts";
import { contentText } from "../pi-ai/transcript.ts";
import { parseSkillBlock } from "../pi-coding-agent/text.ts";
import { type Component, Container, Spacer, type TUI } from "../pi-tui/index.ts";
import type { MarkdownTransformer } from "../types/api.ts";
import type { AgentMessage } from "../types/messages.ts";
import type { ToolRenderers } from "../types/tools.ts";
import { AssistantMessageComponent, UserMessageComponent } from "./messages.ts";
import {
	BashExecutionComponent,
	BranchSummaryMessageComponent,
	CompactionSummaryMessageComponent,
	CustomMessageComponent,
	SkillInvocationMessageComponent,
} from "./notes.ts";
import type { CallState, MessageState } from "./states.ts";
import { getMarkdownTheme } from "./theme.ts";
import { ToolExecutionComponent } from "./tool-execution.ts";
import type { View, Views } from "./views.ts";

const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f]/;

/** Takes the control sequences out of every string, since components pass theirs on to the terminal. */
function sanitized<T>(value: T): T {
	if (typeof value === "string") return (CONTROL.test(value) ? direct("text.sanitize", value) : value) as T;
	if (Array.isArray(value)) return value.map(sanitized) as T;
	if (typeof value !== "object" || value === null) return value;
	return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, sanitized(inner)])) as T;
}

export class Hosted {
	readonly #loaded: ExtensionSet;
	readonly #views: Views;
	readonly #tui: TUI;
	readonly #transform: MarkdownTransformer;
	readonly #reported = new Set<string>();

	constructor(loaded: ExtensionSet, views: Views, tui: TUI, transform: MarkdownTransformer) {
		this.#loaded = loaded;
		this.#views = views;
		this.#tui = tui;
		this.#transform = transform;
	}

	/** Returns the function that takes each new state of a message. */
	openMessage({ id }: MessageState): (state: MessageState) => void {
		let reply: AssistantMessageComponent | undefined;
		return this.#open(id, (state: MessageState) => {
			const { message, hideThinking, thinkingLabel, outputPad } = state;
			if (message.role !== "assistant") return this.#standalone(message, state);
			// One component follows a reply as it grows, because patches keep state on it.
			const label = thinkingLabel || undefined;
			reply ??= new AssistantMessageComponent(undefined, hideThinking, undefined, label, outputPad, [this.#transform]);
			Object.assign(reply, { hideThinkingBlock: hideThinking, outputPad }, label && { hiddenThinkingLabel: label });
			reply.updateContent(message, state.streaming);
			return reply;
		});
	}

	/** The whole call is drawn as its head. */
	openCall({ head, body }: CallState, own: ToolRenderers | undefined): (state: CallState) => void {
		let tool: ToolExecutionComponent | undefined;
		let last: Partial<CallState> = {};
		const requestRender = () => this.#views.requestRender(this.#views.byId(head));
		const tui = new Proxy(this.#tui, {
			get: (screen, key) => (key === "requestRender" ? requestRender : boundMember(screen, key)),
		});
		const update = this.#open(head, (call: CallState) => {
			const { name, toolCallId, args, result, isError, durationMs } = call;
			tool ??= new ToolExecutionComponent(name, toolCallId, args, call, own, tui, this.#loaded.cwd);
			if (!last.argsComplete) tool.updateArgs(args);
			if (call.argsComplete && !last.argsComplete) tool.setArgsComplete();
			if (call.executionStarted && !last.executionStarted) tool.markExecutionStarted();
			if (call.expanded !== !!last.expanded) tool.setExpanded(call.expanded);
			if (result) tool.updateResult({ ...result, isError, durationMs }, call.isPartial);
			last = call;
			const whole = tool;
			// Go puts the empty line above a call.
			const render = (width: number) => whole.render(width).filter((line, i) => i > 0 || line !== "");
			return { render, invalidate: () => whole.invalidate() };
		});
		const declined = () => this.#views.byId(head)?.sent?.[0]?.includes('"declined":true');
		this.#views.add({ id: body, component: new Container(), live: false, extras: () => ({ declined: declined() }) });
		return (call) => {
			update(call);
			this.#views.requestRender(this.#views.byId(body));
		};
	}

	/**
	 * Adds a view that makes its component from the latest state when a frame is due. If a patch throws,
	 * the view declines, so that Go shows the block in its own way and nothing of the conversation is lost.
	 */
	#open<State>(id: number, make: (state: State) => Component): (state: State) => void {
		let pending: State | undefined;
		let component: Component | undefined;
		let lines: readonly string[] | undefined;
		const draw = () => {
			if (pending) component = make(sanitized(pending));
			pending = undefined;
			return view.width === undefined ? undefined : component?.render(view.width);
		};
		const extras = () => {
			lines = this.#attempt(draw);
			return { declined: !lines };
		};
		const shown = { render: () => lines ?? [], invalidate: () => component?.invalidate() };
		const view: View = { id, live: false, component: shown, extras };
		this.#views.add(view);
		return (state) => {
			pending = state;
			this.#views.requestRender(view);
		};
	}

	/** A fault of a patch comes again in every block, and is reported once. */
	#attempt<T>(draw: () => T): T | undefined {
		try {
			return draw();
		} catch (thrown) {
			if (!this.#reported.has(String(thrown))) this.#loaded.report("<patched class>", "render", thrown);
			this.#reported.add(String(thrown));
			return undefined;
		}
	}

	#standalone(message: AgentMessage, { expanded, outputPad }: MessageState): Component {
		const look = [getMarkdownTheme(), outputPad, [this.#transform]] as const;
		const parts = this.#partsOf(message, look);
		const block = new Container();
		for (const part of parts) {
			if (expanded && "setExpanded" in part) part.setExpanded(true);
			const hasOwnGap = part instanceof CustomMessageComponent || part instanceof BashExecutionComponent;
			block.children.push(...(hasOwnGap ? [part] : [new Spacer(), part]));
		}
		return block;
	}

	#partsOf(
		message: AgentMessage,
		look: readonly [ReturnType<typeof getMarkdownTheme>, number, readonly MarkdownTransformer[]],
	) {
		switch (message.role) {
			case "user": {
				const text = contentText(message.content);
				const skill = parseSkillBlock(text);
				const typed = skill ? skill.userMessage : text;
				return [
					...(skill ? [new SkillInvocationMessageComponent(skill, ...look)] : []),
					...(typed ? [new UserMessageComponent(typed, ...look)] : []),
				];
			}
			case "custom": {
				const [renderer] = this.#loaded.extensions.flatMap((one) => one.messageRenderers.get(message.customType) ?? []);
				return [new CustomMessageComponent(message, renderer, ...look)];
			}
			case "bashExecution": {
				const command = new BashExecutionComponent(message.command, this.#tui, message.excludeFromContext, look[1]);
				command.appendOutput(message.output);
				command.setComplete(message.exitCode, message.cancelled, undefined, message.fullOutputPath);
				return [command];
			}
			case "branchSummary":
				return [new BranchSummaryMessageComponent(message, ...look)];
			case "compactionSummary":
				return [new CompactionSummaryMessageComponent(message, ...look)];
			default:
				return [];
		}
	}
}

/** The screen has private fields, so its methods must run on itself and not on a proxy. */
function boundMember(screen: TUI, key: string | symbol): unknown {
	const member: unknown = Reflect.get(screen, key);
	return typeof member === "function" ? member.bind(screen) : member;
}
