// The messages that are neither prompts nor replies, as components. See ./messages.ts.

import { watch } from "../host/patches.ts";
import { contentText } from "../pi-ai/transcript.ts";
import {
	Box,
	type Component,
	Container,
	Markdown,
	type MarkdownTheme,
	Spacer,
	stripTerminalSequences,
	Text,
	type TUI,
} from "../pi-tui/index.ts";
import type { MarkdownTransformer, MessageRenderer } from "../types/api.ts";
import type { CustomMessage } from "../types/messages.ts";
import { DynamicBorder, truncateToVisualLines } from "./dialogs.ts";
import { keyHint, keyText } from "./hints.ts";
import { transformedBy } from "./messages.ts";
import { colored, getMarkdownTheme, theme } from "./theme.ts";

type Look = [markdownTheme?: MarkdownTheme, outputPad?: number, markdownTransformers?: readonly MarkdownTransformer[]];

const background = (line: string) => theme.bg("customMessageBg", line);
const label = (kind: string) => theme.bold(theme.fg("customMessageLabel", `[${kind}]`));

function documentOf(text: string, kind: "custom" | "summary", [markdownTheme, , transformers = []]: Look): Markdown {
	const style = { color: colored("customMessageText") };
	return new Markdown(text, 0, 0, markdownTheme ?? getMarkdownTheme(), style, transformedBy(transformers, kind));
}

/** One line, with a document under it when expanded. */
class Summary<Message> extends Box {
	protected expanded = false;
	protected message: Message;
	readonly #head: string;
	readonly #document: Component;

	constructor(message: Message, [kind, headline, document]: [string, string, string], look: Look) {
		super(look[1] ?? 1, 1, background);
		this.message = message;
		this.#head = `${label(kind)} ${theme.fg("customMessageText", headline)}`;
		this.#document = documentOf(document, "summary", look);
		this.updateDisplay();
	}

	setExpanded(expanded: boolean): void {
		this.expanded = expanded;
		this.updateDisplay();
	}

	setOutputPad(padding: number): void {
		this.setPaddingX(padding);
	}

	protected updateDisplay(): void {
		this.children = this.expanded
			? [new Text(this.#head, 0, 0), new Spacer(), this.#document]
			: [new Text(`${this.#head} ${keyHint("app.tools.expand", "for more")}`, 0, 0)];
	}
}

export class BranchSummaryMessageComponent extends Summary<object> {
	constructor(message: { summary: string }, ...look: Look) {
		super(message, ["branch", "What happened on the branch that you left", message.summary], look);
	}
}

export class CompactionSummaryMessageComponent extends Summary<object> {
	constructor(message: { summary: string; tokensBefore: number }, ...look: Look) {
		super(message, ["compaction", `A summary took the place of ${message.tokensBefore} tokens`, message.summary], look);
	}
}

export class SkillInvocationMessageComponent extends Summary<object> {
	protected skillBlock: object;

	constructor(skill: { name: string; content: string }, ...look: Look) {
		super(skill, ["skill", skill.name, skill.content], look);
		this.skillBlock = skill;
	}
}

export class CustomMessageComponent extends Container {
	protected message: CustomMessage;
	protected customRenderer: MessageRenderer | undefined;
	protected _expanded = false;
	protected outputPad: number;
	readonly #look: Look;

	constructor(message: CustomMessage, customRenderer?: MessageRenderer, ...look: Look) {
		super();
		this.message = message;
		this.customRenderer = customRenderer;
		this.outputPad = look[1] ?? 1;
		this.#look = look;
		this.rebuild();
	}

	setExpanded(expanded: boolean): void {
		this._expanded = expanded;
		this.rebuild();
	}

	setOutputPad(padding: number): void {
		this.outputPad = padding;
		this.rebuild();
	}

	protected rebuild(): void {
		this.children = [new Spacer(), this.#rendered() ?? this.#usual()];
	}

	#rendered(): Component | undefined {
		const options = { expanded: this._expanded, outputPad: this.outputPad, keyText, keyHint };
		try {
			return this.customRenderer?.(this.message, options, theme);
		} catch {
			return undefined; // The usual view takes over, as it does in the transcript.
		}
	}

	#usual(): Component {
		const { customType, content } = this.message;
		const box = new Box(this.outputPad, 1, background);
		box.children = [
			new Text(label(customType), 0, 0),
			new Spacer(),
			documentOf(contentText(content), "custom", this.#look),
		];
		return box;
	}
}

const COMMAND_ROWS = 20;

/** A shell command that the user ran, with the end of its output. */
export class BashExecutionComponent extends Container {
	protected command: string;
	protected expanded = false;
	protected outputPad: number;
	readonly #color: (text: string) => string;
	#output = "";
	#notes = [theme.fg("dim", "running")];

	constructor(command: string, _tui: TUI, excludeFromContext = false, outputPad = 1) {
		super();
		this.command = command;
		this.outputPad = outputPad;
		this.#color = colored(excludeFromContext ? "dim" : "bashMode");
		this.updateDisplay();
	}

	getCommand(): string {
		return this.command;
	}

	getOutput(): string {
		return this.#output;
	}

	appendOutput(chunk: string): void {
		this.#output += stripTerminalSequences(chunk).replace(/\r\n?/g, "\n");
		this.updateDisplay();
	}

	setComplete(exitCode: number | undefined, cancelled: boolean, _truncation?: object, fullOutputPath?: string): void {
		this.#notes = [
			cancelled ? theme.fg("warning", "cancelled") : exitCode ? theme.fg("error", `exit code ${exitCode}`) : "",
			fullOutputPath ? theme.fg("dim", `the whole output is in ${fullOutputPath}`) : "",
		];
		this.updateDisplay();
	}

	setExpanded(expanded: boolean): void {
		this.expanded = expanded;
		this.updateDisplay();
	}

	setOutputPad(padding: number): void {
		this.outputPad = padding;
		this.updateDisplay();
	}

	protected updateDisplay(): void {
		const line = (text: string) => new Text(text, this.outputPad, 0);
		const output: Component = { invalidate() {}, render: (width) => this.#tail(width) };
		const [rule, head] = [new DynamicBorder(this.#color), line(theme.bold(this.#color(`$ ${this.command}`)))];
		this.children = [new Spacer(), rule, head, output, ...this.#notes.map(line), rule];
	}

	#tail(width: number): readonly string[] {
		const rows = this.expanded ? Number.MAX_SAFE_INTEGER : COMMAND_ROWS;
		const text = this.#output.trim() && theme.fg("toolOutput", this.#output.trimEnd());
		const { visualLines, skippedCount } = truncateToVisualLines(text, rows, width, this.outputPad);
		const hint = skippedCount > 0 ? keyHint("app.tools.expand", `for ${skippedCount} earlier lines`) : "";
		return [...new Text(hint, this.outputPad, 0).render(width), ...visualLines];
	}
}

watch(BranchSummaryMessageComponent, ["branchSummary"]);
watch(CompactionSummaryMessageComponent, ["compactionSummary"]);
watch(SkillInvocationMessageComponent, ["user"]);
watch(CustomMessageComponent, ["custom"]);
watch(BashExecutionComponent, ["bashExecution"]);
