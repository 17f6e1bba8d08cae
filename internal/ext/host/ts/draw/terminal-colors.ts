// The terminal's own colours. Go asks the terminal for them, so no reply can reach the editor as keys.

import { ask } from "../host/ipc.ts";
import type { ColorQuery, ColorScheme, TerminalColors } from "../pi-tui/component.ts";
import type { Views } from "./views.ts";

export class ColorWatch {
	readonly #views: Views;
	readonly #schemeListeners = new Set<(scheme: ColorScheme) => void>();
	/** Each is called once, with the terminal's next reply. */
	#waiting: ((colors: TerminalColors) => void)[] = [];

	constructor(views: Views) {
		this.#views = views;
	}

	query({ timeoutMs, onLateReply }: ColorQuery): Promise<TerminalColors> {
		const known = ask("screen.colors") as TerminalColors;
		if (known.background) return Promise.resolve(known);
		return new Promise((resolve) => {
			let reply: typeof onLateReply = resolve;
			this.#waiting.push((colors) => reply?.(colors));
			setTimeout(() => {
				resolve(known);
				reply = onLateReply;
			}, timeoutMs);
		});
	}

	listen(listener: (scheme: ColorScheme) => void): () => void {
		this.#schemeListeners.add(listener);
		return () => void this.#schemeListeners.delete(listener);
	}

	/** Takes Go's news of other colours. `turned` says that the terminal has gone from dark to light, or back. */
	changed({ scheme, turned }: { scheme: ColorScheme; turned: boolean }): void {
		for (const reply of this.#waiting.splice(0)) {
			this.#views.guard("onLateReply", () => reply(ask("screen.colors") as TerminalColors));
		}
		if (!turned) return;
		for (const listener of [...this.#schemeListeners]) {
			this.#views.guard("onTerminalColorSchemeChange", () => listener(scheme));
		}
	}
}
