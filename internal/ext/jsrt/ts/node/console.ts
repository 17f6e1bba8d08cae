import { now } from "../engine/loop.ts";
import { format } from "../util/format.ts";
import { type InspectOptions, inspect } from "../util/inspect.ts";

interface Output {
	write(text: string): unknown;
}

class Console {
	#indent = "";
	readonly #counts = new Map<string, number>();
	readonly #timers = new Map<string, number>();
	readonly #streams: { stdout: Output; stderr?: Output };

	constructor(stdout: Output | { stdout: Output; stderr?: Output }, stderr?: Output) {
		this.#streams = "write" in stdout ? { stdout, stderr } : stdout;
	}

	// Arrow functions, since they are passed around without their object.
	log = (...args: unknown[]): void => this.#print(this.#streams.stdout, format(...args));
	error = (...args: unknown[]): void => this.#print(this.#streams.stderr ?? this.#streams.stdout, format(...args));
	info = this.log;
	debug = this.log;
	table = this.log;
	warn = this.error;
	dir = (value: unknown, options?: InspectOptions): void => this.#print(this.#streams.stdout, inspect(value, options));
	trace = (...args: unknown[]): void => this.error(Object.assign(new Error(format(...args)), { name: "Trace" }).stack);

	assert = (holds: unknown, ...args: unknown[]): void => {
		if (!holds) this.error(args.length > 0 ? `Assertion failed: ${format(...args)}` : "Assertion failed");
	};

	group = (...label: unknown[]): void => {
		if (label.length > 0) this.log(...label);
		this.#indent += "  ";
	};
	groupCollapsed = this.group;
	groupEnd = (): void => {
		this.#indent = this.#indent.slice(2);
	};

	count = (label = "default"): void => {
		this.#counts.set(label, (this.#counts.get(label) ?? 0) + 1);
		this.log("%s: %d", label, this.#counts.get(label));
	};
	countReset = (label = "default"): void => void this.#counts.delete(label);

	time = (label = "default"): void => void this.#timers.set(label, now());
	timeLog = (label = "default", ...args: unknown[]): void => {
		const began = this.#timers.get(label);
		if (began !== undefined) this.log("%s: %sms", label, (now() - began).toFixed(3), ...args);
	};
	timeEnd = (label = "default"): void => {
		this.timeLog(label);
		this.#timers.delete(label);
	};

	clear = (): void => {
		if (Reflect.get(this.#streams.stdout, "isTTY")) this.#streams.stdout.write("\x1b[1;1H\x1b[0J");
	};

	#print(output: Output, text: string): void {
		output.write(`${this.#indent ? text.replace(/^/gm, this.#indent) : text}\n`);
	}
}

export default Object.assign(new Console(process), { Console });
