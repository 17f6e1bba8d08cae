// Runs git, and handles the long lists of names that it gives and takes.

import { execFile } from "node:child_process";
import { setImmediate } from "node:timers/promises";

const TIME_LIMIT_MS = 120_000;
const MAX_OUTPUT = 256 << 20;
const NAMES_PER_BREAK = 1000;
export const TOO_SLOW = "it took over two minutes";

/** A file's path from the project's top, one character for each byte, since not every name is UTF-8. */
export type Name = string;
/** Runs git on the store, with names as its input. */
export type Run = (args: string[], names?: Name[], variables?: Record<string, string>) => Promise<string>;

export const text = (bytes: string) => (/[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, "latin1").toString() : bytes);
export const split = (output: string): Name[] => output.split("\0").slice(0, -1);
export const foldersOf = (name: Name): Name[] => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));

/** The user's settings must not make the store skip files or run programs. */
const SETTINGS = ["fsmonitor", "splitIndex", "sparseCheckout", "ignoreStat", "quotePath"].flatMap((name) => [
	"-c",
	`core.${name}=false`,
]);

/** Visits names with breaks in between. Without them, Tau would take a large project for a busy loop. */
export async function each(names: Name[], visit: (name: Name) => void) {
	for (let start = 0; start < names.length; start += NAMES_PER_BREAK) {
		if (start > 0) await setImmediate();
		for (const name of names.slice(start, start + NAMES_PER_BREAK)) visit(name);
	}
}

export async function only(names: Name[], wanted: (name: Name) => boolean): Promise<Name[]> {
	const found: Name[] = [];
	await each(names, (name) => wanted(name) && found.push(name));
	return found;
}

/** Recognises the names that cannot exist beside some others. That of a repository ends in a slash. */
export async function collidesWith(others: Name[]): Promise<(name: Name) => boolean> {
	const [files, folders] = [new Set(others), new Set<Name>()];
	await each(others, (name) => {
		for (const folder of foldersOf(name)) folders.add(folder);
	});
	return (name) =>
		files.has(name) || folders.has(name.replace(/\/$/, "")) || foldersOf(name).some((folder) => files.has(folder));
}

/** Lists the files that were Added, Deleted, Modified or changed in Type between two trees. */
export async function differences(run: Run, from: string, to: string, kinds: string): Promise<Name[]> {
	return split(await run(["diff-tree", "-r", "-z", "--name-only", `--diff-filter=${kinds}`, from, to]));
}

export async function update(run: Run, how: "--add" | "--force-remove", names: Name[]) {
	if (names.length > 0) await run(["update-index", how, "--remove", "--replace", "-z", "--stdin"], names);
}

export async function writeTree(run: Run): Promise<string> {
	return (await run(["write-tree"])).trim();
}

/** Runs git without the GIT_ variables that could point it at the user's repository. */
export function git(
	cwd: string,
	args: string[],
	names: Name[] = [],
	variables: Record<string, string> = {},
	signal?: AbortSignal,
): Promise<string> {
	const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
	const env = { ...Object.fromEntries(inherited), ...variables };
	const options = { cwd, env, signal, encoding: "latin1", timeout: TIME_LIMIT_MS, maxBuffer: MAX_OUTPUT } as const;
	return new Promise((done, fail) => {
		const { stdin } = execFile("git", [...SETTINGS, ...args], options, (error, stdout, stderr) => {
			const why = error?.killed && !error.code ? TOO_SLOW : text(stderr).trim() || error?.signal || error?.message;
			if (error) fail(new Error(`git ${args[0]} failed: ${why}`));
			else done(stdout);
		});
		stdin?.on("error", () => {}); // a git that exits early says why
		stdin?.end(Buffer.from(names.map((name) => `${name}\0`).join(""), "latin1"));
	});
}
