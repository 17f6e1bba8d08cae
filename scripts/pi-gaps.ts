// Lists the exports, class members, flags, RPC commands and settings of an installed Pi that Tau lacks.
//
//     go run ./cmd/tau run scripts/pi-gaps.ts PATH_OF_PI
//
// A name under "throws" is known to be missing, and says so when it is used. One under "unused" is an optional
// member that Tau neither sets nor reads. An export or a member under "absent" is new, and makes the exit status 1:
// implement it, or give it a stand-in from the host's lacking.ts.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

const SCOPE = "@earendil-works/";
const MODULES = [
	"pi-coding-agent",
	"pi-agent-core",
	"pi-tui",
	"pi-ai",
	"pi-ai/compat",
	"pi-ai/models",
	"pi-ai/providers/all",
];

/** The objects that extensions are handed or hand in, which no module exports, with their names in Tau's source. */
const INTERFACES = {
	ExtensionAPI: "ExtensionAPI",
	ExtensionCommandContext: "ExtensionCommandContext",
	ExtensionToolContext: "ExtensionToolContext",
	ExtensionUIContext: "TextUI DrawingUI",
	ToolDefinition: "ToolDefinition",
	TUI: "Screen",
	Terminal: "Terminal",
};

const SOURCE = resolve(import.meta.dirname, "../internal");

type State = "present" | "throws" | "unused" | "absent";

/** The state of each of Pi's names. */
type Gaps = Map<string, State>;

const home = mkdtempSync(join(tmpdir(), "tau-pi-gaps-"));

/** Runs an agent with an empty home and none of the user's keys, and returns its output. */
function run(program: string, args: string[], input = ""): string {
	const env = { PATH: process.env.PATH, HOME: home, PI_OFFLINE: "1" };
	const { stdout, error } = spawnSync(program, args, { cwd: home, env, input, encoding: "utf8", timeout: 120_000 });
	if (error) throw error;
	return stdout;
}

/** Asks Pi itself, since what extensions can import is not quite what its packages publish. */
function probe(pi: string): { folder: string; exports: Record<string, string[]> } {
	const [extension, answer] = [join(home, "probe.ts"), join(home, "probe.json")];
	const imports = MODULES.map((name, i) => `import * as m${i} from "${SCOPE}${name}";`);
	const exports = MODULES.map((name, i) => `"${name}": Object.keys(m${i}).filter((key) => key !== "default")`);
	writeFileSync(
		extension,
		`${imports.join("\n")}
		import { writeFileSync } from "node:fs";
		export default () => writeFileSync(${JSON.stringify(answer)}, JSON.stringify({ folder: m0.getPackageDir(), exports: { ${exports.join(", ")} } }));`,
	);
	run(pi, ["--mode", "rpc", "--no-session", "-ne", "-e", extension]);
	return JSON.parse(readFileSync(answer, "utf8"));
}

interface Declaration {
	bases: string[];
	members: string[];
}

/** Returns the text of the files below a folder whose paths match. */
function readAll(folder: string, pattern: RegExp): string {
	const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => pattern.test(file));
	return files.map((file) => `${readFileSync(join(folder, file), "utf8")}\n`).join("");
}

/**
 * Reads the public members of classes and interfaces. Both Pi's declarations and Tau's source
 * are formatted by a program, so a member is a line with exactly one level of indentation.
 */
function declarationsIn(source: string): Map<string, Declaration> {
	const head =
		/^(?:export )?(?:declare )?(?:abstract )?(?:class|interface) (\w+)(?:<[^{]*?>)?([^{]*)\{(?:\}|\n(.*?)^\})/gms;
	const member =
		/^(?:\t| {4})(static )?(?:(?:abstract|declare|override|readonly|async|get|set) )*(\w+\??)(?:[(<:;]| =)/gm;
	const found = new Map<string, Declaration>();
	for (const [, name, heritage, body = ""] of source.matchAll(head)) {
		const { bases = [], members = [] } = found.get(name) ?? {};
		bases.push(...(heritage.replace(/implements.*|(?<!Omit|Pick)<[^>]*>/gs, "").match(/\b[A-Z]\w+/g) ?? []));
		members.push(...[...body.matchAll(member)].map(([, isStatic = "", key]) => isStatic + key));
		found.set(name, { bases, members });
	}
	return found;
}

/** An optional member's name ends in "?". */
function membersOf(name: string, declarations: Map<string, Declaration>): string[] {
	const { bases = [], members = [] } = declarations.get(name) ?? {};
	const inherited = bases.flatMap((base) => (base === name ? [] : membersOf(base, declarations)));
	return [...new Set([...members, ...inherited])].filter((member) => member !== "constructor");
}

function isLacking(value: unknown): boolean {
	return Object(value)[Symbol.for("tau.lacking")] === true;
}

function named(gaps: Gaps, wanted: State): string[] {
	return [...gaps].flatMap(([name, state]) => (state === wanted ? [name] : [])).sort();
}

function lackingFrom(names: Iterable<string>, has: (name: string) => boolean): Gaps {
	return new Map([...names].map((name) => [name, has(name) ? "present" : "absent"] as const));
}

/** Returns what Tau has under each of Pi's names, by package and name. */
async function counterparts(exports: Record<string, string[]>): Promise<Map<string, unknown>> {
	const values = new Map<string, unknown>();
	for (const [specifier, names] of Object.entries(exports)) {
		const module: Record<string, unknown> = await import(SCOPE + specifier);
		for (const name of names) values.set(`${specifier.split("/")[0]}.${name}`, module[name]);
	}
	return values;
}

function* memberStates(values: Map<string, unknown>, folder: string): Generator<[string, State]> {
	const packages = MODULES.filter((specifier) => !specifier.includes("/"));
	const theirs = declarationsIn(
		packages.map((name) => readAll(join(dirname(folder), name, "dist"), /\.d\.ts$/)).join(""),
	);
	const source = readAll(SOURCE, /(?<!testdata.*|web[\\/].*)\.ts$/);
	const ours = declarationsIn(source);
	const compared = new Map<string, [ownName: string, value?: { prototype: object }]>();
	for (const [name, ownName] of Object.entries(INTERFACES)) compared.set(name, [ownName]);
	for (const [path, value] of values) {
		const name = path.slice(path.indexOf(".") + 1);
		if (typeof value === "function" && !isLacking(value)) compared.set(name, [name, value]);
	}
	for (const [name, [ownName, value]] of compared) {
		// Fields exist only in an instance, so the source has to tell of them.
		const declared = ownName
			.split(" ")
			.flatMap((part) => membersOf(part, ours))
			.map((member) => member.replace("?", ""));
		const standIns: string[] = new RegExp(`lacks\\(\\s*${ownName},[^)]*`).exec(source)?.[0].match(/\w+/g) ?? [];
		for (const declaration of membersOf(name, theirs)) {
			const member = declaration.replace(/^static |\?$/g, "");
			const holder = declaration.startsWith("static ") ? value : value?.prototype;
			const exists = declared.includes(member) || member in Object(holder);
			const missing = declaration.endsWith("?") ? "unused" : "absent";
			yield [`${name}.${member}`, standIns.includes(member) ? "throws" : exists ? "present" : missing];
		}
	}
}

function flagGaps(pi: string): Gaps {
	const flagsOf = (program: string) => run(program, ["--help"]).match(/(?<=^ +|^ +-[\w-]+, )--?[a-z][\w-]*/gm) ?? [];
	const ours: string[] = flagsOf(process.execPath);
	return lackingFrom(flagsOf(pi), (flag) => ours.includes(flag));
}

function rpcGaps(folder: string): Gaps {
	const declarations = readFileSync(join(folder, "dist/modes/rpc/rpc-types.d.ts"), "utf8");
	const union = /^export type RpcCommand =.*?^\};/ms.exec(declarations)?.[0] ?? "";
	const commands = union.match(/(?<=^ {4}type: ")\w+/gm) ?? [];
	const input = commands.map((type) => `${JSON.stringify({ type })}\n`).join("");
	const output = run(process.execPath, ["--mode", "rpc", "--no-session"], input);
	const unknown: string[] = output.match(/(?<=Unknown command: )\w+/g) ?? [];
	return lackingFrom(commands, (type) => !unknown.includes(type));
}

interface Schema {
	properties?: Record<string, Schema>;
}

/** Tau has a setting if the Go type of its settings has a field for each part of the name, or a map for the rest. */
function settingGaps(folder: string): Gaps {
	const keysOf = ({ properties = {} }: Schema): string[] =>
		Object.entries(properties).flatMap(([key, inner]) =>
			inner.properties ? keysOf(inner).map((rest) => `${key}.${rest}`) : [key],
		);
	const source = readAll(SOURCE, /(config[\\/]\w+(?<!_test)|codemode)\.go$/);
	const fields: string[] = source.match(/(?<=`json:"|Name = ")\w+/g) ?? [];
	const maps: string[] = source.match(/(?<=map\[\S+ +`json:")\w+/g) ?? [];
	const keys = keysOf(JSON.parse(readFileSync(join(folder, "schemas/settings.schema.json"), "utf8")));
	return lackingFrom(
		keys.filter((key) => key !== "$schema"),
		(key) => maps.includes(key.split(".")[0]) || key.split(".").every((part) => fields.includes(part)),
	);
}

/** Prints the names of each package or class on one line. */
function print(title: string, gaps: Gaps): void {
	console.log(`\n${title}: ${named(gaps, "present").length} of ${gaps.size}`);
	for (const label of ["throws", "unused", "absent"] as const) {
		for (const [owner, group] of Map.groupBy(named(gaps, label), (name) => /^[^.]*\./.exec(name)?.[0] ?? ""))
			console.log(`  ${label}  ${owner}${group.map((name) => name.slice(owner.length)).join(" ")}`);
	}
}

async function main(pi: string): Promise<number> {
	const { folder, exports } = probe(pi);
	const values = await counterparts(exports);
	const stateOfExport = (value: unknown): State =>
		value === undefined ? "absent" : isLacking(value) ? "throws" : "present";
	const names = new Map([...values].map(([name, value]) => [name, stateOfExport(value)] as const));
	const members = new Map(memberStates(values, realpathSync(folder)));
	console.log(`What Tau has of Pi ${run(pi, ["--version"]).trim()}`);
	print("Exports", names);
	print("Members", members);
	print("Flags", flagGaps(pi));
	print("RPC commands", rpcGaps(folder));
	print("Settings", settingGaps(folder));
	return [names, members].some((gaps) => named(gaps, "absent").length > 0) ? 1 : 0;
}

try {
	const [, , pi] = process.argv;
	if (!pi) throw new Error("Give the path of the pi command to compare with.");
	process.exitCode = await main(resolve(pi));
} finally {
	rmSync(home, { recursive: true, force: true });
}
