// The store of one project's snapshots. The user's repository is only ever read.

import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import {
	collidesWith,
	differences,
	each,
	foldersOf,
	git,
	type Name,
	only,
	type Run,
	split,
	TOO_SLOW,
	text,
	update,
	writeTree,
} from "./git.ts";

export const KEEP_DAYS = 90;
const TRIES = 3;

/** The files as they were before a restore. */
interface Replaced {
	tree: string;
	time: number;
}

/** The two trees of a restore, and an inner repository that would stop it. */
interface Plan {
	from: string;
	to: string;
	obstacle?: Name;
}

/** An inner repository or an unreadable file that was there when a tree was made. */
type LeftOut = [tree: string, name: Name, inode: number];
const isOlder = (path: string, days: number) => Date.now() - fs.statSync(path).mtimeMs > days * 86_400_000;
const listed = (dir: string, names: RegExp) => fs.readdirSync(dir).flatMap((n) => (names.test(n) ? join(dir, n) : []));

const IGNORED = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
/** A git store that holds trees of one project, and no commits. */
export class Store {
	private lastNoted = "";
	private readonly closing = new AbortController();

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
		for (const name of ["info", "tickets"]) fs.mkdirSync(join(dir, name), { recursive: true, mode: 0o700 });
		if (!fs.existsSync(join(dir, "objects"))) await git(dir, ["init", "--quiet", "--bare", "--template="]);
		// Files must come back byte for byte, whatever the project's .gitattributes say.
		replaceFile(join(dir, "info", "attributes"), "* -text -filter -ident -working-tree-encoding\n");
		const excludes = inside && resolve(cwd, await ask("rev-parse", "--git-path", "info/exclude"));
		if (excludes && fs.existsSync(excludes)) replaceFile(join(dir, "info", "exclude"), fs.readFileSync(excludes));
		return new Store(cwd, root, dir, isOwn);
	}

	/** Stops the git that is at work. A snapshot that is cut short leaves the store as it was. */
	close() {
		this.closing.abort();
	}

	/** Notes the tree that a ticket stands for. An empty one says that the snapshot failed. */
	redeem(ticket: string, tree: string) {
		replaceFile(join(this.dir, "tickets", ticket), tree);
	}

	/** Returns a ticket's tree, or the ticket itself, which names no tree, if this store does not know it. */
	treeOf(ticket: string): string {
		const file = join(this.dir, "tickets", basename(ticket));
		return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : ticket;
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
				if (tries === TRIES || this.closing.signal.aborted || (error as Error).message.endsWith(TOO_SLOW)) throw error;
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
		const forget = (ticket: string) => isOlder(ticket, KEEP_DAYS) && fs.rmSync(ticket, { force: true });
		await each(listed(join(this.dir, "tickets"), /^[\w-]+$/), forget);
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
			const { from, to } = await this.planRestore(run, tree);
			return unifiedDiff(run, from, to);
		});
	}

	/** Returns the diff from a tree to the files as they are. */
	changesSince(tree: string): Promise<string> {
		return this.withIndex(async (run) => {
			const { from, to } = await this.plan(run, tree);
			return unifiedDiff(run, to, from);
		});
	}

	restore(tree: string): Promise<void> {
		return this.withIndex(async (run) => {
			// The files may have changed since the preview. The way back is stored before any is touched.
			const { from, to } = await this.planRestore(run, tree);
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

	private async planRestore(run: Run, tree: string): Promise<Plan> {
		const plan = await this.plan(run, tree);
		if (plan.obstacle) throw new Error(`nothing was restored: the repository ${text(plan.obstacle)} is in the way`);
		return plan;
	}

	/** Returns all that a restore would replace, and what would replace it. It leaves the first in the index. */
	private async plan(run: Run, tree: string): Promise<Plan> {
		const now = await this.refresh(run);
		// Git would delete ignored files, and whole repositories, to make room.
		const added = await differences(run, now, tree, "A");
		const collides = await collidesWith(added);
		const inTheWay = added.length > 0 ? await only(split(await run(["ls-files", "-z", "--others"])), collides) : [];
		const obstacle = inTheWay.find((name) => name.endsWith("/"));
		await update(run, "--add", obstacle ? [] : inTheWay);
		const from = await writeTree(run);

		// A file that was ignored or left out then is not in the checkpoint, but it may well have been there.
		const extra = new Set(await differences(run, now, tree, "D"));
		const absent = [...(await this.ignoredAt(run, tree)), ...(await only([...extra], this.leftOutOf(tree)))];
		const unseen = await only(absent, (name) => extra.has(name) && !collides(name));
		const own = await only(await differences(run, from, tree, "ADMT"), (name) => this.isOwn(this.path(name)));
		return { from, obstacle, to: await this.withFilesOf(run, tree, from, new Set([...unseen, ...own])) };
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
				return git(variables.GIT_WORK_TREE, args, names, variables, this.closing.signal);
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

/** Returns a table of the changed files and then their unified diff, or "" if there are none. */
async function unifiedDiff(run: Run, from: string, to: string): Promise<string> {
	const diff = async (format: string) => text(await run(["diff-tree", "-r", "--find-renames", format, from, to]));
	const table = await diff("--stat=76");
	return table && `${table}\n${await diff("--patch").catch(() => "The diff is too long to show.")}`;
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
