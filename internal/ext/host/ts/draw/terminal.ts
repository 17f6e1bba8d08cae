import { ask, notify } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import type { TUI } from "../pi-tui/component.ts";
import { isKittyProtocolActive } from "../pi-tui/look.ts";
import type { Views } from "./views.ts";

/** `tui.terminal`. Go owns the terminal's modes, so only what writes to it is here. */
export class Terminal {
	readonly #views: Views;
	readonly #listen: TUI["addInputListener"];

	constructor(views: Views, listen: TUI["addInputListener"]) {
		this.#views = views;
		this.#listen = listen;
	}

	async drainInput(maxMs = 1000, idleMs = 50): Promise<void> {
		const start = Date.now();
		let lastKey = start;
		const stop = this.#listen(() => {
			lastKey = Date.now();
			return { consume: true };
		});
		const left = () => Math.min(start + maxMs, lastKey + idleMs) - Date.now();
		while (left() > 0) await new Promise((resolve) => setTimeout(resolve, left()));
		stop();
	}

	get columns(): number {
		return this.#views.state.columns;
	}

	get rows(): number {
		return this.#views.state.rows;
	}

	get kittyProtocolActive(): boolean {
		return isKittyProtocolActive();
	}

	write = (data: string) => void ask("screen.write", data);
	setTitle = (title: string) => notify("screen.title", title);
	hideCursor = () => this.write("\x1b[?25l");
	showCursor = () => this.write("\x1b[?25h");
	clearLine = () => this.write("\x1b[K");
	clearFromCursor = () => this.write("\x1b[J");
	clearScreen = () => this.write("\x1b[2J\x1b[H");
	moveBy = (lines: number) => this.write(lines === 0 ? "" : `\x1b[${Math.abs(lines)}${lines > 0 ? "B" : "A"}`);
	setProgress = (active: boolean) => this.write(`\x1b]9;4;${active ? 3 : 0}\x07`);
}

lacks(Terminal, "start stop setProgramStatus");
