// Runs scripts of the cache on Node, and keeps beside each what V8 has compiled of it.

import { lookup } from "tau:registry";

const native = lookup<NodeJS.Require>("node.require");
const { readFileSync, renameSync, rmSync, writeFileSync } = native("node:fs") as typeof import("node:fs");
const { Script } = native("node:vm") as typeof import("node:vm");

/** V8 compiles a function at its first call. By this time it has compiled those that a start needs. */
const SAVE_AFTER_MS = 5000;

/** The scripts whose compiled code is still to be saved, by the file that it goes to. */
const unsaved = new Map<string, InstanceType<typeof Script>>();

/** Returns the value of a script. Its name stands for its content, so code saved under that name is never stale. */
export function evaluate(filename: string): unknown {
	const saved = `${filename}.${process.version}-${process.arch}`;
	const cachedData = readIfThere(saved);
	const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
	if (!cachedData || script.cachedDataRejected) {
		if (unsaved.size === 0) process.prependOnceListener("exit", saveAll);
		unsaved.set(saved, script);
		setTimeout(saveAll, SAVE_AFTER_MS).unref();
	}
	return script.runInThisContext();
}

function readIfThere(file: string): Buffer | undefined {
	try {
		return readFileSync(file);
	} catch {
		return undefined;
	}
}

function saveAll(): void {
	process.off("exit", saveAll);
	for (const [file, script] of unsaved) {
		const partial = `${file}.${process.pid}.tmp`;
		try {
			writeFileSync(partial, script.createCachedData(), { mode: 0o600 });
			renameSync(partial, file);
		} catch {
			// A cache that is full or read-only only costs time at the next start.
			rmSync(partial, { force: true });
		}
	}
	unsaved.clear();
}
