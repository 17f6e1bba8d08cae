import { bindTo, type Callback, currentStores, enter, runIn } from "../engine/context.ts";

export class AsyncLocalStorage {
	readonly #defaultValue: unknown;

	constructor(options?: { defaultValue?: unknown }) {
		this.#defaultValue = options?.defaultValue;
	}

	static bind<F extends Callback>(callback: F): F {
		return bindTo(currentStores(), callback);
	}

	static snapshot() {
		return bindTo(currentStores(), (callback: Callback, ...args: never[]) => callback(...args));
	}

	getStore(): unknown {
		return currentStores().has(this) ? currentStores().get(this) : this.#defaultValue;
	}

	run(store: unknown, callback: Callback, ...args: never[]): unknown {
		return runIn(new Map(currentStores()).set(this, store), () => callback(...args));
	}

	exit(callback: Callback, ...args: never[]): unknown {
		return this.run(undefined, callback, ...args);
	}

	enterWith(store: unknown): void {
		enter(new Map(currentStores()).set(this, store));
	}

	disable(): void {
		this.enterWith(undefined);
	}
}

export class AsyncResource {
	readonly #stores = currentStores();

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
