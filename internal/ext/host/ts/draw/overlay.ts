import { ask } from "../host/ipc.ts";
import type { Component, OverlayBounds, OverlayHandle, OverlayOptions, SizeValue } from "../pi-tui/component.ts";
import type { View, Views } from "./views.ts";

function extent(size: SizeValue | undefined): object | undefined {
	const value = Number.parseFloat(String(size));
	return Number.isFinite(value) ? { value, percent: typeof size === "string" } : undefined;
}

/** The options as Go's `screen.Placement`. */
function placement(options: OverlayOptions): object {
	const whole = (value = 0) => Math.trunc(value) || 0;
	const { margin = {} } = options;
	const side = (name: "top" | "right" | "bottom" | "left") => whole(typeof margin === "number" ? margin : margin[name]);
	return {
		width: extent(options.width),
		minWidth: whole(options.minWidth),
		maxHeight: extent(options.maxHeight),
		anchor: options.anchor,
		row: extent(options.row),
		col: extent(options.col),
		offsetX: whole(options.offsetX),
		offsetY: whole(options.offsetY),
		margin: { top: side("top"), right: side("right"), bottom: side("bottom"), left: side("left") },
		nonCapturing: !!options.nonCapturing,
	};
}

export class Overlay implements OverlayHandle {
	readonly view: View;
	readonly #views: Views;
	readonly #options: OverlayOptions;
	readonly #setFocus: (component: Component | null) => void;
	#hidden = false;

	constructor(
		views: Views,
		component: Component,
		options: OverlayOptions,
		setFocus: (component: Component | null) => void,
	) {
		this.#views = views;
		this.#options = options;
		this.#setFocus = setFocus;
		this.view = views.mount(component, { slot: "overlay", placement: placement(options) }, () => ({
			hidden: !this.#visible(),
		}));
		if (options.visible) this.#order("show");
	}

	// These are bound, because extensions pass them around.
	hide = (): void => this.#views.unmount(this.view, false);
	isHidden = (): boolean => this.#hidden;
	focus = (): void => void this.#order("focus");
	isFocused = (): boolean => this.#order("").focused;
	getBounds = (): OverlayBounds | undefined => (this.#visible() ? this.#order("").bounds : undefined);

	setHidden = (hidden: boolean): void => {
		this.#hidden = hidden;
		this.#order(hidden || this.#options.nonCapturing ? "show" : "focus");
		this.#views.requestRender();
	};

	unfocus = (options?: { target: Component | null }): void => {
		this.#order("unfocus");
		if (options) this.#setFocus(options.target);
	};

	#visible(): boolean {
		const { columns, rows } = this.#views.state;
		return !this.#hidden && (this.#options.visible?.(columns, rows) ?? true);
	}

	#order(action: "show" | "focus" | "unfocus" | ""): { focused: boolean; bounds?: OverlayBounds } {
		return ask("screen.overlay", { id: this.view.id, action, hidden: !this.#visible() });
	}
}
