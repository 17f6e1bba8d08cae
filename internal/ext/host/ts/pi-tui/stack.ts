// Stacks and the scroll view. Tau gives a component a width and never a height, so these lay out across only.

import { lacks } from "../host/lacking.ts";
import type { Component } from "./component.ts";
import { Container } from "./layout.ts";
import { cells, truncateToWidth, visibleWidth } from "./text.ts";

export interface StackEntryOptions {
	basis?: number | "auto";
	grow?: number;
	shrink?: number;
	minSize?: number;
	maxSize?: number;
	visible?(viewport: { width: number; height: number }): boolean;
}

type Entry = StackEntryOptions & { component: Component };

function bounded(size: number, { minSize = 0, maxSize = size }: StackEntryOptions): number {
	return cells(Math.max(Math.min(size, maxSize), minSize));
}

function blank(count: number): string[] {
	return new Array<string>(cells(count)).fill("");
}

abstract class Stack extends Container {
	protected readonly gap: number;
	protected readonly align: "stretch" | "start" | "center" | "end";
	readonly #options = new WeakMap<Component, StackEntryOptions>();

	constructor(children: (Component | Entry)[] = [], options: { gap?: number; align?: Stack["align"] } = {}) {
		super();
		this.gap = cells(options.gap ?? 0);
		this.align = options.align ?? "stretch";
		for (const child of children) {
			if ("render" in child) this.addChild(child);
			else this.addChild(child.component, child);
		}
	}

	override addChild(component: Component, options: StackEntryOptions = {}): void {
		super.addChild(component);
		this.#options.set(component, options);
	}

	protected shown(width: number): Entry[] {
		const entries = this.children.map((component) => ({ ...this.#options.get(component), component }));
		return entries.filter((entry) => entry.visible?.({ width, height: Number.MAX_SAFE_INTEGER }) ?? true);
	}
}

export class VStack extends Stack {
	override render(width: number): string[] {
		return this.shown(width).flatMap((entry, i) => {
			const lines = entry.component.render(width);
			const height = bounded(typeof entry.basis === "number" ? entry.basis : lines.length, entry);
			return [...blank(i > 0 ? this.gap : 0), ...lines.slice(0, height), ...blank(height - lines.length)];
		});
	}
}

export class HStack extends Stack {
	override render(width: number): string[] {
		const entries = this.shown(width);
		const widths = share(entries, width - this.gap * (entries.length - 1));
		const columns = entries.map(({ component }, i) => (widths[i] ? component.render(widths[i]) : []));
		const height = Math.max(0, ...columns.map((lines) => lines.length));
		const lead = { stretch: 0, start: 0, center: 0.5, end: 1 }[this.align];
		const cell = (lines: readonly string[], i: number, row: number) =>
			truncateToWidth(lines[row - Math.floor((height - lines.length) * lead)] ?? "", widths[i] ?? 0, "", true);
		return blank(height).map((_, row) => columns.map((lines, i) => cell(lines, i, row)).join(" ".repeat(this.gap)));
	}
}

/** Divides a width: each entry's basis, and then the surplus by `grow` or the lack by `shrink`. */
function share(entries: Entry[], width: number): number[] {
	const natural = ({ basis, component }: Entry) =>
		typeof basis === "number" ? basis : Math.max(0, ...component.render(Math.max(width, 1)).map(visibleWidth));
	const parts = entries.map((entry) => ({ entry, size: bounded(natural(entry), entry), moved: 0 }));
	const surplus = width - parts.reduce((sum, part) => sum + part.size, 0);
	const step = Math.sign(surplus);
	const weight = ({ grow = 0, shrink = 1 }: Entry) => (step > 0 ? grow : shrink);
	for (let left = Math.abs(surplus); left > 0; left--) {
		const able = parts.filter(({ entry, size }) => weight(entry) > 0 && bounded(size + step, entry) !== size);
		const [next] = able.sort((a, b) => (a.moved + 1) / weight(a.entry) - (b.moved + 1) / weight(b.entry));
		if (!next) break;
		next.size += step;
		next.moved++;
	}
	return parts.map((part) => part.size);
}

/** A scroll position. As in Pi, `render` gives the whole content; its owner calls `updateLayout` and shows the part from `scrollTop`. */
export class ScrollView extends Container {
	readonly followEnd: boolean;
	scrollTop = 0;
	viewportHeight = 0;
	isFollowingEnd: boolean;
	#last = 0;
	#requestRender: (() => void) | undefined;

	constructor(component: Component, options: { follow?: "none" | "end" } = {}) {
		super();
		this.children = [component];
		this.followEnd = options.follow === "end";
		this.isFollowingEnd = this.followEnd;
	}

	getContentWidth(width: number): number {
		return width;
	}

	updateLayout(contentHeight: number, viewportHeight: number, requestRender: () => void): void {
		this.viewportHeight = viewportHeight;
		this.#last = cells(contentHeight - viewportHeight);
		this.#requestRender = requestRender;
		this.scrollTop = this.isFollowingEnd ? this.#last : Math.min(this.scrollTop, this.#last);
	}

	scrollTo(top: number, { disableFollow = false } = {}): void {
		this.scrollTop = Math.min(cells(top), this.#last);
		this.isFollowingEnd = this.followEnd && !disableFollow && this.scrollTop === this.#last;
		this.#requestRender?.();
	}

	/** Returns the lines that it could not scroll. */
	scrollBy(lines: number): number {
		const wanted = this.scrollTop + lines;
		this.scrollTo(wanted);
		return wanted - this.scrollTop;
	}

	scrollToStart(): void {
		this.scrollTo(0);
	}

	scrollToEnd(): void {
		this.scrollTo(this.#last);
	}
}

lacks(
	ScrollView,
	`setScrollbar setScrollbarActive .isScrollbarActive .isScrollbarVisible .overscroll .primary .scrollbar
	.scrollbarThumbStyle .scrollbarTrackStyle`,
);
