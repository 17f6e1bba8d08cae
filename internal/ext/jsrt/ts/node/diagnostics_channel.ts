// Channels between one's own modules. The runtime itself publishes nothing.

import { invalidType } from "../engine/errors.ts";
import { guard } from "../engine/loop.ts";

type Name = string | symbol;
type Subscriber = (message: unknown, name: Name) => void;
type Action = (...args: unknown[]) => unknown;
type Trace = { result?: unknown; error?: unknown };

interface Store {
	run(value: unknown, action: () => unknown): unknown;
}

export class Channel {
	readonly name: Name;
	#subscribers: Subscriber[] = [];
	readonly #stores = new Map<Store, (message: unknown) => unknown>();

	constructor(name: Name) {
		this.name = name;
	}

	get hasSubscribers(): boolean {
		return this.#subscribers.length + this.#stores.size > 0;
	}

	subscribe(subscriber: Subscriber): void {
		if (typeof subscriber !== "function") throw invalidType("subscription", "function", subscriber);
		this.#subscribers = [...this.#subscribers, subscriber];
	}

	unsubscribe(subscriber: Subscriber): boolean {
		const index = this.#subscribers.indexOf(subscriber);
		if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
		return index >= 0;
	}

	publish(message: unknown): void {
		for (const subscriber of this.#subscribers) guard(() => subscriber(message, this.name));
	}

	bindStore(store: Store, transform = (message: unknown) => message): void {
		this.#stores.set(store, transform);
	}

	unbindStore(store: Store): boolean {
		return this.#stores.delete(store);
	}

	runStores(message: unknown, action: Action, self?: unknown, ...args: unknown[]): unknown {
		const innermost = (): unknown => {
			this.publish(message);
			return action.apply(self, args);
		};
		return [...this.#stores].reduce(
			(inner, [store, transform]) =>
				() =>
					store.run(transform(message), inner),
			innermost,
		)();
	}
}

const channels = new Map<Name, Channel>();

export function channel(name: Name): Channel {
	const known = channels.get(name) ?? new Channel(name);
	channels.set(name, known);
	return known;
}

export const hasSubscribers = (name: Name) => channels.get(name)?.hasSubscribers ?? false;
export const subscribe = (name: Name, subscriber: Subscriber) => channel(name).subscribe(subscriber);
export const unsubscribe = (name: Name, subscriber: Subscriber) => channel(name).unsubscribe(subscriber);

const stages = ["start", "end", "asyncStart", "asyncEnd", "error"] as const;
type Stages<T> = Record<(typeof stages)[number], T>;

/** The five channels that tell of one operation. */
class TracingChannel {
	declare start: Channel;
	declare end: Channel;
	declare asyncStart: Channel;
	declare asyncEnd: Channel;
	declare error: Channel;

	constructor(from: string | Stages<Channel>) {
		for (const stage of stages)
			this[stage] = typeof from === "string" ? channel(`tracing:${from}:${stage}`) : from[stage];
	}

	get hasSubscribers(): boolean {
		return stages.some((stage) => this[stage].hasSubscribers);
	}

	subscribe(subscribers: Partial<Stages<Subscriber>>): void {
		for (const stage of stages) if (subscribers[stage]) this[stage].subscribe(subscribers[stage]);
	}

	unsubscribe(subscribers: Partial<Stages<Subscriber>>): boolean {
		return stages.map((stage) => !subscribers[stage] || this[stage].unsubscribe(subscribers[stage])).every(Boolean);
	}

	traceSync(action: Action, trace: Trace = {}, self?: unknown, ...args: unknown[]): unknown {
		return this.#around(trace, () => Object.assign(trace, { result: action.apply(self, args) }).result);
	}

	tracePromise(action: Action, trace: Trace = {}, self?: unknown, ...args: unknown[]): unknown {
		const settled = () => [this.asyncStart.publish(trace), this.asyncEnd.publish(trace)];
		const fulfilled = (result: unknown) => {
			trace.result = result;
			settled();
			return result;
		};
		const rejected = (error: unknown) => {
			this.#fail(trace, error);
			settled();
			throw error;
		};
		return this.#around(trace, () => Promise.resolve(action.apply(self, args)).then(fulfilled, rejected));
	}

	traceCallback(action: Action, position = -1, trace: Trace = {}, self?: unknown, ...args: unknown[]): unknown {
		const callback = args.at(position) as Action;
		const traced = (...outcome: unknown[]) => {
			if (outcome[0]) this.#fail(trace, outcome[0]);
			else trace.result = outcome[1];
			try {
				return this.asyncStart.runStores(trace, callback, undefined, ...outcome);
			} finally {
				this.asyncEnd.publish(trace);
			}
		};
		return this.#around(trace, () => action.apply(self, args.with(position, traced)));
	}

	#fail(trace: Trace, error: unknown): void {
		trace.error = error;
		this.error.publish(trace);
	}

	#around(trace: Trace, action: () => unknown): unknown {
		return this.start.runStores(trace, () => {
			try {
				return action();
			} catch (error) {
				this.#fail(trace, error);
				throw error;
			} finally {
				this.end.publish(trace);
			}
		});
	}
}

export const tracingChannel = (from: string | Stages<Channel>) => new TracingChannel(from);
