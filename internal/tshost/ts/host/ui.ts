// `ctx.ui`: dialogs and text go to the session; what draws goes to ../draw.

import type { DrawingUI } from "../draw/ui.ts";
import type { ExtensionUIContext, ExtensionUIDialogOptions, TextUI } from "../types/context.ts";
import type { UIPrompt } from "../types/events.ts";
import type { Runner } from "./runner.ts";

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

export function createUI(runner: Runner): ExtensionUIContext {
	const prompts = new Prompts(runner);
	const text = textUI(runner, prompts);
	const ui = {
		...withoutTerminal,
		...text,
		pasteToEditor: text.setEditorText,
		get theme() {
			return drawingOf(runner).theme;
		},
	} as unknown as ExtensionUIContext;
	return runner.mode === "tui" ? Object.assign(ui, drawingUI(runner, text, prompts)) : ui;
}

const drawings = new WeakMap<Runner, DrawingUI>();

/** Returns the runner's drawing half, which is loaded on first use. */
export function drawingOf(runner: Runner): DrawingUI {
	const known = drawings.get(runner);
	if (known) return known;
	const drawing = (require("../draw/ui.ts") as typeof import("../draw/ui.ts")).createDrawing(runner);
	drawings.set(runner, drawing);
	runner.onClose(() => drawing.dispose());
	return drawing;
}

function drawingUI(runner: Runner, text: TextUI, prompts: Prompts): object {
	type Method = (...args: unknown[]) => unknown;
	const draw = (name: string, args: unknown[]) => {
		runner.session.assertActive();
		return (drawingOf(runner) as unknown as Record<string, Method>)[name]?.(...args);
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
			if (drawn || drawings.has(runner)) draw("setWidget", [key, drawn ? content : undefined, options]);
		},
	};
}

function textUI({ session }: Runner, prompts: Prompts): TextUI {
	async function dialog(
		kind: UIPrompt["kind"],
		title: string,
		fields: object,
		settings: ExtensionUIDialogOptions = {},
	) {
		const { signal, timeout } = settings;
		if (signal?.aborted) return undefined;
		const ask = () => session.call<string | null>("dialog", { kind, title, timeout, ...fields }, signal);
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
	readonly #runner: Runner;
	#open = 0;
	#outermost: UIPrompt | undefined;

	constructor(runner: Runner) {
		this.#runner = runner;
	}

	async during<T>(prompt: Omit<UIPrompt, "reason">, wait: () => Promise<T>): Promise<T> {
		if (this.#runner.mode !== "tui" && this.#runner.mode !== "rpc") return wait();
		if (this.#open++ === 0) this.#announce("ui_prompt_start", { reason: "ui_prompt", ...prompt });
		try {
			return await wait();
		} finally {
			if (--this.#open === 0 && this.#outermost) this.#announce("ui_prompt_end", this.#outermost);
		}
	}

	#announce(type: "ui_prompt_start" | "ui_prompt_end", prompt: UIPrompt): void {
		this.#outermost = prompt;
		this.#runner.waitingForUser(type === "ui_prompt_start");
		void this.#runner.emit({ type, ...prompt });
	}
}
