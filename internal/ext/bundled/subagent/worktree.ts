// What the parent does about a child's worktree. The child makes it itself, with --worktree.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const TIME_LIMIT_MS = 60_000;

interface Worktree {
	branch: string;
	/** A folder in it. */
	dir: string;
	/** The commit from which it started. */
	base: string;
}

/** This git runs outside any sandbox, so it starts no program that a child could have named. */
async function git(pi: ExtensionAPI, cwd: string, ...args: string[]): Promise<string> {
	const settings = ["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"];
	const { code, killed, stdout, stderr } = await pi.exec("git", [...settings, ...args], {
		cwd,
		timeout: TIME_LIMIT_MS,
	});
	if (code !== 0 || killed) throw new Error(stderr.trim() || `git ${args[0]} failed`);
	return stdout.trimEnd();
}

export function headOf(pi: ExtensionAPI, cwd: string): Promise<string> {
	return git(pi, cwd, "rev-parse", "--verify", "HEAD").catch((error: Error) => {
		throw new Error(`No task was started. Worktrees need a git repository with a commit: ${error.message}`);
	});
}

/** Says what a worktree holds. It removes one only if that is nothing at all, not even an ignored file. */
export async function settleWorktree(pi: ExtensionAPI, cwd: string, { branch, dir, base }: Worktree): Promise<string> {
	try {
		const top = await git(pi, dir, "rev-parse", "--show-toplevel");
		const status = await git(pi, top, "status", "--porcelain", "--ignored", "-unormal", "--ignore-submodules=dirty");
		const [head, tip] = (await git(pi, top, "rev-parse", "HEAD", `refs/heads/${branch}`)).split("\n");
		if (!status && head === base && tip === base) {
			await git(pi, cwd, "worktree", "remove", top);
			await git(pi, cwd, "update-ref", "-d", `refs/heads/${branch}`, base);
			return "It left nothing in its worktree, which is removed.";
		}
		const commits = await git(pi, top, "rev-list", "--count", `${base}..HEAD`);
		const changed = status.split("\n").filter((line) => line && !line.startsWith("!!")).length;
		const holds = `Commits: ${commits}. Paths with changes that are not committed: ${changed}.`;
		const first = changed > 0 ? "commit them there, then " : "";
		const merge = `git merge ${head === tip ? branch : head}`; // it may have switched to another branch
		return `Branch ${branch}, in the worktree ${top}. ${holds} To take its work, ${first}run: ${merge}`;
	} catch (error) {
		return `Branch ${branch}, in ${dir}. Git could not say what it holds: ${(error as Error).message}`;
	}
}
