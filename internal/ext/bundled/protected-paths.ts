// Keeps write and edit away from .env files, .git and the patterns of the setting tau.protectedPaths.
// This is policy, not a boundary: a shell command can still reach them.

import { readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** A file with one of these words in its name only shows what the real one must hold. */
const SAMPLES = ["example", "sample", "template", "tmpl", "tpl", "dist", "schema"];
const DEFAULTS = [
	...[".env", ".envrc"].flatMap((name) => [name, `${name}.*`, `${name}-*`, `${name}_*`]),
	"*.env",
	...SAMPLES.flatMap((word) => [`!.env*.${word}`, `!.env*.${word}.*`, `!.env*-${word}`, `!.env*_${word}`]),
	...SAMPLES.flatMap((word) => [`!${word}.env`, `!*.${word}.env`]),
	"!.env.d.ts",
	".git",
];
const MAX_LINKS = 40;

export default function (pi: ExtensionAPI) {
	pi.on("tool_call", (event, ctx) => {
		const { path } = event.input;
		if ((event.toolName !== "write" && event.toolName !== "edit") || typeof path !== "string") return;
		const patterns = [...DEFAULTS, ...configured(pi)];
		// The tools take a leading @ for a mention, unless a file has that name.
		const readings = [path, path.replace(/^@/, "")].map((reading) => absolute(reading, ctx.cwd));
		for (const name of readings.flatMap((reading) => namesOf(reading, ctx.cwd, patterns))) {
			const pattern = protectedBy(name, ctx.cwd, patterns);
			if (pattern) {
				return { block: true, reason: `${path} is protected by the pattern ${pattern}. Ask the user to change it.` };
			}
		}
	});
}

function configured(pi: ExtensionAPI): string[] {
	const patterns = (pi.getSettings().tau as { protectedPaths?: unknown } | undefined)?.protectedPaths ?? [];
	if (Array.isArray(patterns) && patterns.every((pattern) => typeof pattern === "string")) return patterns;
	throw new Error("the setting tau.protectedPaths must be a list of strings");
}

/** The absolute path that the built-in tools take an argument to mean. */
function absolute(argument: string, cwd: string): string {
	const path = argument.startsWith("file://") ? fileURLToPath(argument) : argument;
	return resolve(cwd, path.replace(/^~(?=$|[\\/])/, homedir()));
}

/** The names by which a write to path would change a file. */
function namesOf(path: string, cwd: string, patterns: string[]): string[] {
	const target = followLinks(path);
	const literal = patterns.filter((pattern) => !/^!|\*/.test(pattern)).map((pattern) => absolute(pattern, cwd));
	// A protected name can itself be a link, or share its file with a hard link.
	const aliases = [...readdirSync(cwd).map((name) => join(cwd, name)), ...literal].filter(
		(other) => protectedBy(other, cwd, patterns) && (contains(followLinks(other), target) || sameFile(other, target)),
	);
	return [path, target, join(cwd, relative(followLinks(cwd), target)), ...aliases];
}

/** Where a write would land, even if that file does not exist yet. */
function followLinks(path: string, budget = MAX_LINKS): string {
	const real = attempt(() => realpathSync(path));
	if (real !== undefined || dirname(path) === path || budget === 0) return real ?? path;
	const parent = followLinks(dirname(path), budget);
	const link = attempt(() => readlinkSync(join(parent, basename(path))));
	return link === undefined ? join(parent, basename(path)) : followLinks(resolve(parent, link), budget - 1);
}

function contains(folder: string, path: string): boolean {
	return (path + sep).startsWith(folder + sep);
}

function sameFile(a: string, b: string): boolean {
	const [first, second] = [a, b].map((path) => attempt(() => statSync(path)));
	return first !== undefined && first.nlink > 1 && first.ino === second?.ino && first.dev === second.dev;
}

function attempt<T>(action: () => T): T | undefined {
	try {
		return action();
	} catch {
		return undefined;
	}
}

/** The pattern that protects a path, if any. As in .gitignore, the last that matches decides. */
function protectedBy(path: string, cwd: string, patterns: string[]): string | undefined {
	// Each file at the project's top comes here for every write, and few look anything like a default.
	const candidates = /\.env|\.git/i.test(path) ? patterns : patterns.slice(DEFAULTS.length);
	const last = candidates.findLast((pattern) => matches(pattern.replace(/^!/, ""), path, cwd));
	return last?.startsWith("!") ? undefined : last;
}

/** A pattern without a slash matches at any depth. Case is ignored, as some file systems do. */
function matches(pattern: string, path: string, cwd: string): boolean {
	const slashed = (text: string) => text.split(sep).join("/");
	const trimmed = slashed(pattern).replace(/\/+$/, "");
	const anchored = trimmed.includes("/");
	const source = (anchored ? slashed(absolute(trimmed, cwd)) : trimmed)
		.replace(/[.+?^${}()|[\]\\]/g, "\\$&")
		.replace(/\*\*\/|\*\*|\*/g, (stars) => ({ "**/": "(?:.*/)?", "**": ".*" })[stars] ?? "[^/]*");
	// The folders above the project are not part of it, whatever they are called.
	const subject = anchored || !contains(cwd, path) ? path : relative(cwd, path);
	return new RegExp(`${anchored ? "^" : "(?:^|/)"}${source}(?:/|$)`, "is").test(slashed(subject));
}
