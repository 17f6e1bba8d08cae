import { builtin, isBuiltin } from "../engine/builtins.ts";
import { codedError, invalidType } from "../engine/errors.ts";
import { bind, callAsync, Referable } from "../engine/go.ts";
import { exit } from "../engine/lifecycle.ts";
import { activeResources, nextTick, now } from "../engine/loop.ts";
import { EventEmitter } from "./events.ts";

interface Info {
	argv: string[];
	execPath: string;
	env: Record<string, string>;
	pid: number;
	ppid: number;
	uid: number;
	gid: number;
	platform: NodeJS.Platform;
	arch: string;
}

/** The release of Node whose behaviour the runtime follows. */
const nodeVersion = "24.0.0";

const { uid, gid, ...info } = bind<() => Info>("process.info")();
const sendSignal = bind<(pid: number, signal: number) => void>("process.kill");
const setUmask = bind<(mask: number) => number>("process.umask");
const heapSize = bind<() => number>("loop.heap");
const processorTime = bind<() => { user: number; system: number }>("os.cpuUsage");
const trap = bind<(signal: number) => number>("process.trap");
const close = bind<(handle: number) => void>("io.close");
export const signals = bind<() => Record<string, number | undefined>>("process.signals");

export function signalNumber(signal: string | number = "SIGTERM"): number {
	const number = typeof signal === "number" ? signal : signals()[signal];
	if (number === undefined) throw codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
	return number;
}

function hrtime([seconds, nanoseconds] = [0, 0]): [number, number] {
	const elapsed = Math.round(now() * 1e6) - seconds * 1e9 - nanoseconds;
	return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}

function cpuUsage(since = { user: 0, system: 0 }) {
	const { user, system } = processorTime();
	return { user: user - since.user, system: system - since.system };
}

function umask(mask?: number): number {
	const old = setUmask(mask ?? 0o022);
	if (mask === undefined) setUmask(old);
	return old;
}

function emitWarning(warning: string | Error, type?: string | { type?: string }): void {
	const name = (typeof type === "string" ? type : type?.type) ?? "Warning";
	const error = typeof warning === "string" ? Object.assign(new Error(warning), { name }) : warning;
	nextTick(() => {
		console.error(`${error.name}: ${error.message}`);
		process.emit("warning", error);
	});
}

const process = Object.assign(
	new EventEmitter(),
	info,
	uid < 0 ? {} : { getuid: () => uid, geteuid: () => uid, getgid: () => gid, getegid: () => gid },
	{
		title: "tau",
		argv0: info.argv[0],
		execArgv: [],
		exitCode: undefined,
		version: `v${nodeVersion}`,
		versions: { node: nodeVersion },
		release: { name: "node" },
		features: {},
		cwd: bind<() => string>("process.cwd"),
		chdir: bind<(path: string) => void>("process.chdir"),
		exit,
		nextTick,
		umask,
		cpuUsage,
		emitWarning,
		hrtime: Object.assign(hrtime, { bigint: () => BigInt(Math.round(now() * 1e6)) }),
		getActiveResourcesInfo: activeResources,
		uptime: () => now() / 1000,
		memoryUsage: Object.assign(
			() => ({ rss: heapSize(), heapTotal: heapSize(), heapUsed: heapSize(), external: 0, arrayBuffers: 0 }),
			{ rss: heapSize },
		),
		getBuiltinModule: (name: string) => (isBuiltin(name) ? builtin(name.replace(/^node:/, "")) : undefined),
		kill(pid: number, signal?: string | number) {
			if (!Number.isInteger(Number(pid))) throw invalidType("pid", "number", pid);
			sendSignal(Number(pid), signalNumber(signal));
			return true;
		},
	},
);

for (const [fd, name] of ["stdin", "stdout", "stderr"].entries()) {
	const replace = (value: unknown) => Object.defineProperty(process, name, { value, writable: true });
	Object.defineProperty(process, name, {
		configurable: true,
		enumerable: true,
		get() {
			const tty: typeof import("./tty.ts") = require("./tty.ts");
			return Reflect.get(replace(fd === 0 ? new tty.ReadStream(fd) : new tty.WriteStream(fd)), name);
		},
		set: replace,
	});
}

// A signal loses its default action for as long as it has listeners.
const traps = new Map<unknown, number>();

async function relay(name: string, handle: number): Promise<void> {
	traps.set(name, handle);
	const owner = new Referable().unref();
	while (await callAsync<boolean>(owner, "process.nextSignal", handle)) process.emit(name, name);
}

process.on("removeListener", (name: string) => {
	const handle = traps.get(name);
	if (handle === undefined || process.listenerCount(name) > 0) return;
	traps.delete(name);
	close(handle);
});

process.on("newListener", (name: unknown) => {
	if (typeof name !== "string" || !name.startsWith("SIG") || traps.has(name)) return;
	const number = signals()[name];
	if (number) void relay(name, trap(number));
});

export default process;
