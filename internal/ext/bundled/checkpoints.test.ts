import assert from "node:assert";
import { call, say, test } from "tau/test";

const RESTORE = "Restore the files";
const bash = (tau, command) => tau.call("bash", { command });
const files = (tau) => tau.sh("grep -r '' --exclude-dir=.git . | sort");

async function userEntry(tau, index) {
	return (await tau.send({ type: "get_fork_messages" })).messages[index].entryId;
}

/** Adds /goto ID, which is what choosing an entry in /tree does. */
function withGoto(tau) {
	tau.write(
		`${tau.agentDir}/extensions/goto.ts`,
		`export default (pi) => pi.registerCommand("goto", { handler: (id, ctx) => ctx.navigateTree(id) });`,
	);
}

/** Puts a git in front of the real one, which first runs some shell code if its arguments hold these words. */
function beforeGit(tau, words, code) {
	const bin = `${tau.agentDir}/bin`;
	tau.write(
		`${bin}/git`,
		`#!/bin/sh\ncase "$*" in *"${words}"*) ${code};; esac\nexec ${tau.sh("command -v git")} "$@"`,
	);
	tau.sh(`chmod +x ${bin}/git`);
	tau.write(
		`${tau.agentDir}/extensions/path.ts`,
		`export default () => { process.env.PATH = "${bin}:" + process.env.PATH; };`,
	);
}

async function restore(tau, index) {
	tau.answer(RESTORE);
	await tau.prompt(`/goto ${await userEntry(tau, index)}`);
}

async function undo(tau) {
	tau.answer(RESTORE);
	await tau.prompt("/undo-restore");
}

test("/tree restores what bash changed, after showing the diff, and that can be undone", async (tau) => {
	withGoto(tau);
	tau.write("kept", "one\r\n");
	tau.write(".gitattributes", "* text eol=lf\n");
	await bash(tau, "echo made > made");
	const middle = files(tau);
	await bash(tau, "echo two > kept; rm made; mkdir -p a/b; echo deep > a/b/c");
	tau.write("by-hand", "the user's\n");
	const end = files(tau);

	tau.answer(RESTORE);
	await tau.prompt(`/goto ${await userEntry(tau, 1)}`);
	assert.match(tau.dialogs[0], /by-hand/);
	assert.match(tau.dialogs[0], /\ndiff --git a\/kept b\/kept\n[^@]*@@.*\n-two\n\+one\n/);
	assert.equal(files(tau), middle);
	assert.equal(tau.read("kept"), "one\r\n");

	await undo(tau);
	assert.equal(files(tau), end);
});

test("/fork offers it too, and the user's repository is never touched", async (tau) => {
	tau.sh(
		"git init -q && git config user.name Test && git config user.email test@example.invalid && git init -q empty-inside",
	);
	tau.sh("echo 1 > f && git add f && git commit -qm 1 && echo 2 > f && git stash -q && echo 3 > f && git add f");
	const repository = () => tau.sh("find .git -type f | sort | xargs cksum");
	const before = repository();
	await bash(tau, "echo 4 > f");
	tau.answer(RESTORE);
	await tau.send({ type: "fork", entryId: await userEntry(tau, 0) });
	assert.equal(tau.read("f"), "3\n");
	assert.equal(repository(), before);
});

test("nothing changes unless the user agrees", async (tau) => {
	await bash(tau, "echo 1 > f");
	await tau.send({ type: "fork", entryId: await userEntry(tau, 0) });
	assert.equal(tau.dialogs.length, 1);
	assert.equal(tau.read("f"), "1\n");
});

test("ignored files stay, and those that a restore overwrites can be had back", async (tau) => {
	withGoto(tau);
	tau.sh("echo old > config; mkdir lib; echo old > lib/a; echo old > out; echo old > link; echo cache > .gitignore");
	await bash(tau, "rm -r config lib out link; printf 'config\\nlib\\nout\\nlink\\nmore\\n' >> .gitignore");
	tau.sh("mkdir out; echo precious | tee config lib out/a cache more; ln -s nowhere link");
	const end = files(tau);
	await restore(tau, 0);
	assert.equal(tau.sh("cat config lib/a out link cache more"), "old\nold\nold\nold\nprecious\nprecious");
	await undo(tau);
	assert.equal(files(tau), end);
	assert.equal(tau.sh("readlink link"), "nowhere");
});

test("a file that was ignored at the checkpoint is not taken for a new one", async (tau) => {
	withGoto(tau);
	tau.sh("mkdir sub; echo .env > .gitignore; echo data > sub/.gitignore; echo secret | tee .env sub/data");
	await bash(tau, "echo dist > .gitignore; rm sub/.gitignore");
	await restore(tau, 0);
	assert.equal(tau.sh("cat .gitignore .env sub/data"), ".env\nsecret\nsecret");
});

test("a file that becomes ignored is left alone from then on, unless the repository tracks it", async (tau) => {
	withGoto(tau);
	tau.sh("git init -q; echo vendor > .gitignore; mkdir vendor; echo 1 | tee db vendor/a; git add -f vendor");
	await bash(tau, "echo db >> .gitignore");
	await bash(tau, "echo 2 | tee db vendor/a");
	await restore(tau, 1);
	assert.equal(tau.sh("cat db vendor/a"), "2\n1");
});

test("rights, links and odd names come back", async (tau) => {
	withGoto(tau);
	const odd = `-n ':(top)*' 'a\nb' 'é "q"' 'tail '`;
	tau.sh(`mkdir dir; echo 1 | tee -- key gone run shared dir/f ${odd}; ln -s dir link`);
	tau.sh("chmod 600 key gone; chmod 750 run; chmod 664 shared; echo 1 > \"$(printf 'latin\\351')\" || true");
	const listing = () => tau.sh("find . ! -type d -exec ls -ldq {} + | awk '{ $6 = $7 = $8 = \"\"; print }' | sort");
	const start = listing();
	await bash(
		tau,
		`echo 22 | tee key run shared; rm -rf -- gone link dir latin* ${odd}; mkdir link; touch link/f; ln -s link dir`,
	);
	const end = listing();
	await restore(tau, 0);
	assert.equal(listing(), start);
	await undo(tau);
	assert.equal(listing(), end);
});

test("a repository inside the project is never deleted", async (tau) => {
	withGoto(tau);
	tau.expectErrors = true;
	tau.write("lib", "a file\n");
	const commit = "git -c user.name=Test -c user.email=test@example.invalid commit -q --allow-empty -m work";
	await bash(tau, `rm lib; git init -q lib; cd lib; ${commit}; echo 1 > draft`);
	await restore(tau, 0);
	assert.equal(tau.sh("cd lib && git log --format=%s && cat draft"), "work\n1");
	assert.match((await tau.until(({ type }) => type === "extension_error")).error, /lib\/ is in the way/);
});

test("sessions that are stored in the project are not restored", async (tau) => {
	withGoto(tau);
	tau.args = ["--session-dir", "sessions"];
	await bash(tau, "echo first > f");
	await bash(tau, "echo second > f");
	await restore(tau, 1);
	assert.equal(tau.read("f"), "first\n");
	assert.match(tau.sh("cat sessions/*.jsonl"), /echo second/);
});

test("every restore can be undone, from another session too", async (tau) => {
	withGoto(tau);
	await bash(tau, "echo 1 > f");
	await bash(tau, "echo 2 > f");
	tau.write("f", "by hand\n");
	await restore(tau, 1);
	await restore(tau, 0);
	await tau.stop();
	const since = tau.records.length;
	await tau.prompt("/undo-restore");
	const { options } = await tau.until(({ method }) => method === "select", since);
	tau.answer(options[1]);
	await undo(tau);
	assert.equal(tau.read("f"), "by hand\n");
});

test("a restore that is killed half way can be undone", async (tau) => {
	withGoto(tau);
	// This stands in for a kill after git has deleted one file and before it writes it again.
	beforeGit(tau, "read-tree -m", "[ -e ../once ] || { touch ../once; rm f; kill -9 $$; }");
	tau.expectErrors = true;
	await bash(tau, "echo 1 > f");
	tau.write("f", "by hand\n");
	await restore(tau, 0);
	assert.match((await tau.until(({ type }) => type === "extension_error")).error, /undo-restore/);
	await undo(tau);
	assert.equal(tau.read("f"), "by hand\n");
});

test("what only old checkpoints hold is pruned, and so are unused stores", async (tau) => {
	withGoto(tau);
	const stores = `${tau.agentDir}/checkpoints`;
	const pruned = () => tau.sh(`until [ -e '${stores}'/*/pruned ]; do sleep 0.02; done`);
	const age = () => tau.sh(`find '${stores}' -exec touch -t 200101010000 {} + && rm '${stores}'/*/pruned`);
	await bash(tau, "echo old > f; echo lasting > g");
	await bash(tau, "echo middle > f");
	pruned();
	tau.write(`${stores}/0123456789abcdef/HEAD`, "");
	age();
	await bash(tau, "echo new > f; rm g"); // its first checkpoint is of files that git stored long ago
	await tau.stop();
	tau.args = ["--continue"];
	await tau.send({ type: "get_state" });
	pruned();
	assert.doesNotMatch(tau.sh(`ls '${stores}'`), /0123456789abcdef/);

	const [old, recent] = [await userEntry(tau, 1), await userEntry(tau, 2)];
	tau.answer(RESTORE);
	await tau.prompt(`/goto ${recent}`);
	assert.equal(files(tau), "./f:middle\n./g:lasting");
	await tau.prompt(`/goto ${old}`);
	assert.match(tau.notices.at(-1), /kept for 90 days/);
});

test("a snapshot of many files takes breaks, or it would be ended as a busy loop", async (tau) => {
	tau.write(
		`${tau.agentDir}/extensions/count.ts`,
		`const fs = require("node:fs");
		const { lstatSync } = fs;
		let [total, unbroken, longest] = [0, 0, 0];
		fs.lstatSync = (path) => {
			if (unbroken === 0) setImmediate(() => { unbroken = 0; });
			[total, longest] = [total + 1, Math.max(longest, ++unbroken)];
			return lstatSync(path);
		};
		export default (pi) => pi.on("turn_end", () => fs.writeFileSync("counts", JSON.stringify({ total, longest })));`,
	);
	tau.sh("seq 2500 | xargs touch");
	await bash(tau, "true");
	const { total, longest } = JSON.parse(tau.sh("cat counts"));
	assert.ok(total >= 2500 && longest <= 1000, `${longest} of ${total} in a row`);
});

test("a restore keeps the files of what was an inner repository, also where it was moved", async (tau) => {
	withGoto(tau);
	tau.sh("echo 1 > f; for name in lib other; do git init -q $name; echo code > $name/c; done");
	await bash(tau, "echo 2 > f; mkdir vendor; mv other vendor/moved; rm -rf lib/.git vendor/moved/.git");
	await restore(tau, 0);
	assert.equal(files(tau), "./f:1\n./lib/c:code\n./vendor/moved/c:code");
});

test("a git that dies costs a try, and one that keeps dying only the checkpoints until it works again", async (tau) => {
	withGoto(tau);
	const dies = `{ [ -e ../broken ] || rm ../once 2>/dev/null; } && touch "$GIT_INDEX_FILE.lock" && kill -9 $$`;
	beforeGit(tau, "update-index --add", dies);
	tau.expectErrors = true;
	await bash(tau, "echo 1 > f; touch ../once");
	await bash(tau, "echo 22 > f; touch ../broken");
	await bash(tau, "echo 333 > f; rm ../broken");
	await bash(tau, "echo 4444 > f");
	const entries = [await userEntry(tau, 3), await userEntry(tau, 2), await userEntry(tau, 1)];
	tau.answer(RESTORE, RESTORE);
	for (const [i, content] of ["333\n", "333\n", "1\n"].entries()) {
		await tau.prompt(`/goto ${entries[i]}`);
		assert.equal(tau.read("f"), content);
	}
	assert(tau.notices.includes("No checkpoint could be made at this point."));
});

const UNDO = "Take it back, and restore the files";
const HELD = "until [ -e ../go ]; do sleep 0.02; done";
const prompts = async (tau) =>
	(await tau.send({ type: "get_messages" })).messages.filter(({ role }) => role === "user");

test("requests and reads do not wait for the first snapshot, and a change does", async (tau) => {
	beforeGit(tau, "update-index --add", HELD);
	tau.write("f", "old\n");
	tau.reply(call("read", { path: "f" }), call("write", { path: "f", content: "new\n" }));
	const run = tau.prompt("change it");
	await tau.until(({ statusText }) => statusText === "saving a checkpoint first");
	assert.equal(tau.requests.length, 2);
	assert.equal(tau.read("f"), "old\n");
	tau.write("../go", "");
	await run;
	assert.equal(tau.read("f"), "new\n");
	tau.answer(RESTORE);
	await tau.send({ type: "fork", entryId: await userEntry(tau, 0) });
	assert.equal(tau.read("f"), "old\n");
});

test("neither an answer, an abort nor the exit waits for the first snapshot", async (tau) => {
	beforeGit(tau, "update-index --add", HELD);
	tau.write("f", "old\n");
	tau.reply(say("hello"), call("write", { path: "f", content: "new\n" }));
	await tau.prompt("hi");
	await tau.send({ type: "prompt", message: "change it" });
	await tau.until(({ statusText }) => statusText === "saving a checkpoint first");
	await tau.send({ type: "abort" });
	await tau.stop();
	assert.equal(tau.read("f"), "old\n");
	assert.equal(tau.sh(`ls ${tau.agentDir}/checkpoints/*/ | grep -c scratch || true`), "0");
});

test("/undo takes back one prompt and its files after one question, again and again", async (tau) => {
	await bash(tau, "echo 1 > f");
	await bash(tau, "echo 2 > f; echo 2 > g");
	await tau.prompt("only talk");
	await tau.prompt("/undo");
	assert.equal((await prompts(tau)).length, 3);

	tau.answer("Take it back", UNDO);
	await tau.prompt("/undo");
	assert.match(tau.dialogs.at(-1), /“only talk”\? No file has changed/);
	assert.equal((await tau.until(({ method }) => method === "set_editor_text")).text, "only talk");
	await tau.prompt("/undo");
	assert.deepEqual([files(tau), (await prompts(tau)).length, tau.dialogs.length], ["./f:1", 1, 3]);

	await undo(tau);
	assert.equal(files(tau), "./f:2\n./g:2");
	await tau.stop();
	tau.args = ["--continue"];
	tau.answer(UNDO);
	await tau.prompt("/undo");
	await tau.prompt("/undo");
	assert.deepEqual([tau.sh("ls"), tau.notices.at(-1)], ["", "There is no prompt to take back."]);
});

test("/diff shows the changes of the session or of the last prompt, and changes nothing", async (tau) => {
	tau.sh("seq 20 > old; echo secret > .env; echo .env > .gitignore");
	await tau.prompt("/diff");
	assert.match(tau.notices.at(-1), /no checkpoint yet/);
	await bash(tau, "mv old new; : > .gitignore");
	await bash(tau, "echo late > f");
	tau.answer("Show the changes since the last prompt");
	await tau.prompt("/diff");
	assert.match(tau.dialogs[0], /^Changes since the session began.*\+late.*rename from old\nrename to new/s);
	assert.doesNotMatch(tau.dialogs[0], /secret/);
	assert.match(tau.dialogs[1], /^Changes since the last prompt.*1 file changed.*\+late$/s);
	await tau.prompt("only talk");
	await tau.prompt("/diff last");
	assert.equal(tau.notices.at(-1), "No file has changed since the last prompt.");
	assert.equal(tau.sh("ls"), "f\nnew");
});
