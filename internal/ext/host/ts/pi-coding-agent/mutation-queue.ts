import { realpathSync } from "node:fs";
import { resolve } from "node:path";

const queues = new Map<string, Promise<unknown>>();

/** Runs `change` after the earlier changes to the same file, under any of its names, have ended. */
export async function withFileMutationQueue<T>(path: string, change: () => Promise<T>): Promise<T> {
	const key = identify(path);
	const run = () => change();
	const turn = (queues.get(key) ?? Promise.resolve()).then(run, run);
	queues.set(key, turn);
	try {
		return await turn;
	} finally {
		if (queues.get(key) === turn) queues.delete(key);
	}
}

function identify(path: string): string {
	try {
		return realpathSync(path);
	} catch {
		return resolve(path);
	}
}
