// Commits what the agent changed when a run ends well. Files that already had changes are the user's, and
// stay out wherever they are moved. So do those that someone else changes during the run.

import { execFile, spawn } from "node:child_process";
import * as fs from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { temporaryFolder } from "tau/shell";

const UNFINISHED = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "rebase-merge", "rebase-apply"];
const SUBJECT_LENGTH = 72;
const MAX_OUTPUT = 256 << 20;
/** How many of the user's files are known again after a move, and how much of them by content too. */
const [MAX_FILES, MAX_FILE_BYTES, MAX_BYTES] = [2000, 256 << 10, 8 << 20];
/** A shorter file can equal another by chance. */
const MIN_COPY_BYTES = 8;
const SESSION_TAIL = 4 << 20;
/** The times of files come from a coarser clock than those of sessions. */
const CLOCK_MS = 20;
/** A person takes this long to turn to an editor and save, and saves no more files than this. */
const [HAND_MS, HAND_FILES] = [2000, 3];
/** Package managers change these without being told to. */
const MANAGED = /(^|\/)(go\.(mod|sum)|package\.json|(Cargo|pyproject)\.toml|[^/]*[.-]lock[^/]*)$/;

/** A line of `git status`. The name has one character for each byte, since not every name is UTF-8. */
interface Change {
	staged: string;
	unstaged: string;
	name: string;
}

/** A file or folder of the user's, as a run found it. */
interface Original {
	name: string;
	identity: string;
	content?: string;
}

/** What is known of the repository during a run. */
interface Run {
	root: string;
	head: string;
	stash: string;
	began: number;
	/** What had changes or was ignored at the start, and what has changed while no tool ran. */
	others: Set<string>;
	originals: Original[];
	/** The changed files as they were when the model was last asked. */
	quiet?: Map<string, string>;
	/** The agent's replies. */
	replies: AssistantMessage[];
	/** When its commands and file tools were running or waiting for consent. */
	turns: { from: number; to: number }[];
}

export default function (pi: ExtensionAPI) {
	// Subagents share the work tree. Their parent commits when all are done.
	if (process.env.TAU_SUBAGENT) return;

	let run: Run | undefined;
	let request = "";
	let replied = 0;

	pi.on("before_agent_start", (event) => {
		request = event.prompt ?? "";
	});

	// This fires again for a retry, when the changes so far are already the agent's.
	pi.on("agent_start", async (_event, ctx) => {
		run ??= await look(ctx.cwd);
	});

	// From here until its reply is complete, the agent changes nothing.
	pi.on("turn_start", async () => {
		if (run) run.quiet = await versions(run);
	});

	pi.on("message_end", async ({ message }) => {
		if (!run || message.role !== "assistant") return;
		const { quiet, others, replies } = run;
		replies.push(message);
		replied = Date.now();
		for (const [name, version] of await versions(run)) if (quiet && quiet.get(name) !== version) others.add(name);
	});

	// Other tools, such as subagents, change files that their calls do not name.
	pi.on("turn_end", ({ toolResults }) => {
		const plain = toolResults.every(({ toolName }) => /^(bash|read|write|edit|grep|find|ls)$/.test(toolName));
		if (plain) run?.turns.push({ from: replied, to: Date.now() });
	});

	pi.on("agent_settled", async (event, ctx) => {
		const ended = run;
		run = undefined;
		if (ended && !event.aborted) await finish(ended, subject(request), ctx);
	});
}

async function look(cwd: string): Promise<Run | undefined> {
	const began = Date.now();
	const root = text(await git(cwd, ["rev-parse", "--show-toplevel"]).catch(() => "")).replace(/\n$/, "");
	if (!root) return undefined;
	const [head, stash] = await Promise.all([revision(root, "HEAD"), revision(root, "refs/stash")]);
	const found = await status(root, "--ignored=matching");
	// A file that git skips may have changes, which would show as the agent's if the run took the mark away.
	// Its tag is S or a small letter, and those sort last.
	const skipped = (await git(root, ["ls-files", "-v", "-z"])).split("\0").filter((line) => line > "R");
	const others = new Set([...names(found), ...skipped.map((line) => line.slice("S ".length))]);
	return { root, head, stash, began, others, originals: await remember(root, found), replies: [], turns: [] };
}

async function revision(root: string, name: string): Promise<string> {
	return (await git(root, ["rev-parse", "--verify", "--quiet", name]).catch(() => "")).trim();
}

const names = (changes: Change[]) => changes.map(({ name }) => name);
const foldersOf = (name: string) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index + 1));
const pathOf = (root: string, name: string) => `${root}/${text(name)}`;
const stat = (root: string, name: string) => attempt(() => fs.lstatSync(pathOf(root, name)));
/** It stays the same when a file is moved. */
const identity = (info?: fs.Stats) => (info ? `${info.ino} ${info.size} ${info.mtimeMs}` : "");

/** Takes breaks, or Tau would take a long list for a busy loop. The list may grow meanwhile. */
async function each<T>(items: T[], visit: (item: T) => void) {
	for (const [i, item] of items.entries()) {
		if (i % 100 === 99) await setImmediate();
		visit(item);
	}
}

async function versions({ root, others }: Run): Promise<Map<string, string>> {
	const found = new Map<string, string>();
	await each(names(await status(root)), (name) => others.has(name) || found.set(name, identity(stat(root, name))));
	return found;
}

function contentOf(root: string, name: string, info: fs.Stats): string | undefined {
	if (!info.isFile() || info.size > MAX_FILE_BYTES) return undefined;
	return attempt(() => fs.readFileSync(pathOf(root, name), "latin1"));
}

/** Notes the user's files, and then those in ignored folders, level by level. */
async function remember(root: string, found: Change[]): Promise<Original[]> {
	const ignored = found.filter(({ staged }) => staged === "!");
	const queue = names([...found.filter(({ staged }) => staged !== "!"), ...ignored]);
	const originals: Original[] = [];
	let bytes = 0;
	await each(queue, (name) => {
		const info = stat(root, name);
		if (!info) return;
		// An ignored folder is full of what builds and installs copy from and to.
		const wanted = bytes < MAX_BYTES && originals.length < Math.min(found.length, MAX_FILES);
		const content = wanted ? contentOf(root, name, info) : undefined;
		bytes += content?.length ?? 0;
		originals.push({ name, identity: identity(info), content });
		if (!info.isDirectory() || queue.length >= MAX_FILES || /(^|\/)(node_modules|\.git)\/?$/.test(name)) return;
		const entries = attempt(() => fs.readdirSync(pathOf(root, name))) ?? [];
		for (const entry of entries.slice(0, MAX_FILES - queue.length)) {
			queue.push(`${name.replace(/\/$/, "")}/${Buffer.from(entry).toString("latin1")}`);
		}
	});
	return originals;
}

const linesOf = (content = "") => [...new Set(content.split("\n"))].filter((line) => line.trim() !== "");

/** Recognises a file that was moved or copied from one of the user's, even if it was then edited. */
async function fromOriginals({ root, originals }: Run): Promise<(change: Change) => boolean> {
	const identities = new Set(originals.map((original) => original.identity));
	const owners = new Map<string, { size: number; gone: boolean }[]>();
	for (const { name, content } of originals) {
		if (!content) continue;
		await setImmediate();
		const lines = linesOf(content);
		const owner = { size: lines.reduce((sum, line) => sum + line.length + 1, 0), gone: !stat(root, name) };
		if (!owner.gone && owner.size < MIN_COPY_BYTES) continue;
		for (const line of lines) owners.get(line)?.push(owner) ?? owners.set(line, [owner]);
	}
	return ({ name, staged }) => {
		const info = stat(root, name);
		if (!info || originals.length === 0) return false;
		if ([name, ...foldersOf(name)].some((path) => identities.has(identity(stat(root, path))))) return true;
		const shared = new Map<{ size: number; gone: boolean }, number>();
		for (const line of owners.size > 0 ? linesOf(contentOf(root, name, info)) : []) {
			for (const owner of owners.get(line) ?? []) shared.set(owner, (shared.get(owner) ?? 0) + line.length + 1);
		}
		// Files of one project have much in common, so a likeness counts for less while the original is still there.
		const isNew = "?A".includes(staged);
		return [...shared].some(([{ size, gone }, bytes]) => bytes >= size * (gone ? 0.5 : isNew ? 0.9 : 1));
	};
}

/** A tool call that may have changed files, and when it ran. */
interface Call {
	path?: string;
	words: string;
	from: number;
	to: number;
}

function callsIn({ content }: AssistantMessage, from: number): Map<string, Call> {
	const calls = new Map<string, Call>();
	for (const block of content) {
		if (block.type !== "toolCall" || ["read", "grep", "find", "ls"].includes(block.name)) continue;
		const path = ["write", "edit"].includes(block.name) ? String(block.arguments.path) : undefined;
		calls.set(block.id, { path, words: path ?? JSON.stringify(block.arguments), from, to: Number.POSITIVE_INFINITY });
	}
	return calls;
}

/** Reads the calls of another agent from the end of its session. A subagent's are its parent's. */
function callsOfSession(file: string, size: number, ownId: string, root: string): Call[] {
	const tail = Buffer.alloc(Math.min(size, SESSION_TAIL));
	const descriptor = fs.openSync(file, "r");
	fs.readSync(descriptor, tail, 0, tail.length, size - tail.length);
	fs.closeSync(descriptor);
	const calls = new Map<string, Call>();
	for (const line of tail.toString().split("\n")) {
		const entry = attempt(() => JSON.parse(line) as SessionEntry | { type: "session"; cwd: string });
		// Several projects can share a folder of sessions.
		if (entry?.type === "session" && relative(root, attempt(() => fs.realpathSync(entry.cwd)) ?? root).startsWith(".."))
			return [];
		if (entry?.type === "custom" && entry.customType === "tau.subagent" && line.includes(ownId)) return [];
		if (entry?.type !== "message") continue;
		const [{ message }, time] = [entry, Date.parse(entry.timestamp)];
		if (message.role === "assistant") for (const [id, call] of callsIn(message, time)) calls.set(id, call);
		const call = message.role === "toolResult" && calls.get(message.toolCallId);
		if (call) call.to = time;
	}
	return [...calls.values()];
}

/** Recognises a file that another agent in this folder may have changed while this one's tools ran. */
function fromOtherAgents({ root, began, replies }: Run, { cwd, sessionManager }: ExtensionContext) {
	const dir = sessionManager.getSessionDir();
	const theirs = (attempt(() => fs.readdirSync(dir)) ?? [])
		.filter((name) => name.endsWith(".jsonl") && name !== basename(sessionManager.getSessionFile() ?? ""))
		.flatMap((name) => {
			const info = attempt(() => fs.statSync(join(dir, name)));
			const read = (size: number) => callsOfSession(join(dir, name), size, sessionManager.getSessionId(), root);
			return info && info.mtimeMs >= began - CLOCK_MS ? (attempt(() => read(info.size)) ?? []) : [];
		})
		.filter(({ to }) => to >= began);
	const own = replies.flatMap((reply) => [...callsIn(reply, began).values()]);
	const real = (path: string) => attempt(() => fs.realpathSync(resolve(cwd, path)));
	return (name: string): boolean => {
		if (theirs.length === 0) return false;
		const changed = stat(root, name)?.ctimeMs;
		const mention = mentionOf(name);
		const isNamed = own.some(({ words }) => mention.test(words));
		return theirs.some(({ path, words, from, to }) => {
			if (path !== undefined) return changed !== undefined && real(path) === real(pathOf(root, name));
			const meanwhile = changed === undefined || (changed >= from - CLOCK_MS && changed <= to);
			return meanwhile && (!isNamed || mention.test(words));
		});
	};
}

function mentionOf(name: string): RegExp {
	return new RegExp(`(?<![\\w.-])${basename(text(name)).replace(/[^\w]/g, "\\$&")}(?![\\w.-])`);
}

/**
 * Returns the files that the user may have saved while the agent's tools ran. No system says who wrote a file.
 * But if only a few changed late in a turn, and no call names them, they may well be a person's.
 */
async function savedByHand({ root, turns, replies }: Run, changes: Change[]): Promise<string[]> {
	const words = replies.flatMap((reply) => [...callsIn(reply, 0).values()].map((call) => call.words)).join("\n");
	const late = turns.map((): string[] => []);
	await each(names(changes), (name) => {
		const changed = stat(root, name)?.ctimeMs ?? 0;
		const files = late[turns.findIndex(({ from, to }) => changed > from + HAND_MS && changed <= to)];
		if (files && files.length <= HAND_FILES && !MANAGED.test(name) && !mentionOf(name).test(words)) files.push(name);
	});
	return late.filter((files) => files.length <= HAND_FILES).flat();
}

async function status(root: string, ...options: string[]): Promise<Change[]> {
	const format = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"];
	const lines = (await git(root, ["status", ...format, ...options])).split("\0").slice(0, -1);
	return lines.map((line) => ({ staged: line.charAt(0), unstaged: line.charAt(1), name: line.slice("XY ".length) }));
}

async function finish(run: Run, message: string, ctx: ExtensionContext) {
	// A name that ends in a slash is a repository inside this one. Sessions can be stored in the project.
	const session = basename(ctx.sessionManager.getSessionFile() ?? "");
	const isSession = (name: string) => /\dZ_[^/]+\.jsonl$/.test(name) || basename(text(name)) === session;
	const isOthers = (name: string) => name.endsWith("/") || [name, ...foldersOf(name)].some((n) => run.others.has(n));

	const changes: Change[] = [];
	await each(await status(run.root), (change) => isSession(change.name) || changes.push(change));
	const fresh: Change[] = [];
	await each(changes, (change) => isOthers(change.name) || fresh.push(change));
	if (fresh.length === 0) return;
	const obstacle = await whyNot(run, changes);
	if (obstacle) return ctx.ui.notify(`Nothing was committed, since ${obstacle}.`, "warning");

	const [isMoved, isShared] = [await fromOriginals(run), fromOtherAgents(run, ctx)];
	const own: Change[] = [];
	await each(fresh, (change) => isMoved(change) || isShared(change.name) || own.push(change));
	const doubtful = await savedByHand(run, own);
	if (doubtful.length > 0)
		ctx.ui.notify(`Not committed, since you may have saved it during the run: ${doubtful.map(text).join(", ")}`);
	const agents = own.filter(({ name }) => !doubtful.includes(name));
	if (agents[0] === undefined) return ctx.ui.notify("Nothing was committed, since the changes hold others' work.");
	if (!(await commit(run.root, agents, message))) return;
	const count = new Set(names(agents)).size;
	const left = changes.length - agents.length;
	const what = count === 1 ? text(agents[0].name) : `${count} files`;
	ctx.ui.notify(`Committed ${what}${left > 0 ? `; ${left} more with changes stayed out` : ""}.`);
}

async function whyNot({ root, head, stash, replies }: Run, changes: Change[]): Promise<string | undefined> {
	// A tool may end a run on purpose. Whatever else cuts one short leaves a failed reply.
	if (!["stop", "toolUse"].includes(replies.at(-1)?.stopReason ?? "")) return "the run did not finish";
	const dir = await gitDir(root);
	if (UNFINISHED.some((name) => fs.existsSync(join(dir, name)))) return "a merge, a rebase or the like is under way";
	if (changes.some(({ staged, unstaged }) => /U|AA|DD/.test(staged + unstaged))) return "files have conflicts";
	if (stash && !(await git(root, ["stash", "list", "--format=%H"])).includes(stash)) return "the run took your stash";
	// After "take back the last commit", its changes must not be committed again.
	const dropped = head && (await git(root, ["rev-list", "--max-count=1", head, "--not", "HEAD"]).catch(() => head));
	return dropped ? "the run took commits back or went to another branch" : undefined;
}

/**
 * A commit from another index leaves its own reversal staged until the real index has the changes too.
 * A hook can take long, and Tau can end meanwhile, so a shell of its own does both steps. When its input
 * ends, it brings the index in line with HEAD, and interrupts git as Ctrl+C would.
 */
const COMMIT = `dir=$TAU_COMMIT_DIR
settle() {
	[ "$(git rev-parse --verify --quiet HEAD)" = "$TAU_COMMIT_PARENT" ] && return
	git update-index --force-remove -z --stdin <"$dir/gone" &&
		git update-index --add --remove --replace -z --stdin <"$dir/present"
}
trap : INT PIPE
[ "$(git rev-parse --verify --quiet HEAD)" = "$TAU_COMMIT_PARENT" ] || { echo another commit came first; rm -r "$dir"; exit 1; }
exec 3<&0
(read -r line <&3; settle; kill -s INT 0) >/dev/null 2>&1 &
GIT_INDEX_FILE=$dir/index git commit --quiet --cleanup=whitespace --file "$dir/message" </dev/null >"$dir/log" 2>&1 3<&-
code=$?
kill $! 2>/dev/null
settle >>"$dir/log" 2>&1 || code=1
cat "$dir/log"
rm -r "$dir"
exit $code`;

/** Commits from a copy of the index, so that a failure leaves the real one as it was. The changes may come to nothing. */
async function commit(root: string, agents: Change[], message: string): Promise<boolean> {
	const gone = names(agents.filter(({ staged, unstaged }) => staged === "D" || unstaged === "D"));
	// A hook may format a file that was staged already, so those are among them.
	const present = names(agents.filter(({ staged, unstaged }) => staged !== "D" && unstaged !== "D"));
	const [dir, parent] = await Promise.all([gitDir(root), revision(root, "HEAD")]);
	const scratch = temporaryFolder();
	try {
		const copy = join(scratch, "index");
		copyIndex(join(dir, "index"), copy);
		await git(root, parent ? ["read-tree", "--reset", parent] : ["read-tree", "--empty"], [], copy);
		await git(root, ["update-index", "--force-remove", "-z", "--stdin"], gone, copy);
		await git(root, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], present, copy);
		if (!(await git(root, ["diff", "--cached", "--name-only"], [], copy))) return false;
		const files = { message, gone: joined(gone), present: joined(present) };
		for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(scratch, name), content);
		await runCommit(root, { TAU_COMMIT_DIR: scratch, TAU_COMMIT_PARENT: parent });
		return true;
	} finally {
		fs.rmSync(scratch, { recursive: true, force: true });
	}
}

function runCommit(cwd: string, variables: Record<string, string>): Promise<void> {
	// As an alias, the script runs in git's own shell, which Windows has too.
	const args = [...hookOptions(), "-c", `alias.tau-commit=!${COMMIT}`, "tau-commit"];
	const shell = spawn("git", args, { cwd, env: { ...process.env, ...variables }, detached: true, windowsHide: true });
	let output = "";
	for (const stream of [shell.stdout, shell.stderr]) {
		stream.setEncoding("utf8").on("data", (data) => {
			output += data;
		});
	}
	return new Promise((done, fail) => {
		shell.on("error", fail).on("close", (code) => {
			shell.stdin.destroy();
			if (code === 0) done();
			else fail(new Error(`git failed: ${output.trim() || "it was stopped"}`));
		});
	});
}

/** Git tells from an index's time which files may have changed within the same instant. */
function copyIndex(index: string, copy: string) {
	if (!fs.existsSync(index)) return;
	const { atime, mtime } = fs.statSync(index);
	fs.copyFileSync(index, copy);
	fs.utimesSync(copy, atime, mtime);
}

async function gitDir(root: string): Promise<string> {
	return text(await git(root, ["rev-parse", "--absolute-git-dir"])).trim();
}

/** The first line that the user typed. Piped text, attached files and a skill's text come before it. */
function subject(request: string): string {
	const argument = process.argv.slice(2).find((word) => word !== "" && request.endsWith(`\n\n${word}`));
	const typed = argument ?? request.replace(/<(file|skill) name="[\s\S]*<\/\1>/g, "");
	const line = [...(typed.trim().split(/\r?\n/)[0] || "Apply the agent's changes")];
	return line.length > SUBJECT_LENGTH ? `${line.slice(0, SUBJECT_LENGTH - 1).join("")}…` : line.join("");
}

function text(bytes: string): string {
	return Buffer.from(bytes, "latin1").toString();
}

function joined(list: string[]): Buffer {
	return Buffer.from(list.map((name) => `${name}\0`).join(""), "latin1");
}

function attempt<T>(action: () => T): T | undefined {
	try {
		return action();
	} catch {
		return undefined;
	}
}

/** A hook in the project runs what the model can write, and this runs outside the sandbox. */
function hookOptions(): string[] {
	return ["", "0"].includes(process.env.TAU_SANDBOX ?? "") ? [] : ["-c", "core.hooksPath=/dev/null"];
}

function git(cwd: string, args: string[], input: string[] = [], index?: string): Promise<string> {
	const env = { ...process.env, GIT_OPTIONAL_LOCKS: "0", ...(index && { GIT_INDEX_FILE: index }) };
	const options = { cwd, env, encoding: "latin1", maxBuffer: MAX_OUTPUT } as const;
	return new Promise((done, fail) => {
		const { stdin } = execFile("git", [...hookOptions(), ...args], options, (error, stdout, stderr) => {
			if (error) fail(new Error(`git failed: ${text(stderr || stdout).trim() || error.message}`));
			else done(stdout);
		});
		stdin?.on("error", () => {}); // a git that exits early says why
		stdin?.end(joined(input));
	});
}
