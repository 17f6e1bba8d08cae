// Calls into Go. The names are the keys of the maps of functions in ../../system and ../..

import { lookup } from "tau:registry";

type AnyFunction = (...args: never[]) => unknown;

/** Returns a Go function. It is looked up at its first call, since most are never called. */
export function bind<F extends AnyFunction>(name: string): F {
	let target: AnyFunction | undefined;
	return ((...args: never[]) => {
		target ??= lookup<AnyFunction>(name);
		return target(...args);
	}) as F;
}

/** Something that the program waits for, unless it is told not to. */
export class Referable {
	#referenced = true;

	ref(): this {
		this.#referenced = true;
		return this;
	}

	unref(): this {
		this.#referenced = false;
		return this;
	}

	hasRef(): boolean {
		return this.#referenced;
	}
}

interface Call {
	owner: Referable | undefined;
	resolve(value: unknown): void;
	reject(error: unknown): void;
}

const start = lookup<(name: string, id: number, ...args: unknown[]) => void>("loop.start");
const take = lookup<() => unknown>("loop.take");
const calls = new Map<number, Call>();
let lastId = 0;

/** Runs a Go function on a goroutine. The program waits for it, unless it has an owner that says otherwise. */
export function callAsync<T = void>(owner: Referable | undefined, name: string, ...args: unknown[]): Promise<T> {
	return new Promise((resolve, reject) => {
		start(name, ++lastId, ...args);
		calls.set(lastId, { owner, resolve: resolve as (value: unknown) => void, reject });
	});
}

export function bindAsync<F extends (...args: never[]) => Promise<unknown>>(name: string, options = { ref: true }): F {
	const owner = options.ref ? undefined : new Referable().unref();
	return ((...args: never[]) => callAsync(owner, name, ...args)) as F;
}

/** Settles the promise of the call that the loop has just seen finish. */
export function settle(id: number): void {
	const call = calls.get(id);
	calls.delete(id);
	try {
		call?.resolve(take());
	} catch (error) {
		call?.reject(error);
	}
}

export function countAwaitedCalls(): number {
	return [...calls.values()].filter(({ owner }) => !owner || owner.hasRef()).length;
}

export function awaitsCalls(): boolean {
	for (const { owner } of calls.values()) if (!owner || owner.hasRef()) return true;
	return false;
}
