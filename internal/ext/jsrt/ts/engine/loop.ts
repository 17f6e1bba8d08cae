// The event loop, in Node's order: timers, finished calls, immediates, and after each callback ticks, then promise jobs.

import { lookup } from "tau:registry";
import { awaitsCalls, countAwaitedCalls, Referable, settle } from "./go.ts";

type Callback = () => void;

const runJobs = lookup<() => void>("loop.runJobs");
const wait = lookup<(milliseconds: number) => number>("loop.wait");

/** Milliseconds since the program started. */
export const now = lookup<() => number>("process.now");

/** `bind` makes a callback run in the context that it was made in, and `reset` leaves it. ./context.ts replaces both. */
export const context = { bind: (callback: Callback): Callback => callback, reset: (): void => undefined };

const ticks: Callback[] = [];
const timers: Timer[] = []; // the next one due is last
const immediates = new Set<Immediate>();
const rejections = new Map<Promise<unknown>, unknown>();
let lastTimerId = 0;

export class Timer extends Referable {
	readonly id = ++lastTimerId;
	due = 0;
	#cleared = false;
	readonly #callback: Callback;
	readonly #delay: number;
	readonly #repeats: boolean;

	constructor(callback: Callback, delay: number, repeats: boolean) {
		super();
		this.#callback = context.bind(callback);
		this.#delay = delay >= 1 && delay < 2 ** 31 ? Math.trunc(delay) : 1;
		this.#repeats = repeats;
		this.refresh();
	}

	static byId(id: number): Timer | undefined {
		return timers.find((timer) => timer.id === id);
	}

	refresh(): this {
		if (this.#cleared) return this;
		this.#unschedule();
		this.due = now() + this.#delay;
		timers.splice(this.#position(), 0, this);
		return this;
	}

	close(): this {
		this.#cleared = true;
		this.#unschedule();
		return this;
	}

	fire(): void {
		if (this.#repeats) this.refresh();
		this.#callback();
	}

	[Symbol.toPrimitive](): number {
		return this.id;
	}

	#unschedule(): void {
		let index = this.#position();
		while (timers[index]?.due === this.due && timers[index] !== this) index++;
		if (timers[index] === this) timers.splice(index, 1);
	}

	/** The index of the first timer that is due no later than this one. */
	#position(): number {
		let [low, high] = [0, timers.length];
		while (low < high) {
			const middle = (low + high) >> 1;
			if ((timers[middle] as Timer).due > this.due) low = middle + 1;
			else high = middle;
		}
		return low;
	}
}

export class Immediate extends Referable {
	readonly fire: Callback;

	constructor(callback: Callback) {
		super();
		this.fire = context.bind(callback);
		immediates.add(this);
	}

	close(): void {
		immediates.delete(this);
	}
}

export function nextTick<A extends unknown[]>(callback: (...args: A) => void, ...args: A): void {
	ticks.push(context.bind(() => callback(...args)));
}

/** The part of `process` that the loop reports to. Most programs have loaded it by the time it is needed. */
function lifecycle(): typeof import("./lifecycle.ts") {
	return require("./lifecycle.ts");
}

/** Runs a callback whose exception nobody else can catch. */
export function guard(callback: Callback): void {
	try {
		callback();
	} catch (error) {
		lifecycle().uncaught(error, "uncaughtException");
	}
}

function drain(): void {
	do {
		while (ticks.length > 0) for (const tick of ticks.splice(0)) guard(tick);
		context.reset();
		guard(runJobs);
	} while (ticks.length > 0 || reportRejection());
}

function reportRejection(): boolean {
	if (rejections.size === 0) return false;
	for (const [promise, reason] of rejections) {
		rejections.delete(promise);
		guard(() => lifecycle().unhandled(reason, promise));
	}
	return true;
}

function runTimers(): void {
	const began = timers.length > 0 ? now() : 0;
	for (let timer = timers.at(-1); timer && timer.due <= began; timer = timers.at(-1)) {
		timers.pop();
		guard(timer.fire.bind(timer));
		drain();
	}
}

function runImmediates(): void {
	if (immediates.size === 0) return;
	for (const immediate of [...immediates]) {
		if (!immediates.delete(immediate)) continue;
		guard(immediate.fire);
		drain();
	}
}

function poll(): void {
	const next = timers.at(-1);
	const id = wait(immediates.size > 0 ? 0 : next ? Math.max(0, next.due - now()) : -1);
	if (id === 0) return;
	settle(id);
	drain();
}

function alive(): boolean {
	const waits = (task: Referable) => task.hasRef();
	return awaitsCalls() || timers.some(waits) || [...immediates].some(waits);
}

/** Names each thing that keeps the program alive. */
export function activeResources(): string[] {
	const tasks = [...timers, ...immediates].filter((task) => task.hasRef());
	const names = tasks.map((task) => (task instanceof Timer ? "Timeout" : "Immediate"));
	return [...Array<string>(countAwaitedCalls()).fill("GoCall"), ...names];
}

/** Runs until the program exits. Go calls it again with the error if one that cannot be caught unwinds it. */
function turn(lost?: [message: string, stack: string]): void {
	if (lost) lifecycle().uncaught(Object.assign(new Error(lost[0]), { stack: lost.join("\n") }), "uncaughtException");
	drain();
	do {
		while (alive()) {
			runTimers();
			if (alive()) poll();
			runImmediates();
		}
		guard(lifecycle().beforeExit);
		drain();
	} while (alive());
	lifecycle().exit();
}

function trackRejection(promise: Promise<unknown>, reason: unknown, handled: boolean): void {
	if (handled) rejections.delete(promise);
	else rejections.set(promise, reason);
}

/** Hands the loop to Go, which turns it once start-up has returned. */
export function attach(): void {
	lookup<(...callbacks: unknown[]) => void>("loop.attach")(turn, trackRejection);
}
