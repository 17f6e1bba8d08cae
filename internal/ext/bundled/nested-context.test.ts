import assert from "node:assert";
import { test } from "tau/test";

const sent = (tau) => tau.requests.at(-1);
const times = (tau, text) => sent(tau).split(text).length - 1;

test("a subfolder's instructions come once, when a file there is touched, and at the end", async (tau) => {
	tau.write("a/AGENTS.md", "OUTER-RULE, see @notes/more.md.");
	tau.write("a/CLAUDE.md", "SECOND-CHOICE");
	tau.write("a/notes/more.md", "IMPORTED-RULE");
	tau.write("a/b/CLAUDE.md", "INNER-RULE");
	tau.write("other/AGENTS.md", "OTHER-RULE");
	tau.write("node_modules/x/AGENTS.md", "THEIR-RULE");
	await tau.call("bash", { command: "echo other; cat node_modules/x/y" });
	assert.doesNotMatch(sent(tau), /-RULE/);

	await tau.call("write", { path: "a/b/new/file", content: "x" });
	assert.match(sent(tau), /OUTER-RULE.*INNER-RULE.*IMPORTED-RULE/);
	assert.doesNotMatch(sent(tau), /OTHER-RULE|SECOND-CHOICE/);
	await tau.stop();
	tau.args = ["--continue"];
	await tau.call("read", { path: `${tau.dir}/a/b/new/file` });
	await tau.call("bash", { command: `cd "other" && ls` });
	assert.deepEqual([times(tau, "INNER-RULE"), times(tau, "OTHER-RULE")], [1, 1]);

	const requests = tau.requests.map((request) => JSON.parse(request).messages);
	for (const [i, earlier] of requests.slice(0, -1).entries())
		assert.deepEqual(requests[i + 1].slice(0, earlier.length), earlier);
});

test("imports nest, end at a cycle, and are not read from code or again", async (tau) => {
	tau.write("CLAUDE.md", "TOP @one.md, me@two.md @someone `@two.md`\n```\n@two.md\n```\n");
	tau.write("one.md", "FIRST (@.claude/my\\ rules.md) @CLAUDE.md");
	tau.write(".claude/my rules.md", "DEEPER @../one.md");
	tau.write("two.md", "QUOTED");
	tau.write("sub/AGENTS.md", "@../one.md");
	await tau.prompt("hi");
	tau.write("one.md", "CHANGED");
	await tau.prompt("hi");
	assert.deepEqual(
		["TOP", "FIRST", "DEEPER", "QUOTED", "CHANGED"].map((text) => times(tau, text)),
		[1, 1, 1, 0, 0],
	);
});

test("nothing outside the project or hidden in it is sent, and other files only with trust", async (tau) => {
	tau.args = ["--no-approve"];
	for (const path of ["../outside.md", ".env"]) tau.write(path, "SECRET");
	tau.write("package.json", "MANIFEST");
	tau.write("AGENTS.md", "@../outside.md @~/outside.md @link.md @env.md @.env @package.json");
	tau.sh("ln -s ../outside.md link.md; ln -s .env env.md; mkdir a; ln -s ../.env a/AGENTS.md");
	await tau.call("read", { path: "a/x" });
	assert.doesNotMatch(sent(tau), /SECRET|MANIFEST/);
	await tau.stop();
	tau.args = ["--approve"];
	await tau.call("read", { path: "a/x" });
	assert.deepEqual([times(tau, "SECRET"), times(tau, "MANIFEST")], [0, 1]);
});

test("a file reads the same however it was saved", async (tau) => {
	const text = "café\r\nRULE\r\n";
	tau.write("a/AGENTS.md", `\ufeff${text}`);
	tau.write("b/AGENTS.md", Buffer.from(`\ufeff${text}`, "utf16le"));
	tau.write("c/AGENTS.md", Buffer.from(text, "latin1"));
	await tau.call("bash", { command: "ls a/ b/ c/" });
	assert.equal(times(tau, "café\\nRULE"), 2);
	assert.match(JSON.stringify(tau.records), /c\/AGENTS.md is not in the context: line 1 is not UTF-8/);
});

test("Claude Code's skills need trust, and the flags that leave files out hold", async (tau) => {
	tau.write(".claude/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: SKILL-TEXT\n---\nSteps");
	tau.write("a/AGENTS.md", "A-RULE");
	for (const [args, expected] of [
		[["--no-approve"], [0, 1]],
		[["--approve"], [1, 1]],
		[
			["--approve", "--no-skills", "--no-context-files"],
			[0, 0],
		],
	]) {
		tau.args = args;
		await tau.call("read", { path: "a/x" });
		assert.deepEqual([times(tau, "SKILL-TEXT"), times(tau, "A-RULE")], expected, `${args}`);
		await tau.stop();
	}
});
