// Makes the session's tree hold the files too. Each turn snapshots the work tree into a git store of
// Tau's own, and /tree and /fork offer to restore it. The user's repository is only ever read.

import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import {
	type ExtensionAPI,
	type ExtensionContext,
	getAgentDir,
	type SessionEntry,
} from "@earendil-works/pi-coding-agent";

const ENTRY = "tau.checkpoint";
const TIME_LIMIT_MS = 120_000;
const MAX_OUTPUT = 64 << 20;
const PREVIEW_LINES = 16;
const DIFF_LINES = 5000;
const [KEEP, RESTORE, SHOW] = ["Keep the files as they are", "Restore the files", "Show the whole diff"];

interface Checkpoint {
	tree: string;
	/** The tool results whose effects it holds. */
	after?: string[];
	/** For a restore, the files as they were before it. */
	replaced?: string;
}

export default function (pi: ExtensionAPI) {
	let store: Store | undefined;
	/** The last checkpoint on this branch, which need not be recorded again. */
	let latest: string | undefined;

	async function record(ctx: ExtensionContext, after?: string[]) {
		try {
			const tree = await store?.snapshot();
			if (tree && tree !== latest) pi.appendEntry<Checkpoint>(ENTRY, { tree, after });
			latest = tree;
		} catch (error) {
			store = undefined;
			ctx.ui.setStatus("checkpoints", "checkpoints off");
			throw new Error(`checkpoints are off until /reload: ${(error as Error).message}`);
		}
	}

	async function offer(ctx: ExtensionContext, title: string, tree: string | undefined) {
		if (!store || !tree || !ctx.hasUI) return;
		const now = await store.snapshot(tree);
		if (now === tree || !(await agrees(ctx, title, await store.diff(now, tree)))) return;
		// The files may have changed while the question was open. The way back is stored before any is touched.
		const replaced = await store.snapshot(tree);
		pi.appendEntry<Checkpoint>(ENTRY, { tree, replaced });
		await store.restore(replaced, tree);
		latest = tree;
		ctx.ui.notify("The files are restored. /undo-restore brings the others back.");
	}

	async function arrive(ctx: ExtensionContext) {
		latest = undefined;
		await offer(ctx, "The files were different at this point.", checkpointHere(ctx)?.tree);
	}

	pi.on("session_start", async (event, ctx) => {
		store = await Store.open(ctx.cwd);
		if (event.reason === "fork") await arrive(ctx);
	});
	pi.on("session_tree", (_event, ctx) => arrive(ctx));
	pi.on("agent_start", (_event, ctx) => record(ctx));
	pi.on("turn_end", async (event, ctx) => {
		if (event.toolResults.length > 0) await record(ctx, event.toolResultEntryIds);
	});

	pi.registerCommand("undo-restore", {
		description: "Bring back the files as they were before the last restore",
		async handler(_arguments, ctx) {
			await ctx.waitForIdle();
			const last = checkpointsIn(ctx.sessionManager.getEntries()).findLast(({ replaced }) => replaced);
			if (last) await offer(ctx, "Undo the last restore?", last.replaced);
			else ctx.ui.notify("Nothing has been restored in this session.");
		},
	});
}

function checkpointsIn(entries: SessionEntry[]): Checkpoint[] {
	return entries.flatMap((entry) =>
		entry.type === "custom" && entry.customType === ENTRY ? [entry.data as Checkpoint] : [],
	);
}

function checkpointHere({ sessionManager }: ExtensionContext): Checkpoint | undefined {
	// The checkpoint of a tool's result comes after it, and so is not on the branch that ends there.
	const leaf = sessionManager.getLeafId() ?? "";
	const following = checkpointsIn(sessionManager.getEntries()).find(({ after }) => after?.includes(leaf));
	return following ?? checkpointsIn(sessionManager.getBranch()).at(-1);
}

async function agrees(ctx: ExtensionContext, title: string, diff: string): Promise<boolean> {
	const lines = diff.replace(/[^\P{Cc}\n\t]/gu, "?").split("\n");
	const first = (count: number) =>
		lines.slice(0, count).join("\n") + (lines.length > count ? `\n… ${lines.length - count} more lines` : "");
	for (;;) {
		const choice = await ctx.ui.select(`${title}\n\n${first(PREVIEW_LINES)}`, [KEEP, RESTORE, SHOW]);
		if (choice !== SHOW) return choice === RESTORE;
		await ctx.ui.editor("What a restore would change", first(DIFF_LINES));
	}
}

/** A git store that holds trees of one project, and no commits. */
class Store {
	private constructor(
		private readonly root: string,
		private readonly dir: string,
	) {}

	static async open(cwd: string): Promise<Store> {
		const found = await git(cwd, {}, ["rev-parse", "--show-toplevel", "--git-path", "info/exclude"]).catch(() => cwd);
		const [root = cwd, excludes] = found.trim().split("\n");
		if (root === homedir() || root === dirname(root))
			throw new Error(`checkpoints are off: ${root} is too much to snapshot`);
		const dir = join(getAgentDir(), "checkpoints", createHash("sha256").update(root).digest("hex").slice(0, 16));
		fs.mkdirSync(join(dir, "info"), { recursive: true, mode: 0o700 });
		if (!fs.existsSync(join(dir, "HEAD"))) await git(dir, {}, ["init", "--quiet", "--bare", "--template="]);
		// Files must come back byte for byte, whatever the project's .gitattributes say.
		fs.writeFileSync(join(dir, "info", "attributes"), "* -text -filter -ident -working-tree-encoding\n");
		if (excludes && fs.existsSync(resolve(cwd, excludes)))
			fs.copyFileSync(resolve(cwd, excludes), join(dir, "info", "exclude"));
		return new Store(root, dir);
	}

	/** Stores the files that git does not ignore, and any others that a restore of `before` would overwrite. */
	snapshot(before?: string): Promise<string> {
		return this.withIndex(async (run) => {
			// Exit status 1 is for what it skipped, such as an unreadable file or an empty repository inside.
			await run("add", "--all", "--ignore-errors").catch((error) => (error.code === 1 ? "" : Promise.reject(error)));
			const tree = (await run("write-tree")).trim();
			if (!before) return tree;
			const missing = await run("diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", tree, before);
			for (const file of missing.split("\0")) {
				if (file && fs.existsSync(join(this.root, file))) await run("add", "--force", "--", file);
			}
			return (await run("write-tree")).trim();
		});
	}

	async diff(from: string, to: string): Promise<string> {
		const diff = (...format: string[]) => this.run("index", ["diff-tree", "-r", ...format, from, to]);
		return (await diff("--stat=80")) + (await diff("--patch").catch(() => "The diff is too long to show."));
	}

	/** Git refuses, and changes nothing, if a file differs from `from` by now. */
	async restore(from: string, to: string) {
		await this.withIndex((run) => run("read-tree", "-m", "-u", from, to));
	}

	/**
	 * Sessions in one project share the index, which spares git reading unchanged files.
	 * Each works on a link to it, which git replaces and never writes through.
	 */
	private async withIndex<T>(work: (run: (...args: string[]) => Promise<string>) => Promise<T>): Promise<T> {
		const name = `index-${randomUUID()}`;
		const [shared, own] = [join(this.dir, "index"), join(this.dir, name)];
		if (fs.existsSync(shared)) fs.linkSync(shared, own);
		try {
			const result = await work((...args) => this.run(name, args));
			if (fs.existsSync(own)) fs.renameSync(own, shared);
			return result;
		} finally {
			fs.rmSync(own, { force: true });
		}
	}

	private run(index: string, args: string[]): Promise<string> {
		const env = { GIT_DIR: this.dir, GIT_WORK_TREE: this.root, GIT_INDEX_FILE: join(this.dir, index) };
		return git(this.root, env, [
			"--literal-pathspecs",
			"-c",
			"core.fsmonitor=false",
			"-c",
			"core.splitIndex=false",
			...args,
		]);
	}
}

/** Runs git without the GIT_ variables that could point it at the user's repository. */
function git(cwd: string, variables: Record<string, string>, args: string[]): Promise<string> {
	const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
	const env = { ...Object.fromEntries(inherited), ...variables };
	return new Promise((done, fail) => {
		execFile("git", args, { cwd, env, timeout: TIME_LIMIT_MS, maxBuffer: MAX_OUTPUT }, (error, stdout) =>
			error ? fail(error) : done(stdout),
		);
	});
}
