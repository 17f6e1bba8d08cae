import { bind, callAsync, Referable } from "../engine/go.ts";
import { guard, Timer } from "../engine/loop.ts";
import { EventEmitter, type Listener, onAbort } from "../node/events.ts";
import { type Options, type PathLike, toPath } from "./arguments.ts";
import { stat } from "./operations.ts";
import { explain, runSync } from "./run.ts";
import { Stats } from "./stats.ts";

interface WatchOptions extends Options {
	persistent?: boolean;
	interval?: number;
}

const start = bind<(path: string, recursive: boolean) => number>("watch.start");
const close = bind<(handle: number) => void>("io.close");

/** Emits "change" until it is closed. */
class Watcher extends EventEmitter {
	readonly #task: Referable;
	#stop: (() => void) | undefined;

	constructor(task: Referable, stop: () => void, options: WatchOptions) {
		super();
		this.#task = task;
		this.#stop = stop;
		if (options.persistent === false) this.unref();
		onAbort(options.signal, () => this.close());
	}

	close(): void {
		if (!this.#stop) return;
		this.#stop();
		this.#stop = undefined;
		this.removeAllListeners("change");
		process.nextTick(() => this.emit("close"));
	}

	ref(): this {
		this.#task.ref();
		return this;
	}

	unref(): this {
		this.#task.unref();
		return this;
	}
}

function split(args: unknown[]): [WatchOptions, Listener | undefined] {
	return [args.find((arg) => typeof arg === "object") ?? {}, args.find((arg) => typeof arg === "function") as Listener];
}

export function watch(path: PathLike, ...rest: unknown[]): Watcher {
	const [options, listener] = split(rest);
	let handle: number;
	try {
		handle = start(toPath(path), options.recursive ?? false);
	} catch (error) {
		throw explain(error as Error, { syscall: "watch", path: toPath(path) });
	}
	const task = new Referable();
	const watcher = new Watcher(task, () => close(handle), options);
	const next = (): unknown =>
		callAsync<{ type: string; name: string } | null>(task, "watch.next", handle).then(
			(change) => change && void [guard(() => watcher.emit("change", change.type, change.name)), next()],
			(error) => watcher.emit("error", error),
		);
	next();
	return listener ? watcher.on("change", listener) : watcher;
}

const polled = new Map<string, Watcher>();

export function watchFile(path: PathLike, ...rest: unknown[]): Watcher {
	const [options, listener] = split(rest);
	const watcher = polled.get(toPath(path)) ?? poll(toPath(path), options);
	polled.set(toPath(path), watcher);
	return watcher.on("change", listener as Listener);
}

function poll(path: string, options: WatchOptions): Watcher {
	const absent = new Stats({ mode: 0, size: 0, atimeMs: 0, mtimeMs: 0, ctimeMs: 0 });
	const look = () => runSync(stat(path, { throwIfNoEntry: false })) ?? absent;
	let known = look();
	const compare = () => {
		const before = known;
		known = look();
		if (known.mtimeMs !== before.mtimeMs || known.size !== before.size) watcher.emit("change", known, before);
	};
	const timer = new Timer(compare, options.interval ?? 5007, true);
	const watcher = new Watcher(timer, () => [timer.close(), polled.delete(path)], options);
	return watcher;
}

export function unwatchFile(path: PathLike, listener?: Listener): void {
	const watcher = polled.get(toPath(path));
	if (listener) watcher?.off("change", listener);
	if (!listener || watcher?.listenerCount("change") === 0) watcher?.close();
}
