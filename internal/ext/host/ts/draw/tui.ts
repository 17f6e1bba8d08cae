// The `tui` that factories get: Pi's interface to a screen that Go draws.

import { ask, notify } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import { setBorrowed } from "../host/stdin.ts";
import {
	type ColorQuery,
	type ColorScheme,
	type Component,
	isFocusable,
	type OverlayOptions,
	type TerminalColors,
	type TUI,
	type TuiInputListener,
} from "../pi-tui/component.ts";
import { Overlay } from "./overlay.ts";
import { Terminal } from "./terminal.ts";
import { ColorWatch } from "./terminal-colors.ts";
import type { Views } from "./views.ts";

const unseen: Component = { render: () => [], invalidate() {} };

/** Stands for Tau's own editor, which extensions tell from its dialogs by these methods. */
const ownEditor = {
	...unseen,
	getText: () => ask("screen.editorText"),
	setText: (text: string) => notify("screen.setText", text),
	handleInput: (data: string) => notify("screen.editorKey", data),
};

export class Screen implements TUI {
	readonly terminal;
	readonly colors: ColorWatch;
	/** Tau's own components are out of reach. */
	readonly children: readonly Component[] = Object.freeze([]);
	readonly #views: Views;
	readonly #listeners = new Set<TuiInputListener>();
	#overlays: Overlay[] = [];
	#clearOnShrink = false;

	constructor(views: Views) {
		this.#views = views;
		this.terminal = new Terminal(views, (listener) => this.addInputListener(listener));
		this.colors = new ColorWatch(views);
	}

	get mode(): "regular" | "fullscreen" {
		return this.#views.state.mode;
	}

	requestRender = (force = false): void => {
		if (force) notify("screen.repaint");
		this.#views.requestRender();
	};

	renderNow(force = false): void {
		this.requestRender(force);
	}

	invalidate(): void {
		notify("screen.invalidate");
	}

	stop(): void {
		ask("screen.pause");
		setBorrowed(true);
	}

	start(): void {
		setBorrowed(false);
		ask("screen.resume");
	}

	getShowHardwareCursor(): boolean {
		return ask("screen.hardwareCursor");
	}

	setShowHardwareCursor(shown: boolean): void {
		ask("screen.hardwareCursor", shown);
	}

	getClearOnShrink(): boolean {
		return this.#clearOnShrink;
	}

	/** Tau's renderer erases the rows that content has left either way. */
	setClearOnShrink(enabled: boolean): void {
		this.#clearOnShrink = enabled;
	}

	queryTerminalColors(query: ColorQuery): Promise<TerminalColors> {
		return this.colors.query(query);
	}

	onTerminalColorSchemeChange(listener: (scheme: ColorScheme) => void): () => void {
		return this.colors.listen(listener);
	}

	/** Tau keeps the terminal's reports on for its own themes, so there is nothing to switch. */
	setTerminalColorSchemeNotifications(): void {}

	showOverlay(component: Component, options: OverlayOptions = {}): Overlay {
		const overlay = new Overlay(this.#views, component, options, (target) => this.setFocus(target));
		this.#overlays = [...this.#open(), overlay];
		return overlay;
	}

	hideOverlay(): void {
		this.#open().at(-1)?.hide();
	}

	hasOverlay(): boolean {
		return this.#open().some((overlay) => !overlay.isHidden());
	}

	get focusedComponent(): Component {
		const view = this.#views.findLive(({ focused }) => focused);
		return view?.delegate ?? view?.component ?? (ask("screen.editorFocused") ? ownEditor : unseen);
	}

	getFocusedComponent(): Component {
		return this.focusedComponent;
	}

	setFocus(component: Component | null): void {
		const overlay = this.#open().find(({ view }) => view.component === component);
		const root = this.#views.findLive((view) => view.component === component);
		if (root) root.delegate = undefined;
		if (overlay) {
			overlay.focus();
		} else if (root || !component || component === ownEditor) {
			for (const other of this.#open()) other.unfocus();
		} else {
			this.#delegate(component);
		}
	}

	addInputListener(listener: TuiInputListener): () => void {
		this.#listeners.add(listener);
		notify("screen.listen", true);
		return () => this.removeInputListener(listener);
	}

	removeInputListener(listener: TuiInputListener): void {
		if (this.#listeners.delete(listener)) notify("screen.listen", this.#listeners.size > 0);
	}

	/** Passes a key through the listeners. Nothing is left of one that is consumed. */
	filter(key: string): string {
		let data = key;
		for (const listener of [...this.#listeners]) {
			const result = this.#views.guard("onTerminalInput", () => listener(data));
			if (result?.consume) return "";
			data = result?.data ?? data;
		}
		return data;
	}

	dispose(): void {
		for (const listener of this.#listeners) this.removeInputListener(listener);
	}

	/** A component that Go does not know is part of the view that has the keys, or is about to. */
	#delegate(component: Component): void {
		const view = this.#views.findLive(({ focused }) => focused);
		const previous = view?.delegate ?? view?.component;
		if (isFocusable(previous)) previous.focused = false;
		if (isFocusable(component)) component.focused = true;
		if (view) view.delegate = component;
	}

	#open(): Overlay[] {
		return this.#overlays.filter((overlay) => this.#views.findLive((view) => view === overlay.view));
	}
}

lacks(Screen, "addChild removeChild clear render setSuspendSignalHandler .fullRedraws");
