import { constants } from "./arguments.ts";

const mode = Symbol("mode");

class Kind {
	declare [mode]: number;

	constructor(bits: number) {
		Object.defineProperty(this, mode, { value: bits & constants.S_IFMT });
	}

	isFile(): boolean {
		return this[mode] === constants.S_IFREG;
	}

	isDirectory(): boolean {
		return this[mode] === constants.S_IFDIR;
	}

	isSymbolicLink(): boolean {
		return this[mode] === constants.S_IFLNK;
	}

	isFIFO(): boolean {
		return this[mode] === constants.S_IFIFO;
	}

	isSocket(): boolean {
		return this[mode] === constants.S_IFSOCK;
	}

	isCharacterDevice(): boolean {
		return this[mode] === constants.S_IFCHR;
	}

	isBlockDevice(): boolean {
		return this[mode] === constants.S_IFBLK;
	}
}

export type RawStats = Record<"mode" | "size" | "atimeMs" | "mtimeMs" | "ctimeMs", number>;

export class Stats extends Kind {
	declare readonly size: number;
	declare readonly mtimeMs: number;

	constructor(raw: RawStats, bigint = false) {
		super(raw.mode);
		// Few file systems tell when a file was made, and then Node too gives the time of its last change.
		const numbers = { ...raw, birthtimeMs: raw.ctimeMs };
		Object.assign(this, numbers);
		for (const name of ["atime", "mtime", "ctime", "birthtime"] as const) {
			Reflect.set(this, name, new Date(Math.round(numbers[`${name}Ms`])));
			if (bigint) Reflect.set(this, `${name}Ns`, BigInt(Math.round(numbers[`${name}Ms`] * 1e3)) * 1000n);
		}
		if (bigint) for (const [name, value] of Object.entries(numbers)) Reflect.set(this, name, BigInt(Math.trunc(value)));
	}
}

export class Dirent extends Kind {
	readonly name: string;
	readonly parentPath: string;

	constructor(name: string, parentPath: string, bits: number) {
		super(bits);
		this.name = name;
		this.parentPath = parentPath;
	}
}
