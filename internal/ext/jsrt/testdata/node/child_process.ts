import { exec, execFile, execFileSync, execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { failure, show } from "./show.ts";

process.env.GREETING = "hi";
show(
	String(execSync("echo $GREETING")),
	execFileSync("cat", { input: "é", encoding: "utf8" }),
	execSync("pwd", { cwd: "/", encoding: "utf8" }),
);
const { status, signal, stdout, stderr } = spawnSync("sh", ["-c", "echo $A; echo err >&2; exit 3"], {
	env: { A: "1" },
	encoding: "utf8",
});
show(status, signal, stdout, stderr, spawnSync("no-such-program").error.code);
show(
	failure(() => execSync("exec sleep 30", { timeout: 20 })),
	failure(() => execSync("exec yes", { maxBuffer: 99 })),
);
try {
	execSync("echo why >&2; exit 2", { stdio: "pipe" });
} catch (error) {
	show(error.status, error.message, String(error.stderr));
}

show(await promisify(execFile)("echo", ["a b"]));
await promisify(exec)("echo out; exit 5").catch((error) => show(error.code, error.stdout, error.message));
await promisify(exec)("exec sleep 30", { timeout: 20 }).catch((error) => show(error.killed, error.signal, error.code));
await promisify(execFile)("no-such-program").catch((error) => show(error.code, error.message));
await promisify(execFile)("sleep", ["30"], { signal: AbortSignal.timeout(20) }).catch((error) => show(error.name));

const cat = spawn("cat");
let size = 0;
cat.stdout.on("data", (chunk) => (size += chunk.length));
for (let i = 0; i < 30; i++) if (!cat.stdin.write(Buffer.alloc(50_000))) await once(cat.stdin, "drain");
cat.stdin.end();
show(await once(cat, "close"), size, cat.exitCode);

const sleeper = spawn("sleep", ["30"], { detached: true, stdio: "ignore" });
show(
	sleeper.stdout,
	process.kill(-sleeper.pid, "SIGKILL"),
	await once(sleeper, "exit"),
	failure(() => process.kill(sleeper.pid, 0)),
);

const events = [];
const absent = spawn("no-such-program").on("error", (error) => events.push(error.code));
await new Promise((resolve) => absent.on("close", resolve));
show(events, absent.pid, await once(spawn("echo unread", { shell: true }), "close"));

const alive = setInterval(() => {}, 1000);
const caught = once(process, "SIGUSR2");
process.kill(process.pid, "SIGUSR2");
show((await caught)[0]);
clearInterval(alive);

// What a grandchild writes late is part of the output, but a timeout does not wait for it.
show(execSync("(sleep 0.5; echo late) & echo early", { encoding: "utf8" }).split("\n").join());
show(spawnSync("sh", ["-c", "sleep 5 & wait"], { timeout: 100 }).error.code);
