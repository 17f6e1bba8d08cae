// `ctx.ui`: dialogs and text go to the session; what draws goes to ../draw.

import type { Drawing } from "../draw/ui.ts";
import type { ExtensionUIContext, ExtensionUIDialogOptions, TextUI } from "../types/context.ts";
import type { UIPrompt } from "../types/events.ts";
import type { ExtensionSet } from "./extension-set.ts";
import type { Params } from "./ipc.ts";

const nothing = () => undefined;

/** What the drawing members do where there is no terminal. */
const withoutTerminal = {
	custom: async () => undefined,
	onTerminalInput: () => nothing,
	getEditorText: () => "",
	getToolsExpanded: () => false,
	getAllThemes: () => [],
	setTheme: () => ({ success: false, error: "Themes need the terminal" }),
	getTheme: nothing,
	getEditorComponent: nothing,
	setEditorComponent: nothing,
	addAutocompleteProvider: nothing,
	setHeader: nothing,
	setFooter: nothing,
	setToolsExpanded: nothing,
	setWorkingMessage: nothing,
	setWorkingVisible: nothing,
	setWorkingIndicator: nothing,
	setHiddenThinkingLabel: nothing,
};

export function createUI(loaded: ExtensionSet): ExtensionUIContext {
	const prompts = new Prompts(loaded);
	const text = textUI(loaded, prompts);
	const ui = {
		...withoutTerminal,
		...text,
		pasteToEditor: text.setEditorText,
		get theme() {
			return drawingOf(loaded).theme;
		},
	} as unknown as ExtensionUIContext;
	return loaded.mode === "tui" ? Object.assign(ui, drawingUI(loaded, text, prompts)) : ui;
}

const drawings = new WeakMap<ExtensionSet, Drawing>();

/** Returns the extension set's drawing half, which is loaded on first use. */
export function drawingOf(loaded: ExtensionSet): Drawing {
	const known = drawings.get(loaded);
	if (known) return known;
	const drawing = (require("../draw/ui.ts") as typeof import("../draw/ui.ts")).createDrawing(loaded);
	drawings.set(loaded, drawing);
	loaded.onClose(() => drawing.dispose());
	return drawing;
}

function drawingUI(loaded: ExtensionSet, text: TextUI, prompts: Prompts): object {
	type Method = (...args: unknown[]) => unknown;
	const draw = (name: string, args: unknown[]) => {
		loaded.session.assertActive();
		return (drawingOf(loaded) as unknown as Record<string, Method>)[name]?.(...args);
	};
	const members: Record<string, Method> = {};
	for (const name of [...Object.keys(withoutTerminal), "pasteToEditor"]) members[name] = (...args) => draw(name, args);
	return {
		...members,
		custom: (...args: unknown[]) => prompts.during({ kind: "custom" }, async () => draw("custom", args)),
		// A key holds either lines or a component, so setting one clears the other.
		setWidget(...[key, content, options]: Parameters<TextUI["setWidget"]>) {
			const drawn = typeof content === "function";
			text.setWidget(key, drawn ? undefined : content, options);
			if (drawn || drawings.has(loaded)) draw("setWidget", [key, drawn ? content : undefined, options]);
		},
	};
}

function textUI({ session }: ExtensionSet, prompts: Prompts): TextUI {
	async function dialog(
		kind: UIPrompt["kind"],
		title: string,
		fields: Params<"<session>.dialog">[0],
		settings: ExtensionUIDialogOptions = {},
	) {
		const { signal, timeout } = settings;
		if (signal?.aborted) return undefined;
		const ask = () => session.call("dialog", { kind, title, timeout, ...fields }, signal);
		return (await prompts.during({ kind, title }, ask)) ?? undefined;
	}
	return {
		select: (title, options, settings) => dialog("select", title, { options: options.map(String) }, settings),
		confirm: async (title, message, settings) => (await dialog("confirm", title, { message }, settings)) !== undefined,
		input: (title, placeholder, settings) => dialog("input", title, { placeholder }, settings),
		editor: (title, prefill) => dialog("editor", title, { prefill }),
		notify: (message, notifyType) => session.notify("notice", { message: String(message), notifyType }),
		setStatus: (statusKey, text) => session.notify("status", { statusKey, statusText: text?.toString() }),
		setWidget(widgetKey, widgetLines, options) {
			if (typeof widgetLines === "function") return;
			session.notify("widget", {
				widgetKey,
				widgetLines: widgetLines?.map(String),
				widgetPlacement: options?.placement,
			});
		},
		setTitle: (title) => session.notify("title", { title }),
		setEditorText: (text) => session.notify("editorText", { text }),
	};
}

/** Announces the span in which at least one prompt waits for the user. */
class Prompts {
	readonly #loaded: ExtensionSet;
	#open = 0;
	#outermost: UIPrompt | undefined;

	constructor(loaded: ExtensionSet) {
		this.#loaded = loaded;
	}

	async during<T>(prompt: Omit<UIPrompt, "reason">, wait: () => Promise<T>): Promise<T> {
		if (this.#loaded.mode !== "tui" && this.#loaded.mode !== "rpc") return wait();
		if (this.#open++ === 0) this.#announce("ui_prompt_start", { reason: "ui_prompt", ...prompt });
		try {
			return await wait();
		} finally {
			if (--this.#open === 0 && this.#outermost) this.#announce("ui_prompt_end", this.#outermost);
		}
	}

	#announce(type: "ui_prompt_start" | "ui_prompt_end", prompt: UIPrompt): void {
		this.#outermost = prompt;
		this.#loaded.waitingForUser(type === "ui_prompt_start");
		void this.#loaded.emit({ type, ...prompt });
	}
}
