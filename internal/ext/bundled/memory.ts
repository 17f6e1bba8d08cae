// Notes that outlast a session, in Markdown files that the user can read and edit.

import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { StringEnum } from "@earendil-works/pi-ai";
import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";

const SCOPES = ["project", "global"] as const;
/** Every request carries the notes. */
const MAX_LENGTH = 16_000;

type Scope = (typeof SCOPES)[number];

export default function (pi: ExtensionAPI) {
	/** Read once a session: a prompt that changed with each note would miss the cache. */
	let remembered = "";

	function recall({ cwd, ui }: ExtensionContext) {
		const parts = SCOPES.map((scope) => {
			const file = fileOf(scope, cwd);
			const notes = read(file).trim();
			if (notes.length > MAX_LENGTH)
				ui.notify(`Only the first ${MAX_LENGTH} characters of ${file} are used.`, "warning");
			return notes && `Your ${scope} notes from earlier sessions:\n${notes.slice(0, MAX_LENGTH)}`;
		});
		remembered = parts.filter(Boolean).join("\n\n");
	}

	pi.on("session_start", (_event, ctx) => recall(ctx));
	pi.on("before_agent_start", (event) => {
		if (remembered) event.systemPromptOptions.sections.memory = remembered;
	});

	pi.registerTool({
		name: "memory",
		label: "Memory",
		description: `Keep a short note for later sessions, or forget one that is no longer true. \
Keep the user's lasting preferences and facts that were hard to find. Never keep secrets, or what the files already say.`,
		parameters: Type.Object({
			action: StringEnum(["remember", "forget"] as const),
			note: Type.String({ minLength: 1, description: "The note or, to forget one, words that only it has" }),
			scope: Type.Optional(StringEnum(SCOPES, { description: "project by default" })),
		}),
		async execute(_id, { action, note, scope }, _signal, _onUpdate, ctx) {
			const file = fileOf(scope ?? "project", ctx.cwd);
			const change = action === "remember" ? withNote : withoutNote;
			write(file, change(read(file), note.replace(/\s+/g, " ").trim()));
			return { content: [{ type: "text", text: `Updated ${file}` }] };
		},
	});

	pi.registerCommand("memory", {
		description: "Edit this project's notes, or with 'global' those for all",
		getArgumentCompletions: (prefix) =>
			SCOPES.filter((scope) => scope.startsWith(prefix)).map((value) => ({ value, label: value })),
		async handler(argument, ctx) {
			const scope = SCOPES.find((name) => name === (argument.trim() || "project"));
			if (!scope) return ctx.ui.notify("Use /memory or /memory global.", "error");
			const file = fileOf(scope, ctx.cwd);
			const edited = await ctx.ui.editor(file, read(file));
			if (edited === undefined) return;
			write(file, edited);
			recall(ctx);
		},
	});
}

function withNote(notes: string, note: string): string {
	if (notes.split("\n").includes(`- ${note}`)) return notes;
	if (notes.length + note.length > MAX_LENGTH)
		throw new Error(`The notes are full at ${MAX_LENGTH} characters. Forget some first.`);
	return `${notes.trimEnd()}\n- ${note}\n`.trimStart();
}

function withoutNote(notes: string, words: string): string {
	const lines = notes.split("\n");
	const found = lines.filter((line) => line.includes(words));
	if (found.length !== 1) throw new Error(`${found.length} notes have those words. The notes are:\n${notes}`);
	return lines.filter((line) => line !== found[0]).join("\n");
}

function fileOf(scope: Scope, cwd: string): string {
	const name = scope === "global" ? "global" : `project${cwd.replace(/[\\/:]/g, "-")}`;
	return join(getAgentDir(), "memory", `${name}.md`);
}

function read(file: string): string {
	if (!existsSync(file)) return "";
	const bytes = readFileSync(file);
	const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0]; // the first byte of a byte order mark
	try {
		return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
	} catch {
		// Writing the notes back would lose the characters that were misread.
		throw new Error(`${file} cannot be read; save it as UTF-8`);
	}
}

/** A write that fails leaves the old notes. */
function write(file: string, notes: string) {
	mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
	const target = existsSync(file) ? realpathSync(file) : file;
	const draft = `${target}.${process.pid}.tmp`;
	writeFileSync(draft, notes, { mode: 0o600 });
	renameSync(draft, target);
}
