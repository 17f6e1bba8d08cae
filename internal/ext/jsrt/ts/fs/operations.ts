// Each operation of node:fs, written once: it yields the calls that Go is to make. ./run.ts makes them, blocking or not.

import { codedError } from "../engine/errors.ts";
import { type Binary, decode, toBytes } from "../util/bytes.ts";
import {
	constants,
	type FileLike,
	type Options,
	type PathLike,
	toDescriptor,
	toFlags,
	toMode,
	toOptions,
	toPath,
} from "./arguments.ts";
import { go, type Steps } from "./run.ts";
import { Dirent, type RawStats, Stats } from "./stats.ts";

type Encoded = Options | string | null;
type Time = Date | number | string;
type Range = { offset?: number; length?: number; position?: number | bigint | null };

const paths = (): typeof import("../node/path.ts").default => require("../node/path.ts").default;
const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;
const toMilliseconds = (time: Time) => (time instanceof Date ? time.getTime() : Number(time) * 1000);

/** A call whose only argument, or whose first, is a path. */
function onPath<T = void>(name: string, syscall: string, path: FileLike, ...args: unknown[]): Steps<T> {
	return go<T>({ name, syscall, path: toPath(path), args: [toPath(path), ...args] });
}

function onPaths(name: string, syscall: string, from: PathLike, to: PathLike, ...args: unknown[]): Steps<void> {
	return go({ name, syscall, path: toPath(from), dest: toPath(to), args: [toPath(from), toPath(to), ...args] });
}

function onFile<T = void>(name: string, fd: number, ...args: unknown[]): Steps<T> {
	return go<T>({ name, syscall: name.slice(3), args: [fd, ...args] });
}

function* statWith(syscall: "stat" | "lstat", path: PathLike, options?: Options): Steps<Stats | undefined> {
	try {
		return new Stats(yield* onPath<RawStats>("fs.stat", syscall, path, syscall === "stat"), options?.bigint);
	} catch (error) {
		if (options?.throwIfNoEntry === false && (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR"))
			return undefined;
		throw error;
	}
}

export const stat = (path: PathLike, options?: Options) => statWith("stat", path, options);
export const lstat = (path: PathLike, options?: Options) => statWith("lstat", path, options);
export const access = (path: PathLike, mode = 0) => onPath("fs.access", "access", path, mode);
export const chmod = (path: PathLike, mode: string | number) => onPath("fs.chmod", "chmod", path, toMode(mode));
export const chown = (path: PathLike, uid: number, gid: number) => onPath("fs.chown", "chown", path, uid, gid);
export const truncate = (path: PathLike, size = 0) => onPath("fs.truncate", "open", path, size);
export const unlink = (path: PathLike) => onPath("fs.unlink", "unlink", path);
export const readlink = (path: PathLike) => onPath<string>("fs.readlink", "readlink", path);
export const realpath = (path: PathLike) => onPath<string>("fs.realpath", "realpath", path);
export const rename = (from: PathLike, to: PathLike) => onPaths("fs.rename", "rename", from, to);
export const link = (from: PathLike, to: PathLike) => onPaths("fs.link", "link", from, to);
export const symlink = (target: PathLike, path: PathLike) => onPaths("fs.symlink", "symlink", target, path);
export const close = (fd: number) => onFile("io.close", fd);
export const fsync = (fd: number) => onFile("fs.fsync", fd);
export const fdatasync = fsync;
export const fchmod = (fd: number, mode: string | number) => onFile("fs.fchmod", fd, toMode(mode));
export const ftruncate = (fd: number, size = 0) => onFile("fs.ftruncate", fd, size);

export function copyFile(from: PathLike, to: PathLike, mode = 0): Steps<void> {
	return onPaths("fs.copyFile", "copyfile", from, to, (mode & constants.COPYFILE_EXCL) !== 0);
}

export function utimes(path: PathLike, accessed: Time, modified: Time): Steps<void> {
	return onPath("fs.utimes", "utime", path, toMilliseconds(accessed), toMilliseconds(modified));
}

export function open(path: PathLike, flags?: string | number | null, mode?: string | number | null): Steps<number> {
	return onPath("fs.open", "open", path, toFlags(flags ?? "r"), toMode(mode ?? 0o666));
}

export function* fstat(fd: number, options?: Options): Steps<Stats> {
	return new Stats(yield* onFile<RawStats>("fs.fstat", fd), options?.bigint);
}

/** Takes the part of a buffer to use, and the position in the file, as separate arguments or as one object. */
function rangeOf(buffer: Binary, args: unknown[]): [part: Uint8Array, position: number] {
	const given = (
		Object(args[0]) === args[0] ? args[0] : { offset: args[0], length: args[1], position: args[2] }
	) as Range;
	const rest = toBytes(buffer).subarray(given.offset ?? 0);
	return [rest.subarray(0, given.length ?? rest.length), Number(given.position ?? -1)];
}

export function* read(fd: number, buffer: Binary, ...range: unknown[]): Steps<number> {
	const [part, position] = rangeOf(buffer, range);
	const bytes = yield* onFile<Uint8Array>("fs.read", fd, part.length, position);
	part.set(bytes);
	return bytes.length;
}

export function write(fd: number, data: string | Binary, ...rest: unknown[]): Steps<number> {
	const [part, position] =
		typeof data === "string" ? [toBytes(data, rest[1] as string), rest[0] ?? -1] : rangeOf(data, rest);
	return onFile("fs.write", fd, part, position);
}

export function* readFile(file: FileLike, options?: Encoded): Steps<string | Uint8Array> {
	const { encoding, signal } = toOptions(options);
	if (signal?.aborted) throw require("../node/events.ts").abortError(signal);
	const fd = toDescriptor(file);
	const bytes = yield* fd === undefined
		? onPath<Uint8Array>("fs.readFile", "open", file)
		: onFile<Uint8Array>("fs.readAll", fd);
	return encoding ? decode(bytes, encoding) : Buffer.from(bytes.buffer);
}

export function* writeFile(file: FileLike, data: string | Binary, options?: Encoded): Steps<void> {
	const { encoding, flag = "w", mode = 0o666, signal } = toOptions(options);
	if (signal?.aborted) throw require("../node/events.ts").abortError(signal);
	const [fd, bytes] = [toDescriptor(file), toBytes(data, encoding)];
	yield* fd === undefined ? onPath("fs.writeFile", "open", file, bytes, toFlags(flag), toMode(mode)) : write(fd, bytes);
}

export function appendFile(file: FileLike, data: string | Binary, options?: Encoded): Steps<void> {
	return writeFile(file, data, { flag: "a", ...toOptions(options) });
}

export function* readdir(path: PathLike, options?: Encoded): Steps<(string | Dirent)[]> {
	const { recursive = false, withFileTypes } = toOptions(options);
	const entries = yield* onPath<{ name: string; dir: string; mode: number }[]>(
		"fs.readdir",
		"scandir",
		path,
		recursive,
	);
	return entries.map(({ name, dir, mode }) => {
		if (withFileTypes) return new Dirent(name, dir ? paths().join(toPath(path), dir) : toPath(path), mode);
		return dir ? paths().join(dir, name) : name;
	});
}

export function* opendir(path: PathLike, options?: Options): Steps<object> {
	const entries = (yield* readdir(path, { ...options, withFileTypes: true })).values();
	const readSync = () => entries.next().value ?? null;
	return {
		path: toPath(path),
		readSync,
		read: async () => readSync(),
		// The folder was read whole, so nothing is open.
		closeSync: () => undefined,
		close: async () => undefined,
		async *[Symbol.asyncIterator]() {
			yield* entries;
		},
	};
}

export function* mkdir(path: PathLike, options?: Options | number | string): Steps<string | undefined> {
	const { mode = 0o777, recursive = false } = typeof options === "object" ? (options ?? {}) : { mode: options };
	return (yield* onPath<string>("fs.mkdir", "mkdir", path, toMode(mode), recursive)) || undefined;
}

export function* mkdtemp(prefix: PathLike): Steps<string> {
	const path = toPath(prefix) + crypto.randomUUID().slice(0, 6);
	try {
		yield* onPath("fs.mkdir", "mkdtemp", path, 0o700, false);
		return path;
	} catch (error) {
		if (codeOf(error) !== "EEXIST") throw error;
		return yield* mkdtemp(prefix);
	}
}

export function* rm(path: PathLike, options?: Options): Steps<void> {
	try {
		yield* onPath("fs.rm", "lstat", path, options?.recursive ?? false, options?.force ?? false);
	} catch (error) {
		throw codeOf(error) === "EISDIR"
			? codedError(Error, "ERR_FS_EISDIR", `Path is a directory: ${toPath(path)}`)
			: error;
	}
}

export function rmdir(path: PathLike, options?: Options): Steps<void> {
	return options?.recursive ? rm(path, options) : onPath("fs.rmdir", "rmdir", path);
}

interface CopyOptions extends Options {
	dereference?: boolean;
	errorOnExist?: boolean;
	filter?(from: string, to: string): boolean | Promise<boolean>;
}

export function* cp(source: PathLike, destination: PathLike, options: CopyOptions = {}): Steps<void> {
	const [from, to, { join, dirname, resolve, sep }] = [toPath(source), toPath(destination), paths()];
	if (options.filter && !(yield { wait: options.filter(from, to) })) return;
	if ((resolve(to) + sep).startsWith(resolve(from) + sep))
		throw codedError(Error, "ERR_FS_CP_EINVAL", `Cannot copy ${from} into itself`);
	const stats = yield* statWith(options.dereference ? "stat" : "lstat", from);
	if (stats?.isDirectory()) {
		if (!options.recursive)
			throw codedError(Error, "ERR_FS_EISDIR", `Copying the directory ${from} needs the option recursive`);
		yield* mkdir(to, { recursive: true });
		for (const name of (yield* readdir(from)) as string[]) yield* cp(join(from, name), join(to, name), options);
		return;
	}
	if (yield* lstat(to, { throwIfNoEntry: false })) {
		if (options.force === false && options.errorOnExist)
			throw codedError(Error, "ERR_FS_CP_EEXIST", `${to} already exists`);
		if (options.force === false) return;
		if (stats?.isSymbolicLink()) yield* unlink(to);
	}
	yield* mkdir(dirname(to), { recursive: true });
	yield* stats?.isSymbolicLink() ? symlink(resolve(dirname(from), yield* readlink(from)), to) : copyFile(from, to);
}
