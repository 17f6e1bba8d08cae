// Turns the arguments of node:child_process into what Go starts.

import { invalidType } from "../engine/errors.ts";
import { type PathLike, toPath } from "../fs/arguments.ts";

type Stdio = string | number | { fd?: number } | null | undefined;

export interface Options {
	cwd?: PathLike;
	env?: Record<string, unknown>;
	argv0?: string;
	shell?: boolean | string;
	stdio?: string | Stdio[];
	detached?: boolean;
	windowsVerbatimArguments?: boolean;
	timeout?: number;
	killSignal?: string | number;
	signal?: AbortSignal;
	maxBuffer?: number;
	encoding?: string | null;
	input?: string | ArrayBufferView;
}

export interface Command {
	file: string;
	args: string[];
	cwd: string;
	env: string[];
	path: string;
	detached: boolean;
	verbatim: boolean;
	stdio: number[];
}

export interface ExitStatus {
	code: number;
	signal: string;
}

export const pipe = -1;
const ignore = -2;
const onWindows = process.platform === "win32";

export const defaultMaxBuffer = 1024 * 1024;

/** Sorts out the optional arguments that follow a file's name. */
export function parseArguments<C>(rest: unknown[]): [args: string[], options: Options, callback: C | undefined] {
	const options = rest.find((arg) => typeof arg === "object" && arg !== null && !Array.isArray(arg));
	return [
		(rest.find(Array.isArray) ?? []).map(String),
		options ?? {},
		rest.find((arg) => typeof arg === "function") as C,
	];
}

export function describeCommand(file: string, args: string[], options: Options): Command {
	if (typeof file !== "string") throw invalidType("file", "string", file);
	const env = Object.entries(options.env ?? process.env).filter(([, value]) => value !== undefined);
	const path = env.find(([name]) => (onWindows ? name.toUpperCase() : name) === "PATH")?.[1];
	const [program = file, ...rest] = options.shell ? inShell(options.shell, [file, ...args].join(" ")) : [file, ...args];
	const stdio = Array.isArray(options.stdio) ? options.stdio : new Array(3).fill(options.stdio);
	return {
		file: program,
		args: [options.argv0 ?? program, ...rest],
		cwd: options.cwd ? toPath(options.cwd) : "",
		env: env.map(([name, value]) => `${name}=${value}`),
		path: String(path ?? (onWindows ? (process.env.Path ?? "") : "/usr/bin:/bin")),
		detached: options.detached ?? false,
		verbatim: options.windowsVerbatimArguments ?? rest[0] === "/d",
		stdio: Array.from({ length: Math.max(stdio.length, 3) }, (_, fd) => handleFor(stdio[fd], fd)),
	};
}

function inShell(shell: true | string, line: string): string[] {
	const program = shell === true ? (onWindows ? (process.env.ComSpec ?? "cmd.exe") : "/bin/sh") : shell;
	return /(^|\\)cmd(\.exe)?$/i.test(program) ? [program, "/d", "/s", "/c", `"${line}"`] : [program, "-c", line];
}

function handleFor(stdio: Stdio, fd: number): number {
	if (stdio === "ipc") throw require("../engine/builtins.ts").needsNode("An ipc channel to a child process");
	if (stdio === "inherit") return fd;
	if (stdio === "ignore" || (fd > 2 && (stdio ?? null) === null)) return ignore;
	if (typeof stdio === "number") return stdio;
	if (typeof stdio !== "object" || stdio === null) return pipe;
	if (typeof stdio.fd !== "number") throw invalidType("stdio", "string, number or a stream with a descriptor", stdio);
	return stdio.fd;
}

/** The error for a program that did not start, or was stopped for the reason that `cause` gives. */
export function spawnError(call: string, command: Command, cause: NodeJS.ErrnoException): Error {
	const { code = cause.message, errno } = cause;
	const syscall = `${call} ${command.file}`;
	return Object.assign(new Error(`${syscall} ${code}`), {
		errno,
		code,
		syscall,
		path: command.file,
		spawnargs: command.args.slice(1),
	});
}
