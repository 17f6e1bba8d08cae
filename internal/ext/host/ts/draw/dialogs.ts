// Ready-made dialogs, for extensions that show them through `ctx.ui.custom`.

import {
	CancellableLoader,
	type Component,
	Container,
	Editor,
	type EditorOptions,
	type Focusable,
	Input,
	type KeybindingsManager,
	SelectList,
	Spacer,
	Text,
	type TUI,
} from "../pi-tui/index.ts";
import type { Style } from "../pi-tui/text.ts";
import { keyHint } from "./hints.ts";
import { colored, getEditorTheme, getSelectListTheme, type Theme, theme } from "./theme.ts";

export class DynamicBorder implements Component {
	readonly #color: Style;

	constructor(color: Style = colored("border")) {
		this.#color = color;
	}

	invalidate(): void {}

	render(width: number): string[] {
		return [this.#color("─".repeat(Math.max(width, 1)))];
	}
}

export class BorderedLoader extends Container {
	readonly #loader: CancellableLoader;
	readonly #cancellable: boolean;

	constructor(tui: TUI, look: Theme, message: string, { cancellable = true } = {}) {
		super();
		const color = (token: string) => (text: string) => look.fg(token, text);
		this.#loader = new CancellableLoader(tui, color("accent"), color("muted"), message);
		this.#cancellable = cancellable;
		const hint = cancellable ? [new Spacer(), new Text(keyHint("tui.select.cancel", "cancel"), 1, 0)] : [];
		this.children = [
			new DynamicBorder(color("border")),
			this.#loader,
			...hint,
			new Spacer(),
			new DynamicBorder(color("border")),
		];
	}

	get signal(): AbortSignal {
		return this.#loader.signal;
	}

	set onAbort(handler: (() => void) | undefined) {
		this.#loader.onAbort = handler;
	}

	handleInput(data: string): void {
		if (this.#cancellable) this.#loader.handleInput(data);
	}

	dispose(): void {
		this.#loader.dispose();
	}
}

interface DialogOptions {
	tui?: TUI;
	/** Milliseconds until the dialog cancels itself. */
	timeout?: number;
	description?: string;
}

/** A title, a body that gets the keys, and a hint, between two rules. */
export class Dialog<Body extends Component> extends Container implements Focusable {
	protected readonly body: Body;
	protected readonly description: Text;
	#timer: ReturnType<typeof setInterval> | undefined;

	constructor(title: string, body: Body, onCancel: () => void, { tui, timeout, description = "" }: DialogOptions = {}) {
		super();
		this.body = body;
		this.description = new Text(description, 1, 0);
		const heading = new Text(theme.fg("accent", theme.bold(title)), 1, 0);
		const hint = new Text(
			`${keyHint("tui.select.confirm", "confirm")}  ${keyHint("tui.select.cancel", "cancel")}`,
			1,
			0,
		);
		const [rule, gap] = [new DynamicBorder(), new Spacer()];
		this.children = [rule, gap, heading, this.description, gap, body, gap, hint, gap, rule];
		if (!timeout) return;
		const end = Date.now() + timeout;
		const tick = () => {
			const seconds = Math.ceil((end - Date.now()) / 1000);
			heading.setText(theme.fg("accent", theme.bold(`${title} (${seconds}s)`)));
			tui?.requestRender();
			if (seconds > 0) return;
			this.dispose();
			onCancel();
		};
		this.#timer = setInterval(tick, 1000);
		tick();
	}

	get capturesViewportInput(): boolean {
		return this.body.capturesViewportInput === true;
	}

	get focused(): boolean {
		return "focused" in this.body && this.body.focused === true;
	}

	set focused(focused: boolean) {
		Object.assign(this.body, { focused });
	}

	handleInput(data: string): void {
		this.body.handleInput?.(data);
	}

	dispose(): void {
		clearInterval(this.#timer);
	}
}

export class ExtensionSelectorComponent extends Dialog<SelectList> {
	constructor(
		title: string,
		options: string[],
		onSelect: (option: string) => void,
		onCancel: () => void,
		settings?: DialogOptions,
	) {
		const items = options.map((value) => ({ value, label: value }));
		super(title, new SelectList(items, 12, getSelectListTheme()), onCancel, settings);
		this.body.onSelect = ({ value }) => onSelect(value);
		this.body.onCancel = onCancel;
	}
}

export class ExtensionInputComponent extends Dialog<Input> {
	constructor(
		title: string,
		placeholder: string | undefined,
		onSubmit: (value: string) => void,
		onCancel: () => void,
		settings?: DialogOptions & { initialValue?: string },
	) {
		super(title, new Input({ placeholder, placeholderStyle: colored("dim") }), onCancel, settings);
		this.body.setValue(settings?.initialValue ?? "");
		this.body.onSubmit = onSubmit;
		this.body.onEscape = onCancel;
	}
}

export class ExtensionEditorComponent extends Dialog<Editor> {
	readonly #isCancel: (data: string) => boolean;
	readonly #onCancel: () => void;

	constructor(
		tui: TUI,
		keys: KeybindingsManager,
		title: string,
		prefill: string | undefined,
		onSubmit: (value: string) => void,
		onCancel: () => void,
		options?: EditorOptions & Pick<DialogOptions, "description">,
	) {
		super(title, new Editor(tui, getEditorTheme(), options), onCancel, options);
		this.body.setText(prefill ?? "");
		this.body.onSubmit = onSubmit;
		this.#isCancel = (data) => keys.matches(data, "tui.select.cancel");
		this.#onCancel = onCancel;
	}

	override handleInput(data: string): void {
		if (this.#isCancel(data)) this.#onCancel();
		else super.handleInput(data);
	}
}

export function truncateToVisualLines(
	text: string,
	maxLines: number,
	width: number,
	paddingX = 0,
	keep: "start" | "end" = "end",
) {
	const lines = new Text(text, paddingX, 0).render(width);
	const skippedCount = Math.max(lines.length - maxLines, 0);
	return { visualLines: keep === "end" ? lines.slice(skippedCount) : lines.slice(0, maxLines), skippedCount };
}
