import { callable } from "../engine/callable.ts";
import { codedError, invalidType } from "../engine/errors.ts";

type Name = string | symbol;
export type Listener = ((...args: never[]) => unknown) & { listener?: Listener };
type Source = Emitter | EventTarget;

const errorMonitor = Symbol("events.errorMonitor");

class Emitter {
	// Made on demand, so that a subclass which skips the constructor works too.
	declare _events: Record<Name, Listener[]> | undefined;
	declare _maxListeners: number | undefined;

	on(name: Name, listener: Listener): this {
		return add(this, name, listener, false);
	}

	addListener(name: Name, listener: Listener): this {
		return this.on(name, listener);
	}

	prependListener(name: Name, listener: Listener): this {
		return add(this, name, listener, true);
	}

	once(name: Name, listener: Listener): this {
		return this.on(name, onlyOnce(this, name, listener));
	}

	prependOnceListener(name: Name, listener: Listener): this {
		return this.prependListener(name, onlyOnce(this, name, listener));
	}

	removeListener(name: Name, listener: Listener): this {
		const listeners = this._events?.[name] ?? [];
		const index = listeners.findLastIndex((known) => known === listener || known.listener === listener);
		if (!this._events || index < 0) return this;
		if (listeners.length === 1) delete this._events[name];
		else this._events[name] = listeners.toSpliced(index, 1);
		if (this._events.removeListener) this.emit("removeListener", name, listener.listener ?? listener);
		return this;
	}

	off(name: Name, listener: Listener): this {
		return this.removeListener(name, listener);
	}

	removeAllListeners(name?: Name): this {
		for (const each of name === undefined ? this.eventNames() : [name]) {
			for (const listener of this.rawListeners(each).reverse()) this.removeListener(each, listener);
		}
		return this;
	}

	emit(name: Name, ...args: unknown[]): boolean {
		if (name === "error") this.emit(errorMonitor, ...args);
		const listeners = this._events?.[name];
		if (!listeners && name === "error") {
			throw args[0] instanceof Error
				? args[0]
				: codedError(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${args[0]})`);
		}
		// Changes replace the array, so this one stays as it was.
		for (const listener of listeners ?? []) Reflect.apply(listener, this, args);
		return listeners !== undefined;
	}

	rawListeners(name: Name): Listener[] {
		return [...(this._events?.[name] ?? [])];
	}

	listeners(name: Name): Listener[] {
		return this.rawListeners(name).map((known) => known.listener ?? known);
	}

	listenerCount(name: Name): number {
		return this._events?.[name]?.length ?? 0;
	}

	eventNames(): Name[] {
		return Reflect.ownKeys(this._events ?? {});
	}

	setMaxListeners(count: number): this {
		this._maxListeners = count;
		return this;
	}

	getMaxListeners(): number {
		return this._maxListeners ?? 10;
	}
}

function add<E extends Emitter>(emitter: E, name: Name, listener: Listener, first: boolean): E {
	if (typeof listener !== "function") throw invalidType("listener", "function", listener);
	if (emitter._events?.newListener) emitter.emit("newListener", name, listener.listener ?? listener);
	const events: Record<Name, Listener[]> = emitter._events ?? Object.create(null);
	events[name] = first ? [listener, ...(events[name] ?? [])] : [...(events[name] ?? []), listener];
	emitter._events = events;
	return emitter;
}

function onlyOnce(emitter: Emitter, name: Name, listener: Listener): Listener {
	let fired = false;
	const wrapper = (...args: never[]) => {
		emitter.removeListener(name, wrapper);
		if (fired) return;
		fired = true;
		return listener.apply(emitter, args);
	};
	wrapper.listener = listener;
	return wrapper;
}

/** Listens to either kind of source, and returns the function that stops. */
export function subscribe<A extends unknown[]>(source: Source | undefined, name: Name, listener: (...args: A) => void) {
	if (source && "addEventListener" in source && !("on" in source)) {
		source.addEventListener(name as string, listener as () => void);
		return () => source.removeEventListener(name as string, listener as () => void);
	}
	const emitter = source as Emitter | undefined;
	emitter?.on(name, listener as () => void);
	return () => void emitter?.removeListener(name, listener as () => void);
}

/** The error with which Node's own functions give up when a signal aborts. */
export function abortError(signal?: AbortSignal): Error {
	const error = new Error("The operation was aborted", { cause: signal?.reason });
	return Object.assign(error, { name: "AbortError", code: "ABORT_ERR" });
}

/** Calls `abort` when the signal aborts, at once if it has. Returns the function that stops watching. */
export function onAbort(signal: AbortSignal | undefined, abort: (error: Error) => void): () => void {
	if (signal?.aborted) abort(abortError(signal));
	return subscribe(signal, "abort", () => abort(abortError(signal)));
}

/** Passes on a source's events until it fails or the signal aborts. Returns the function that stops. */
function follow(
	source: Source,
	name: Name,
	signal: AbortSignal | undefined,
	next: (args: unknown[]) => void,
	fail: (error: unknown) => void,
) {
	const stops = [
		subscribe(source, name, (...args) => next(args)),
		subscribe(name !== "error" && "on" in source ? source : undefined, "error", fail),
		onAbort(signal, fail),
	];
	return () => {
		for (const stop of stops) stop();
	};
}

export function once(source: Source, name: Name, options?: { signal?: AbortSignal }): Promise<unknown[]> {
	const { promise, resolve, reject } = Promise.withResolvers<unknown[]>();
	const stop = follow(source, name, options?.signal, (args) => [stop(), resolve(args)], reject);
	promise.catch(stop);
	return promise;
}

export function on(source: Source, name: Name, options?: { signal?: AbortSignal; close?: string[] }) {
	const queue: ({ args: unknown[] } | { error: unknown } | "closed")[] = [];
	let wake = (): void => undefined;
	const add = (item: (typeof queue)[number]) => [queue.push(item), wake()];
	const stops = (options?.close ?? []).map((last) => subscribe(source, last, () => add("closed")));
	stops.push(
		follow(
			source,
			name,
			options?.signal,
			(args) => add({ args }),
			(error) => add({ error }),
		),
	);
	return (async function* () {
		try {
			for (let item = queue.shift(); item !== "closed"; item = queue.shift()) {
				if (!item) await new Promise<void>((resolve) => (wake = resolve));
				else if ("error" in item) throw item.error;
				else yield item.args;
			}
		} finally {
			for (const stop of stops) stop();
		}
	})();
}

export type EventEmitter = Emitter;
export const EventEmitter = callable(Emitter);

Object.defineProperty(Emitter, "name", { value: "EventEmitter" });

export default Object.assign(EventEmitter, {
	EventEmitter,
	once,
	on,
	defaultMaxListeners: 10,
	errorMonitor,
	getMaxListeners: (source: Source) => ("getMaxListeners" in source ? source.getMaxListeners() : 0),
	addAbortListener(signal: AbortSignal, listener: () => void) {
		if (signal.aborted) queueMicrotask(listener);
		return { [Symbol.dispose]: subscribe(signal, "abort", listener) };
	},
	listenerCount: (emitter: Emitter, name: Name) => emitter.listenerCount(name),
	// Nothing here warns of too many listeners, so only an emitter has a limit to keep.
	setMaxListeners(count: number, ...sources: Source[]) {
		for (const source of sources) if ("setMaxListeners" in source) source.setMaxListeners(count);
	},
});
