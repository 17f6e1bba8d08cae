import { bind } from "../engine/go.ts";
import { signals } from "./process.ts";

const currentUser = bind<() => { Username: string; HomeDir: string }>("os.user");
const kernel = bind<() => { release: string; version: string; machine: string }>("os.kernel");
const load = bind<() => { total: number; free: number; uptime: number; averages: number[] }>("os.load");
const onWindows = process.platform === "win32";

export const hostname = bind<() => string>("os.hostname");
export const networkInterfaces = bind<() => object>("os.interfaces");
export const availableParallelism = bind<() => number>("os.cpus");

export const EOL = onWindows ? "\r\n" : "\n";
export const devNull = onWindows ? "\\\\.\\nul" : "/dev/null";
export const constants = {
	get signals() {
		return signals();
	},
};

export const release = () => kernel().release;
export const version = () => kernel().version;
export const machine = () => kernel().machine;
export const totalmem = () => load().total;
export const freemem = () => load().free;
export const uptime = () => load().uptime;
export const loadavg = () => load().averages;
export const platform = () => process.platform;
export const arch = () => process.arch;
export const endianness = () => "LE";
export const type = () => (onWindows ? "Windows_NT" : process.platform.replace(/./, (first) => first.toUpperCase()));
export const homedir = () => process.env[onWindows ? "USERPROFILE" : "HOME"] || currentUser().HomeDir;

export function tmpdir(): string {
	const { TMPDIR, TMP, TEMP, SystemRoot } = process.env;
	const folder = onWindows ? TEMP || TMP || `${SystemRoot}\\temp` : TMPDIR || TMP || TEMP || "/tmp";
	return folder.replace(/(?<=[^:])[\\/]$/, "");
}

export function userInfo() {
	const { Username: username, HomeDir: homedir } = currentUser();
	return {
		uid: process.getuid?.() ?? -1,
		gid: process.getgid?.() ?? -1,
		username,
		homedir,
		shell: process.env.SHELL ?? null,
	};
}

/** Only their number is known. */
export function cpus() {
	const times = { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 };
	return Array.from({ length: availableParallelism() }, () => ({ model: "unknown", speed: 0, times }));
}
