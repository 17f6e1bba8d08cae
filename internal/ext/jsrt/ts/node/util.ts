import { builtin } from "../engine/builtins.ts";
import { codedError, invalidType } from "../engine/errors.ts";
import { nextTick } from "../engine/loop.ts";
import { deepEqual } from "../util/equal.ts";
import { format } from "../util/format.ts";

export { format, formatWithOptions } from "../util/format.ts";
export { inspect } from "../util/inspect.ts";
export { TextDecoder, TextEncoder } from "../web/encoding.ts";

type AnyFunction = (...args: unknown[]) => unknown;

export const types = builtin("util/types");
export const isDeepStrictEqual = (a: unknown, b: unknown) => deepEqual(a, b, true);
export const { isArray } = Array;
export const toUSVString = (value: unknown) => String(value).toWellFormed();
export const debug = debuglog;

export function aborted(signal: AbortSignal): Promise<void> {
	return new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener("abort", () => resolve())));
}

export function promisify(original: AnyFunction): AnyFunction {
	if (typeof original !== "function") throw invalidType("original", "function", original);
	return (
		Reflect.get(original, promisify.custom) ??
		function (this: unknown, ...args: unknown[]) {
			return new Promise((resolve, reject) => {
				original.call(this, ...args, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
			});
		}
	);
}
promisify.custom = Symbol.for("nodejs.util.promisify.custom");

export function callbackify(original: (...args: unknown[]) => Promise<unknown>): AnyFunction {
	return function (this: unknown, ...args: unknown[]) {
		const done = args.pop() as AnyFunction;
		original.apply(this, args).then(
			(value) => nextTick(done, null, value),
			(error) => nextTick(done, error),
		);
	};
}

export function inherits(child: AnyFunction, parent: AnyFunction): void {
	Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
	Object.setPrototypeOf(child.prototype, parent.prototype);
}

export function deprecate(original: AnyFunction, message: string): AnyFunction {
	let warned = false;
	return new Proxy(original, {
		apply(target, self, args) {
			if (!warned) process.emitWarning(message, "DeprecationWarning");
			warned = true;
			return target.apply(self, args);
		},
	});
}

export function debuglog(section: string): AnyFunction {
	const name = section.toUpperCase();
	const enabled = (process.env.NODE_DEBUG ?? "").toUpperCase().split(",").includes(name);
	return Object.assign(
		(...args: unknown[]) => void (enabled && console.error(`${name} ${process.pid}: ${format(...args)}`)),
		{ enabled },
	);
}

export function stripVTControlCharacters(text: string): string {
	return text.replace(
		/\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[()#][0-9A-Z]|\x1b[0-9=><A-Zc]/g,
		"",
	);
}

function styleCodes(style: string): [on: number, off: number] {
	const effects: Record<string, [number, number]> = {
		reset: [0, 0],
		bold: [1, 22],
		dim: [2, 22],
		italic: [3, 23],
		underline: [4, 24],
		inverse: [7, 27],
		strikethrough: [9, 29],
		gray: [90, 39],
		grey: [90, 39],
	};
	const [, background, hue = "", bright] = /^(bg)?(\w+?)(Bright)?$/.exec(style) ?? [];
	const index = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"].indexOf(hue.toLowerCase());
	if (index >= 0) return [(background ? 40 : 30) + (bright ? 60 : 0) + index, background ? 49 : 39];
	if (effects[style]) return effects[style];
	throw codedError(TypeError, "ERR_INVALID_ARG_VALUE", `There is no text style '${style}'`);
}

export function styleText(
	styles: string | string[],
	text: string,
	options?: { validateStream?: boolean; stream?: { isTTY?: boolean } },
): string {
	const codes = [styles].flat().map(styleCodes);
	const shown = process.env.FORCE_COLOR || ((options?.stream ?? process.stdout).isTTY && !process.env.NO_COLOR);
	if (options?.validateStream !== false && !shown) return text;
	return codes.reduceRight((inner, [on, off]) => `\x1b[${on}m${inner}\x1b[${off}m`, text);
}
