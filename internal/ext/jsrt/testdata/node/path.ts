import { posix, win32 } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { failure, show } from "./show.ts";

for (const p of [
	"",
	".",
	"/",
	"a",
	"/a",
	"a/",
	"/a/b.c.d",
	"a//b/../c/.",
	"../../a",
	"/../a",
	".rc",
	"a/..",
	"x.",
	"a/b//",
]) {
	show(
		p,
		posix.normalize(p),
		posix.dirname(p),
		posix.basename(p),
		posix.extname(p),
		posix.isAbsolute(p),
		posix.parse(p),
	);
	show(posix.join("x", p, ""), posix.resolve("/r/s", p), posix.relative("/r/s/t", posix.resolve("/r", p)));
}
for (const p of ["C:\\", "C:\\a\\b.txt", "c:/a/../b", "C:a", "\\a", "\\\\host\\share\\a", "a\\b/"]) {
	show(
		p,
		win32.normalize(p),
		win32.dirname(p),
		win32.basename(p),
		win32.isAbsolute(p),
		win32.parse(p),
		win32.join(p, "z"),
	);
}
show(win32.resolve("C:\\a", "\\b"), win32.relative("C:\\A\\b", "c:\\a\\c"), win32.relative("C:\\a", "D:\\b"));
show(
	posix.basename("/a/b.ts", ".ts"),
	posix.format({ dir: "/a", name: "b", ext: "c" }),
	posix.format({ root: "/", base: "b" }),
);
show(
	failure(() => posix.join("a", undefined)),
	failure(() => fileURLToPath("http://a/b")),
);
show(pathToFileURL("/a b/é#?%.ts").href, fileURLToPath(pathToFileURL("/a b/é#?%.ts")), pathToFileURL("/a/").href);
