// The forms in which node:fs takes paths, flags, modes and options.

import { codedError, invalidType } from "../engine/errors.ts";
import { bind } from "../engine/go.ts";
import { decode } from "../util/bytes.ts";

export type PathLike = string | Uint8Array | { href: string };
/** A path, a descriptor or a FileHandle. */
export type FileLike = PathLike | number | { fd: number };

export interface Options {
	encoding?: string | null;
	flag?: string | number;
	mode?: string | number;
	recursive?: boolean;
	force?: boolean;
	withFileTypes?: boolean;
	throwIfNoEntry?: boolean;
	bigint?: boolean;
	signal?: AbortSignal;
}

type OpenFlag = `O_${"RDONLY" | "WRONLY" | "RDWR" | "CREAT" | "EXCL" | "TRUNC" | "APPEND" | "SYNC"}`;

export const constants = {
	...bind<() => Record<OpenFlag, number>>("fs.flags")(),
	...{ F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1, COPYFILE_FICLONE: 2 },
	...{ S_IFMT: 0o170000, S_IFREG: 0o100000, S_IFDIR: 0o040000, S_IFLNK: 0o120000 },
	...{ S_IFIFO: 0o010000, S_IFCHR: 0o020000, S_IFBLK: 0o060000, S_IFSOCK: 0o140000 },
	...{ S_IRWXU: 0o700, S_IRUSR: 0o400, S_IWUSR: 0o200, S_IXUSR: 0o100, S_IRWXG: 0o70, S_IRGRP: 0o40, S_IWGRP: 0o20 },
	...{ S_IXGRP: 0o10, S_IRWXO: 0o7, S_IROTH: 0o4, S_IWOTH: 0o2, S_IXOTH: 0o1 },
};

export function toPath(path: FileLike): string {
	if (typeof path === "string") return path;
	if (path instanceof Uint8Array) return decode(path);
	if (Object(path).href) return require("../node/url.ts").fileURLToPath(path);
	throw invalidType("path", "string or an instance of Buffer or URL", path);
}

export function toDescriptor(file: FileLike): number | undefined {
	return typeof file === "number" ? file : Object(file).fd;
}

/** A string stands for the encoding. */
export function toOptions<O extends Options>(options: O | string | null | undefined): Partial<O> {
	return (typeof options === "string" ? { encoding: options } : (options ?? {})) as Partial<O>;
}

export function toMode(mode: string | number): number {
	return typeof mode === "string" ? Number.parseInt(mode, 8) : mode;
}

export function toFlags(flag: string | number): number {
	if (typeof flag === "number") return flag;
	if (!/^[xs]?[rwa][xs]?\+?$/.test(flag))
		throw codedError(TypeError, "ERR_INVALID_ARG_VALUE", `The flags '${flag}' are invalid`);
	const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_SYNC } = constants;
	const extras: Record<string, number> = { w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC };
	const access = flag.includes("+") ? O_RDWR : flag.includes("r") ? O_RDONLY : O_WRONLY;
	return [...flag].reduce((flags, letter) => flags | (extras[letter] ?? 0), access);
}
