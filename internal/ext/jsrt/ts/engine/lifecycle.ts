// How a program ends, and what becomes of errors that nothing caught.

import { bind } from "./go.ts";

const halt = bind<(code: number) => never>("loop.exit");
let exiting = false;

// The types of process.emit know a fixed set of signatures.
const emit = (event: string, ...args: unknown[]) => (process as NodeJS.EventEmitter).emit(event, ...args);

export function uncaught(error: unknown, origin: NodeJS.UncaughtExceptionOrigin): void {
	let fatal = error;
	try {
		emit("uncaughtExceptionMonitor", error, origin);
		if (emit("uncaughtException", error, origin)) return;
	} catch (thrown) {
		fatal = thrown;
	}
	console.error(fatal);
	exit(1);
}

export function unhandled(reason: unknown, promise: Promise<unknown>): void {
	if (!emit("unhandledRejection", reason, promise)) uncaught(reason, "unhandledRejection");
}

export function beforeExit(): void {
	emit("beforeExit", Number(process.exitCode ?? 0));
}

export function exit(code?: number | string | null): never {
	process.exitCode = code ?? process.exitCode;
	if (!exiting) {
		exiting = true;
		emit("exit", Number(process.exitCode ?? 0));
	}
	return halt(Number(process.exitCode ?? 0));
}
