// The globals of Node and the web. Each loads its file when it is first read.

import { load } from "tau:registry";
import { builtin, missing } from "./builtins.ts";
import { guard } from "./loop.ts";

/** The globals that each file exports under their own names. */
const exportedBy = {
	"node/timers.ts": "setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate",
	"node/buffer.ts": "Buffer atob btoa",
	"node/perf_hooks.ts": "performance",
	"web/events.ts": "Event CustomEvent EventTarget AbortController AbortSignal DOMException",
	"web/encoding.ts": "TextEncoder TextDecoder",
	"web/url.ts": "URL URLSearchParams",
	"web/clone.ts": "structuredClone",
	"web/blob.ts": "Blob File FormData",
	"web/fetch.ts": "fetch Request Response",
	"web/headers.ts": "Headers",
	"node/stream_web.ts": "ReadableStream WritableStream TransformStream TextDecoderStream TextEncoderStream",
	"web/crypto.ts": "crypto",
	"web/navigator.ts": "navigator",
	"intl/intl.ts": "Intl",
};

const onlyOnNode = "WebAssembly WebSocket CompressionStream DecompressionStream MessageChannel BroadcastChannel";

function define(target: object, name: PropertyKey, value: unknown): void {
	Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

function defineLazy(name: string, make: () => unknown): void {
	Object.defineProperty(globalThis, name, {
		configurable: true,
		get() {
			define(globalThis, name, make());
			return Reflect.get(globalThis, name);
		},
		set: (value) => define(globalThis, name, value),
	});
}

/** The engine's own versions of these ignore their arguments. */
function installLocaleMethods(): void {
	const locale = (): typeof import("../intl/intl.ts") => require("../intl/intl.ts");
	const methods = [
		[Date, "toLocaleString", "formatDateTime"],
		[Date, "toLocaleDateString", "formatDate"],
		[Date, "toLocaleTimeString", "formatTime"],
		[Number, "toLocaleString", "formatNumber"],
		[BigInt, "toLocaleString", "formatNumber"],
		[String, "localeCompare", "compareText"],
	] as const;
	for (const [type, method, implementation] of methods) {
		define(type.prototype, method, function (this: unknown, ...args: unknown[]) {
			return Reflect.apply(locale()[implementation], undefined, [this, ...args]);
		});
	}
}

async function fromAsync<T>(items: AsyncIterable<T>, map = (item: T, _index: number): unknown => item) {
	const all: unknown[] = [];
	for await (const item of Symbol.asyncIterator in Object(items) ? items : Array.from(items as unknown as T[])) {
		all.push(await map(item, all.length));
	}
	return all;
}

export function installGlobals(): void {
	for (const [file, names] of Object.entries(exportedBy)) {
		for (const name of names.split(" "))
			defineLazy(name, () => Reflect.get(load(`tau:runtime/${file}`) as object, name));
	}
	for (const name of onlyOnNode.split(" ")) defineLazy(name, () => missing(name));
	defineLazy("process", () => builtin("process"));
	defineLazy("console", () => builtin("console"));
	define(globalThis, "global", globalThis);
	define(globalThis, "queueMicrotask", (callback: () => void) => void Promise.resolve().then(() => guard(callback)));
	define(Array, "fromAsync", fromAsync);
	// The names under which esbuild's code for `using` looks for them.
	define(Symbol, "dispose", Symbol.for("Symbol.dispose"));
	define(Symbol, "asyncDispose", Symbol.for("Symbol.asyncDispose"));
	installLocaleMethods();
}
