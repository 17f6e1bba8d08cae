import { guard, now, Timer } from "../engine/loop.ts";

const legacyCodes: Record<string, number> = {
	InvalidCharacterError: 5,
	AbortError: 20,
	TimeoutError: 23,
	DataCloneError: 25,
};

export class DOMException extends Error {
	constructor(message = "", name: string | { name?: string } = "Error") {
		super(message);
		Object.defineProperty(this, "name", { value: typeof name === "string" ? name : name.name, configurable: true });
	}

	get code(): number {
		return legacyCodes[this.name] ?? 0;
	}
}

const stopped = new WeakSet<Event>();

export class Event {
	readonly type: string;
	readonly cancelable: boolean;
	readonly timeStamp = now();
	defaultPrevented = false;
	target: EventTarget | null = null;
	currentTarget: EventTarget | null = null;

	constructor(type: string, init?: { cancelable?: boolean }) {
		this.type = type;
		this.cancelable = init?.cancelable ?? false;
	}

	preventDefault(): void {
		this.defaultPrevented = this.cancelable;
	}

	/** There is no tree for an event to travel through. */
	stopPropagation(): void {}

	stopImmediatePropagation(): void {
		stopped.add(this);
	}
}

export class CustomEvent extends Event {
	readonly detail: unknown;

	constructor(type: string, init?: { cancelable?: boolean; detail?: unknown }) {
		super(type, init);
		this.detail = init?.detail ?? null;
	}
}

type Listener = ((event: Event) => unknown) | { handleEvent(event: Event): unknown };

export class EventTarget {
	/** For each type, the listeners and whether each is called only once. */
	readonly #listeners = new Map<string, Map<Listener, boolean>>();

	addEventListener(type: string, listener: Listener | null, options?: { once?: boolean; signal?: AbortSignal }): void {
		const listeners = this.#listeners.get(type) ?? new Map();
		if (!listener || listeners.has(listener) || options?.signal?.aborted) return;
		this.#listeners.set(type, listeners.set(listener, options?.once ?? false));
		options?.signal?.addEventListener("abort", () => this.removeEventListener(type, listener));
	}

	removeEventListener(type: string, listener: Listener): void {
		this.#listeners.get(type)?.delete(listener);
	}

	dispatchEvent(event: Event): boolean {
		const listeners = this.#listeners.get(event.type);
		event.target = event.currentTarget = this;
		for (const [listener, once] of [...(listeners ?? [])]) {
			if (stopped.has(event) || !listeners?.has(listener)) continue;
			if (once) listeners.delete(listener);
			guard(() => (typeof listener === "function" ? listener.call(this, event) : listener.handleEvent(event)));
		}
		event.currentTarget = null;
		return !event.defaultPrevented;
	}
}

const reasons = new WeakMap<AbortSignal, unknown>();

function abort(
	signal: AbortSignal,
	reason: unknown = new DOMException("This operation was aborted", "AbortError"),
): void {
	if (signal.aborted) return;
	reasons.set(signal, reason);
	const event = new Event("abort");
	signal.dispatchEvent(event);
	guard(() => signal.onabort?.(event));
}

export class AbortSignal extends EventTarget {
	onabort: ((event: Event) => unknown) | null = null;

	static abort(reason?: unknown): AbortSignal {
		const signal = new AbortSignal();
		abort(signal, reason);
		return signal;
	}

	static timeout(milliseconds: number): AbortSignal {
		const signal = new AbortSignal();
		const expire = () => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError"));
		new Timer(expire, milliseconds, false).unref();
		return signal;
	}

	static any(sources: Iterable<AbortSignal>): AbortSignal {
		const signal = new AbortSignal();
		for (const source of sources) {
			if (source.aborted) abort(signal, source.reason);
			source.addEventListener("abort", () => abort(signal, source.reason), { signal });
		}
		return signal;
	}

	get aborted(): boolean {
		return reasons.has(this);
	}

	get reason(): unknown {
		return reasons.get(this);
	}

	get [Symbol.toStringTag](): string {
		return "AbortSignal";
	}

	throwIfAborted(): void {
		if (this.aborted) throw this.reason;
	}
}

export class AbortController {
	readonly signal = new AbortSignal();

	abort(reason?: unknown): void {
		abort(this.signal, reason);
	}
}
