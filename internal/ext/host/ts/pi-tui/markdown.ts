import { direct } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import { DOCUMENTS, watch } from "../host/patches.ts";
import { type Component, LineCache } from "./component.ts";
import { look } from "./look.ts";
import { cells, type Style, sample } from "./text.ts";

const ATTRIBUTES = ["bold", "italic", "strikethrough", "underline"] as const;
const STYLES = [
	"heading",
	"link",
	"linkUrl",
	"code",
	"codeBlock",
	"codeBlockBorder",
	"quote",
	"quoteBorder",
	"hr",
	"listBullet",
	...ATTRIBUTES,
] as const;

export type MarkdownTheme = Record<(typeof STYLES)[number], Style> & {
	highlightCode?(code: string, language?: string): string[];
	codeBlockIndent?: string;
};

export type DefaultTextStyle = Partial<Record<(typeof ATTRIBUTES)[number], boolean>> & {
	color?: Style;
	bgColor?: Style;
};

export interface MarkdownOptions {
	transform?(markdown: string, availableWidth: number): string;
}

export class Markdown implements Component {
	// Patches read and write these, though Pi declares them private.
	protected text: string;
	protected paddingX: number;
	protected paddingY: number;
	protected theme: MarkdownTheme;
	protected defaultTextStyle: DefaultTextStyle;
	protected options: MarkdownOptions;
	readonly #cache = new LineCache();
	/** Blocks of code by their language, a newline and their source. */
	#highlighted: Record<string, string[]> = {};

	constructor(
		text: string,
		paddingX: number,
		paddingY: number,
		theme: MarkdownTheme,
		base: DefaultTextStyle = {},
		options: MarkdownOptions = {},
	) {
		this.text = text;
		this.paddingX = cells(paddingX);
		this.paddingY = cells(paddingY);
		this.theme = theme;
		this.defaultTextStyle = base;
		this.options = options;
	}

	setText(text: string): void {
		this.text = text;
	}

	invalidate(): void {
		this.#cache.clear();
		this.#highlighted = {};
	}

	render(width: number): readonly string[] {
		return this.#cache.get([this.text, width], () => {
			const text = this.options.transform?.(this.text, width - 2 * this.paddingX) ?? this.text;
			const known = this.#highlighted;
			const { lines, code } = this.#draw(text, width);
			this.#highlighted = Object.fromEntries(code.map((key) => [key, known[key] ?? this.#highlight(key)]));
			return code.every((key) => key in known) ? lines : this.#draw(text, width).lines;
		});
	}

	#highlight(key: string): string[] {
		const newline = key.indexOf("\n");
		return this.theme.highlightCode?.(key.slice(newline + 1), key.slice(0, newline) || undefined) ?? [];
	}

	#draw(text: string, width: number): { lines: string[]; code: string[] } {
		const theme = this.theme;
		const base = ATTRIBUTES.reduce(
			(styled, name) => (this.defaultTextStyle[name] ? theme[name](styled) : styled),
			sample(this.defaultTextStyle.color),
		);
		return direct("render.markdown", {
			text,
			width: Math.max(cells(width), 1),
			padX: this.paddingX,
			padY: this.paddingY,
			styles: {
				...Object.fromEntries(STYLES.map((name) => [name, sample(theme[name])])),
				base,
				background: sample(this.defaultTextStyle.bgColor),
			},
			codeIndent: theme.codeBlockIndent ?? "  ",
			hyperlinks: look().capabilities.hyperlinks,
			highlighted: theme.highlightCode && this.#highlighted,
		});
	}
}

// Go lays a document out in one step, so a patch of one of Pi's steps can only be reported.
lacks(Markdown, "renderBlock renderToken renderInlineTokens renderList renderTable applyDefaultStyle");
watch(Markdown, DOCUMENTS);
