// Commits what the agent changed when a run ends. Files that already had changes are the user's, and stay out.

import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const UNFINISHED = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];
const SUBJECT_LENGTH = 72;

export default function (pi: ExtensionAPI) {
	/** The repository as the run found it. */
	let before: { root: string; changed: Set<string> } | undefined;
	let request = "";

	async function git(cwd: string, ...args: string[]): Promise<string> {
		// A hook in the project is the model's to write, and this runs outside the sandbox.
		const hooks = process.env.TAU_SANDBOX ? ["-c", "core.hooksPath=/dev/null"] : [];
		const { code, stdout, stderr } = await pi.exec("git", ["--literal-pathspecs", ...hooks, ...args], { cwd });
		if (code !== 0) throw new Error(`git ${args[0]} failed: ${(stderr || stdout).trim()}`);
		return stdout;
	}

	async function changedFiles(root: string): Promise<string[]> {
		const status = await git(root, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames");
		return status.split("\0").flatMap((line) => (line ? [line.slice("XY ".length)] : []));
	}

	async function commit(root: string, files: string[]) {
		const scratch = mkdtempSync(join(tmpdir(), "tau-commit-"));
		writeFileSync(join(scratch, "files"), files.join("\0"));
		const these = [`--pathspec-from-file=${join(scratch, "files")}`, "--pathspec-file-nul"];
		try {
			await git(root, "reset", "--quiet", ...these); // add refuses a file that the agent has removed with git rm
			await git(root, "add", "--all", ...these);
			await git(root, "commit", "--quiet", "--only", "--message", subject(request), ...these);
		} catch (error) {
			await git(root, "reset", "--quiet", ...these);
			throw error;
		} finally {
			rmSync(scratch, { recursive: true });
		}
	}

	async function finish({ root, changed }: NonNullable<typeof before>, ctx: ExtensionContext) {
		const files = (await changedFiles(root)).filter((file) => !changed.has(file));
		if (files.length === 0) return;
		const gitDir = (await git(root, "rev-parse", "--absolute-git-dir")).trim();
		if (UNFINISHED.some((name) => existsSync(join(gitDir, name)))) {
			return ctx.ui.notify("Nothing was committed, since a merge or a rebase is under way.", "warning");
		}
		await commit(root, files);
		const left = changed.size > 0 ? `; ${changed.size} that had changes before stayed out` : "";
		ctx.ui.notify(`Committed ${files.length === 1 ? files[0] : `${files.length} files`}${left}.`);
	}

	pi.on("before_agent_start", (event) => {
		request = event.prompt ?? "";
	});

	// This fires again for a retry, when the changes so far are already the agent's.
	pi.on("agent_start", async (_event, ctx) => {
		if (before) return;
		const { code, stdout } = await pi.exec("git", ["rev-parse", "--show-toplevel"], { cwd: ctx.cwd });
		if (code === 0) before = { root: stdout.trim(), changed: new Set(await changedFiles(stdout.trim())) };
	});

	pi.on("agent_settled", async (event, ctx) => {
		const start = before;
		before = undefined;
		if (start && !event.aborted) await finish(start, ctx);
	});
}

function subject(request: string): string {
	const line = request.trim().split("\n")[0] || "Apply the agent's changes";
	return line.length > SUBJECT_LENGTH ? `${line.slice(0, SUBJECT_LENGTH - 1)}…` : line;
}
