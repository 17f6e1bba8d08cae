// Commits what the agent changed when a run ends. Files that already had changes are the user's, and stay out.

import { execFile } from "node:child_process";
import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const UNFINISHED = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "rebase-merge", "rebase-apply"];
const SUBJECT_LENGTH = 72;
const MAX_OUTPUT = 256 << 20;

/** A line of `git status`. The name has one character for each byte, since not every name is UTF-8. */
interface Change {
	staged: string;
	unstaged: string;
	name: string;
}

/** The repository as a run found it. Files that were ignored are the user's too, whatever becomes of .gitignore. */
interface Start {
	root: string;
	head: string;
	users: Set<string>;
}

export default function (pi: ExtensionAPI) {
	// Subagents share the work tree. Their parent commits when all are done.
	if (process.env.TAU_SUBAGENT) return;

	let start: Start | undefined;
	let request = "";

	pi.on("before_agent_start", (event) => {
		request = event.prompt ?? "";
	});

	// This fires again for a retry, when the changes so far are already the agent's.
	pi.on("agent_start", async (_event, ctx) => {
		start ??= await look(ctx.cwd);
	});

	pi.on("agent_settled", async (event, ctx) => {
		const found = start;
		start = undefined;
		if (found && !event.aborted) await finish(found, subject(request), ctx);
	});
}

async function look(cwd: string): Promise<Start | undefined> {
	const root = text(await git(cwd, ["rev-parse", "--show-toplevel"]).catch(() => "")).replace(/\n$/, "");
	if (!root) return undefined;
	const head = (await git(root, ["rev-parse", "--verify", "HEAD"]).catch(() => "")).trim();
	return { root, head, users: new Set((await status(root, "--ignored=matching")).map(({ name }) => name)) };
}

async function status(root: string, ...options: string[]): Promise<Change[]> {
	const format = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"];
	const lines = (await git(root, ["status", ...format, ...options])).split("\0").slice(0, -1);
	return lines.map((line) => ({ staged: line.charAt(0), unstaged: line.charAt(1), name: line.slice("XY ".length) }));
}

async function finish({ root, head, users }: Start, message: string, ctx: ExtensionContext) {
	const isUsers = (name: string) =>
		users.has(name) || [...name.matchAll(/\//g)].some(({ index }) => users.has(name.slice(0, index + 1)));
	// A name that ends in a slash is a repository inside this one. Sessions can be stored in the project.
	const session = basename(ctx.sessionManager.getSessionFile() ?? "");
	const isSession = (name: string) => /\dZ_[^/]+\.jsonl$/.test(name) || basename(text(name)) === session;

	const changes = await status(root);
	const agents: Change[] = [];
	const others: Change[] = [];
	let sessions = 0;
	for (const [i, change] of changes.entries()) {
		if (i % 1000 === 999) await setImmediate(); // or Tau would take a long list for a busy loop
		const stored = isSession(change.name);
		if (stored) sessions++;
		(stored || isUsers(change.name) || change.name.endsWith("/") ? others : agents).push(change);
	}
	if (agents[0] === undefined) return;
	const obstacle = await whyNot(root, head, changes);
	if (obstacle) return ctx.ui.notify(`Nothing was committed, since ${obstacle}.`, "warning");
	if (!(await commit(root, agents, others, message))) return;
	const count = new Set(agents.map(({ name }) => name)).size;
	const left = others.length - sessions;
	const what = count === 1 ? text(agents[0].name) : `${count} files`;
	ctx.ui.notify(`Committed ${what}${left > 0 ? `; ${left} more with changes stayed out` : ""}.`);
}

async function whyNot(root: string, head: string, changes: Change[]): Promise<string | undefined> {
	const dir = await gitDir(root);
	if (UNFINISHED.some((name) => existsSync(join(dir, name)))) return "a merge, a rebase or the like is under way";
	if (changes.some(({ staged, unstaged }) => /U|AA|DD/.test(staged + unstaged))) return "files have conflicts";
	// After "take back the last commit", its changes must not be committed again.
	const dropped = head && (await git(root, ["rev-list", "--max-count=1", head, "--not", "HEAD"]).catch(() => head));
	return dropped ? "the run took commits back or went to another branch" : undefined;
}

/** Commits from a copy of the index, so that a failure leaves the real one as it was. The changes may come to nothing. */
async function commit(root: string, agents: Change[], others: Change[], message: string): Promise<boolean> {
	const names = (changes: Change[]) => changes.map(({ name }) => name);
	const gone = names(agents.filter(({ unstaged }) => unstaged === "D"));
	// A hook may format a file that was staged already, so those are among them.
	const present = names(agents.filter(({ staged, unstaged }) => staged !== "D" && unstaged !== "D"));
	const stage = async (index?: string) => {
		await git(root, ["update-index", "--force-remove", "-z", "--stdin"], gone, index);
		await git(root, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], present, index);
	};
	const scratch = mkdtempSync(join(tmpdir(), "tau-commit-"));
	try {
		const copy = join(scratch, "index");
		copyIndex(join(await gitDir(root), "index"), copy);
		const unwanted = names(others.filter(({ staged }) => !" ?".includes(staged)));
		if (unwanted.length > 0) {
			const reset = ["--literal-pathspecs", "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"];
			await git(root, reset, unwanted, copy);
		}
		await stage(copy);
		if (!(await git(root, ["diff", "--cached", "--name-only"], [], copy))) return false;
		await git(root, ["commit", "--quiet", "--cleanup=whitespace", "--message", message], [], copy);
		await stage();
		return true;
	} finally {
		rmSync(scratch, { recursive: true });
	}
}

/** Git tells from an index's time which files may have changed within the same instant. */
function copyIndex(index: string, copy: string) {
	if (!existsSync(index)) return;
	const { atime, mtime } = statSync(index);
	copyFileSync(index, copy);
	utimesSync(copy, atime, mtime);
}

async function gitDir(root: string): Promise<string> {
	return text(await git(root, ["rev-parse", "--absolute-git-dir"])).trim();
}

function subject(request: string): string {
	const line = [...(request.trim().split("\n")[0] || "Apply the agent's changes")];
	return line.length > SUBJECT_LENGTH ? `${line.slice(0, SUBJECT_LENGTH - 1).join("")}…` : line.join("");
}

function text(bytes: string): string {
	return Buffer.from(bytes, "latin1").toString();
}

function git(cwd: string, args: string[], names: string[] = [], index?: string): Promise<string> {
	// A hook in the project is the model's to write, and this runs outside the sandbox.
	const hooks = process.env.TAU_SANDBOX ? ["-c", "core.hooksPath=/dev/null"] : [];
	const env = { ...process.env, GIT_OPTIONAL_LOCKS: "0", ...(index && { GIT_INDEX_FILE: index }) };
	const options = { cwd, env, encoding: "latin1", maxBuffer: MAX_OUTPUT } as const;
	return new Promise((done, fail) => {
		const { stdin } = execFile("git", [...hooks, ...args], options, (error, stdout, stderr) => {
			if (error) fail(new Error(`git failed: ${text(stderr || stdout).trim() || error.message}`));
			else done(stdout);
		});
		stdin?.on("error", () => {}); // a git that exits early says why
		stdin?.end(Buffer.from(names.map((name) => `${name}\0`).join(""), "latin1"));
	});
}
