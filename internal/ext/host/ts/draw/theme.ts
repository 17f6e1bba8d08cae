import { ask, direct } from "../host/ipc.ts";
import { watch } from "../host/patches.ts";
import {
	type Color,
	colorsOf,
	enclose,
	styleText,
	type TerminalColorMode,
	type TextAttributes,
	withAttribute,
} from "../pi-tui/colors.ts";
import type { EditorTheme, MarkdownTheme, SelectListTheme, SettingsListTheme } from "../pi-tui/index.ts";
import { look, type ThemeData } from "../pi-tui/look.ts";
import type { Style } from "../pi-tui/text.ts";

type ColorValues = Record<string, string | number>;

/** What Go makes a theme from. */
export interface Recipe {
	name?: string;
	appearance?: "dark" | "light";
	trueColor: boolean;
	colors: ColorValues;
}

// Not private fields, which would fail on the proxies and spreads that extensions make of a theme.
const DATA = Symbol("data");
export const RECIPE = Symbol("recipe");
const FAINT = "\x1b[2m";

export class Theme {
	[DATA]: () => ThemeData;
	[RECIPE]?: Recipe;

	constructor(
		foreground: ColorValues,
		background: ColorValues,
		mode: TerminalColorMode,
		options: Pick<Recipe, "name" | "appearance"> = {},
	) {
		const recipe = {
			name: options.name,
			appearance: options.appearance,
			trueColor: mode === "truecolor",
			colors: { ...foreground, ...background },
		};
		const data = direct("render.theme", recipe);
		this[DATA] = () => data;
		this[RECIPE] = recipe;
	}

	get name(): string | undefined {
		return this[DATA]().name;
	}

	get sourcePath(): string | undefined {
		return this[DATA]().path;
	}

	get appearance(): "dark" | "light" {
		return this[DATA]().appearance;
	}

	get colors(): Readonly<Record<string, Color>> {
		return colorsOf(this[DATA]());
	}

	fg(token: string, text: string): string {
		const on = opening(this, token);
		return enclose(on, text, on === FAINT ? "\x1b[22m" : "\x1b[39m");
	}

	bg(token: string, text: string): string {
		return enclose(opening(this, token), text, "\x1b[49m");
	}

	style(
		text: string,
		{ fg, bg, ...attributes }: TextAttributes & { fg?: string | Color; bg?: string | Color },
	): string {
		const concrete = (color: string | Color | undefined) => (typeof color === "string" ? undefined : color);
		const styled = styleText(text, { ...attributes, fg: concrete(fg), bg: concrete(bg) }, this.getColorMode());
		const colored = typeof fg === "string" ? this.fg(fg, styled) : styled;
		return typeof bg === "string" ? this.bg(bg, colored) : colored;
	}

	bold(text: string): string {
		return withAttribute("bold", text);
	}

	italic(text: string): string {
		return withAttribute("italic", text);
	}

	underline(text: string): string {
		return withAttribute("underline", text);
	}

	inverse(text: string): string {
		return withAttribute("inverse", text);
	}

	strikethrough(text: string): string {
		return withAttribute("strikethrough", text);
	}

	getFgAnsi(token: string): string {
		return opening(this, token) || "\x1b[39m";
	}

	getBgAnsi(token: string): string {
		return opening(this, token) || "\x1b[49m";
	}

	getColorMode(): TerminalColorMode {
		return this[DATA]().trueColor ? "truecolor" : "256color";
	}

	getThinkingBorderColor(level: string): Style {
		const token = `thinking${level.charAt(0).toUpperCase()}${level.slice(1)}`;
		return (text) => this.fg(token in this[DATA]().opening ? token : "thinkingOff", text);
	}

	getBashModeBorderColor(): Style {
		return (text) => this.fg("bashMode", text);
	}
}

function opening(of: Theme, token: string): string {
	const sequence = of[DATA]().opening[token];
	if (sequence === undefined) throw new Error(`The theme has no colour named ${token}`);
	return sequence;
}

/** A theme that Go has made. */
export function themeOf(data: () => ThemeData): Theme {
	return Object.assign(Object.create(Theme.prototype) as Theme, { [DATA]: data });
}

/** Always the theme on the screen, also after a change. */
export const theme = themeOf(() => look().theme);

/** Has nothing to do: the theme is loaded when first used. */
export function initTheme(): void {}

export function colored(token: string): Style {
	return (text) => theme.fg(token, text);
}

export function highlightCode(code: string, language = ""): string[] {
	return ask("look.highlight", [code, language]);
}

export function renderDiff(diff: string): string {
	return ask("look.diff", diff);
}

export function getLanguageFromPath(path: string): string | undefined {
	return direct("render.language", path) || undefined;
}

export function getMarkdownTheme(): MarkdownTheme {
	const { bold, italic, underline, strikethrough } = theme;
	return {
		heading: colored("mdHeading"),
		link: colored("mdLink"),
		linkUrl: colored("mdLinkUrl"),
		code: colored("mdCode"),
		codeBlock: colored("mdCodeBlock"),
		codeBlockBorder: colored("mdCodeBlockBorder"),
		quote: colored("mdQuote"),
		quoteBorder: colored("mdQuoteBorder"),
		hr: colored("mdHr"),
		listBullet: colored("mdListBullet"),
		bold,
		italic,
		underline,
		strikethrough,
		highlightCode,
		codeBlockIndent: look().codeIndent,
	};
}

export function getSelectListTheme(): SelectListTheme {
	const [accent, muted] = [colored("accent"), colored("muted")];
	return { selectedPrefix: accent, selectedText: accent, description: muted, scrollInfo: muted, noMatch: muted };
}

export function getEditorTheme(): EditorTheme {
	return { borderColor: colored("borderMuted"), selectList: getSelectListTheme() };
}

export function getSettingsListTheme(): SettingsListTheme {
	return {
		label: (text, selected) => (selected ? theme.fg("accent", text) : text),
		value: (text, selected) => theme.fg(selected ? "accent" : "muted", text),
		description: colored("dim"),
		hint: colored("dim"),
		cursor: theme.fg("accent", "→ "),
	};
}

watch(Theme);
