import { invalidType } from "../engine/errors.ts";
import { Immediate, Timer } from "../engine/loop.ts";

type Callback = (...args: unknown[]) => void;

function withArguments(callback: Callback, args: unknown[]): () => void {
	if (typeof callback !== "function") throw invalidType("callback", "function", callback);
	return () => callback(...args);
}

export function setTimeout(callback: Callback, delay?: number, ...args: unknown[]): Timer {
	return new Timer(withArguments(callback, args), Number(delay), false);
}

export function setInterval(callback: Callback, delay?: number, ...args: unknown[]): Timer {
	return new Timer(withArguments(callback, args), Number(delay), true);
}

export function setImmediate(callback: Callback, ...args: unknown[]): Immediate {
	return new Immediate(withArguments(callback, args));
}

export function clearTimeout(timer?: Timer | number | string | null): void {
	if (timer) (timer instanceof Timer ? timer : Timer.byId(Number(timer)))?.close();
}

export const clearInterval = clearTimeout;

export function clearImmediate(immediate?: Immediate | null): void {
	immediate?.close();
}

for (const start of [setTimeout, setImmediate]) {
	Object.defineProperty(start, Symbol.for("nodejs.util.promisify.custom"), {
		get: () => require("./timers_promises.ts")[start.name],
	});
}
