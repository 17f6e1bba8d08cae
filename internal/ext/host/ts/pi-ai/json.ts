// JSON as models write it: unfinished while it streams, and at times malformed.

import type { JsonObject, ToolCall } from "../types/messages.ts";

const STRING = /"(?:[^"\\]|\\[\s\S])*"/g;

/** Escapes the raw control characters and stray backslashes inside strings. */
export function repairJson(json: string): string {
	const mend = (piece: string) => (piece.length > 1 ? piece : JSON.stringify(piece).slice(1, -1));
	return json.replace(STRING, (string) => string.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})|\\|[^ -\uffff]/g, mend));
}

export function parseJsonWithRepair<T>(json: string): T {
	try {
		return JSON.parse(json);
	} catch {
		return JSON.parse(repairJson(json));
	}
}

/** Returns as much of an unfinished object as can be read. It never throws. */
export function parseStreamingJson<T = JsonObject>(json = ""): T {
	for (const candidate of completions(json)) {
		try {
			return parseJsonWithRepair(candidate);
		} catch {
			// The next candidate keeps less of the text.
		}
	}
	return {} as T;
}

/** Returns the text with what is open closed, and the same for the text up to its last whole value. */
function completions(json: string): string[] {
	let closers = "";
	let whole = "";
	for (const { 0: token, 1: ended, index } of json.matchAll(/"(?:[^"\\]|\\[\s\S])*(")?|[{}[\],]/g)) {
		if (token === "{" || token === "[") {
			closers = (token === "{" ? "}" : "]") + closers;
			whole = json.slice(0, index + 1) + closers;
		} else if (token === "}" || token === "]") {
			closers = closers.slice(1);
		} else if (token === ",") {
			whole = json.slice(0, index) + closers;
		} else if (!ended) {
			return [`${json.slice(0, index)}${token.replace(/(?<!\\)\\u[\da-fA-F]{0,3}$/, "")}"${closers}`, whole];
		}
	}
	return [json + closers, whole];
}

export function parseToolCallArguments(json = ""): Pick<ToolCall, "arguments" | "argumentsError"> {
	try {
		return { arguments: json.trim() ? parseJsonWithRepair(json) : {} };
	} catch (error) {
		return { arguments: parseStreamingJson(json), argumentsError: (error as Error).message };
	}
}

/** Collects the arguments of one tool call. */
export class ToolCallArgumentsStream {
	#text = "";
	#preview: JsonObject = {};
	#previewed = 0;

	get text(): string {
		return this.#text;
	}

	/** Returns a preview. That of a long text is renewed less often, which keeps the whole linear. */
	append(delta: string): JsonObject {
		this.#text += delta;
		if (this.#text.length < 1024 || this.#text.length > this.#previewed * 1.25) {
			this.#preview = parseStreamingJson(this.#text);
			this.#previewed = this.#text.length;
		}
		return this.#preview;
	}

	/** Takes the whole text. `delta` is what it adds, if it continues the text so far. */
	replace(text: string): { delta: string | undefined; arguments: JsonObject } {
		const delta = text.startsWith(this.#text) ? text.slice(this.#text.length) : undefined;
		[this.#text, this.#previewed] = ["", 0];
		return { delta, arguments: this.append(text) };
	}

	finish(): Pick<ToolCall, "arguments" | "argumentsError"> {
		return parseToolCallArguments(this.#text);
	}
}
