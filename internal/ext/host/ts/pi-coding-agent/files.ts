// An extension's `operations` as the methods behind Go's `tools.Files`. A missing operation answers null.

import type { Methods } from "../host/ipc.ts";
import type { FileOperations } from "../types/tools.ts";

export function fileMethods(operations: Partial<FileOperations>): Methods {
	async function isDirectory(path: string): Promise<boolean | null> {
		if (operations.stat) return (await operations.stat(path)).isDirectory();
		return (await operations.isDirectory?.(path)) ?? null;
	}
	return {
		async read(path: string) {
			await operations.access?.(path);
			const content = await operations.readFile?.(path);
			return content === undefined ? null : Buffer.from(content as Uint8Array).toString("base64");
		},
		async write({ path, dir, data }: { path: string; dir: string; data: string }) {
			await operations.mkdir?.(dir);
			await operations.writeFile?.(path, Buffer.from(data, "base64").toString());
		},
		async kind(path: string) {
			if ((await operations.exists?.(path)) === false) return "missing";
			const directory = await isDirectory(path);
			return directory === null ? null : directory ? "directory" : "file";
		},
		list: async (path: string) => (await operations.readdir?.(path)) ?? null,
	};
}
