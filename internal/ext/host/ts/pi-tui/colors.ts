// Concrete colours. Go's theme code parses them and fits them to the terminal.

import { direct } from "../host/ipc.ts";
import type { ThemeData } from "./look.ts";

interface Rgb {
	r: number;
	g: number;
	b: number;
}

export type Color =
	{ kind: "indexed"; index: number } | ({ kind: "rgb" } & Rgb) | { kind: "oklch"; l: number; c: number; h: number };
export type TerminalColorMode = "256color" | "truecolor";

export const ATTRIBUTES = {
	bold: [1, 22],
	dim: [2, 22],
	italic: [3, 23],
	underline: [4, 24],
	inverse: [7, 27],
	strikethrough: [9, 29],
} as const;
export type TextAttributes = Partial<Record<keyof typeof ATTRIBUTES, boolean>>;

export const indexedColor = (index: number): Color => ({ kind: "indexed", index });
export const rgbColor = (r: number, g: number, b: number): Color => ({ kind: "rgb", r, g, b });
export const oklchColor = (l: number, c: number, h: number): Color => ({ kind: "oklch", l, c, h });
export const okhslColor = (h: number, s: number, l: number): Color => parseColor(`okhsl(${h} ${s} ${l})`);

function resolve(value: string | number, mode: TerminalColorMode): { hex: string; fg: string; bg: string } {
	return direct("render.color", { value, trueColor: mode === "truecolor" });
}

function notation(color: Color): string | number {
	if (color.kind === "indexed") return color.index;
	if (color.kind === "oklch") return `oklch(${color.l} ${color.c} ${color.h})`;
	return `#${[color.r, color.g, color.b].map((channel) => Math.round(channel).toString(16).padStart(2, "0")).join("")}`;
}

function fromHex(hex: string): Rgb {
	const value = Number.parseInt(hex.slice(1), 16);
	return { r: value >> 16, g: (value >> 8) & 255, b: value & 255 };
}

export function parseColor(value: string | number): Color {
	return typeof value === "number" ? indexedColor(value) : { kind: "rgb", ...fromHex(resolve(value, "truecolor").hex) };
}

export function colorsOf({ hex }: ThemeData): Record<string, Color> {
	return Object.fromEntries(Object.entries(hex).map(([token, value]) => [token, { kind: "rgb", ...fromHex(value) }]));
}

export const colorToHex = (color: Color): string => resolve(notation(color), "truecolor").hex;
export const colorToRgb = (color: Color): Rgb => fromHex(colorToHex(color));
export const foregroundAnsi = (color: Color, mode: TerminalColorMode): string => resolve(notation(color), mode).fg;
export const backgroundAnsi = (color: Color, mode: TerminalColorMode): string => resolve(notation(color), mode).bg;

export function colorToOklch(color: Color): { l: number; c: number; h: number } {
	if (color.kind === "oklch") return { l: color.l, c: color.c, h: color.h };
	return direct("render.oklch", colorToHex(color));
}

export function mixColors(first: Color, second: Color, amount: number, space: "oklch" | "srgb" = "oklch"): Color {
	return {
		kind: "rgb",
		...fromHex(direct("render.mix", { first: colorToHex(first), second: colorToHex(second), amount, space })),
	};
}

/** Puts text between two sequences, and turns the style on again where the text turns it off. */
export function enclose(on: string, text: string, off: string): string {
	return on ? on + String(text).replaceAll(off, off + on) + off : String(text);
}

export function withAttribute(name: keyof typeof ATTRIBUTES, text: string): string {
	const [on, off] = ATTRIBUTES[name];
	return enclose(`\x1b[${on}m`, text, `\x1b[${off}m`);
}

export function styleText(
	text: string,
	options: TextAttributes & { fg?: Color; bg?: Color },
	mode: TerminalColorMode,
): string {
	const { fg, bg } = options;
	return styleTextWithAnsi(text, fg && foregroundAnsi(fg, mode), bg && backgroundAnsi(bg, mode), options);
}

/** Like `styleText`, with the colours given as the sequences that turn them on. */
export function styleTextWithAnsi(text: string, fg = "", bg = "", options: TextAttributes = {}): string {
	const names = Object.keys(ATTRIBUTES) as (keyof typeof ATTRIBUTES)[];
	const styled = names.reduce((inner, name) => (options[name] ? withAttribute(name, inner) : inner), text);
	return enclose(bg, enclose(fg, styled, "\x1b[39m"), "\x1b[49m");
}
