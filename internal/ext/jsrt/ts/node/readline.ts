// Splits a stream into lines. It does no line editing of its own: a terminal stays in its cooked mode.

import type { Readable } from "../stream/readable.ts";
import { EventEmitter, on, onAbort, subscribe } from "./events.ts";
import { StringDecoder } from "./string_decoder.ts";

interface Output {
	write(text: string): unknown;
}

export interface Options {
	input: Readable;
	output?: Output;
	prompt?: string;
	signal?: AbortSignal;
}

export class Interface extends EventEmitter {
	readonly input: Readable;
	readonly output: Output | undefined;
	closed = false;
	#prompt: string;
	#partial = "";
	#afterReturn = false;
	#answer: ((line: string) => void) | undefined;
	readonly #stops: (() => void)[];

	constructor(given: Options | Readable, output?: Output) {
		super();
		const options: Options = "input" in given ? given : { input: given, output };
		const decoder = new StringDecoder();
		this.input = options.input;
		this.output = options.output;
		this.#prompt = options.prompt ?? "> ";
		this.#stops = [
			subscribe(this.input, "data", (chunk: string | Uint8Array) => this.write(decoder.write(chunk))),
			subscribe(this.input, "end", () => this.#finish(decoder.end())),
			subscribe(this.input, "error", (error) => this.emit("error", error)),
			onAbort(options.signal, () => process.nextTick(() => this.close())),
		];
		this.input.resume();
	}

	write(text: string): void {
		if (text === "") return;
		const lines = (this.#afterReturn ? text.replace(/^\n/, "") : text).split(/\r\n?|\n/);
		this.#afterReturn = text.endsWith("\r");
		lines[0] = this.#partial + lines[0];
		this.#partial = lines.pop() as string;
		for (const line of lines) this.#deliver(line);
	}

	question(query: string, ...rest: unknown[]): unknown {
		this.#answer = rest.at(-1) as (line: string) => void;
		this.output?.write(query);
		this.resume();
		return undefined;
	}

	setPrompt(prompt: string): void {
		this.#prompt = prompt;
	}

	prompt(): void {
		this.resume().output?.write(this.#prompt);
	}

	pause(): this {
		this.input.pause();
		return this;
	}

	resume(): this {
		this.input.resume();
		return this;
	}

	close(): void {
		if (this.closed) return;
		this.closed = true;
		for (const stop of this.#stops) stop();
		this.pause().emit("close");
	}

	async *[Symbol.asyncIterator](): AsyncGenerator<string> {
		if (this.closed) return;
		for await (const [line] of on(this, "line", { close: ["close"] })) yield line as string;
	}

	#deliver(line: string): void {
		const answer = this.#answer;
		this.#answer = undefined;
		if (answer) answer(line);
		else this.emit("line", line);
	}

	#finish(rest: string): void {
		if (this.#partial + rest !== "") this.#deliver(this.#partial + rest);
		this.close();
	}
}

export const createInterface = (options: Options | Readable, output?: Output) => new Interface(options, output);

export const clearLine = (output: Output, direction: number) =>
	output.write(`\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`);
export const clearScreenDown = (output: Output) => output.write("\x1b[0J");

export function cursorTo(output: Output, x: number, y?: number): unknown {
	return output.write(typeof y === "number" ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`);
}

export function moveCursor(output: Output, dx: number, dy: number): unknown {
	const move = (by: number, back: string, forth: string) => (by ? `\x1b[${Math.abs(by)}${by < 0 ? back : forth}` : "");
	return output.write(move(dx, "D", "C") + move(dy, "A", "B"));
}
