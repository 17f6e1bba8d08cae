// Ties snapshots to the points of a session.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import {
	type ExtensionAPI,
	type ExtensionContext,
	getAgentDir,
	type SessionEntry,
} from "@earendil-works/pi-coding-agent";
import { TOO_SLOW } from "./git.ts";
import { Store } from "./store.ts";

const ENTRY = "tau.checkpoint";
/** A wait that is shorter than this is not worth a word. */
const NOTICEABLE_MS = 500;
/** How long the end of a session waits for a snapshot. */
const GRACE_MS = 1000;

interface Checkpoint {
	/** It is empty if the snapshot failed, so that an earlier one is not taken for this point. */
	tree: string;
	/** Stands for a tree that was not known yet when the entry was stored. The store knows it. */
	ticket?: string;
	/** The tool results whose effects it holds. */
	after?: string[];
}

/**
 * The snapshot of a run's start is made while the model answers, since a project's first can take
 * many seconds. Its entry must still come before the prompt, or a fork there would not have it, so
 * the entry holds a ticket. The snapshot is right only if nothing changes a file before it is done:
 * whatever may do so waits for `ready` first.
 */
export class Timeline {
	/** The last tree on this branch, which need not be recorded again. */
	private latest: string | undefined;
	/** The snapshots of runs' starts that are under way. It never rejects. */
	private starting: Promise<void> | undefined;
	/** What went wrong in the background, and has not been reported. */
	private fault: Error | undefined;
	private off = false;

	private constructor(
		private readonly pi: ExtensionAPI,
		readonly store: Store,
	) {}

	static async open(pi: ExtensionAPI, ctx: ExtensionContext): Promise<Timeline> {
		const store = await Store.open(ctx.cwd, ownFiles(ctx));
		store.prune().catch(() => {}); // nothing waits for it, and the next session tries again
		return new Timeline(pi, store);
	}

	/** Starts the snapshot of a run's start, and returns at once. */
	beginRun() {
		if (this.off) return;
		const ticket = randomUUID();
		this.store.redeem(ticket, ""); // what holds if Tau ends first
		this.pi.appendEntry<Checkpoint>(ENTRY, { tree: "", ticket });
		const work = Promise.resolve(this.starting)
			.then(async () => this.store.redeem(ticket, await this.snapshot(false)))
			.catch((error: Error) => {
				this.fault = error;
			})
			.finally(() => {
				if (this.starting === work) this.starting = undefined;
			});
		this.starting = work;
	}

	/** Waits until files may be changed, or until the run is stopped. */
	async ready(ctx: ExtensionContext) {
		if (!this.starting) return;
		const { signal, ui } = ctx;
		let shown = false;
		const timer = setTimeout(() => {
			shown = true;
			ui.setStatus("checkpoints", "saving a checkpoint first");
		}, NOTICEABLE_MS);
		await new Promise((done) => {
			if (signal?.aborted) done(undefined);
			signal?.addEventListener("abort", done, { once: true });
			void this.starting?.then(done);
		});
		clearTimeout(timer);
		if (shown) ui.setStatus("checkpoints", undefined);
	}

	/** Records the files after a turn with these tool results, and throws what has gone wrong since the last. */
	async endTurn(ctx: ExtensionContext, after: string[]) {
		// While the start's snapshot is under way, only tools that read have run.
		if (after.length > 0 && !this.starting && !this.off) {
			const before = this.latest;
			const tree = await this.snapshot(true);
			if (tree !== before) this.pi.appendEntry<Checkpoint>(ENTRY, { tree, after });
		}
		const { fault } = this;
		this.fault = undefined;
		if (fault && this.off) ctx.ui.setStatus("checkpoints", "checkpoints off");
		if (fault) throw fault;
	}

	async close() {
		if (!this.starting) return;
		const timer = setTimeout(() => this.store.close(), GRACE_MS);
		await this.starting;
		clearTimeout(timer);
	}

	/** Returns the tree that holds after some entries of a branch, "" if its snapshot failed, or nothing if none was made. */
	treeAfter({ sessionManager }: ExtensionContext, branch: SessionEntry[]): string | undefined {
		// The checkpoint of a tool's result comes after it, and so is not on a branch that parts there.
		const checkpoints = new Map<string, Checkpoint>();
		for (const entry of sessionManager.getEntries()) {
			const checkpoint = checkpointIn(entry);
			if (checkpoint) for (const id of [entry.id, ...(checkpoint.after ?? [])]) checkpoints.set(id, checkpoint);
		}
		const found = checkpoints.get(branch.findLast(({ id }) => checkpoints.has(id))?.id ?? "");
		return found && this.treeOf(found);
	}

	/** Returns the earliest tree of a branch. */
	firstTree(branch: SessionEntry[]): string | undefined {
		for (const checkpoint of branch.map(checkpointIn)) {
			const tree = checkpoint && this.treeOf(checkpoint);
			if (tree) return tree;
		}
	}

	private treeOf({ tree, ticket }: Checkpoint): string {
		return ticket ? this.store.treeOf(ticket) : tree;
	}

	/** Returns the tree of the files, or "" if none could be made. A series of failures is reported once. */
	private async snapshot(midRun: boolean): Promise<string> {
		try {
			this.latest = this.off ? "" : await this.store.snapshot({ midRun });
		} catch (error) {
			const { message } = error as Error;
			this.off = message.endsWith(TOO_SLOW); // or every turn would wait as long
			if (this.off) this.fault = new Error(`checkpoints are off until /reload: ${message}`);
			else if (this.latest !== "") this.fault = new Error(`no checkpoint was made; each turn tries again: ${message}`);
			this.latest = "";
		}
		return this.latest;
	}
}

function checkpointIn(entry: SessionEntry): Checkpoint | undefined {
	return entry.type === "custom" && entry.customType === ENTRY ? (entry.data as Checkpoint) : undefined;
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
