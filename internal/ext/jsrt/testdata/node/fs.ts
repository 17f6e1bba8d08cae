import { once } from "node:events";
import fs from "node:fs";
import fsp from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { failure, show } from "./show.ts";

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "fs-")));
const at = (name) => join(root, name);
const short = (text) => text.replaceAll(root, "");

show(short(fs.mkdirSync(at("a/b"), { recursive: true })), fs.mkdirSync(at("a/b"), { recursive: true }));
fs.writeFileSync(at("a/f"), "one\r\ntwo\n", { mode: 0o600 });
await fsp.appendFile(pathToFileURL(at("a/f")), Buffer.from("thrée"));
fs.symlinkSync("a/f", at("link"));
const stats = await promisify(fs.stat)(at("link"));
show(
	stats.size,
	stats.isFile(),
	stats.mode & 0o777,
	stats.mtime instanceof Date,
	fs.lstatSync(at("link")).isSymbolicLink(),
);
show(
	fs.readlinkSync(at("link")),
	short(await fsp.realpath(at("link"))),
	fs.existsSync(at("none")),
	fs.statSync(at("none"), { throwIfNoEntry: false }),
);
show(
	fs.readdirSync(root, { recursive: true }).sort(),
	fs.readdirSync(at("a"), { withFileTypes: true }).map((e) => [e.name, e.isDirectory()]),
);

for (const attempt of [
	() => fsp.readFile(at("none")),
	() => fsp.mkdir(at("a")),
	() => fsp.rmdir(at("a")),
	() => fsp.readdir(at("a/f")),
	() => fsp.rename(at("none"), at("other")),
	() => fsp.writeFile(at("a/f"), "", { flag: "wx" }),
	() => fsp.access(at("none")),
]) {
	await attempt().catch((error) =>
		show(error.code, error.syscall, short(error.path), short(error.message), error instanceof Error),
	);
}
show(
	failure(() => fs.readFileSync(root)),
	failure(() => fs.rmSync(at("a"))),
	failure(() => fs.writeFileSync(at("x"), 1 as any)),
	failure(() => fs.closeSync(999)),
);

const fd = fs.openSync(at("a/f"), "r+");
const buffer = Buffer.alloc(6, ".");
show(
	fs.readSync(fd, buffer, 1, 3, 5),
	String(buffer),
	fs.writeSync(fd, "ON", 0),
	fs.fstatSync(fd).size,
	fs.readSync(fd, buffer, { position: 99 }),
);
fs.closeSync(fd);
const handle = await fsp.open(at("empty"), "w+");
show(
	await handle.readFile("utf8"),
	(await handle.write("abc")).bytesWritten,
	(await handle.read(buffer, 0, 6, 1)).bytesRead,
);
await handle.close();

fs.utimesSync(at("empty"), 10, new Date(20500));
await fsp.cp(at("a"), at("copy"), { recursive: true, filter: async (from) => !from.endsWith("/b") });
fs.copyFileSync(at("copy/f"), at("copy/f"));
show(fs.statSync(at("empty")).mtimeMs, fs.readdirSync(at("copy")), fs.readFileSync(at("copy/f"), "utf8"));

for await (const line of createInterface({ input: fs.createReadStream(at("a/f"), { highWaterMark: 4 }) })) show(line);
await pipeline(fs.createReadStream(at("a/f"), { start: 5, end: 7 }), fs.createWriteStream(at("part")));
show(fs.readFileSync(at("part"), "utf8"), (await once(fs.createReadStream(at("none")), "error"))[0].code);

const watcher = fs.watch(at("copy"));
fs.writeFileSync(at("copy/new"), "");
show(await once(watcher, "change"));
watcher.close();

await fsp.rm(root, { recursive: true });
show(fs.existsSync(root), fs.rmSync(root, { force: true }));
