import { builtin } from "../engine/builtins.ts";
import { invalidType } from "../engine/errors.ts";
import { bind } from "../engine/go.ts";
import { nextTick } from "../engine/loop.ts";
import { constants, type PathLike, toPath } from "../fs/arguments.ts";
import * as operations from "../fs/operations.ts";
import { runAsync, runSync, type Steps } from "../fs/run.ts";
import { Dirent, Stats } from "../fs/stats.ts";

type Callback = (error: unknown, ...results: unknown[]) => void;

const access = bind<(path: string, mode: number) => void>("fs.access");
const streams = (): typeof import("../fs/streams.ts") => require("../fs/streams.ts");
const watching = (): typeof import("../fs/watch.ts") => require("../fs/watch.ts");

function existsSync(path: PathLike): boolean {
	try {
		access(toPath(path), constants.F_OK);
		return true;
	} catch {
		return false;
	}
}

const fs = {
	constants,
	Stats,
	Dirent,
	existsSync,
	exists: (path: PathLike, done: (exists: boolean) => void) => nextTick(done, existsSync(path)),
	createReadStream: (path: PathLike, options?: object | string) => new (streams().ReadStream)(path, options),
	createWriteStream: (path: PathLike, options?: object | string) => new (streams().WriteStream)(path, options),
	watch: (path: PathLike, ...rest: unknown[]) => watching().watch(path, ...rest),
	watchFile: (path: PathLike, ...rest: unknown[]) => watching().watchFile(path, ...rest),
	unwatchFile: (path: PathLike, listener?: () => void) => watching().unwatchFile(path, listener),
	get ReadStream() {
		return streams().ReadStream;
	},
	get WriteStream() {
		return streams().WriteStream;
	},
	get promises() {
		return builtin("fs/promises");
	},
};

for (const [name, operation] of Object.entries(operations) as [string, (...args: unknown[]) => Steps<unknown>][]) {
	const blocking = (...args: unknown[]) => runSync(operation(...args));
	const withCallback = (...args: unknown[]) => {
		const done = (name === "close" && args.length === 1 ? () => undefined : args.pop()) as Callback;
		if (typeof done !== "function") throw invalidType("cb", "function", done);
		const buffer = name === "read" || name === "write" ? [args[1]] : [];
		runAsync(operation(...args)).then(
			(result) => nextTick(done, null, result, ...buffer),
			(error) => nextTick(done, error),
		);
	};
	if (name === "realpath") for (const form of [blocking, withCallback]) Object.assign(form, { native: form });
	Object.assign(fs, { [name]: withCallback, [`${name}Sync`]: blocking });
}

export default fs;
