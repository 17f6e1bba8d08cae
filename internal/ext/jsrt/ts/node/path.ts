import { invalidType } from "../engine/errors.ts";

interface Parts {
	root: string;
	dir: string;
	base: string;
	ext: string;
	name: string;
}

/** How one family of systems writes paths. */
interface Syntax {
	sep: string;
	delimiter: string;
	separators: RegExp;
	/** Matches the root at the start of a path, if only as "". */
	root: RegExp;
	/** Makes names that mean the same file equal. */
	fold(path: string): string;
}

function text(path: unknown): string {
	if (typeof path !== "string") throw invalidType("path", "string", path);
	return path;
}

function flavour({ sep, delimiter, separators, root: rootPattern, fold }: Syntax) {
	const isSep = (char: string | undefined) => char === "/" || char === sep;
	const rootOf = (path: string) => (rootPattern.exec(text(path)) as RegExpExecArray)[0];
	const isAbsolute = (path: string) => isSep(text(path)[0]) || isSep(rootOf(path).at(-1));

	function normalize(path: string): string {
		const root = rootOf(path);
		const absolute = isAbsolute(path);
		const names: string[] = [];
		for (const name of path.slice(root.length).split(separators)) {
			if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
			else if (name !== "" && name !== "." && !(name === ".." && absolute)) names.push(name);
		}
		const start = root.replaceAll("/", sep) + (absolute && !isSep(root.at(-1)) ? sep : "");
		const rest = names.join(sep) || (absolute ? "" : ".");
		return start + rest + (rest !== "" && isSep(path.at(-1)) ? sep : "");
	}

	/** Drops the separators at the end, but none of the root. */
	function trim(path: string): string {
		const least = rootOf(path).length;
		let end = path.length;
		while (end > least && isSep(path[end - 1])) end--;
		return path.slice(0, end);
	}

	function resolve(...paths: string[]): string {
		let result = "";
		for (let i = paths.length - 1; i >= -1 && !isAbsolute(result); i--) {
			const path = i < 0 ? process.cwd() : text(paths[i]);
			if (path !== "") result = result === "" ? path : path + sep + result;
		}
		// On Windows a path from the root still lacks its drive.
		const drive = sep !== "/" && rootOf(result).length === 1;
		const device = drive ? [process.cwd(), ...paths].map(rootOf).findLast((root) => root.length > 1) : undefined;
		return trim(normalize((device?.replace(/[\\/]$/, "") ?? "") + result));
	}

	function relative(from: string, to: string): string {
		const [start, end] = [resolve(from), resolve(to)];
		if (fold(rootOf(start)) !== fold(rootOf(end))) return end;
		const [a = [], b = []] = [start, end].map((path) => path.slice(rootOf(path).length).split(sep).filter(Boolean));
		let shared = 0;
		while (shared < a.length && fold(a[shared] as string) === fold(b[shared] ?? "")) shared++;
		return [...a.slice(shared).fill(".."), ...b.slice(shared)].join(sep);
	}

	function parse(path: string): Parts {
		const root = rootOf(path);
		const trimmed = trim(path);
		const start = Math.max(trimmed.lastIndexOf("/") + 1, trimmed.lastIndexOf(sep) + 1, root.length);
		const base = trimmed.slice(start);
		const dot = base === ".." ? -1 : base.lastIndexOf(".");
		const ext = dot > 0 ? base.slice(dot) : "";
		return {
			root,
			dir: trimmed.slice(0, Math.max(start - 1, root.length)),
			base,
			ext,
			name: base.slice(0, base.length - ext.length),
		};
	}

	function format({ root = "", dir, base, name = "", ext = "" }: Partial<Parts>): string {
		const file = base || name + (ext && !ext.startsWith(".") ? "." : "") + ext;
		return !dir || dir === root ? root + file : dir + sep + file;
	}

	function basename(path: string, suffix?: string): string {
		const { base } = parse(path);
		return suffix && base.endsWith(suffix) && (base !== suffix || path === suffix)
			? base.slice(0, -suffix.length)
			: base;
	}

	return {
		sep,
		delimiter,
		isAbsolute,
		normalize,
		resolve,
		relative,
		parse,
		format,
		basename,
		join: (...paths: string[]) => normalize(paths.map(text).filter(Boolean).join(sep)),
		dirname: (path: string) => parse(path).dir || ".",
		extname: (path: string) => parse(path).ext,
		// Go lifts the limit on the length of Windows paths by itself.
		toNamespacedPath: (path: string) => path,
	};
}

export const posix = flavour({ sep: "/", delimiter: ":", separators: /\//, root: /^\/?/, fold: (path) => path });

export const win32 = flavour({
	sep: "\\",
	delimiter: ";",
	separators: /[\\/]/,
	root: /^(?:[\\/]{2}[^\\/]+[\\/][^\\/]+|[A-Za-z]:)?[\\/]?/,
	fold: (path) => path.toLowerCase(),
});

for (const each of [posix, win32]) Object.assign(each, { posix, win32 });

export default process.platform === "win32" ? win32 : posix;
