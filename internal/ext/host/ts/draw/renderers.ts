// Extensions' views of tool calls, messages and entries in the transcript.

import { drawsItself } from "../host/extension.ts";
import type { ExtensionSet } from "../host/extension-set.ts";
import { notify } from "../host/ipc.ts";
import { patchedParts } from "../host/patches.ts";
import { type Component, Text, type TUI } from "../pi-tui/index.ts";
import type { EntryRenderer, MarkdownTransformer, MessageRenderer } from "../types/api.ts";
import type { ToolRenderers } from "../types/tools.ts";
import { keyHint, keyText } from "./hints.ts";
import type { Hosted } from "./hosted.ts";
import type { CallState, MessageState } from "./states.ts";
import { theme } from "./theme.ts";
import type { View, Views } from "./views.ts";

type TransformContext = Parameters<MarkdownTransformer>[1];

type NoteState = { id: number; expanded: boolean; outputPad: number } & (
	| { message: Parameters<MessageRenderer>[0] }
	| { entry: Parameters<EntryRenderer>[0] }
);

/** A component that a renderer makes, and makes again after each change. */
class Rendered implements Component {
	readonly #make: (last: Component | undefined) => Component | undefined;
	#last: Component | undefined;
	#stale = true;

	constructor(make: (last: Component | undefined) => Component | undefined) {
		this.#make = make;
	}

	invalidate(): void {
		this.#stale = true;
		this.#last?.invalidate?.();
	}

	current(): Component | undefined {
		if (this.#stale) {
			const last = this.#last;
			this.#stale = false;
			this.#last = undefined;
			try {
				this.#last = this.#make(last);
			} catch {
				// As in Pi, the usual view takes over. Renderers often fail on arguments that have not all arrived.
			}
		}
		return this.#last;
	}

	render(width: number): readonly string[] {
		return this.current()?.render(width) ?? [];
	}
}

export class Renderers {
	readonly #loaded: ExtensionSet;
	readonly #views: Views;
	readonly #updaters = new Map<number, (state: never) => void>();
	readonly #tui: TUI;
	#announced = "";
	#hosted: Hosted | undefined;

	constructor(loaded: ExtensionSet, views: Views, tui: TUI) {
		this.#tui = tui;
		this.#loaded = loaded;
		this.#views = views;
	}

	/** Tells Go what has a renderer, if that has changed. */
	announce(): void {
		const { extensions } = this.#loaded;
		const names = extensions.flatMap((extension) => [...extension.tools.keys()]);
		const offer = {
			tools: Object.fromEntries(names.map((name) => [name, this.#shape(name)])),
			whole: [...patchedParts],
			resolvers: patchedParts.has("tool") || extensions.some((extension) => extension.toolRenderers.length > 0),
			messages: extensions.flatMap((extension) => [...extension.messageRenderers.keys()]),
			entries: extensions.flatMap((extension) => [...extension.entryRenderers.keys()]),
			transforms: extensions.flatMap((extension) => [...(extension.markdownTransformer?.messageTypes ?? [])]),
		};
		const json = JSON.stringify(offer);
		if (json !== this.#announced) notify("screen.renderers", offer);
		this.#announced = json;
	}

	methods() {
		return {
			shape: (name: string) => this.#shape(name),
			call: (state: CallState) => this.#update(state.head, state, () => this.#openCall(state)),
			note: (state: NoteState) => this.#update(state.id, state, () => this.#openNote(state)),
			message: (state: MessageState) => this.#update(state.id, state, () => this.#host().openMessage(state)),
			transform: ({ source, ...context }: { source: string } & TransformContext) => this.#transform(source, context),
			dropTranscript: () => {
				this.#updaters.clear();
				this.#views.unmountAll((view) => !view.live);
			},
		};
	}

	#update<State>(id: number, state: State, open: () => (state: State) => void): void {
		const update = this.#updaters.get(id) ?? open();
		this.#updaters.set(id, update);
		update(state as never);
	}

	#host(): Hosted {
		const { Hosted } = require("./hosted.ts") as typeof import("./hosted.ts");
		this.#hosted ??= new Hosted(this.#loaded, this.#views, this.#tui, (text, context) =>
			this.#transform(text, context),
		);
		return this.#hosted;
	}

	/** A transformer that throws, or returns no text, is passed over. */
	#transform(source: string, context: TransformContext): string {
		return this.#loaded.extensions.reduce((text, { markdownTransformer: registered }) => {
			if (!registered?.messageTypes.has(context.messageType)) return text;
			try {
				const result = registered.transformer(text, context);
				return typeof result === "string" ? result : text;
			} catch {
				return text;
			}
		}, source);
	}

	#resolve(name: string): ToolRenderers | undefined {
		const resolvers = this.#loaded.extensions.flatMap((extension) => extension.toolRenderers);
		const from = (i: number): ToolRenderers | undefined =>
			resolvers[i] ? resolvers[i](name, () => from(i + 1)) : this.#loaded.tool(name);
		return this.#views.guard("registerToolRenderer", () => from(0));
	}

	#shape(name: string): { head: boolean; body: boolean; ownShell: boolean } {
		if (patchedParts.has("tool")) return { head: true, body: true, ownShell: true };
		const found = this.#resolve(name);
		return {
			head: drawsItself(found?.renderCall, name),
			body: drawsItself(found?.renderResult, name),
			ownShell: found?.renderShell === "self",
		};
	}

	#add(id: number, make: (last: Component | undefined) => Component | undefined): View & { component: Rendered } {
		const component = new Rendered(make);
		const view = { id, component, live: false, extras: () => ({ declined: !component.current() }) };
		this.#views.add(view);
		return view;
	}

	#openCall(first: CallState): (state: CallState) => void {
		let call = first;
		const renderers = this.#resolve(call.name);
		if (patchedParts.has("tool")) return this.#host().openCall(first, renderers);
		const shared = { state: {}, cwd: this.#loaded.cwd, keyText, keyHint, invalidate: () => refresh() };
		const context = (lastComponent: Component | undefined) => ({ ...call, ...shared, lastComponent });
		const parts = [
			this.#add(call.head, (last) => renderers?.renderCall?.(call.args, theme, context(last))),
			this.#add(
				call.body,
				(last) =>
					call.result &&
					renderers?.renderResult?.(
						call.result,
						{ expanded: call.expanded, isPartial: call.isPartial },
						theme,
						context(last),
					),
			),
		];
		const refresh = () => {
			for (const part of parts) {
				part.component.invalidate();
				this.#views.requestRender(part);
			}
		};
		return (state) => {
			call = state;
			refresh();
			// The result's renderer may change what the call's made, so both run before either is drawn.
			for (const part of parts) part.component.current();
		};
	}

	#openNote(first: NoteState): (state: NoteState) => void {
		let note = first;
		const { extensions } = this.#loaded;
		const view = this.#add(note.id, () => {
			const options = { expanded: note.expanded, outputPad: note.outputPad, keyText, keyHint };
			if ("message" in note) {
				const { message } = note;
				return extensions.flatMap((extension) => extension.messageRenderers.get(message.customType) ?? [])[0]?.(
					message,
					options,
					theme,
				);
			}
			const { entry } = note;
			try {
				return extensions.flatMap((extension) => extension.entryRenderers.get(entry.customType) ?? [])[0]?.(
					entry,
					options,
					theme,
				);
			} catch (thrown) {
				return new Text(theme.fg("error", `The renderer of ${entry.customType} failed: ${thrown}`), 1, 0); // An entry has no usual view.
			}
		});
		return (state) => {
			note = state;
			view.component.invalidate();
			this.#views.requestRender(view);
		};
	}
}
