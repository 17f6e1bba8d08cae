// Errors as V8 makes them: code expects a stack to start with the message, and to name its own source lines.

import { bind } from "./go.ts";

const mapStack = bind<(stack: string) => string>("scripts.mapStack");
const EngineError = Error;

/** Makes an error with one of Node's codes. */
export function codedError(type: new (message: string) => Error, code: string, message: string): Error {
	return Object.assign(new type(message), { code });
}

export function invalidType(name: string, expected: string, value: unknown): Error {
	const received = value === null || value === undefined ? String(value) : `type ${typeof value}`;
	const message = `The "${name}" argument must be of type ${expected}. Received ${received}`;
	return codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

/** Returns an error's stack in full, even if the engine threw it and so left out the message. */
export function stackOf(error: Error): string {
	const stack = mapStack(withoutPlumbing(String(error.stack ?? "")));
	return stack === "" || stack.startsWith("    at ") ? `${headline(error)}\n${stack}`.trimEnd() : stack;
}

/** Leaves out the frames of the loader, the loop and the engine's own functions. */
function withoutPlumbing(stack: string): string {
	return stack.replace(/^ {4}at .*\((?:native\)|tau:runtime\/(?:engine|loader)\/).*\n?/gm, "").trimEnd();
}

function headline(error: object): string {
	return EngineError.prototype.toString.call(error);
}

function defineStack(error: object, value: unknown): void {
	Reflect.defineProperty(error, "stack", { value, writable: true, configurable: true });
}

/** Mapping a stack to source lines reads files, so it waits until somebody looks. */
function deferStack(error: object, frames: string): void {
	Reflect.defineProperty(error, "stack", {
		configurable: true,
		get() {
			defineStack(error, `${headline(error)}\n${mapStack(withoutPlumbing(frames))}`.trimEnd());
			return (error as Error).stack;
		},
		set: (value) => defineStack(error, value),
	});
}

function withFullStack(error: Error): Error {
	deferStack(error, error.stack ?? "");
	return error;
}

export function installErrors(): void {
	Object.assign(EngineError, {
		stackTraceLimit: 10,
		captureStackTrace: (target: object) => deferStack(target, new EngineError().stack ?? ""),
	});
	const traps: ProxyHandler<ErrorConstructor> = {
		construct: (type, args, subtype) => withFullStack(Reflect.construct(type, args, subtype)),
		apply: (type, _, args) => withFullStack(Reflect.construct(type, args)),
	};
	for (const type of [Error, TypeError, RangeError, SyntaxError, ReferenceError, AggregateError]) {
		const wrapped = new Proxy(type as ErrorConstructor, traps);
		type.prototype.constructor = wrapped;
		Reflect.set(globalThis, type.name, wrapped);
	}
}
