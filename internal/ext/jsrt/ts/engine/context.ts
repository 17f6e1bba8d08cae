// What AsyncLocalStorage holds, and how that follows callbacks, then() and await.

import { lookup } from "tau:registry";
import { context } from "./loop.ts";

export type Stores = ReadonlyMap<object, unknown>;
export type Callback = (...args: never[]) => unknown;
type Settle = (value: unknown) => void;

const none: Stores = new Map();
const { then } = Promise.prototype;
let current = none;
let following = false;

export const currentStores = (): Stores => current;

export function enter(stores: Stores): void {
	if (!following) follow();
	current = stores;
}

export function runIn<T>(stores: Stores, action: () => T): T {
	const outer = current;
	enter(stores);
	try {
		return action();
	} finally {
		current = outer;
	}
}

export function bindTo<F extends Callback>(stores: Stores, callback: F): F {
	return function (this: unknown, ...args: never[]) {
		return runIn(stores, () => callback.apply(this, args));
	} as F;
}

/** Following makes every promise slower, so it begins with the first store. Whatever waits from before then has none. */
function follow(): void {
	following = true;
	context.bind = (callback) => bindTo(current, callback);
	context.reset = leave;
	Reflect.set(Promise.prototype, "then", function (this: Promise<unknown>, ...handlers: unknown[]) {
		const bound = handlers.map((handler) =>
			typeof handler === "function" ? bindTo(current, handler as Callback) : handler,
		);
		return Reflect.apply(then, this, bound);
	});
	lookup<(type: unknown) => void>("loop.awaitThrough")(Awaited);
}

function leave(): void {
	current = none;
}

/**
 * Makes the promise that one await waits for. A promise's reactions run in the order in which they were added, with
 * no other job between them. So one is added here to restore the stores, then the engine adds the rest of the async
 * function, and a last one is added just before the promise settles, to take the stores away again.
 */
function Awaited(start: (resolve: Settle, reject: Settle) => void): Promise<unknown> {
	const stores = current;
	const { promise, resolve, reject } = Promise.withResolvers<unknown>();
	const restore = () => enter(stores);
	const settleBy = (settle: Settle) => (outcome: unknown) => {
		void then.call(promise, leave, leave);
		settle(outcome);
	};
	void then.call(promise, restore, restore);
	start((value) => void then.call(toPromise(value, stores), settleBy(resolve), settleBy(reject)), reject);
	return promise;
}

/** Query builders start their work in then(), and look for a store there. */
function toPromise(value: unknown, stores: Stores): Promise<unknown> {
	const own: unknown = Object(value) === value && !(value instanceof Promise) && Reflect.get(value as object, "then");
	if (typeof own !== "function") return Promise.resolve(value);
	return new Promise(bindTo(stores, own.bind(value)));
}
