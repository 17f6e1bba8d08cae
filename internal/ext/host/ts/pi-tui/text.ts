// Measuring and cutting styled text. The work is done in Go; plain ASCII never leaves JavaScript.

import { direct } from "../host/ipc.ts";

export type Style = (text: string) => string;

const RESET = "\x1b[0m";
const plain = /^[ -~]*$/;
const colors = /\x1b\[[0-9;]*m/g;

/** Makes a computed size fit for JSON and for Go's integers. */
export function cells(size: number): number {
	return Math.min(Math.max(Math.floor(size) || 0, 0), 1e6);
}

/** What a style makes of a NUL, from which Go can apply it to any text. */
export function sample(style: Style | undefined): string {
	return style?.("\0") ?? "\0";
}

export function visibleWidth(text: string): number {
	const bare = text.replace(colors, "");
	return plain.test(bare) ? bare.length : direct("text.width", text);
}

export function stripTerminalSequences(text: string): string {
	return text.includes("\x1b") ? direct("text.strip", text) : text;
}

export function replaceControlCharacters(text: string): string {
	return text.replace(/\p{Cc}+/gu, " ");
}

export function wrapTextWithAnsi(text: string, width: number): string[] {
	if (!text) return [""];
	return text.length <= width && plain.test(text) ? [text] : direct("text.wrap", { text, width: cells(width) });
}

/** Unless `strict`, a wide character that starts in the last column is kept. */
export function sliceByColumn(line: string, start: number, length: number, strict = false): string {
	if (plain.test(line)) return line.slice(cells(start), cells(start) + cells(length));
	const slice = (from: number, width: number) =>
		direct("text.slice", { text: line, start: cells(from), width: cells(width) });
	const straddles = !strict && length > 0 && visibleWidth(slice(0, start + length)) < start + length;
	return slice(start, straddles ? length + 1 : length);
}

export function padToWidth(text: string, width: number): string {
	return text + " ".repeat(cells(width - visibleWidth(text)));
}

export function truncateToWidth(text: string, maxWidth: number, ellipsis = "...", pad = false): string {
	if (maxWidth <= 0) return "";
	let result = text;
	if (visibleWidth(text) > maxWidth) {
		const mark = sliceByColumn(ellipsis, 0, maxWidth, true);
		result = sliceByColumn(text, 0, maxWidth - visibleWidth(mark), true) + RESET + (mark && mark + RESET);
	}
	return pad ? padToWidth(result, maxWidth) : result;
}

export function compositeTuiLine(base: string, over: string, start: number, width: number, totalWidth: number): string {
	const line = direct("text.overlay", { text: base, over, start: cells(start), width: cells(width) });
	return truncateToWidth(line, totalWidth, "", true);
}

export function hyperlink(text: string, url: string): string {
	return direct("text.link", [text, url]);
}

export function getOsc8LinkAtColumn(line: string, column: number): string | undefined {
	return direct("text.linkAt", { text: line, start: cells(column) }) || undefined;
}

export interface Framing {
	width: number;
	padX: number;
	padY: number;
	background?: Style;
	wrap?: boolean;
}

/** Pads lines on all sides and fills them to the width. */
export function frame(lines: readonly string[], { width, padX, padY, background, wrap }: Framing): string[] {
	return direct("text.frame", {
		lines,
		wrap,
		width: cells(width),
		padX: cells(padX),
		padY: cells(padY),
		background: sample(background),
	});
}

export interface FuzzyMatch {
	matches: boolean;
	/** Lower is better. */
	score: number;
}

export function fuzzyMatch(query: string, text: string): FuzzyMatch {
	const [score] = direct("text.fuzzy", { query, texts: [text] });
	return { matches: typeof score === "number", score: score ?? 0 };
}

export function fuzzyFilter<T>(
	items: T[],
	query: string,
	getText: (item: T) => string,
	getPenalty?: (item: T) => number,
): T[] {
	if (!query.trim()) return items;
	const scores = direct("text.fuzzy", { query, texts: items.map((item) => getText(item)) });
	return items
		.flatMap((item, i) =>
			typeof scores[i] === "number" ? [{ item, score: scores[i] + (getPenalty?.(item) ?? 0) }] : [],
		)
		.sort((a, b) => a.score - b.score)
		.map(({ item }) => item);
}
