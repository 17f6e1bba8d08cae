// Components that hold text or other components.

import { TRANSCRIPT, watch } from "../host/patches.ts";
import { type Component, LineCache, type TuiMouseEvent, type TuiMouseEventResult } from "./component.ts";
import { cells, frame, type Style, sample, truncateToWidth } from "./text.ts";

export class Container implements Component {
	children: Component[] = [];

	addChild(component: Component): void {
		this.children.push(component);
	}

	removeChild(component: Component): void {
		const index = this.children.indexOf(component);
		if (index >= 0) this.children.splice(index, 1);
	}

	clear(): void {
		this.children = [];
	}

	invalidate(): void {
		for (const child of this.children) child.invalidate?.();
	}

	handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
		let y = event.y;
		for (const child of this.children) {
			const height = child.render(event.width).length;
			if (y >= 0 && y < height) return child.handleMouse?.({ ...event, y, height });
			y -= height;
		}
		return undefined;
	}

	render(width: number): readonly string[] {
		return this.children.flatMap((child) => child.render(width));
	}
}

export class Box extends Container {
	#padX: number;
	readonly #padY: number;
	#background: Style | undefined;
	readonly #cache = new LineCache();

	constructor(paddingX = 1, paddingY = 1, background?: Style) {
		super();
		this.#padX = paddingX;
		this.#padY = paddingY;
		this.#background = background;
	}

	setBgFn(background?: Style): void {
		this.#background = background;
	}

	setPaddingX(paddingX: number): void {
		this.#padX = paddingX;
	}

	override handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
		return super.handleMouse({
			...event,
			x: event.x - this.#padX,
			y: event.y - this.#padY,
			width: this.#inner(event.width),
		});
	}

	override render(width: number): readonly string[] {
		const lines = super.render(this.#inner(width));
		const framing = { width, padX: this.#padX, padY: this.#padY, background: this.#background };
		return this.#cache.get([width, this.#padX, sample(this.#background), ...lines], () => frame(lines, framing));
	}

	#inner(width: number): number {
		return Math.max(width - 2 * this.#padX, 1);
	}
}

export class Text implements Component {
	// Extensions read and write these, though Pi declares them private.
	protected text: string;
	protected paddingX: number;
	protected paddingY: number;
	#background: Style | undefined;
	readonly #cache = new LineCache();

	constructor(text = "", paddingX = 1, paddingY = 1, background?: Style) {
		this.text = text;
		this.paddingX = paddingX;
		this.paddingY = paddingY;
		this.#background = background;
	}

	setText(text: string): void {
		this.text = text;
	}

	setCustomBgFn(background?: Style): void {
		this.#background = background;
	}

	setPaddingX(paddingX: number): void {
		this.paddingX = paddingX;
	}

	invalidate(): void {
		this.#cache.clear();
	}

	render(width: number): readonly string[] {
		const { text, paddingX: padX, paddingY: padY } = this;
		const background = this.#background;
		return this.#cache.get([text, width, padX, padY, background], () =>
			text?.trim() ? frame([text], { width, padX, padY, background, wrap: true }) : [],
		);
	}
}

/** The first line of a text, cut to the width. */
export class TruncatedText implements Component {
	readonly #line: string;
	readonly #padX: number;
	readonly #padY: number;

	constructor(text: string, paddingX = 0, paddingY = 0) {
		this.#line = text.split("\n", 1)[0] ?? "";
		this.#padX = paddingX;
		this.#padY = paddingY;
	}

	invalidate(): void {}

	render(width: number): string[] {
		return frame([truncateToWidth(this.#line, Math.max(width - 2 * this.#padX, 1))], {
			width,
			padX: this.#padX,
			padY: this.#padY,
		});
	}
}

export class Spacer implements Component {
	#count: number;

	constructor(lines = 1) {
		this.#count = lines;
	}

	setLines(lines: number): void {
		this.#count = lines;
	}

	invalidate(): void {}

	render(): string[] {
		return new Array<string>(cells(this.#count)).fill("");
	}
}

export class MouseRegion extends Container {
	readonly #onMouse: (event: TuiMouseEvent) => TuiMouseEventResult | undefined;

	constructor(child: Component, onMouse: (event: TuiMouseEvent) => TuiMouseEventResult | undefined) {
		super();
		this.addChild(child);
		this.#onMouse = onMouse;
	}

	override handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
		return super.handleMouse(event) ?? this.#onMouse(event);
	}
}

for (const part of [Container, Box, Text]) watch(part, TRANSCRIPT);
