import { watch } from "../host/patches.ts";
import type { TUI } from "./component.ts";
import { getKeybindings } from "./keybindings.ts";
import { Text } from "./layout.ts";
import type { Style } from "./text.ts";

export interface LoaderIndicatorOptions {
	/** Shown as they are, without the spinner's style. Empty hides the indicator. */
	frames?: string[];
	intervalMs?: number;
}

const DOTS = [..."⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"];

/** A spinner and a message. It spins from its construction until `stop`. */
export class Loader extends Text {
	readonly #tui: TUI;
	readonly #spinnerStyle: Style;
	readonly #messageStyle: Style;
	#message: string;
	#indicator: LoaderIndicatorOptions | undefined;
	#frame = 0;
	#timer: ReturnType<typeof setInterval> | undefined;

	constructor(
		tui: TUI,
		spinnerStyle: Style,
		messageStyle: Style,
		message = "Loading...",
		indicator?: LoaderIndicatorOptions,
	) {
		super("", 1, 0);
		this.#tui = tui;
		this.#spinnerStyle = spinnerStyle;
		this.#messageStyle = messageStyle;
		this.#message = message;
		this.setIndicator(indicator);
	}

	start(): void {
		clearInterval(this.#timer);
		this.#tui?.requestRender();
		if ((this.#indicator?.frames ?? DOTS).length < 2) return;
		this.#timer = setInterval(() => {
			this.#frame++;
			this.#tui?.requestRender();
		}, this.#indicator?.intervalMs || 80);
	}

	stop(): void {
		clearInterval(this.#timer);
	}

	setMessage(message: string): void {
		this.#message = message;
		this.#tui?.requestRender();
	}

	setIndicator(indicator?: LoaderIndicatorOptions): void {
		this.#indicator = indicator;
		this.#frame = 0;
		this.start();
	}

	protected getRenderedIndicator(): string {
		const frames = this.#indicator?.frames ?? DOTS;
		const frame = frames[this.#frame % frames.length] ?? "";
		return this.#indicator ? frame : this.#spinnerStyle(frame);
	}

	override render(width: number): string[] {
		const indicator = this.getRenderedIndicator();
		this.setText((indicator && `${indicator} `) + this.#messageStyle(this.#message));
		return ["", ...super.render(width)];
	}
}

export class CancellableLoader extends Loader {
	declare onAbort?: () => void;
	readonly #controller = new AbortController();

	get signal(): AbortSignal {
		return this.#controller.signal;
	}

	get aborted(): boolean {
		return this.signal.aborted;
	}

	handleInput(data: string): void {
		if (!getKeybindings().matches(data, "tui.select.cancel")) return;
		this.#controller.abort();
		this.onAbort?.();
	}

	dispose(): void {
		this.stop();
	}
}

watch(Loader);
