// Makes the session's tree hold the files too. Each turn snapshots the work tree into a git store of
// Tau's own, and /tree and /fork offer to restore it. The user's repository is only ever read.

import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import {
	type ExtensionAPI,
	type ExtensionContext,
	getAgentDir,
	type SessionEntry,
} from "@earendil-works/pi-coding-agent";

const ENTRY = "tau.checkpoint";
const TIME_LIMIT_MS = 120_000;
const MAX_OUTPUT = 256 << 20;
const PREVIEW_LINES = 16;
const DIFF_LINES = 5000;
const UNDO_CHOICES = 50;
const KEEP_DAYS = 90;
const NAMES_PER_BREAK = 1000;
const TRIES = 3;
const TOO_SLOW = "it took over two minutes";
const [KEEP, RESTORE, SHOW] = ["Keep the files as they are", "Restore the files", "Show the whole diff"];

interface Checkpoint {
	/** It is empty if the snapshot failed, so that an earlier one is not taken for this point. */
	tree: string;
	/** The tool results whose effects it holds. */
	after?: string[];
}

/** The files as they were before a restore. */
interface Replaced {
	tree: string;
	time: number;
}

export default function (pi: ExtensionAPI) {
	let store: Store | undefined;
	/** The last checkpoint on this branch, which need not be recorded again. */
	let latest: string | undefined;

	async function record(ctx: ExtensionContext, after?: string[]) {
		try {
			const tree = await store?.snapshot({ midRun: after !== undefined });
			if (tree && tree !== latest) pi.appendEntry<Checkpoint>(ENTRY, { tree, after });
			latest = tree;
		} catch (error) {
			const { message } = error as Error;
			if (latest === "" && !message.endsWith(TOO_SLOW)) return;
			latest = "";
			pi.appendEntry<Checkpoint>(ENTRY, { tree: "", after });
			if (!message.endsWith(TOO_SLOW)) throw new Error(`no checkpoint was made; each turn tries again: ${message}`);
			store = undefined; // or every turn would wait as long
			ctx.ui.setStatus("checkpoints", "checkpoints off");
			throw new Error(`checkpoints are off until /reload: ${message}`);
		}
	}

	async function offer(ctx: ExtensionContext, title: string, tree: string | undefined) {
		latest = undefined;
		if (!store || tree === undefined || !ctx.hasUI) return;
		if (!tree) return ctx.ui.notify("No checkpoint could be made at this point.", "warning");
		if (!(await store.has(tree)))
			return ctx.ui.notify(
				`The files of this point are not stored here. They are kept for ${KEEP_DAYS} days.`,
				"warning",
			);
		const diff = await store.preview(tree);
		if (!diff || !(await agrees(ctx, title, diff))) return;
		await store.restore(tree);
		ctx.ui.notify("The files are restored. /undo-restore brings the others back.");
	}

	const arrive = (ctx: ExtensionContext) => offer(ctx, "The files were different at this point.", treeHere(ctx));

	pi.on("session_start", async (event, ctx) => {
		store = await Store.open(ctx.cwd, ownFiles(ctx));
		store.prune().catch(() => {}); // nothing waits for it, and the next session tries again
		if (event.reason === "fork") await arrive(ctx);
	});
	pi.on("session_tree", (_event, ctx) => arrive(ctx));
	pi.on("agent_start", (_event, ctx) => record(ctx));
	pi.on("turn_end", async (event, ctx) => {
		if (event.toolResults.length > 0) await record(ctx, event.toolResultEntryIds);
	});

	pi.registerCommand("undo-restore", {
		description: "Bring back the files as they were before a restore",
		async handler(_arguments, ctx) {
			await ctx.waitForIdle();
			const states = store?.replaced().slice(-UNDO_CHOICES).reverse() ?? [];
			if (states.length === 0) return ctx.ui.notify("Nothing has been restored in this project.");
			const labels = states.map(({ time }, i) => `${i + 1}. ${new Date(time).toLocaleString("sv")}`);
			const label = labels.length === 1 ? labels[0] : await ctx.ui.select("Undo which restore?", labels);
			await offer(ctx, "Undo the restore?", states[labels.indexOf(label ?? "")]?.tree);
		},
	});
}

function checkpointIn(entry: SessionEntry): Checkpoint | undefined {
	return entry.type === "custom" && entry.customType === ENTRY ? (entry.data as Checkpoint) : undefined;
}

function treeHere({ sessionManager }: ExtensionContext): string | undefined {
	// The checkpoint of a tool's result comes after it, and so is not on a branch that parts there.
	const trees = new Map<string, string>();
	for (const entry of sessionManager.getEntries()) {
		const checkpoint = checkpointIn(entry);
		if (checkpoint) for (const id of [entry.id, ...(checkpoint.after ?? [])]) trees.set(id, checkpoint.tree);
	}
	return trees.get(sessionManager.getBranch().findLast(({ id }) => trees.has(id))?.id ?? "");
}

/** Recognises Tau's own files, which can be in the project too. A restore would cut a session short. */
function ownFiles({ sessionManager }: ExtensionContext): (path: string) => boolean {
	const real = (path: string) => (fs.existsSync(path) ? fs.realpathSync(path) : resolve(path));
	const folders = ["checkpoints", "sessions"].map((name) => join(real(getAgentDir()), name, sep));
	const files = [join(getAgentDir(), "auth.json"), sessionManager.getSessionFile() ?? ""].map(real);
	const sessions = real(sessionManager.getSessionDir());
	return (path) =>
		files.includes(path) ||
		folders.some((folder) => path.startsWith(folder)) ||
		(/\dZ_[^/\\]+\.jsonl$/.test(path) && dirname(path) === sessions);
}

async function agrees(ctx: ExtensionContext, title: string, diff: string): Promise<boolean> {
	const lines = diff
		.replace(/[^\P{Cc}\n\t]/gu, "?")
		.trimEnd()
		.split("\n");
	const first = (count: number) =>
		lines.slice(0, count).join("\n") + (lines.length > count ? `\n… ${lines.length - count} more lines` : "");
	for (;;) {
		const choice = await ctx.ui.select(`${title}\n\n${first(PREVIEW_LINES)}`, [KEEP, RESTORE, SHOW]);
		if (choice !== SHOW) return choice === RESTORE;
		await ctx.ui.editor("What a restore would change", first(DIFF_LINES));
	}
}

/** A file's path from the project's top, one character for each byte, since not every name is UTF-8. */
type Name = string;
/** An inner repository or an unreadable file that was there when a tree was made. */
type LeftOut = [tree: string, name: Name, inode: number];
/** Runs git on the store, with names as its input. */
type Run = (args: string[], names?: Name[], variables?: Record<string, string>) => Promise<string>;

const text = (bytes: string) => (/[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, "latin1").toString() : bytes);
const split = (output: string): Name[] => output.split("\0").slice(0, -1);
const foldersOf = (name: Name): Name[] => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));

const isOlder = (path: string, days: number) => Date.now() - fs.statSync(path).mtimeMs > days * 86_400_000;
const listed = (dir: string, names: RegExp) => fs.readdirSync(dir).flatMap((n) => (names.test(n) ? join(dir, n) : []));

const IGNORED = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
/** The user's settings must not make the store skip files or run programs. */
const SETTINGS = ["fsmonitor", "splitIndex", "sparseCheckout", "ignoreStat", "quotePath"].flatMap((name) => [
	"-c",
	`core.${name}=false`,
]);

/** A git store that holds trees of one project, and no commits. */
class Store {
	private lastNoted = "";

	private constructor(
		private readonly cwd: string,
		private readonly root: string,
		private readonly dir: string,
		private readonly isOwn: (path: string) => boolean,
	) {}

	static async open(cwd: string, isOwn: (path: string) => boolean): Promise<Store> {
		const ask = (...args: string[]) =>
			git(cwd, args).then(
				(output) => text(output).replace(/\n$/, ""),
				() => "",
			);
		const tooMuch = (dir: string) => dir === dirname(dir) || dir === fs.realpathSync(homedir());
		// A repository of dotfiles, or one that ignores this folder, is not the project.
		const top = await ask("rev-parse", "--show-toplevel");
		const inside = top !== "" && !tooMuch(resolve(top)) && !(await ask("check-ignore", "."));
		const root = fs.realpathSync(inside ? top : cwd);
		if (tooMuch(root)) throw new Error(`checkpoints are off: ${root} is too much to snapshot`);

		const dir = join(getAgentDir(), "checkpoints", createHash("sha256").update(root).digest("hex").slice(0, 16));
		fs.mkdirSync(join(dir, "info"), { recursive: true, mode: 0o700 });
		if (!fs.existsSync(join(dir, "objects"))) await git(dir, ["init", "--quiet", "--bare", "--template="]);
		// Files must come back byte for byte, whatever the project's .gitattributes say.
		replaceFile(join(dir, "info", "attributes"), "* -text -filter -ident -working-tree-encoding\n");
		const excludes = inside && resolve(cwd, await ask("rev-parse", "--git-path", "info/exclude"));
		if (excludes && fs.existsSync(excludes)) replaceFile(join(dir, "info", "exclude"), fs.readFileSync(excludes));
		return new Store(cwd, root, dir, isOwn);
	}

	has(tree: string): Promise<boolean> {
		return this.withIndex((run) =>
			run(["cat-file", "-e", "--", tree]).then(
				() => true,
				() => false,
			),
		);
	}

	/** Stores the files that the user's git tracks or would add, and returns their tree. */
	async snapshot({ midRun }: { midRun: boolean }): Promise<string> {
		// Git dies if a file shrinks while it reads it. Each try has an index, and so a lock, of its own.
		for (let tries = 1; ; tries++) {
			try {
				return await this.withIndex(async (run) => this.keep(await this.refresh(run, midRun && tries === 1)));
			} catch (error) {
				if (tries === TRIES || (error as Error).message.endsWith(TOO_SLOW)) throw error;
				if (/index file|invalid object/.test(`${error}`)) fs.rmSync(join(this.dir, "index"), { force: true });
			}
		}
	}

	/** Once a day, deletes what only old checkpoints hold, and the stores of projects that have had no new one. */
	async prune() {
		const [stores, mark] = [dirname(this.dir), join(this.dir, "pruned")];
		if (fs.existsSync(mark) && !isOlder(mark, 1)) return;
		// Git keeps what the index holds, and what a tree holds whose file is recent.
		await git(this.dir, ["prune", `--expire=${KEEP_DAYS}.days.ago`], [], { GIT_DIR: this.dir });
		const unused = [...listed(stores, /^[0-9a-f]{16}$/), ...listed(this.dir, /^scratch-/)];
		for (const path of unused) if (isOlder(path, KEEP_DAYS)) await fs.promises.rm(path, { recursive: true });
		fs.writeFileSync(mark, new Date().toISOString());
	}

	/** Starts a tree's days anew. Git does not write one again that it has, and an empty one may have no file. */
	private keep(tree: string): string {
		attempt(() => fs.utimesSync(join(this.dir, "objects", tree.slice(0, 2), tree.slice(2)), new Date(), new Date()));
		return tree;
	}

	/** Returns the diff that a restore would apply. */
	preview(tree: string): Promise<string> {
		return this.withIndex(async (run) => {
			const { from, to } = await this.plan(run, tree);
			const diff = async (format: string) => text(await run(["diff-tree", "-r", format, from, to]));
			return (await diff("--stat=80")) + (await diff("--patch").catch(() => "The diff is too long to show."));
		});
	}

	restore(tree: string): Promise<void> {
		return this.withIndex(async (run) => {
			// The files may have changed since the preview. The way back is stored before any is touched.
			const { from, to } = await this.plan(run, tree);
			this.append("replaced", [{ tree: this.keep(from), time: Date.now() }]);
			const written = await differences(run, from, to, "AMT");
			const modes = new Map(this.load<[Name, number]>("modes"));
			await each(written, (name) => {
				const now = this.stat(name);
				if (now?.isFile()) modes.set(name, now.mode);
			});
			// Git changes nothing if a file differs from `from` by now.
			await run(["read-tree", "-m", "-u", from, to]).catch((error) => {
				throw new Error(`the restore did not finish; /undo-restore brings back the files from before it. ${error}`);
			});
			await each(written, (name) => this.applyMode(name, modes.get(name)));
			fs.mkdirSync(this.cwd, { recursive: true });
		});
	}

	/** Lists what restores have replaced, in any session of this project. */
	replaced(): Replaced[] {
		return this.load("replaced");
	}

	/** Brings the index up to date. `git add` would enter inner repositories, and run what their settings name. */
	private async refresh(run: Run, midRun = false): Promise<string> {
		const list = async (...args: string[]) => split(await run(args));
		const [untracked, changes] = await Promise.all([
			list("ls-files", "-z", "--others", "--exclude-standard"),
			list("diff-files", "-z", "--name-status"),
		]);
		// Matching every file against the ignore rules would double the cost of a turn.
		const sameRules = midRun && ![...untracked, ...changes].some((name) => name.endsWith(".gitignore"));
		const [ignored, tracked] = sameRules
			? [[], []]
			: await Promise.all([list(...IGNORED), git(this.root, IGNORED).then(split, (): Name[] => [])]);
		const changed = (gone: boolean) => changes.filter((_, i) => i % 2 === 1 && (changes[i - 1] === "D") === gone);
		const [held, wanted] = [new Set(ignored), new Set(tracked)];
		const dropped = new Set([...changed(true), ...ignored.filter((name) => !wanted.has(name))]);
		const fresh = [...untracked, ...changed(false), ...tracked.filter((name) => !held.has(name))];
		await update(run, "--force-remove", [...dropped]);
		const belongs = (name: Name) => !dropped.has(name) && !name.endsWith("/") && !this.isOwn(this.path(name));
		const unreadable = await this.add(run, await only(fresh, belongs));
		const tree = await writeTree(run);
		const left = [...untracked.filter((name) => name.endsWith("/")), ...unreadable];
		const note = left.map((name): LeftOut => [tree, name, this.stat(name)?.ino ?? -1]);
		if (`${note}` !== this.lastNoted) this.append("left-out", note);
		this.lastNoted = `${note}`;
		return tree;
	}

	/** Adds what can be read, and returns the rest. Git keeps no rights but that to execute, so narrow ones are noted. */
	private async add(run: Run, names: Name[]): Promise<Name[]> {
		const usual = 0o644 & ~process.umask();
		const narrow: [Name, number][] = [];
		const storable: Name[] = [];
		const special: Name[] = [];
		await each(names, (name) => {
			const info = this.stat(name);
			if (info?.isFile() && (info.mode & usual) !== usual) narrow.push([name, info.mode]);
			(!info || info.isFile() || info.isSymbolicLink() ? storable : special).push(name);
		});
		this.append("modes", narrow);
		await update(run, "--force-remove", special);
		const readable = (name: Name) => attempt(() => fs.accessSync(this.path(name), fs.constants.R_OK)) !== "EACCES";
		const withoutUnreadable = async () => {
			await update(run, "--add", await only(storable, readable));
			return only(storable, (name) => !readable(name));
		};
		return update(run, "--add", storable).then(() => [], withoutUnreadable);
	}

	/** Returns all that a restore would replace, and what would replace it. It leaves the first in the index. */
	private async plan(run: Run, tree: string): Promise<{ from: string; to: string }> {
		const now = await this.refresh(run);
		// Git would delete ignored files, and whole repositories, to make room.
		const added = await differences(run, now, tree, "A");
		const collides = await collidesWith(added);
		const inTheWay = added.length > 0 ? await only(split(await run(["ls-files", "-z", "--others"])), collides) : [];
		const repository = inTheWay.find((name) => name.endsWith("/"));
		if (repository) throw new Error(`nothing was restored: the repository ${text(repository)} is in the way`);
		await update(run, "--add", inTheWay);
		const from = await writeTree(run);

		// A file that was ignored or left out then is not in the checkpoint, but it may well have been there.
		const extra = new Set(await differences(run, now, tree, "D"));
		const absent = [...(await this.ignoredAt(run, tree)), ...(await only([...extra], this.leftOutOf(tree)))];
		const unseen = await only(absent, (name) => extra.has(name) && !collides(name));
		const own = await only(await differences(run, from, tree, "ADMT"), (name) => this.isOwn(this.path(name)));
		return { from, to: await this.withFilesOf(run, tree, from, new Set([...unseen, ...own])) };
	}

	/** Recognises what a tree was made without. A repository is known by its inode too, since it may have been moved. */
	private leftOutOf(tree: string): (name: Name) => boolean {
		const notes = this.load<LeftOut>("left-out").filter(([of]) => of === tree);
		const names = new Set(notes.map(([, name]) => name.replace(/\/$/, "")));
		const moved = new Set(notes.flatMap(([, name, inode]) => (name.endsWith("/") && !this.stat(name) ? inode : [])));
		const isOne = (path: Name) => names.has(path) || (moved.size > 0 && moved.has(this.stat(path)?.ino ?? 0));
		return (name) => names.has(name) || foldersOf(name).some(isOne);
	}

	/** Returns the files in the index that a tree's own .gitignore files ignore. */
	private ignoredAt(run: Run, tree: string): Promise<Name[]> {
		return this.withScratch(async (scratch) => {
			const place = { GIT_WORK_TREE: join(scratch, "files") };
			const then = { ...place, GIT_INDEX_FILE: join(scratch, "index") };
			fs.mkdirSync(place.GIT_WORK_TREE);
			await run(["read-tree", tree], [], then);
			const rules = split(await run(["ls-files", "-z", "--", ":(glob)**/.gitignore"], [], then));
			await run(["checkout-index", "-z", "--stdin"], rules, then);
			return split(await run(IGNORED, [], place));
		});
	}

	/** Returns a tree with some files as another has them. */
	private withFilesOf(run: Run, tree: string, other: string, names: Set<Name>): Promise<string> {
		return this.withScratch(async (scratch) => {
			const variables = { GIT_INDEX_FILE: join(scratch, "index") };
			const apart: Run = (args, input) => run(args, input, variables);
			const entries = split(await apart(["ls-tree", "-r", "-z", other]));
			await apart(["read-tree", tree]);
			await update(apart, "--force-remove", [...names]);
			const kept = entries.filter((entry) => names.has(entry.slice(entry.indexOf("\t") + 1)));
			await apart(["update-index", "-z", "--index-info"], kept);
			return writeTree(apart);
		});
	}

	/** Gives a restored file the rights that it had, but that to execute as the checkpoint says. */
	private applyMode(name: Name, mode: number | undefined) {
		const info = this.stat(name);
		if (mode === undefined || !info?.isFile()) return;
		const execute = info.mode & 0o100 ? mode & 0o111 || (mode & 0o444) >> 2 : 0;
		fs.chmodSync(this.path(name), (mode & 0o666) | execute);
	}

	private path(name: Name): string {
		// A first snapshot comes here twice for every file, and join would be half of its time.
		return this.root + sep + text(name).replaceAll("/", sep);
	}

	private stat(name: Name): fs.Stats | undefined {
		const info = attempt(() => fs.lstatSync(this.path(name)));
		return typeof info === "string" ? undefined : info;
	}

	/** Each record starts a line, so that one which was cut short costs no other. */
	private append(log: string, records: unknown[]) {
		const lines = records.map((record) => `\n${JSON.stringify(record)}`).join("");
		if (lines) fs.appendFileSync(join(this.dir, log), lines);
	}

	private load<T extends object>(log: string): T[] {
		const lines = fs.existsSync(join(this.dir, log)) ? fs.readFileSync(join(this.dir, log), "utf8").split("\n") : [];
		return lines.map((line) => attempt(() => JSON.parse(line) as T)).filter((record) => typeof record !== "string");
	}

	/**
	 * Sessions in one project share the index, which spares git reading unchanged files.
	 * Each works on a link to it, which git replaces and never writes through.
	 */
	private withIndex<T>(work: (run: Run) => Promise<T>): Promise<T> {
		return this.withScratch(async (scratch) => {
			const [shared, own] = [join(this.dir, "index"), join(scratch, "index")];
			if (fs.existsSync(shared)) fs.linkSync(shared, own);
			const result = await work((args, names, changes) => {
				const variables = { GIT_DIR: this.dir, GIT_WORK_TREE: this.root, GIT_INDEX_FILE: own, ...changes };
				return git(variables.GIT_WORK_TREE, args, names, variables);
			});
			if (fs.existsSync(own)) fs.renameSync(own, shared);
			return result;
		});
	}

	private async withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
		const folder = fs.mkdtempSync(join(this.dir, "scratch-"));
		try {
			return await work(folder);
		} finally {
			fs.rmSync(folder, { recursive: true, force: true });
		}
	}
}

/** Visits names with breaks in between. Without them, Tau would take a large project for a busy loop. */
async function each(names: Name[], visit: (name: Name) => void) {
	for (let start = 0; start < names.length; start += NAMES_PER_BREAK) {
		if (start > 0) await setImmediate();
		for (const name of names.slice(start, start + NAMES_PER_BREAK)) visit(name);
	}
}

async function only(names: Name[], wanted: (name: Name) => boolean): Promise<Name[]> {
	const found: Name[] = [];
	await each(names, (name) => wanted(name) && found.push(name));
	return found;
}

/** Recognises the names that cannot exist beside some others. That of a repository ends in a slash. */
async function collidesWith(others: Name[]): Promise<(name: Name) => boolean> {
	const [files, folders] = [new Set(others), new Set<Name>()];
	await each(others, (name) => {
		for (const folder of foldersOf(name)) folders.add(folder);
	});
	return (name) =>
		files.has(name) || folders.has(name.replace(/\/$/, "")) || foldersOf(name).some((folder) => files.has(folder));
}

/** Lists the files that were Added, Deleted, Modified or changed in Type between two trees. */
async function differences(run: Run, from: string, to: string, kinds: string): Promise<Name[]> {
	return split(await run(["diff-tree", "-r", "-z", "--name-only", `--diff-filter=${kinds}`, from, to]));
}

async function update(run: Run, how: "--add" | "--force-remove", names: Name[]) {
	if (names.length > 0) await run(["update-index", how, "--remove", "--replace", "-z", "--stdin"], names);
}

async function writeTree(run: Run): Promise<string> {
	return (await run(["write-tree"])).trim();
}

/** Another session never sees half of the file. */
function replaceFile(path: string, content: string | Uint8Array) {
	const draft = `${path}.${randomUUID()}`;
	fs.writeFileSync(draft, content);
	fs.renameSync(draft, path);
}

/** Returns an action's result, or the code of its error. */
function attempt<T>(action: () => T): T | string {
	try {
		return action();
	} catch (error) {
		return (error as NodeJS.ErrnoException).code ?? "";
	}
}

/** Runs git without the GIT_ variables that could point it at the user's repository. */
function git(cwd: string, args: string[], names: Name[] = [], variables: Record<string, string> = {}): Promise<string> {
	const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
	const env = { ...Object.fromEntries(inherited), ...variables };
	const options = { cwd, env, encoding: "latin1", timeout: TIME_LIMIT_MS, maxBuffer: MAX_OUTPUT } as const;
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
