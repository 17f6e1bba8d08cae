// The engine has no hook for await, so the bundler turns it into then() in code that mentions AsyncLocalStorage.

import { context } from "../engine/loop.ts";

type Stores = ReadonlyMap<AsyncLocalStorage, unknown>;
type Callback = (...args: never[]) => unknown;

let current: Stores = new Map();

function runIn<T>(stores: Stores, action: () => T): T {
	const outer = current;
	current = stores;
	try {
		return action();
	} finally {
		current = outer;
	}
}

function bindTo<F extends Callback>(stores: Stores, callback: F): F {
	return function (this: unknown, ...args: never[]) {
		return runIn(stores, () => callback.apply(this, args));
	} as F;
}

context.bind = (callback) => bindTo(current, callback);

const { then } = Promise.prototype;
Reflect.set(Promise.prototype, "then", function (this: Promise<unknown>, ...handlers: unknown[]) {
	const bound = handlers.map((handler) =>
		typeof handler === "function" ? bindTo(current, handler as Callback) : handler,
	);
	return Reflect.apply(then, this, bound);
});

export class AsyncLocalStorage {
	static bind<F extends Callback>(callback: F): F {
		return bindTo(current, callback);
	}

	static snapshot() {
		return bindTo(current, (callback: Callback, ...args: never[]) => callback(...args));
	}

	getStore(): unknown {
		return current.get(this);
	}

	run(store: unknown, callback: Callback, ...args: never[]): unknown {
		return runIn(new Map(current).set(this, store), () => callback(...args));
	}

	exit(callback: Callback, ...args: never[]): unknown {
		return this.run(undefined, callback, ...args);
	}

	enterWith(store: unknown): void {
		current = new Map(current).set(this, store);
	}

	disable(): void {
		this.enterWith(undefined);
	}
}

export class AsyncResource {
	readonly #stores = current;

	static bind = AsyncLocalStorage.bind;

	bind<F extends Callback>(callback: F): F {
		return bindTo(this.#stores, callback);
	}

	runInAsyncScope(callback: Callback, self?: unknown, ...args: never[]): unknown {
		return this.bind(callback).apply(self, args);
	}

	/** Only hooks would hear of it, and there are none. */
	emitDestroy(): this {
		return this;
	}
}
